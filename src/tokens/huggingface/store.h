/* Compiled tokenizers in the user's cache folder. Nothing here fails: it only saves time. */
#ifndef TOKENS_HUGGINGFACE_STORE_H
#define TOKENS_HUGGINGFACE_STORE_H

#include <sys/stat.h>

#include "tokens/huggingface/compiled.h"

/* Maps the entry for this file, if it is whole and the file is as it was. Otherwise NULL. */
struct compiled *store_load(const char *file, const struct stat *status);
void store_unload(struct compiled *compiled);

/* Call it before the file is read. It waits, if the file is so fresh that another change could
 * still get the same time. */
void store_await(const struct stat *status);

/* `status` is from before the reading. A change since then makes an entry that is never taken. */
void store_save(const char *file, const struct stat *status, struct compiled *compiled);

#endif
