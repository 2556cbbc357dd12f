#include "pack/transform.h"

/* Columns leave a table before cells are respelled, and the blanks are counted last. */
static const struct transform *const transforms[] = {
    &transform_literal, &transform_copy,    &transform_template, &transform_lookup,
    &transform_shared,  &transform_default, &transform_children, &transform_embedded,
    &transform_prefix,  &transform_order,   &transform_others,   &transform_parts,
    &transform_json,    &transform_empty,
};

_Static_assert(COUNT_OF(transforms) <= MOST_TRANSFORMS, "a packer has room for them");

const struct transform *transform_at(size_t index)
{
    return index < COUNT_OF(transforms) ? transforms[index] : NULL;
}

const struct word *word_of_number(uint8_t number)
{
    for (size_t i = 0; i < COUNT_OF(transforms); number -= transforms[i++]->word_count)
        if (number <= transforms[i]->word_count)
            return &transforms[i]->words[number - 1];
    return NULL;
}

static bool parse_step(struct span text, uint8_t use, struct marker_step *step)
{
    const struct word *word;
    for (uint8_t number = 1; (word = word_of_number(number)); number++) {
        if (!(word->uses & use) || !span_starts(text, word->text))
            continue;
        *step =
            (struct marker_step){ word, span_inside(text, strlen(word->text), 0), number, NULL };
        if (word->takes_argument || step->argument.length == 0)
            return true;
    }
    return false;
}

struct marker marker_parse(struct span key)
{
    const char *const open = marker_start(key);
    if (!open)
        return (struct marker){ .known = true, .named = true, .name_length = key.length };
    struct marker marker = { .named = open > key.text };
    marker.name_length = (size_t)(open - key.text) - marker.named;
    uint8_t use = marker.named ? WORD_NAMED : WORD_STANDS_IN | WORD_JOINS | WORD_STAYS;
    struct span rest = span_between(open + 2, span_end(key) - 1);
    for (; marker.count < MARKER_MOST_WORDS; use = WORD_INNER) {
        const char *const end = span_find(rest, BETWEEN_WORDS[0]);
        if (!parse_step(end ? span_between(rest.text, end) : rest, use,
                        &marker.steps[marker.count++]))
            break;
        marker.known = !end;
        if (!end || !span_starts(span_between(end, span_end(rest)), BETWEEN_WORDS))
            break;
        rest = span_between(end + strlen(BETWEEN_WORDS), span_end(rest));
    }
    return marker;
}
