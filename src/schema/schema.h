/* The part of JSON Schema that Pydantic and Zod emit. toon-replies(7) lists it.
 * A NULL schema, like a zeroed one, accepts any value. */
#ifndef SCHEMA_SCHEMA_H
#define SCHEMA_SCHEMA_H

#include "tree/tape.h"

enum schema_type {
    SCHEMA_NULL = 1 << 0,
    SCHEMA_BOOLEAN = 1 << 1,
    SCHEMA_INTEGER = 1 << 2,
    SCHEMA_FRACTION = 1 << 3,
    SCHEMA_STRING = 1 << 4,
    SCHEMA_OBJECT = 1 << 5,
    SCHEMA_ARRAY = 1 << 6,
    SCHEMA_NUMBER = SCHEMA_INTEGER | SCHEMA_FRACTION,
    SCHEMA_ANY = (1 << 7) - 1,
};

/* Both bound the work on one value, whatever the schema. */
enum { SCHEMA_MOST_FORMS = 512, SCHEMA_MOST_HOPS = 16 };

struct schema_size {
    uint64_t least, beyond; /* one more than the most, or 0 */
};

struct schema_property {
    struct span name;
    const struct schema *schema;
    bool required;
    const char *aliases; /* other names, between spaces; or NULL */
};

struct schema {
    uint8_t refused;                            /* the types that it does not take */
    struct span minimum, maximum, above, below; /* numbers, or NULL text */
    struct schema_size characters, items, members;
    const struct node *choices; /* an array of the only values, or NULL */
    const struct schema_property *properties;
    size_t property_count;
    const struct schema *others, *item; /* for other members, and for the items of an array */
    const struct schema *reference;
    const struct schema *const *any_of;
    size_t any_of_count;
    struct span description;

    /* A schema written in C may say more than JSON can. */
    const char *key;     /* what an array at the root is usually called */
    const char *example; /* for a prompt's template, in place of the description */
    bool comma_list;     /* text is a list with commas between its items, whatever they are */
    bool (*finish)(struct tape *tape, struct node *object, struct toon_error *fault);
};

#define SCHEMA_ONLY(types) (uint8_t)(SCHEMA_ANY & ~(types))

/* The schema lives in the tape. NULL after an error, which is TOON_EINPUT if it is not a schema
 * or has a constraint that we cannot enforce. */
const struct schema *schema_load(struct tape *tape, struct toon_source json);

/* Of a value that is typed. */
enum schema_type schema_type_of(const struct node *value);

/* Each value that is looked at costs one of `*steps`, and with none left nothing is accepted.
 * The second looks neither at what a container holds nor at references and alternatives. */
bool schema_accepts(const struct schema *schema, const struct node *value, uint64_t *steps);
bool schema_accepts_outside(const struct schema *schema, const struct node *value);

/* The alternatives that take one of `types`, with references followed. Stores the first `most`,
 * and returns how many there are. */
size_t schema_forms(const struct schema *schema, unsigned types, const struct schema **forms,
                    size_t most);

bool schema_takes(const struct schema *schema, unsigned types);

/* NULL unless there is just one. */
const struct schema *schema_only_form(const struct schema *schema, unsigned types);

/* By its very name, looking first at `likely`, which may be NULL. */
const struct schema_property *schema_property(const struct schema *object, struct span name,
                                              const struct schema_property *likely);

/* The same, or else the only one that has the name in another case or spelling, or as an alias. */
const struct schema_property *schema_property_like(const struct schema *object, struct span name);

/* Appends words for what it accepts, such as `a number from 0 to 1`. */
bool schema_describe(const struct schema *schema, struct buffer *words);

/* Appends instructions that make a model write TOON that the schema accepts. */
bool schema_write_prompt(const struct schema *schema, struct buffer *prompt,
                         struct toon_error *error);

#endif
