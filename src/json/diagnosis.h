/* Naming what stands where JSON was expected. Each records the error and returns false. */
#ifndef JSON_DIAGNOSIS_H
#define JSON_DIAGNOSIS_H

#include "base/event.h"
#include "base/input.h"

bool json_refuse(struct input *input, const char *expected);

/* `word_length` bytes at `at` look like a bare word. */
bool json_refuse_value(struct input *input, size_t word_length);
bool json_refuse_empty(struct toon_error *error);

/* The key was just read, from the offset `start`. */
bool json_refuse_repeat(struct input *input, const struct key *key, uint64_t start);

#endif
