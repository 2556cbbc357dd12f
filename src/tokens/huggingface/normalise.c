#include "tokens/huggingface/normalise.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/utf8.h"
#include "base/vector.h"
#include "tokens/character.h"

enum { MOST_DECOMPOSED = 4, FIRST_UNSTABLE_BYTE = 0xCC };

static const char *find_unstable(const char *at, const char *end)
{
    while (at < end) {
        const uint32_t leads = vector_bits(vector_from(vector_load(at), FIRST_UNSTABLE_BYTE));
        at += leads ? lowest_bit(leads) : VECTOR_SIZE;
        for (const char *next = at; leads && at < end && (uint8_t)*at >= FIRST_UNSTABLE_BYTE;
             at = next)
            if (composition_of(take_code(&next)) == COMPOSITION_UNSTABLE)
                return at;
    }
    return end;
}

static size_t combining_class(int32_t code)
{
    return (size_t)utf8proc_get_property(code)->combining_class;
}

/* By counting, through room for as many codes again. utf8proc's own sort takes the square of the
 * length of a run of marks. */
static void sort_marks(int32_t *marks, size_t count, int32_t *room)
{
    size_t places[UINT8_MAX + 2] = { 0 };
    for (size_t i = 0; i < count; i++)
        places[combining_class(marks[i]) + 1]++;
    for (size_t i = 1; i < COUNT_OF(places); i++)
        places[i] += places[i - 1];
    for (size_t i = 0; i < count; i++)
        room[places[combining_class(marks[i])]++] = marks[i];
    memcpy(marks, room, count * sizeof *marks);
}

static void order_marks(int32_t *codes, size_t count)
{
    for (size_t start = 0, end = 0; start < count; start = ++end) {
        bool ordered = true;
        for (size_t last = 0, class; end < count && (class = combining_class(codes[end])) > 0;
             last = class, end++)
            ordered &= last <= class;
        if (!ordered)
            sort_marks(codes + start, end - start, codes + count);
    }
}

static bool append_composed(struct normaliser *normaliser, struct span run)
{
    size_t count = 0;
    for (const char *at = run.text; at < span_end(run);) {
        int32_t *const codes = array_grow(normaliser->codes, &normaliser->capacity,
                                          2 * (count + MOST_DECOMPOSED), sizeof *codes);
        if (!codes)
            return false;
        normaliser->codes = codes;
        count += (size_t)utf8proc_decompose_char((int32_t)take_code(&at), codes + count,
                                                 MOST_DECOMPOSED, UTF8PROC_DECOMPOSE, NULL);
    }
    order_marks(normaliser->codes, count);
    const utf8proc_ssize_t length = utf8proc_reencode(normaliser->codes, (utf8proc_ssize_t)count,
                                                      UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    return buffer_append(&normaliser->composed, (const char *)normaliser->codes, (size_t)length);
}

/* Only unstable characters, and the one before them, go through Unicode's tables. */
static bool compose(struct normaliser *normaliser, struct span *text)
{
    struct buffer *const composed = &normaliser->composed;
    const char *done = text->text, *const end = span_end(*text);
    composed->length = 0;
    for (const char *start; (start = find_unstable(done, end)) < end;) {
        const char *after = start;
        for (const char *next = after;
             after < end && composition_of(take_code(&next)) == COMPOSITION_UNSTABLE;)
            after = next;
        const char *const base =
            start > done ? done + utf8_boundary(done, (size_t)(start - done) - 1) : start;
        if (composition_of(take_code(&(const char *){ base })) == COMPOSITION_STABLE)
            start = base;
        if (!buffer_append(composed, done, (size_t)(start - done)) ||
            !append_composed(normaliser, span_between(start, after)))
            return false;
        done = after;
    }
    if (done == text->text)
        return true;
    if (!buffer_append(composed, done, (size_t)(end - done)))
        return false;
    *text = (struct span){ composed->bytes, composed->length };
    return true;
}

bool write_spaces(struct buffer *buffer, bool prefixed, bool replacing, struct span *text)
{
    const struct span metaspace = span_of(METASPACE);
    struct span rest = *text;
    const char *found = replacing ? span_search(rest, metaspace) : NULL;
    if (!found && !prefixed)
        return true;
    buffer->length = 0;
    if (!buffer_append(buffer, " ", prefixed))
        return false;
    for (; found; found = span_search(rest, metaspace)) {
        if (!buffer_append(buffer, rest.text, (size_t)(found - rest.text)) ||
            !buffer_append(buffer, " ", 1))
            return false;
        rest = span_between(found + metaspace.length, span_end(rest));
    }
    if (!buffer_append(buffer, rest.text, rest.length))
        return false;
    *text = (struct span){ buffer->bytes, buffer->length };
    return true;
}

bool normalise(struct normaliser *normaliser, const struct steps *steps, bool starts,
               struct span *text)
{
    return (!steps->composes || compose(normaliser, text)) &&
           write_spaces(&normaliser->spaced, steps->prepends && starts,
                        steps->normalizer_has_metaspace, text);
}

void normaliser_free(struct normaliser *normaliser)
{
    buffer_free(&normaliser->composed);
    buffer_free(&normaliser->spaced);
    free(normaliser->codes);
}
