/* Where the user's files are. Each call writes a path, or returns false. */
#ifndef TOKENS_HUGGINGFACE_LOCATE_H
#define TOKENS_HUGGINGFACE_LOCATE_H

#include <limits.h>
#include <stdbool.h>

/* A tokenizer.json that exists: in a model's folder, or for OWNER/MODEL in Hugging Face's cache. */
bool locate_in_folder(const char *folder, char path[PATH_MAX]);
bool locate_in_hub(const char *name, char path[PATH_MAX]);

/* Where the compiled form of this file belongs, in our cache. */
bool locate_compiled(const char *file, char path[PATH_MAX]);

#endif
