/* The promises of toon-fit, for the unit program and the fuzzer. Each check reads the output as a
 * user would, and holds it against the input. */
#ifndef TESTS_FITTING_H
#define TESTS_FITTING_H

#include <inttypes.h>

#include "base/scan.h"
#include "fit/fit.h"
#include "packing.h"

struct account {
    uint64_t lines, items, fields, bytes, stamps;
};

static inline bool take_number(struct span *text, uint64_t *number)
{
    const size_t length = text->length;
    for (*number = 0; text->length > 0 && is_digit(*text->text); *text = span_inside(*text, 1, 0))
        *number = *number * 10 + (uint64_t)(*text->text - '0');
    return text->length < length;
}

/* `[3 NAMEs left out]` */
static inline bool take_count(struct span *text, const char *name, uint64_t *count)
{
    struct span rest = *text;
    const bool found = span_take(&rest, "[") && take_number(&rest, count) &&
                       span_take(&rest, " ") && span_take(&rest, name) &&
                       (*count == 1 || span_take(&rest, "s")) && span_take(&rest, " left out]");
    *text = found ? rest : *text;
    return found;
}

/* `[NAMEs 2-5 left out`, or `[NAME 2 left out` */
static inline bool take_range(struct span *text, const char *name, uint64_t *first, uint64_t *last)
{
    struct span rest = *text;
    if (!span_take(&rest, "[") || !span_take(&rest, name))
        return false;
    const bool several = span_take(&rest, "s");
    if (!span_take(&rest, " ") || !take_number(&rest, first))
        return false;
    *last = *first;
    if ((several && !(span_take(&rest, "-") && take_number(&rest, last) && *last > *first)) ||
        !span_take(&rest, " left out"))
        return false;
    *text = rest;
    return true;
}

static inline bool is_line_break(char byte)
{
    return byte == '\r' || byte == '\0';
}

static inline struct span without_breaks(struct span text)
{
    while (text.length > 0 && is_line_break(*text.text))
        text = span_inside(text, 1, 0);
    return text;
}

static inline struct span take_input_line(struct span *input)
{
    const char *const newline = span_find(*input, '\n');
    struct span line = span_between(input->text, newline ? newline : span_end(*input));
    *input = span_inside(*input, line.length + (newline != NULL), 0);
    while (line.length > 0 && is_line_break(line.text[line.length - 1]))
        line.length--;
    return without_breaks(line);
}

/* The only time stamps that this knows are such as `10:20:30 `. */
static inline void pass_stamp(struct span *line, struct span output, struct account *account)
{
    enum { STAMP = sizeof "10:20:30 " - 1 };
    if (line->length >= STAMP && line->text[2] == ':' && line->text[5] == ':' &&
        (output.length < STAMP || memcmp(line->text, output.text, STAMP) != 0)) {
        *line = span_inside(*line, STAMP, 0);
        account->stamps++;
    }
}

/* Every byte of the line is shown in its place, or counted there. */
static inline bool take_shown_line(struct span *output, struct span line, struct account *account)
{
    for (bool starts_row = true;;) {
        struct span rest = *output;
        uint64_t count;
        if ((starts_row || span_take(&rest, " ")) && take_count(&rest, "byte", &count)) {
            line = without_breaks(line);
            if (count > line.length || (count < line.length && !span_take(&rest, " ")))
                return false;
            line = span_inside(line, count, 0);
            account->bytes += count;
            *output = rest;
            starts_row = is_line_break(line.text[-1]);
        }
        if (starts_row)
            pass_stamp(&line, *output, account);
        if (starts_row && output->length > 0 && *output->text == ' ') {
            rest = span_inside(*output, 1, 0); /* a row that shows nothing before its notice */
            starts_row = false;
            if (take_count(&rest, "byte", &count))
                continue;
        }
        if (line.length == 0)
            return span_take(output, "\n") || output->length == 0;
        starts_row = is_line_break(*line.text);
        if (!starts_row && (*line.text == '[' || *line.text == '#'))
            span_take(output, "\\");
        if (output->length == 0 || *output->text != (*line.text ? *line.text : '\n'))
            return false;
        *output = span_inside(*output, 1, 0);
        line = starts_row ? without_breaks(line) : span_inside(line, 1, 0);
    }
}

