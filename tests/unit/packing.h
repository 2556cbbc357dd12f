/* The promise of toon-pack, for the unit program and the fuzzer. */
#ifndef TESTS_PACKING_H
#define TESTS_PACKING_H

#include <string.h>

#include "base/source.h"
#include "pack/forms.h"
#include "pack/unpack.h"

/* Key order aside. cJSON_Compare takes time exponential in the depth. */
static inline bool same_values(const cJSON *a, const cJSON *b)
{
    if (!a || !b || a->type != b->type || cJSON_GetArraySize(a) != cJSON_GetArraySize(b) ||
        (a->valuestring && strcmp(a->valuestring, b->valuestring) != 0))
        return false;
    for (const cJSON *x = a->child, *y = b->child; x && y; x = x->next, y = y->next)
        if (!same_values(x, cJSON_IsObject(a) ? cJSON_GetObjectItemCaseSensitive(b, x->string) : y))
            return false;
    return true;
}

static inline cJSON *parse_json(const char *text, size_t length)
{
    struct toon_error error = { .status = TOON_OK };
    return tree_read_json(source_from_memory(&(struct memory_source){ text, length, 0 }), false,
                          TREE_NUMBERS_AS_TEXT, (struct toon_listener){ 0 }, &error);
}

static inline cJSON *unpack_text(const char *text, size_t length, struct toon_error *error)
{
    *error = (struct toon_error){ .status = TOON_OK };
    return unpack_read(source_from_memory(&(struct memory_source){ text, length, 0 }),
                       &(struct toon_decode_options){ .refuse_foreign = true }, UNPACK_ANY, error);
}

/* Whether the chosen form, which is left in `text`, unpacks to the data. */
static inline bool survives(const cJSON *data, struct form_options options, struct buffer *text)
{
    struct toon_error error = { .status = TOON_OK };
    struct form_choice choice;
    if (!form_choose(data, &options, text, &choice, &error))
        return false;
    cJSON *const back = unpack_text(text->bytes, text->length, &error);
    const bool same = same_values(data, back);
    cJSON_Delete(back);
    return same;
}

#endif
