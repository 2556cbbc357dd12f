/* Naming what stands where JSON was expected. Each records the error and returns false. */
#ifndef JSON_DIAGNOSIS_H
#define JSON_DIAGNOSIS_H

#include "base/input.h"

bool json_refuse(struct input *input, const char *expected);

/* `word_length` bytes at `at` look like a bare word. */
bool json_refuse_value(struct input *input, size_t word_length);
bool json_refuse_empty(struct toon_error *error);

#endif
