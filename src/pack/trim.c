#include "pack/trim.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/error.h"
#include "base/number.h"
#include "base/utf8.h"
#include "tree/node.h"

static bool set_text(cJSON *node, enum toon_event_type type, const struct buffer *text,
                     struct toon_error *error)
{
    cJSON *const other = node_create(token_of(type, text->bytes, text->length, SPELLING_RAW), NULL,
                                     0, TREE_NUMBERS_AS_TEXT, NULL, error);
    if (other)
        value_replace(node, other);
    return other != NULL;
}

static size_t kept_bytes(const struct buffer *text, uint64_t characters)
{
    size_t boundary = 0;
    uint32_t before = 0, code = 0;
    utf8proc_int32_t state = 0;
    for (size_t at = 0, size; at < text->length; at += size, before = code, characters--) {
        size = utf8_decode(text->bytes + at, text->length - at, &code);
        if (at > 0 && utf8proc_grapheme_break_stateful((utf8proc_int32_t)before,
                                                       (utf8proc_int32_t)code, &state))
            boundary = at;
        if (characters == 0)
            return boundary;
    }
    return text->length;
}

bool trim_strings(cJSON *node, uint64_t characters, struct toon_error *error)
{
    for (cJSON *child = node->child; child; child = child->next)
        if (!trim_strings(child, characters, error))
            return false;
    if (!value_is_string(node) || strlen(node->valuestring) <= characters)
        return true;
    struct buffer text = { 0 };
    const size_t kept = value_string(node, &text, error) ? kept_bytes(&text, characters) : SIZE_MAX;
    if (kept < text.length) {
        text.length = kept;
        if (buffer_append(&text, "...", 3) || error_memory(error))
            set_text(node, TOON_STRING, &text, error);
    }
    buffer_free(&text);
    return !error_failed(error);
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

bool trim_numbers(cJSON *node, uint16_t decimals, struct toon_error *error)
{
    for (cJSON *child = node->child; child; child = child->next)
        if (!trim_numbers(child, decimals, error))
            return false;
    if (!value_is_number(node))
        return true;
    struct buffer text = { 0 }, canonical = { 0 };
    if (!round_number(node->valuestring, decimals, &text) ||
        (text.length > 0 && !number_canonical(text.bytes, text.length, &canonical)))
        error_memory(error);
    else if (text.length > 0)
        set_text(node, TOON_NUMBER, &canonical, error);
    buffer_free(&text);
    buffer_free(&canonical);
    return !error_failed(error);
}
