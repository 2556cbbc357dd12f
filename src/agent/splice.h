/* Changing some members of a JSON object or array, while all else keeps its bytes. */
#ifndef AGENT_SPLICE_H
#define AGENT_SPLICE_H

#include "tree/tree.h"

/* One level of a container. It lasts as long as the text and the tree do. */
struct splice {
    struct slot *first, *last;
    struct span opening, closing;
};

struct slot {
    struct span key;  /* unescaped */
    struct span json; /* the value as it is written; set it to change it */
    struct span text; /* of a scalar as it was read, unescaped */
    struct span before, after;
    uint8_t type; /* an enum toon_event_type */
    bool removed;
    struct splice inner; /* if it was read along */
    struct slot *next;
};

#define SLOT_EACH(item, splice)                                                                    \
    for (struct slot * (item) = (splice)->first; (item); (item) = (item)->next)

/* False, with no members, unless the text is exactly one container of that type. */
bool splice_read(struct tree *tree, struct span json, enum toon_event_type type,
                 struct splice *splice);

/* The same for a value, which may be NULL. */
bool splice_enter(struct tree *tree, const struct slot *slot, enum toon_event_type type,
                  struct splice *splice);

/* The last member of that name, as JSON.parse takes it, or NULL. */
struct slot *splice_member(const struct splice *object, const char *key);

/* The value as it is written, and a string's text. Empty if there is none. */
struct span splice_json(const struct splice *object, const char *key);
struct span splice_string(const struct splice *object, const char *key);

/* The members of a member; none if it is no object. */
struct splice splice_object(struct tree *tree, const struct splice *object, const char *key);

/* Returns whether there was such a member. */
bool splice_remove(struct splice *object, const char *key);

/* `before` is an object's key and colon as JSON, or "". */
void splice_add(struct tree *tree, struct splice *splice, const char *before, struct span json);
struct span splice_write(struct tree *tree, const struct splice *splice);

/* The text as a JSON string, and as MCP's block of text. */
struct span splice_quote(struct tree *tree, struct span text);
struct span splice_text_block(struct tree *tree, struct span text);

/* A copy with a NUL after it. */
const char *splice_terminated(struct tree *tree, struct span text);

/* The parts, one after another. */
#define SPLICE_JOIN(tree, ...)                                                                     \
    splice_join(tree, (const struct span[]){ __VA_ARGS__ },                                        \
                COUNT_OF(((const struct span[]){ __VA_ARGS__ })))
struct span splice_join(struct tree *tree, const struct span *parts, size_t count);

#endif
