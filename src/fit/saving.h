/* A private copy of the input, kept only if something was cut. */
#ifndef FIT_SAVING_H
#define FIT_SAVING_H

#include "base/span.h"
#include "toon.h"

enum { SAVING_PATH = 4096, SAVING_ID_DIGITS = 12 };

struct saving {
    const char *folder;
    struct toon_source source;
    int descriptor;
    uint64_t bytes, hash;
    bool partial;
    struct toon_error error;       /* of saving, which does not stop the fitting */
    char id[SAVING_ID_DIGITS + 1]; /* once it is kept */
    char temporary[SAVING_PATH], words[SAVING_PATH + 64];
};

/* Returns a source that copies what is read from `source`. It must not move. */
struct toon_source saving_open(struct saving *saving, const char *folder,
                               struct toon_source source);

/* For fit_options.save. */
const char *saving_keep(void *context);

/* Removes a copy that was not kept. */
void saving_close(struct saving *saving);

/* Whether a file of this name, without its folder, is a copy. */
bool saving_is_name(struct span name);

/* Opens the copy with this id for reading, or returns -1. */
int saving_find(const char *folder, const char *id);

#endif
