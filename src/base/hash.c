#include "base/hash.h"

#include <string.h>
#include <sys/random.h>

uint64_t hash_seed(void)
{
    uint64_t seed;
    return getentropy(&seed, sizeof seed) == 0 ? seed : HASH_GOLDEN_RATIO;
}

static uint64_t load(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

uint64_t hash_text(uint64_t seed, const char *text, size_t length)
{
    const uint64_t second_seed = seed * HASH_GOLDEN_RATIO;
    uint64_t state = hash_mix(seed ^ length, second_seed);
    for (; length > 16; length -= 16, text += 16)
        state = hash_mix(load(text, 8) ^ second_seed, load(text + 8, 8) ^ state);
    uint64_t head = 0;
    uint64_t tail = 0;
    if (length >= 8) {
        head = load(text, 8);
        tail = load(text + length - 8, 8);
    } else if (length >= 4) {
        head = load(text, 4);
        tail = load(text + length - 4, 4);
    } else if (length > 0) {
        head = load(text, 1) ^ load(text + length / 2, 1) * 257;
        tail = load(text + length - 1, 1);
    }
    return hash_mix(hash_mix(head ^ second_seed, tail ^ state), HASH_GOLDEN_RATIO);
}
