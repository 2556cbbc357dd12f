/* What becomes of a result on its way to a model: JSON is packed, and what is over the client's
 * limit or the user's budget is cut, with the whole saved. */
#ifndef AGENT_RULES_H
#define AGENT_RULES_H

#include "api/fitting.h"
#include "fit/saving.h"
#include "tree/tree.h"

struct rules {
    struct fit_settings *fitting; /* open */
    const char *tool;             /* with which the model reads saved copies, or NULL for a path */
    char folder[SAVING_PATH];
};

/* Takes over the settings' folder. With none, copies go to the user's cache. */
void rules_open(struct rules *rules, struct fit_settings *fitting);

/* What a client shows whole, and the bytes to which more than that is cut. 0 is no limit. */
struct limit {
    size_t bytes, characters, room;
};

#define NO_LIMIT ((struct limit){ 0, 0, 0 })

struct block {
    struct span text;
    bool changed, removed;
};

/* Returns whether any block changed. After a failure, which is in the tree, none may be used. */
bool rules_apply(struct tree *tree, const struct rules *rules, struct limit limit,
                 struct block *blocks, size_t count);

/* Fits a text that is known to be too long. Reads nothing if no copy can be begun. If the copy
 * fails later, that is a failure too, but `text` is filled. The caller frees it. */
bool rules_cut(const struct rules *rules, struct toon_source source, uint64_t tokens, size_t room,
               struct buffer *text, struct toon_error *error);

/* UINT32_MAX for text that is not UTF-8. */
uint64_t rules_count(const struct rules *rules, struct span text);

#endif
