/* The promises of toon-fit, for the unit program and the fuzzer. */
#ifndef TESTS_FITTING_H
#define TESTS_FITTING_H

#include "base/scan.h"
#include "fit/fit.h"
#include "packing.h"

static inline bool says_left_out(struct span text)
{
    return span_search(text, span_of("left out")) != NULL;
}

static inline bool is_part_of(const struct node *part, const struct node *whole);

/* A string that was cut keeps its own start and end. */
static inline bool is_clipped_from(struct span part, struct span whole)
{
    const char *const after = span_search(part, span_of(" bytes left out] "));
    const char *notice = after;
    while (notice && notice > part.text && *notice != '[')
        notice--;
    if (!notice || notice == part.text)
        return false;
    const struct span start = span_between(part.text, notice - 1);
    const struct span end = span_between(after + strlen(" bytes left out] "), span_end(part));
    return start.length + end.length <= whole.length &&
           memcmp(start.text, whole.text, start.length) == 0 &&
           memcmp(end.text, span_end(whole) - end.length, end.length) == 0;
}

static inline bool is_notice(const struct node *node)
{
    return node->type == TOON_STRING && (span_ends(node_text(node), " left out]") ||
                                         (node->name && says_left_out(name_text(node->name))));
}

/* The items are some of the whole's, in its order. */
static inline bool items_are_part_of(const struct node *part, const struct node *whole)
{
    uint32_t next = 0;
    NODE_EACH (item, part) {
        while (!is_notice(item) && next < whole->length && !is_part_of(item, whole->items + next))
            next++;
        if (!is_notice(item) && next++ == whole->length)
            return false;
    }
    return true;
}

static inline bool is_part_of(const struct node *part, const struct node *whole)
{
    if (is_notice(part) || !whole || part->type != whole->type)
        return is_notice(part);
    if (!node_is_container(part))
        return span_equal(node_text(part), node_text(whole)) ||
               is_clipped_from(node_text(part), node_text(whole));
    if (part->length == 0 && whole->length > 0) /* what was cut never looks empty */
        return false;
    if (part->type == TOON_ARRAY)
        return items_are_part_of(part, whole);
    NODE_EACH (member, part)
        if (!is_part_of(member, node_member(whole, name_text(member->name))))
            return false;
    return true;
}

/* Whether the output for one JSON array or object, its comments aside, holds only that's values. */
static inline bool invents_nothing(struct span json, const struct fitted *fitted)
{
    struct toon_error error = { .status = TOON_OK };
    struct span body = { fitted->text.bytes, fitted->text.length };
    struct tape tape;
    struct node whole, part;
    while (fitted->outcome == FIT_CUT && span_starts(body, "# "))
        body = span_between(span_find(body, '\n') + 1, span_end(body));
    for (body.length -= fitted->outcome == FIT_CUT && body.length > 0;
         fitted->outcome == FIT_CUT && body.length > 0 && !span_ends(body, "\n");)
        body.length--;
    tape_open(&tape, &error);
    const bool right = !parse_json(&tape, json, &whole) || !node_is_container(&whole) ||
                       body.length == 0 ||
                       (unpack_text(&tape, body, 0, &part) &&
                        (fitted->outcome == FIT_CUT ? is_part_of : same_values)(&part, &whole));
    tape_close(&tape);
    return right;
}

/* Fits the text, and checks all that holds for any input. The caller frees the result. */
static inline bool fits_honestly(struct toon_counter *counter, struct span input, uint64_t budget,
                                 struct fitted *fitted)
{
    struct toon_error error = { .status = TOON_OK };
    uint64_t read = UINT64_MAX;
    if (!fit(toon_memory_source(&(struct toon_memory){ input.text, input.length, 0 }),
             &(struct fit_options){ .counter = counter, .max_tokens = budget }, fitted, &error))
        return false;
    const struct span output = { fitted->text.bytes, fitted->text.length };
    const uint64_t tokens = tokens_of(counter, &fitted->text);
    if (input.length < budget * 100 && scan_valid_utf8(input.text, input.length) == input.length)
        toon_count_buffer(counter, input.text, input.length, &read, NULL);
    if (fitted->outcome == FIT_UNCHANGED)
        return tokens <= budget &&
               (span_equal(output, input) || (uint8_t)*input.text >= 0xFE); /* UTF-16 */
    return scan_valid_utf8(output.text, output.length) == output.length && tokens <= budget &&
           tokens <= read && (fitted->outcome == FIT_WHOLE || span_ends(output, " left out\n"));
}

#endif
