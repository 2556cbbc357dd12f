/* A tokenizer.json is refused with a reason, or else counts a text the same whole and in parts. The
 * text is what follows the first NUL, or the file itself. */
#include "../unit/parts.h"
#include "base/scan.h"
#include "tokens/huggingface/huggingface.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const struct span all = { (const char *)bytes, size };
    const char *const nul = span_find(all, '\0');
    const struct span given = nul ? span_between(nul + 1, span_end(all)) : all;
    struct toon_error error = { .status = TOON_OK };
    struct toon_counter *const counter =
        counter_owning(hf_read(nul ? span_between(all.text, nul) : all, &error), &error);
    if (!counter && (error.status != TOON_EOPTION || !error.reason[0]))
        abort();
    struct buffer text = { 0 };
    if (counter && buffer_append(&text, given.text, given.length)) {
        buffer_set_length(&text, scan_valid_utf8(text.bytes, text.length));
        uint64_t whole;
        size_t parts;
        if (toon_count_buffer(counter, text.bytes, text.length, &whole, NULL) == TOON_OK &&
            whole != count_in_parts(counter, text.bytes, text.length, &parts))
            abort();
    }
    buffer_free(&text);
    toon_counter_free(counter);
    return 0;
}
