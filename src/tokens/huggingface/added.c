#include "tokens/huggingface/added.h"

#include <stdlib.h>

#include "tokens/huggingface/normalise.h"

/* Finding them can take the length of the longest for each byte of text. */
enum { LONGEST_ADDED = 256, MOST_ADDED = 1 << 18 };

struct entry {
    struct span text;
    bool normalized, strips_left, strips_right;
};

static int compare_entries(const void *left, const void *right)
{
    const struct entry *const a = left, *const b = right;
    return a->normalized != b->normalized ? a->normalized - b->normalized
                                          : span_compare(a->text, b->text);
}

static bool read_entry(struct members_of token, struct tree *tree, const struct steps *steps,
                       struct entry *entry)
{
    if (!fields_only(token, "id content single_word lstrip rstrip normalized special"))
        return false;
    *entry =
        (struct entry){ field_text(token, "content"), field_flag(token, "normalized", false),
                        field_flag(token, "lstrip", false), field_flag(token, "rstrip", false) };
    if (field_flag(token, "single_word", false))
        return unsupported(token.error, "single_word on the added token '%.*s'",
                           SPAN_QUOTED(entry->text));
    if (entry->text.length > LONGEST_ADDED)
        return unsupported(token.error, "an added token of more than %d bytes", LONGEST_ADDED);
    if (entry->normalized && steps->normalizer_has_metaspace &&
        (entry->strips_left || entry->strips_right))
        return unsupported(token.error, "lstrip or rstrip on the normalized added token '%.*s'",
                           SPAN_QUOTED(entry->text));
    if (entry->normalized && entry->text.length > 0) {
        struct normaliser normaliser = { 0 };
        struct span text = entry->text;
        if (normalise(&normaliser, steps, true, &text) || error_memory(token.error)) {
            const struct node copy = tree_string(tree, text);
            entry->text = node_text(&copy);
        }
        normaliser_free(&normaliser);
    }
    return !error_failed(token.error);
}

static void mark_pairs(struct compiled *compiled, struct span text)
{
    const uint8_t *const bytes = (const uint8_t *)text.text;
    for (size_t i = 1; i < text.length; i++)
        compiled->pairs[bytes[i - 1]][bytes[i]] |= PAIR_AT_ADDED;
    for (size_t next = 0; next <= UINT8_MAX; next++)
        compiled->pairs[bytes[text.length - 1]][next] |= PAIR_AT_ADDED;
}

static bool write_set(struct compiled *compiled, struct added_set *set, const struct entry *entries,
                      size_t count, struct buffer *block)
{
    bool written = buffer_append(block, "\0\0\0", -block->length % _Alignof(struct added_token));
    size_t offset = block->length + count * sizeof(struct added_token);
    set->offset = (uint32_t)block->length;
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        const struct added_token token = { (uint32_t)offset, (uint16_t)entry->text.length,
                                           entry->strips_left, entry->strips_right };
        written = written && buffer_append(block, (const char *)&token, sizeof token);
        offset += token.length;
        set->starts[(uint8_t)entry->text.text[0] + 1]++;
        mark_pairs(compiled, entry->text);
    }
    for (size_t i = 1; i < COUNT_OF(set->starts); i++)
        set->starts[i] += set->starts[i - 1];
    for (size_t i = 0; i < count; i++)
        written = written && buffer_append(block, entries[i].text.text, entries[i].text.length);
    return written;
}

bool added_read(struct members_of root, struct tree *tree, struct compiled *compiled,
                struct buffer *block)
{
    const struct node *const list = field_of_type(root, "added_tokens", TOON_ARRAY);
    if (!list || list->length == 0)
        return !tree_failed(tree);
    if (list->length > MOST_ADDED)
        return unsupported(root.error, "a list of more than %d added tokens", MOST_ADDED);
    struct entry *const entries = tree_allocate(tree, list->length, sizeof *entries);
    size_t count = 0, raw = 0;
    NODE_EACH (item, list) {
        if (!entries || !read_entry((struct members_of){ item, "an added token", root.error }, tree,
                                    &compiled->steps, entries + count))
            return false;
        raw += entries[count].text.length > 0 && !entries[count].normalized;
        count += entries[count].text.length > 0;
    }
    if (count > 0)
        qsort(entries, count, sizeof *entries, compare_entries);
    return (write_set(compiled, &compiled->added_raw, entries, raw, block) &&
            write_set(compiled, &compiled->added_normalized, entries + raw, count - raw, block)) ||
           error_memory(root.error);
}

/* The first of the tokens whose byte at `depth` is at least `byte`. They all have one. */
static const struct added_token *first_from(const struct compiled *compiled,
                                            const struct added_token *low,
                                            const struct added_token *high, size_t depth,
                                            unsigned byte)
{
    while (low < high) {
        const struct added_token *const middle = low + (high - low) / 2;
        if (((const uint8_t *)compiled_at(compiled, middle->offset))[depth] < byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The tokens from `low` to `high` begin with the first `depth` bytes of the text. */
static const struct added_token *longest_at(const struct compiled *compiled,
                                            const struct added_token *low,
                                            const struct added_token *high, struct span text)
{
    const struct added_token *longest = NULL;
    for (size_t depth = 1; low < high; depth++) {
        while (low < high && low->length == depth)
            longest = low++;
        if (depth == text.length)
            break;
        const uint8_t byte = (uint8_t)text.text[depth];
        if (!(compiled->pairs[(uint8_t)text.text[depth - 1]][byte] & PAIR_AT_ADDED))
            break;
        low = first_from(compiled, low, high, depth, byte);
        high = first_from(compiled, low, high, depth, byte + 1U);
    }
    return longest;
}

const struct added_token *added_find(const struct compiled *compiled, const struct added_set *set,
                                     struct span text, const char **start)
{
    const uint32_t *const starts = set->starts;
    if (starts[UINT8_MAX + 1] == 0)
        return NULL;
    const struct added_token *const tokens = compiled_at(compiled, set->offset);
    const char *const end = span_end(text);
    /* Most sets have one first byte. */
    const uint8_t lowest = *(const uint8_t *)compiled_at(compiled, tokens->offset);
    const bool alike = starts[lowest + 1] == starts[UINT8_MAX + 1];
    for (const char *at = text.text; at < end; at++) {
        if (alike && !(at = memchr(at, lowest, (size_t)(end - at))))
            break;
        const uint32_t *const range = starts + (uint8_t)*at;
        if (range[0] == range[1])
            continue;
        const struct added_token *const token =
            longest_at(compiled, tokens + range[0], tokens + range[1], span_between(at, end));
        if (token) {
            *start = at;
            return token;
        }
    }
    return NULL;
}
