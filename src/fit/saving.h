/* toon-fit --save: a private copy of the input, kept only if something was cut. */
#ifndef FIT_SAVING_H
#define FIT_SAVING_H

#include "toon.h"

enum { SAVING_PATH = 4096 };

struct saving {
    const char *folder;
    struct toon_source source;
    int descriptor;
    uint64_t bytes, hash;
    bool partial;
    struct toon_error error; /* of saving, which does not stop the fitting */
    char temporary[SAVING_PATH], words[SAVING_PATH + 64];
};

/* Returns a source that copies what is read from `source`. It must not move. */
struct toon_source saving_open(struct saving *saving, const char *folder,
                               struct toon_source source);

/* For fit_options.save. */
const char *saving_keep(void *context);

/* Removes a copy that was not kept. */
void saving_close(struct saving *saving);

#endif
