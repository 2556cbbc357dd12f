/* Reading the members of a tokenizer.json. What is wrong with one is TOON_EOPTION, and names it. */
#ifndef TOKENS_HUGGINGFACE_FIELDS_H
#define TOKENS_HUGGINGFACE_FIELDS_H

#include "tree/tree.h"

struct members_of {
    const struct node *object;
    const char *name; /* for messages */
    struct toon_error *error;
};

/* NULL for a member that is null or missing. */
const struct node *field(struct members_of fields, const char *key);

/* NULL too for one of another type, which is an error. */
const struct node *field_of_type(struct members_of fields, const char *key,
                                 enum toon_event_type type);

/* Empty if there is none. */
struct span field_text(struct members_of fields, const char *key);
bool field_flag(struct members_of fields, const char *key, bool otherwise);

/* Refuses what is no object, or has a member that is not among the words of `keys`. */
bool fields_only(struct members_of fields, const char *keys);

/* Returns false. */
PRINTF_LIKE(2, 3) bool unsupported(struct toon_error *error, const char *format, ...);

#endif
