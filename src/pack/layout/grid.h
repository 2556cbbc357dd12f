/* Records as columns: which fields get one, and where each one's values end up. */
#ifndef PACK_LAYOUT_GRID_H
#define PACK_LAYOUT_GRID_H

#include "pack/layout/packer.h"

enum placement {
    PLACED_ROW,
    PLACED_POSITION, /* in a child row, by its place among the values */
    PLACED_CONSTANT,
    PLACED_RULE,
    PLACED_LOOKUP, /* only while its entries are made */
};

struct column {
    struct label label;        /* no name for the records themselves, and for their other fields */
    const struct node **cells; /* one a row; NULL where the field is absent */
    struct column *parent, *next; /* `next` is in the order of the header, groups first */
    struct column *columns;       /* of a group */
    uint32_t column_count;
    uint32_t present, objects; /* rows that have the field, and an object in it */
    uint8_t placement;         /* an enum placement */
    uint8_t lookup;            /* the number from 1 of the look-up that it is in */
    bool constant;             /* a leaf with the same value wherever its group is */
    bool pinned;               /* must keep its cells, and no empty ones */
    bool is_quoted;            /* by a template, so it may not be made from others itself */
    bool is_copied;            /* or inside what is, so it may not be a copy itself */
    bool has_default, respelled;
    bool as_json, blank_nulls;
    uint64_t tokens;      /* see column_tokens */
    struct node rules;    /* an object of the marked fields that a group shares with its rows */
    struct node template; /* until those of its group are written together */
    struct node stand_in; /* the same for one field, in its place */
};

enum grid_style {
    GRID_CELLS,
    GRID_LOOSE,     /* a list of what each record has left */
    GRID_POSITIONS, /* child rows */
    GRID_ITEMS,     /* children that stay objects */
    GRID_SINGLE,    /* one object, field by field */
};

struct grid {
    struct packer *packer;
    struct tree *tree;
    struct place place;
    struct column records;
    size_t column_count;       /* at any depth */
    const struct column *lead; /* written before the others, or NULL */
    uint32_t rows, sampled;
    enum grid_style style;
    bool partial;       /* the records get more fields, which a path could find by mistake */
    bool bare;          /* nothing may be stated ahead of the rows */
    bool orders_differ; /* among the records, so that some of their fields have no column */
    bool keeps_nulls;   /* written out in single columns */
};

#define COLUMN_EACH(each, grid)                                                                    \
    for (struct column * (each) = (grid)->records.next; (each); (each) = (each)->next)

/* Lets every transform change the columns. */
void grid_apply_transforms(struct grid *grid);

static inline size_t grid_sample(const struct grid *grid, size_t index)
{
    return sample_index(index, grid->sampled, grid->rows);
}

/* What the row has of the group's columns with that placement, as an object. */
struct node grid_project(const struct grid *grid, const struct column *group, size_t row,
                         enum placement placement);

static inline bool column_is_leaf(const struct column *column)
{
    return column->column_count == 0;
}

/* A named leaf that is still in the rows with the values it came with. */
static inline bool column_is_untouched(const struct column *column)
{
    return column_is_leaf(column) && column->label.name && column->placement == PLACED_ROW &&
           !column->has_default && !column->respelled;
}

/* Whether it is there wherever its group is. */
static inline bool column_is_fixed(const struct column *column)
{
    return column->present == column->parent->objects;
}

/* A group that some rows lack, or have null for. */
static inline bool column_is_optional(const struct column *group)
{
    return group->parent && group->objects < group->parent->objects;
}

bool group_has_fixed_column(const struct column *group);

/* Whether all that is stated about the group is plain data. */
bool group_has_only_constants(const struct column *group);

/* Whether all that is stated about the column stands among the constants of its group. */
bool column_is_data(const struct column *column);

bool column_is_within(const struct column *column, const struct column *group);

/* Whether any leaf of it has that placement. */
bool column_has(const struct column *column, enum placement placement);
void column_move(struct column *column, enum placement placement);
void column_pin(struct column *column);

/* About what its cells take. */
uint64_t column_tokens(const struct grid *grid, struct column *column);

/* The same for all that varies in the rows. */
uint64_t grid_tokens(const struct grid *grid);

/* A transform that makes a reader look elsewhere must save at least this share of those. */
enum { SHARE_WORTH_READING = 30 };

/* The names from `group` down to `column`, joined by dots. Empty if one cannot stand in a path. */
struct span column_path(const struct grid *grid, const struct column *group,
                        const struct column *column);

/* The path by which a field at `from` finds `to`, looking outward from its own group. Empty if
 * another field might be found instead. */
struct span column_reference(const struct grid *grid, const struct column *from,
                             const struct column *to);

#endif
