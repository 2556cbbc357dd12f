/* Turns a .tiktoken file, whose lines are a token in base64 and its rank, into the table that
 * tokens/vocabulary.h describes. The table has the byte order of the machine that writes it.
 *
 * Usage: vocabulary <NAME.tiktoken >NAME.bin */
#include "tokens/vocabulary.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"

enum {
    MOST_TOKENS = 1 << 18,
    BUCKETS = 1 << BUCKET_BITS,
    BUCKET_CAPACITY = 24,
};

struct token {
    char text[LONGEST_TOKEN + GRAM_BYTES];
    size_t length;
    uint64_t hash;
};

struct members {
    uint32_t size;
    uint32_t ranks[BUCKET_CAPACITY];
};

static struct token tokens[MOST_TOKENS];
static struct members buckets[BUCKETS];
static char long_text[MOST_TOKENS * LONGEST_TOKEN];
static size_t long_text_length;

static _Noreturn void fail(const char *reason)
{
    fprintf(stderr, "vocabulary: %s\n", reason);
    exit(EXIT_FAILURE);
}

static void decode_token(const char *base64, struct token *token)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t count = strspn(base64, digits), length = count * 6 / 8;
    if (length == 0 || length > LONGEST_TOKEN)
        fail("a token is empty or too long");
    uint32_t bits = 0, held = 0;
    for (size_t i = 0; i < count; i++) {
        bits = bits << 6 | (uint32_t)(strchr(digits, base64[i]) - digits);
        held += 6;
        if (held >= 8) {
            held -= 8;
            token->text[token->length++] = (char)(bits >> held & 0xFF);
        }
    }
    token->hash = token_hash(token->text, length);
}

static uint32_t read_tokens(void)
{
    uint32_t count = 0;
    for (char line[2 * LONGEST_TOKEN]; fgets(line, sizeof line, stdin); count++) {
        const char *const space = strchr(line, ' ');
        if (!space || count == MOST_TOKENS || strtoul(space, NULL, 10) != count)
            fail("the input is not a list of tokens in order of rank");
        decode_token(line, &tokens[count]);
    }
    if (ferror(stdin) || count == 0)
        fail("cannot read the tokens");
    return count;
}

static void add_join(uint8_t *set, unsigned bits, uint64_t left, uint64_t right)
{
    const size_t index = join_index(left, right, bits);
    set[index / 8] |= (uint8_t)(1U << index % 8);
}

static void add_joins(struct vocabulary *vocabulary, const struct token *token)
{
    const char *const text = token->text;
    for (size_t start = 0, at = 1; at < token->length; at++) {
        if (utf8_is_continuation(text[at]))
            continue;
        const size_t size = character_size(text[at]);
        const bool left_whole = !utf8_is_continuation(text[start]);
        const bool right_whole = at + size <= token->length;
        const uint64_t left =
            left_whole ? gram_of(text + start, at - start).low : (uint8_t)text[at - 1];
        const uint64_t right = gram_of(text + at, right_whole ? size : 1).low;
        if (left_whole && right_whole)
            add_join(vocabulary->whole_joins, WHOLE_JOIN_BITS, left, right);
        else
            add_join(vocabulary->partial_joins, PARTIAL_JOIN_BITS, left, right);
        start = at;
    }
}

static struct gram make_slot(uint32_t rank)
{
    const struct token *const token = &tokens[rank];
    struct gram slot = { long_text_length, slot_long_mark(token->length) };
    if (token->length <= SLOT_BYTES) {
        slot = slot_key(token->text, token->length);
    } else {
        memcpy(long_text + long_text_length, token->text, token->length);
        long_text_length += token->length;
    }
    slot.high |= (uint64_t)rank << SLOT_RANK_SHIFT;
    return slot;
}

/* Fills the slots that the pilot leads to, if they are all free and all different. */
static bool try_pilot(struct vocabulary *vocabulary, const struct members *bucket, uint16_t pilot)
{
    size_t places[BUCKET_CAPACITY];
    const uint32_t size = bucket->size;
    for (uint32_t i = 0; i < size; i++) {
        places[i] = slot_of(tokens[bucket->ranks[i]].hash, pilot, vocabulary->slot_count);
        if (vocabulary->slots[places[i]].high != 0)
            return false;
        for (uint32_t j = 0; j < i; j++)
            if (places[j] == places[i])
                return false;
    }
    for (uint32_t i = 0; i < size; i++)
        vocabulary->slots[places[i]] = make_slot(bucket->ranks[i]);
    return true;
}

/* The fullest buckets go first, while there is room for them. */
static void place_buckets(struct vocabulary *vocabulary)
{
    for (uint32_t size = BUCKET_CAPACITY; size > 0; size--)
        for (size_t i = 0; i < BUCKETS; i++)
            while (buckets[i].size == size &&
                   !try_pilot(vocabulary, &buckets[i], vocabulary->buckets[i].pilot))
                if (++vocabulary->buckets[i].pilot == 0)
                    fail("no pilot fits a bucket");
}

static void add_token(struct vocabulary *vocabulary, uint32_t rank)
{
    const struct token *const token = &tokens[rank];
    struct members *const bucket = &buckets[bucket_of(token->hash)];
    if (bucket->size == BUCKET_CAPACITY)
        fail("a bucket is full");
    bucket->ranks[bucket->size++] = rank;
    vocabulary->buckets[bucket_of(token->hash)].filter |= filter_bits(token->hash);
    if (token->length == 2)
        vocabulary->pair_ranks[(uint8_t)token->text[0]][(uint8_t)token->text[1]] = rank;
    add_joins(vocabulary, token);
}

int main(void)
{
    const uint32_t count = read_tokens();
    /* A few spare slots let the last buckets find a place, and round the size for aligned_alloc. */
    const uint32_t slot_count = (count + count / 64 + 64) / 64 * 64;
    const size_t size = sizeof(struct vocabulary) + slot_count * sizeof(struct gram);
    struct vocabulary *const vocabulary = aligned_alloc(_Alignof(struct vocabulary), size);
    if (!vocabulary)
        fail("out of memory");
    memset(vocabulary, 0, size);
    vocabulary->slot_count = slot_count;
    for (size_t i = 0; i < (size_t)256 * 256; i++)
        vocabulary->pair_ranks[i / 256][i % 256] = NO_RANK;

    for (uint32_t rank = 0; rank < count; rank++)
        add_token(vocabulary, rank);
    place_buckets(vocabulary);

    fwrite(vocabulary, 1, size, stdout);
    fwrite(long_text, 1, long_text_length, stdout);
    free(vocabulary);
    if (ferror(stdout) || fclose(stdout) == EOF)
        fail("cannot write the table");
    return EXIT_SUCCESS;
}
