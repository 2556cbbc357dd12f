/* Redaction only replaces: what it writes, less its marks, stands in the input in that order. And
 * it never splits a character. */
#include <stdlib.h>

#include "base/utf8.h"
#include "facts/redact.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static bool is_utf8(struct span text)
{
    uint32_t code;
    for (size_t size; text.length > 0 && (size = utf8_decode(text.text, text.length, &code));)
        text = span_inside(text, size, 0);
    return text.length == 0;
}

static bool take_piece(void *context, const char *bytes, size_t size)
{
    struct span *const rest = context;
    if (span_is((struct span){ bytes, size }, "[redacted]"))
        return true;
    if (bytes < rest->text || bytes + size > span_end(*rest))
        return false;
    *rest = span_between(bytes + size, span_end(*rest));
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct buffer clean = { 0 };
    size_t count = 0;
    char *const text = size > 0 ? calloc(size + 1, 1) : NULL; /* with no padding to hide in */
    if (!text)
        return 0;
    const struct span all = { memcpy(text, bytes, size), size };
    struct span rest = all;
    if (!redact_text(all, (struct toon_sink){ take_piece, &rest }, &count) ||
        !redact_text(all, buffer_sink(&clean), &count) ||
        (count == 0 && !span_equal(all, (struct span){ clean.bytes, clean.length })) ||
        (is_utf8(all) && !is_utf8((struct span){ clean.bytes, clean.length })))
        abort();
    free(text);
    buffer_free(&clean);
    return 0;
}
