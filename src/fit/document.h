/* The input as units: the smallest things that are kept or left out.
 *
 * Unit 0 owns the input's lines. A value that is split owns its items, its members or the lines
 * of its string. What one unit owns lies side by side, in order. A parent comes before its
 * children, and is their owner or a heading among them. */
#ifndef FIT_DOCUMENT_H
#define FIT_DOCUMENT_H

#include "fit/options.h"
#include "tree/tree.h"

enum role {
    ROLE_LINE,
    ROLE_BLANK,
    ROLE_PROGRESS, /* overwritten by the next unit */
    ROLE_HEADING,
    ROLE_RECORD, /* the first line of a paragraph, which names the others */
    ROLE_TABLE_HEADER,
    ROLE_TABLE_ROW,
    ROLE_DIFF_FILE,
    ROLE_DIFF_DETAIL, /* says again what the file's first line does */
    ROLE_DIFF_HUNK,
    ROLE_DIFF_CONTEXT,
    ROLE_DIFF_CHANGE,
    ROLE_VALUE,
};

struct unit {
    union {
        struct { /* a line, or a piece of one */
            const char *text;
            uint64_t before, after; /* the bytes of the line around it and its breaks */
            uint32_t length;
            uint8_t stamp;  /* the length of a leading time stamp that may go */
            uint8_t margin; /* and of a tag after it that is only shown, such as `==12== ` */
            uint8_t breaks; /* the carriage returns or NULs that end it within its line */
            char delimiter; /* of a table's row */
        };
        struct { /* ROLE_VALUE */
            const struct node *node;
            const uint64_t *item_lines; /* of JSON Lines: where each item starts, and the end */
            uint32_t first, count;      /* what it owns */
            uint32_t partner;           /* the next in a ring that is kept together, or 0 */
        };
    };
    uint64_t number, lines; /* its first line, and how many: more for JSON and for repeats */
    uint32_t parent;
    uint32_t cost; /* 0 until it is asked for */
    float score;
    uint8_t role;
    bool follows : 1; /* the unit before it is its neighbour in the input */
    bool is_first : 1, is_last : 1;
    bool continues : 1; /* a later piece of a long line */
    bool ends_in_nul : 1;
    bool starts_paragraph : 1;
    bool in_list : 1, in_table : 1; /* of a value, at any depth */
    bool matches : 1;               /* the query or the expression */
    bool kept : 1;
};

struct document {
    const struct fit_options *options;
    struct unit *units;
    size_t count, capacity;
    struct tree tree;
    struct toon_error *error;
};

/* The units that one unit owns. */
struct run {
    struct unit *units;
    uint32_t first, count, owner;
};

#define RUN_EACH(name, run)                                                                        \
    for (struct unit * (name) = (run).units; (name) < (run).units + (run).count; (name)++)

/* NULL if memory ran out. Other units may move. */
static inline struct unit *document_add(struct document *document, struct unit unit)
{
    if (document->count == document->capacity) {
        struct unit *const units =
            array_grow(document->units, &document->capacity, document->count + 1, sizeof unit);
        if (!units) {
            error_memory(document->error);
            return NULL;
        }
        document->units = units;
    }
    document->units[document->count] = unit;
    return document->units + document->count++;
}

/* An object with many members is a list of them, and not a record. */
static inline bool node_is_list(const struct node *node)
{
    enum { MOST_FIELDS = 40 };
    return node->type == TOON_ARRAY || (node->type == TOON_OBJECT && node->length > MOST_FIELDS);
}

static inline bool unit_is_split(const struct unit *unit)
{
    return unit->role == ROLE_VALUE && unit->count > 0;
}

static inline struct run document_run(const struct document *document, size_t owner)
{
    const struct unit *const unit = document->units + owner;
    return (struct run){ document->units + unit->first, unit->first, unit->count, (uint32_t)owner };
}

/* Before any value is split. */
static inline struct run document_lines(struct document *document)
{
    document->units->count = (uint32_t)document->count - 1;
    return document_run(document, 0);
}

static inline uint32_t run_index(struct run run, const struct unit *unit)
{
    return run.first + (uint32_t)(unit - run.units);
}

/* Without its time stamp and margin. Empty for a value. */
static inline struct span unit_text(const struct unit *unit)
{
    return unit->role == ROLE_VALUE ? span_of("")
                                    : (struct span){ unit->text + unit->stamp + unit->margin,
                                                     unit->length - unit->stamp - unit->margin };
}

static inline struct span unit_shown_text(const struct unit *unit)
{
    return span_inside((struct span){ unit->text, unit->length }, unit->matches ? 0 : unit->stamp,
                       0);
}

static inline bool unit_is_in_diff(const struct unit *unit)
{
    return unit->role >= ROLE_DIFF_FILE && unit->role <= ROLE_DIFF_CHANGE;
}

#endif