/* Each line of the input is shown, or lies in exactly one gap. */
static inline bool accounts_for_lines(struct span output, struct span input,
                                      struct account *account)
{
    struct span shown = { "", 0 };
    for (uint64_t number = 1, first, last; input.length > 0; number++) {
        if (!take_range(&output, "line", &first, &last)) {
            shown = take_input_line(&input);
            if (!take_shown_line(&output, shown, account))
                return false;
            continue;
        }
        uint64_t times = 0;
        const bool repeats = span_take(&output, ": the same, ");
        if (first != number ||
            (repeats && !(take_number(&output, &times) && times == last - first + 2 &&
                          span_take(&output, " times in all"))))
            return false;
        for (uint64_t i = first; i <= last; i++)
            if (input.length == 0 || (!span_equal(take_input_line(&input), shown) && repeats))
                return false;
        account->lines += last - first + 1;
        number = last;
        if (!span_take(&output, "]") || !(span_take(&output, "\n") || output.length == 0))
            return false;
    }
    return output.length == 0;
}

static inline bool accounts_for_value(const struct node *part, const struct node *whole,
                                      struct account *account);

/* A gap in a table is a row with the notice in its first cell. */
static inline bool is_item_gap(const struct node *item, uint64_t *first, uint64_t *last)
{
    while (item->type == TOON_OBJECT && item->length > 0 &&
           (item->length == 1 || node_is_empty_string(item->items + 1) ||
            item->items[1].type == TOON_OBJECT))
        item = item->items;
    struct span text = node_text(item);
    return item->type == TOON_STRING && take_range(&text, "item", first, last) &&
           span_is(text, "]");
}

static inline bool accounts_for_items(const struct node *items, size_t count,
                                      const struct node *whole, struct account *account)
{
    uint64_t next = 1, first, last;
    for (const struct node *item = items; item < items + count; item++) {
        if (is_item_gap(item, &first, &last)) {
            if (first != next)
                return false;
            account->items += last - first + 1;
            next = last + 1;
        } else if (next > whole->length ||
                   !accounts_for_value(item, whole->items + next++ - 1, account)) {
            return false;
        }
    }
    return next == whole->length + 1;
}

static inline bool accounts_for_members(const struct node *part, const struct node *whole,
                                        struct account *account)
{
    uint64_t shown = 0, count = 0;
    NODE_EACH (member, part) {
        const struct node *const original = node_member(whole, name_text(member->name));
        struct span text = node_text(member);
        shown += original != NULL;
        if (original ? !accounts_for_value(member, original, account)
                     : member->type != TOON_STRING || !take_count(&text, "field", &count))
            return false;
    }
    account->fields += count;
    return shown + count == whole->length;
}

static inline bool accounts_for_value(const struct node *part, const struct node *whole,
                                      struct account *account)
{
    struct span text = node_text(part);
    uint64_t count;
    const bool is_array = whole->type == TOON_ARRAY, is_object = whole->type == TOON_OBJECT;
    if (part->type == TOON_STRING &&
        take_count(&text,
                   is_array    ? "item"
                   : is_object ? "field"
                               : "byte",
                   &count) &&
        text.length == 0) {
        *(is_array ? &account->items : is_object ? &account->fields : &account->bytes) += count;
        return count == whole->length;
    }
    if (part->type != whole->type)
        return false;
    if (node_is_container(part))
        return part->type == TOON_OBJECT
                   ? accounts_for_members(part, whole, account)
                   : accounts_for_items(part->items, part->length, whole, account);
    return span_equal(node_text(part), node_text(whole)) ||
           (part->type == TOON_STRING &&
            accounts_for_lines(node_text(part), node_text(whole), account));
}

/* Takes the last line from the output. */
static inline struct span take_summary(struct span *output)
{
    const char *const end = span_end(*output);
    do
        output->length--;
    while (output->length > 0 && !span_ends(*output, "\n"));
    return span_between(span_end(*output), end);
}

