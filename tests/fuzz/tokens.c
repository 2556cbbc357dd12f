/* Any chunking gives the same count, which for BPE is a plain quadratic merge's. The first byte
 * chooses the tokenizer and the size of the chunks. */
#include <stdlib.h>

#include "../unit/trickle.h"
#include "base/buffer.h"
#include "tokens/split.h"
#include "tokens/tables.h"

enum { LONGEST_MERGED = 300 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static size_t merge_plainly(const struct vocabulary *vocabulary, const char *text, size_t length)
{
    if (length == 1 || vocabulary_rank(vocabulary, text, length) != NO_RANK)
        return 1;
    size_t starts[LONGEST_MERGED + 1] = { 0 };
    for (size_t i = 0; i <= length; i++)
        starts[i] = i;
    for (size_t parts = length;; parts--) {
        uint32_t lowest = NO_RANK;
        size_t second = 0;
        for (size_t i = 1; i < parts; i++) {
            const uint32_t rank =
                vocabulary_rank(vocabulary, text + starts[i - 1], starts[i + 1] - starts[i - 1]);
            second = rank < lowest ? i : second;
            lowest = rank < lowest ? rank : lowest;
        }
        if (lowest == NO_RANK)
            return parts;
        memmove(starts + second, starts + second + 1, (parts - second) * sizeof *starts);
    }
}

static uint64_t count_plainly(enum toon_tokenizer tokenizer, const char *text, size_t length)
{
    struct buffer padded = { 0 };
    if (!buffer_append(&padded, text, length))
        abort();
    uint64_t tokens = 0;
    for (size_t at = 0, piece; at < length; at += piece) {
        piece = split_first(tokenizers[tokenizer].rules, padded.bytes + at, length - at);
        tokens += merge_plainly(tokenizers[tokenizer].vocabulary, padded.bytes + at, piece);
    }
    buffer_free(&padded);
    return tokens;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return 0;
    const enum toon_tokenizer tokenizer =
        (enum toon_tokenizer)(bytes[0] & (toon_tokenizer_name(TOON_CLAUDE_3) ? 3 : 1));
    struct trickle trickle = { (const char *)bytes + 1, size - 1, 1U + (bytes[0] >> 2), 0 };
    const char *const text = trickle.bytes;
    const size_t length = trickle.length;
    struct toon_counter *const counter = toon_counter_new(tokenizer, NULL);
    uint64_t whole, chunked;
    const enum toon_status status = toon_count_buffer(counter, text, length, &whole, NULL);
    if (toon_count(counter, trickle_source(&trickle), &chunked, NULL) != status || chunked != whole)
        abort();
    if (status == TOON_OK && tokenizer < TOON_CLAUDE_3 && length <= LONGEST_MERGED &&
        count_plainly(tokenizer, text, length) != whole)
        abort();
    toon_counter_free(counter);
    return 0;
}
