/* The decoder and the validator. The first byte chooses the options. */
#include "twins.h"

static void check_finding(void *context, const struct toon_error *finding)
{
    REQUIRE(finding->line > 0 && finding->column > 0 && finding->caret <= finding->excerpt_length);
    *(size_t *)context += finding->status != TOON_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    struct toon_memory toon = { (const char *)data + 1, size - 1, 0 };
    size_t errors = 0;
    struct toon_decode_options options = { .indent = data[0] & 3,
                                           .lenient = data[0] & 4,
                                           .spec3 = data[0] & 8,
                                           .expand_paths = data[0] & 16,
                                           .refuse_foreign = data[0] & 32,
                                           .layout =
                                               data[0] & 64 ? TOON_JSON_LINES : TOON_JSON_PRETTY,
                                           .name = data[0] & 128 ? "a" : NULL,
                                           .listener = { check_finding, &errors } };
    const struct outcome json = decode_twice(toon.bytes, toon.length, &options);
    const enum toon_status verdict = toon_validate(toon_memory_source(&toon), &options, NULL);
    REQUIRE((verdict != TOON_OK) == (errors > 0));
    REQUIRE(verdict == json.error.status || (!json.text && (options.name || options.expand_paths)));
    if (!json.text)
        return 0;

    /* What it wrote is JSON, and what is strictly valid reads the same through a tree. */
    char *const again = toon_encode_buffer(
        json.text, json.length, NULL, &(struct toon_encode_options){ .slurp = !json.length }, NULL);
    options.lenient = true;
    char *const lenient = toon_decode_buffer(toon.bytes, toon.length, NULL, &options, NULL);
    REQUIRE(again && lenient && strcmp(lenient, json.text) == 0);
    free(lenient);
    free(again);
    free(json.text);
    return 0;
}