static inline bool sums_up(struct span summary, const struct account *account)
{
    const char *const names[] = { " line", " item", " field", " byte", " time stamp" };
    const uint64_t counts[] = { account->lines, account->items, account->fields, account->bytes,
                                account->stamps };
    const char *before = "# ";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint64_t count;
        if (counts[i] > 0 &&
            !(span_take(&summary, before) && take_number(&summary, &count) && count == counts[i] &&
              span_take(&summary, names[i]) && (count == 1 || span_take(&summary, "s"))))
            return false;
        before = counts[i] > 0 ? ", " : before;
    }
    return span_is(summary, " left out\n");
}

static inline struct span fitted_text(const struct fitted *fitted)
{
    return (struct span){ fitted->text.length > 0 ? fitted->text.bytes : "", fitted->text.length };
}

/* For a text without colour or JSON. */
static inline bool accounts_for_text(struct span input, const struct fitted *fitted)
{
    struct account account = { 0 };
    struct span output = fitted_text(fitted);
    if (fitted->outcome != FIT_CUT)
        return fitted->outcome == FIT_UNCHANGED || accounts_for_lines(output, input, &account);
    const struct span summary = take_summary(&output);
    account.bytes = output.length == 0 ? input.length : 0;
    return (output.length == 0 || accounts_for_lines(output, input, &account)) &&
           sums_up(summary, &account);
}

/* For one array or object, which does not speak of cuts itself. */
static inline bool accounts_for_json(const struct node *whole, size_t bytes,
                                     const struct fitted *fitted)
{
    struct span output = fitted_text(fitted);
    if (fitted->outcome != FIT_CUT)
        return fitted->outcome == FIT_UNCHANGED || unpacks_to(output, whole);
    const struct span summary = take_summary(&output);
    struct account account = { 0 };
    struct toon_error error = { .status = TOON_OK };
    struct tree tree;
    struct span notice = output;
    uint64_t first, last;
    tree_open(&tree, &error);
    struct node part = tree_string(&tree, span_trim(output));
    bool right = true;
    if (output.length == 0)
        account.bytes = bytes;
    else if (take_range(&notice, "line", &first, &account.lines))
        right = first == 1;
    else
        right =
            (take_count(&notice, "item", &last) || take_count(&notice, "field", &last) ||
             tree_read_toon_as_spelled(
                 &tree, toon_memory_source(&(struct toon_memory){ output.text, output.length, 0 }),
                 &(struct toon_decode_options){ 0 }, &(uint64_t){ UINT64_MAX }, UINT32_MAX,
                 &part)) &&
            accounts_for_value(&part, whole, &account);
    tree_close(&tree);
    return right && sums_up(summary, &account);
}

/* Fits the text, and checks what holds for any input. The caller frees the result. */
static inline bool fits_its_budget(struct span input, const struct fit_options *options,
                                   struct fitted *fitted)
{
    struct toon_error error = { .status = TOON_OK };
    if (!fit(toon_memory_source(&(struct toon_memory){ input.text, input.length, 0 }), options,
             fitted, &error))
        return false;
    const struct span output = fitted_text(fitted);
    return scan_valid_utf8(output.text, output.length) == output.length &&
           tokens_of(options->counter, &fitted->text) == fitted->tokens &&
           fitted->tokens <= options->max_tokens &&
           (fitted->outcome != FIT_CUT || span_ends(output, " left out\n")) &&
           (fitted->outcome == FIT_UNCHANGED || !options->max_bytes ||
            output.length <= options->max_bytes);
}

/* For a text without colour, that is not JSON: it is unchanged exactly if it fits. */
static inline bool is_untouched_if_it_fits(struct span input, const struct fit_options *options,
                                           const struct fitted *fitted)
{
    uint64_t tokens = UINT64_MAX;
    toon_count_buffer(options->counter, input.text, input.length, &tokens, NULL);
    return tokens <= options->max_tokens
               ? fitted->outcome == FIT_UNCHANGED && span_equal(fitted_text(fitted), input)
               : fitted->outcome != FIT_UNCHANGED;
}

#endif
