#include "pack/records/trim.h"

#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/number.h"
#include "base/utf8.h"

/* The bytes of the whole graphemes among the text's first `characters` code points. */
static size_t trim_length(struct span text, uint64_t characters)
{
    size_t boundary = 0;
    uint32_t before = 0, code = 0;
    utf8proc_int32_t state = 0;
    if (text.length <= characters)
        return text.length;
    for (size_t at = 0, size; at < text.length; at += size, before = code, characters--) {
        size = utf8_decode(text.text + at, text.length - at, &code);
        if (at > 0 && utf8proc_grapheme_break_stateful((utf8proc_int32_t)before,
                                                       (utf8proc_int32_t)code, &state))
            boundary = at;
        if (characters == 0)
            return boundary;
    }
    return text.length;
}

void trim_string(struct tree *tree, struct node *string, uint64_t characters)
{
    const size_t kept = trim_length(node_text(string), characters);
    if (kept < string->length)
        *string = node_named(
            string->name,
            tree_join(tree, (struct span[]){ { string->text, kept }, span_of("...") }, 2));
}

/* Writes the rounded number as -0.0DIGITSeN, where the first 0 after the point takes any carry.
 * Leaves `text` empty if nothing changes. False if memory ran out. */
static bool round_number(const char *number, uint16_t decimals, struct buffer *text)
{
    const bool negative = *number == '-';
    const char *const digits = number + negative;
    const size_t whole = strcspn(digits, ".e"), length = strcspn(digits, "e");
    const size_t fraction = length - whole - (length > whole);
    const long long exponent = digits[length] ? strtoll(digits + length + 1, NULL, 10) : 0;
    if (exponent >= (long long)fraction - decimals)
        return true;
    if (exponent < -(long long)whole - decimals)
        return buffer_append(text, "0", 1);
    if (!buffer_append(text, &"-0.0"[!negative], 3U + negative) ||
        !buffer_append(text, digits, whole) ||
        !buffer_append(text, digits + length - fraction, fraction))
        return false;
    const long long point = (long long)whole + exponent;
    text->length = 3U + negative + (size_t)(point + decimals);
    char *digit = text->bytes + text->length;
    if (*digit >= '5') {
        while (*--digit == '9')
            *digit = '0';
        ++*digit;
    }
    char suffix[32];
    return buffer_append(text, suffix, (size_t)snprintf(suffix, sizeof suffix, "e%lld", point + 1));
}

/* The result is canonical, since its spelling has been given up. */
static void round_node(struct tree *tree, struct node *number, uint16_t decimals)
{
    struct buffer text = { 0 }, rounded = { 0 };
    const struct span given = node_text(number);
    if (!span_find(given, '.') && !span_find(given, 'e') && !span_find(given, 'E'))
        return;
    if (!number_canonical(given.text, given.length, &text) ||
        !round_number(text.bytes, decimals, &rounded) ||
        (rounded.length > 0 && !number_canonical(rounded.bytes, rounded.length, &text))) {
        error_memory(tree->error);
    } else if (!span_equal(given, (struct span){ text.bytes, text.length })) {
        *number =
            node_named(number->name, tree_number(tree, (struct span){ text.bytes, text.length }));
    }
    buffer_free(&text);
    buffer_free(&rounded);
}

void trim_numbers(struct tree *tree, struct node *node, uint16_t decimals)
{
    NODE_EACH (item, node)
        trim_numbers(tree, item, decimals);
    if (node->type == TOON_NUMBER)
        round_node(tree, node, decimals);
}

void trim_to_digits(struct tree *tree, struct node *number, uint8_t digits)
{
    const long double size = fabsl(number_value(node_text(number)));
    const long double decimals = size > 0 ? digits - 1 - floorl(log10l(size)) : 0;
    if (decimals >= 0 && decimals <= UINT16_MAX)
        round_node(tree, number, (uint16_t)decimals);
}
