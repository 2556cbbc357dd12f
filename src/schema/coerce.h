/* Coercing what a model wrote to a schema: typing its text, and dropping the rows that fail. */
#ifndef SCHEMA_COERCE_H
#define SCHEMA_COERCE_H

#include "schema/schema.h"

/* How a value was written, from a reader that leaves the typing to the schema. */
enum written {
    WRITTEN_TYPED, /* though a number may be in any of JSON's spellings */
    WRITTEN_PLAIN, /* a string from a format in which `null` and quotes are text */
    WRITTEN_LINE,  /* the object of an item such as `- Slow: 3 s`, which may be meant as text */
    WRITTEN_OPEN, /* an object in which the reply stops, and whose last field may not be its last */
    WRITTEN_BARE, /* an unquoted string, or the empty object of `key:` */
    WRITTEN_LAST, /* the same, at the end of its line */
    WRITTEN_FOLLOWED, /* the same, with text after that line that was set aside */
};

static inline bool is_bare(const struct node *written)
{
    return written->written >= WRITTEN_BARE;
}

enum coerce_repair {
    COERCED_LIST = 1 << 0,
    COERCED_FRACTION = 1 << 1,
    COERCED_SPELLING = 1 << 2,
    COERCED_NAME = 1 << 3,
};

struct coercer {
    struct tree *tree;
    /* `origin` is a row's, or NULL outside rows. Returns whether more messages are wanted. */
    bool (*tell)(void *context, const void *origin, bool dropped, const char *message);
    void *context;
    struct schema_work work;

    /* Zero the rest. */
    struct toon_error fault;
    unsigned repairs;
    bool trying; /* one of several alternatives: nothing is dropped or told */
    bool exact;  /* a value is taken only as TOON reads it */
    bool has_schema, quiet;
    bool followed; /* the fault is that of a WRITTEN_FOLLOWED value */
    struct {
        const struct schema *schema;
        struct span text;
    } last; /* the value before, if it was unquoted text that ended its line */
    struct buffer scratch;
};

/* Gives a new value that the schema accepts, or false with a fault or the tree's error. */
bool schema_coerce(struct coercer *coercer, const struct schema *schema, const struct node *written,
                   struct node *value);

/* For coerce.c: a scalar as TOON types it, */
struct node scalar_as_toon(struct coercer *coercer, const struct node *written);

/* else as another scalar that the schema accepts, */
bool scalar_coerce(struct coercer *coercer, const struct schema *schema, const struct node *written,
                   struct node *value);

/* else as a list of written scalars. `fault` is set if it was meant as one. */
bool scalar_as_list(struct coercer *coercer, const struct schema *array, const struct node *written,
                    struct node *list, const char **fault);

enum { NUMBER_SPELLING_SIZE = 80 };

/* Spells `.85`, `85%`, `007` or `"0.85"` as a JSON number. */
bool number_spell(struct span text, bool percent_too, char number[NUMBER_SPELLING_SIZE]);

#endif
