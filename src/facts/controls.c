#include "facts/controls.h"

#include <utf8proc.h>

#include "base/escape.h"
#include "base/output.h"
#include "base/utf8.h"
#include "tree/io.h"

enum visibility { VISIBLE, CONTROL, INVISIBLE };

struct character {
    uint32_t code;
    size_t size;
    enum visibility visibility;
};

/* The joiners and the two style selectors are part of the spelling of Persian, Indic scripts and
 * emoji. One after a character of those can hide next to nothing. */
static bool shapes_last(uint32_t code, const struct character *last)
{
    enum { NON_JOINER = 0x200C, JOINER = 0x200D, TEXT_STYLE = 0xFE0E, EMOJI_STYLE = 0xFE0F };
    if (last->visibility != VISIBLE || last->code < 0x80 || last->code == JOINER ||
        last->code == NON_JOINER)
        return false;
    return code == JOINER || code == NON_JOINER ||
           ((code == TEXT_STYLE || code == EMOJI_STYLE) && last->code != TEXT_STYLE &&
            last->code != EMOJI_STYLE);
}

/* Replaces `*character`, the one before, with the first of the text. */
static void read_character(struct span text, struct character *character)
{
    struct character next = { (uint8_t)text.text[0], 1, VISIBLE };
    if (next.code < ' ' || next.code == 0x7F) {
        next.visibility = CONTROL;
    } else if (next.code >= 0x80) {
        const size_t size = utf8_decode(text.text, text.length, &next.code);
        const utf8proc_property_t *const property = utf8proc_get_property((int32_t)next.code);
        next.size = size ? size : 1;
        if (!size || property->category == UTF8PROC_CATEGORY_CC ||
            property->category == UTF8PROC_CATEGORY_ZL ||
            property->category == UTF8PROC_CATEGORY_ZP)
            next.visibility = CONTROL;
        else if ((property->category == UTF8PROC_CATEGORY_CF || property->ignorable ||
                  next.code >> 12 == 0xE0) && /* also the unassigned among the tag characters */
                 !shapes_last(next.code, character))
            next.visibility = INVISIBLE;
    }
    *character = next;
}

void controls_flatten(struct buffer *text, size_t start, bool keep_lines)
{
    char *const bytes = text->bytes;
    struct character character = { 0 };
    size_t kept = start;
    for (size_t i = start; i < text->length; i += character.size) {
        read_character((struct span){ bytes + i, text->length - i }, &character);
        if (character.visibility == VISIBLE || (keep_lines && character.code == '\n')) {
            memmove(bytes + kept, bytes + i, character.size);
            kept += character.size;
        } else if (character.visibility == CONTROL) {
            bytes[kept++] = ' ';
        }
    }
    if (bytes)
        buffer_set_length(text, kept);
}

/* Not as in `a < b`, `<= 2` or `<5 ms`. */
static bool begins_tag(const char *at)
{
    return *at == '<' && (is_letter(at[1]) || (uint8_t)at[1] >= 0x80 ||
                          byte_is_among(at[1], "!?|_\\") || at[1 + strspn(at + 1, " ")] == '/');
}

bool controls_escape_tags(struct buffer *text, size_t start)
{
    struct buffer plain = { 0 };
    bool done = buffer_append(&plain, text->bytes + start, text->length - start);
    buffer_set_length(text, start);
    for (size_t i = 0; done && i < plain.length; i++)
        done = begins_tag(plain.bytes + i) ? buffer_append(text, "&lt;", strlen("&lt;"))
                                           : buffer_append(text, plain.bytes + i, 1);
    buffer_free(&plain);
    return done;
}

static void write_escape(struct output *output, uint32_t code)
{
    char escape[LONGEST_ESCAPE];
    output_bytes(output, escape, (size_t)(escape_put_unicode(escape, code) - escape));
}

bool controls_write_json(const struct node *value, struct toon_sink sink,
                         enum toon_json_layout layout, struct toon_error *error)
{
    struct buffer json = { 0 };
    struct output output;
    if (output_open(&output, sink, error) &&
        tree_write_json(value, buffer_sink(&json), layout, error)) {
        struct character character = { 0 };
        for (size_t i = 0; i < json.length; i += character.size) {
            read_character((struct span){ json.bytes + i, json.length - i }, &character);
            if (character.visibility == VISIBLE || character.code == '\n')
                output_bytes(&output, json.bytes + i, character.size);
            else
                write_escape(&output, character.code);
        }
        output_byte(&output, '\n');
    }
    buffer_free(&json);
    return output_close(&output);
}
