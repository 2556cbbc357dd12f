/* The part of JSON Schema that Pydantic and Zod emit. toon-replies(7) lists it.
 * A NULL schema, like a zeroed one, accepts any value. */
#ifndef SCHEMA_SCHEMA_H
#define SCHEMA_SCHEMA_H

#include "tree/tree.h"

enum schema_type {
    SCHEMA_NULL = 1 << 0,
    SCHEMA_BOOLEAN = 1 << 1,
    SCHEMA_INTEGER = 1 << 2,
    SCHEMA_FRACTION = 1 << 3,
    SCHEMA_STRING = 1 << 4,
    SCHEMA_OBJECT = 1 << 5,
    SCHEMA_ARRAY = 1 << 6,
    SCHEMA_NUMBER = SCHEMA_INTEGER | SCHEMA_FRACTION,
    SCHEMA_CONTAINER = SCHEMA_OBJECT | SCHEMA_ARRAY,
    SCHEMA_ANY = (1 << 7) - 1,
};

struct schema_size {
    uint64_t least, beyond; /* one more than the most, or 0 */
};

struct schema_property {
    struct span name;
    const struct schema *schema;
    bool required;
    const char *aliases; /* other names, between spaces; or NULL */
};

struct schema_pattern_property {
    const struct pattern *pattern;
    const struct schema *schema;
};

struct schema_list {
    const struct schema *const *items;
    size_t count;
};

struct schema {
    uint8_t refused; /* the types that it does not take */
    bool unique;
    bool only_types;                                         /* its branches aside */
    struct span minimum, maximum, above, below, multiple_of; /* numbers, or NULL text */
    struct schema_size characters, items, members;
    const struct node *choices; /* an array of the only values, or NULL */
    struct span format;
    const struct pattern *pattern;
    const struct schema_property *properties;
    size_t property_count;
    const struct schema_pattern_property *pattern_properties;
    size_t pattern_property_count;
    const struct schema *others, *names; /* for other members, and for all keys */
    struct schema_list prefix;           /* for the first items of an array */
    const struct schema *item;           /* for the rest */
    struct span description;

    /* Its branches. A $ref is the first of `all_of`. */
    struct schema_list all_of, any_of, one_of;
    const struct schema *negated;

    struct schema_list forms;       /* if it has branches; see schema_next_form */
    bool needs_more_than_a_form;    /* a value that one of them accepts may still fail */
    const struct schema *merged[2]; /* what a form was made of, if it is not as it was written */

    /* A schema written in C may say more than JSON can. */
    const char *key;     /* what an array at the root is usually called */
    const char *example; /* for a prompt's template, in place of the description */
    bool comma_list;     /* text is a list with commas between its items, whatever they are */
    bool (*finish)(struct tree *tree, struct node *object, struct toon_error *fault);
};

#define SCHEMA_ONLY(types) (uint8_t)(SCHEMA_ANY & ~(types))

/* What a prompt calls an array at the root, unless it has a key. */
#define SCHEMA_ROOT_KEY "items"

/* The schema lives in the tree. NULL after an error, which is TOON_EINPUT if it is not a schema
 * or has a constraint that we cannot enforce. */
const struct schema *schema_load(struct tree *tree, struct toon_source json);

/* For load.c, once all that the schema refers to is loaded. `*room` bounds the memory. */
bool schema_find_forms(struct tree *tree, struct schema *schema, size_t *room);

static inline bool schema_has_branches(const struct schema *schema)
{
    return schema->all_of.count + schema->any_of.count + schema->one_of.count > 0 ||
           schema->negated;
}

/* Of a value that is typed. */
enum schema_type schema_type_of(const struct node *value);

/* Each value that is looked at costs a step, and with none left nothing is accepted. Any other
 * failure uses them up too, and is in the error. */
struct schema_work {
    uint64_t steps;
    struct toon_error *error;
};

/* Returns whether any are left. */
static inline bool schema_spend(struct schema_work *work, uint64_t steps)
{
    work->steps -= steps < work->steps ? steps : work->steps;
    return work->steps > 0;
}

/* The second looks neither at the schemas of what a container holds nor at branches. */
bool schema_accepts(const struct schema *schema, const struct node *value,
                    struct schema_work *work);
bool schema_accepts_outside(const struct schema *schema, const struct node *value,
                            struct schema_work *work);

/* A form is one way to satisfy a schema, with references followed and allOf merged. It guides
 * reading and prompts, and only schema_accepts decides. Gives the next that takes one of `types`,
 * or NULL; `*at` starts at 0. */
const struct schema *schema_next_form(const struct schema *schema, unsigned types, size_t *at);

#define SCHEMA_EACH_FORM(form, schema, types)                                                      \
    for (size_t form##_at = 0, form##_once = 1; form##_once; form##_once = 0)                      \
        for (const struct schema *(form); ((form) = schema_next_form(schema, types, &form##_at));)

bool schema_takes(const struct schema *schema, unsigned types);

/* Whether it asks for one of the types, and does not merely take them all. */
bool schema_names(const struct schema *schema, unsigned types);

/* NULL unless there is just one. */
const struct schema *schema_only_form(const struct schema *schema, unsigned types);

static inline const struct schema *schema_item(const struct schema *array, size_t index)
{
    return index < array->prefix.count ? array->prefix.items[index] : array->item;
}

/* Whether it asks for keys other than those of its properties, and does not merely allow them. */
static inline bool schema_is_dictionary(const struct schema *object)
{
    return object->property_count == 0 || object->pattern_property_count > 0 ||
           schema_names(object->others, SCHEMA_ANY);
}

/* By its very name, looking first at `likely`, which may be NULL. */
const struct schema_property *schema_property(const struct schema *object, struct span name,
                                              const struct schema_property *likely);

/* The same, or else the only one that has the name in another case or spelling, or as an alias. */
const struct schema_property *schema_property_like(const struct schema *object, struct span name);

/* Appends words for what it accepts of `types`, such as `a number from 0 to 1`. `brief` is for a
 * prompt, and leaves out what its template shows or no reply comes near. */
bool schema_describe(const struct schema *schema, unsigned types, bool brief, struct buffer *words);

/* Appends instructions that make a model write TOON that the schema accepts. */
bool schema_write_prompt(const struct schema *schema, struct buffer *prompt,
                         struct toon_error *error);

#endif
