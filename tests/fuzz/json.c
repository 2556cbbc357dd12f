/* The JSON reader and the encoder. The first byte chooses the options. */
#include "../unit/repeats.h"
#include "toon_cjson.h"
#include "twins.h"

static bool is(const char *text, size_t length, const struct outcome *wanted)
{
    return text && length == wanted->length && memcmp(text, wanted->text, length) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    const char *const json = (const char *)data + 1;
    struct toon_encode_options writing = { .delimiter = ",\t|,"[data[0] & 3],
                                           .indent = data[0] >> 2 & 3,
                                           .spec3 = data[0] & 16,
                                           .slurp = data[0] & 32,
                                           .lenient = data[0] & 128,
                                           .name = data[0] & 64 ? "a name" : NULL };
    const struct outcome toon = encode_twice(json, size - 1, &writing);
    struct buffer resolved =
        writing.lenient ? without_repeats(json, size - 1) : (struct buffer){ 0 };
    cJSON *const tree = resolved.length > 0 ? toon_parse_json(resolved.bytes, resolved.length, NULL)
                                            : toon_parse_json(json, size - 1, NULL);
    buffer_free(&resolved);
    const bool plain = !writing.slurp && !writing.name;
    REQUIRE(!toon.text || tree || writing.slurp);
    REQUIRE(toon.text || !tree || !plain || writing.spec3);

    /* A tree resolves repeats and shuffled rows without the survey's help. */
    size_t length = 0;
    char *const by_tree =
        toon.text && plain ? toon_encode_tree(tree, &length, &writing, NULL) : NULL;
    REQUIRE(!toon.text || !plain || is(by_tree, length, &toon));
    free(by_tree);
    cJSON_Delete(tree);
    if (!toon.text)
        return 0;

    const struct toon_decode_options reading = { .indent = writing.indent, .refuse_foreign = true };
    const struct outcome back = decode_twice(toon.text, toon.length, &reading);
    REQUIRE(back.text);
    writing.slurp = false;
    writing.name = NULL;
    char *const again = toon_encode_buffer(back.text, back.length, &length, &writing, NULL);
    REQUIRE(is(again, length, &toon));
    free(again);
    free(back.text);
    free(toon.text);
    return 0;
}
