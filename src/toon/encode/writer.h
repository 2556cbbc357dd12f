/* Spelling TOON: lines, keys, scalars, headers and rows. The encoder and the tape both write
 * through it, and choose the forms. */
#ifndef TOON_ENCODE_WRITER_H
#define TOON_ENCODE_WRITER_H

#include "base/escape.h"
#include "base/literal.h"
#include "toon/columns.h"

struct toon_writer {
    struct output output;
    char delimiter;
    uint8_t indent;
    bool spec3;
    bool line_is_open; /* at the very start, and after a hyphen */
};

enum position_kind { AT_ROOT, IN_FIELD, IN_LIST };

bool looks_like_number(const char *text, size_t length);
void write_key_slowly(struct toon_writer *writer, const struct key *key);
void write_quoted_key(struct toon_writer *writer, const struct key *key);
void write_scalar_slowly(struct toon_writer *writer, struct event scalar);

/* `[3]`, `[3:|]`. */
void write_count(struct toon_writer *writer, uint64_t count, bool keyed);

/* `{a,b{c}}:`. False if `spec3` refuses a name. */
bool write_field_list(struct toon_writer *writer, const struct columns *columns);
void write_empty_array(struct toon_writer *writer, enum position_kind kind);
void write_root_scalar(struct toon_writer *writer, struct event scalar);

ALWAYS_INLINE void write_line_start(struct toon_writer *writer, size_t level)
{
    if (!writer->line_is_open)
        output_new_line(&writer->output, level * writer->indent);
    writer->line_is_open = false;
}

ALWAYS_INLINE void write_pair(struct toon_writer *writer, char first, char second)
{
    char *const at = output_room(&writer->output);
    at[0] = first;
    at[1] = second;
    writer->output.at = at + 2;
}

ALWAYS_INLINE void write_item_start(struct toon_writer *writer, size_t level)
{
    output_new_line(&writer->output, level * writer->indent);
    write_pair(writer, '-', ' ');
}

/* What comes between an object's key or hyphen and its fields. */
ALWAYS_INLINE void write_object_start(struct toon_writer *writer, enum position_kind kind,
                                      bool empty)
{
    if (kind == IN_FIELD)
        output_byte(&writer->output, ':');
    else if (kind == IN_LIST && empty)
        writer->output.at--; /* the space after the hyphen */
    else
        writer->line_is_open = true;
}

ALWAYS_INLINE void write_key(struct toon_writer *writer, const struct key *key)
{
    if (LIKELY(key->bare && key->length <= SHORT_TEXT))
        writer->output.at = copy_short(output_room(&writer->output), key->text, key->length);
    else
        write_key_slowly(writer, key);
}

/* For padded text that needs no escapes. */
ALWAYS_INLINE bool needs_quotes(const char *text, size_t length, char delimiter)
{
    enum { PLAIN, NEVER_FIRST, MAYBE_NUMBER, MAYBE_LITERAL };
    static const uint8_t starts[256] = {
        [' '] = NEVER_FIRST,   ['-'] = NEVER_FIRST,  ['#'] = NEVER_FIRST,   ['+'] = MAYBE_NUMBER,
        ['0'] = MAYBE_NUMBER,  ['1'] = MAYBE_NUMBER, ['2'] = MAYBE_NUMBER,  ['3'] = MAYBE_NUMBER,
        ['4'] = MAYBE_NUMBER,  ['5'] = MAYBE_NUMBER, ['6'] = MAYBE_NUMBER,  ['7'] = MAYBE_NUMBER,
        ['8'] = MAYBE_NUMBER,  ['9'] = MAYBE_NUMBER, ['t'] = MAYBE_LITERAL, ['f'] = MAYBE_LITERAL,
        ['n'] = MAYBE_LITERAL,
    };
    if (length == 0 || text[length - 1] == ' ' || scan_has_punctuation(text, length, delimiter))
        return true;
    const uint8_t start = starts[(uint8_t)text[0]];
    if (LIKELY(start == PLAIN))
        return false;
    if (start == MAYBE_LITERAL)
        return literal_type(text, length) != TOON_STRING;
    return start == NEVER_FIRST || looks_like_number(text, length);
}

/* The event must be padded. */
ALWAYS_INLINE void write_scalar(struct toon_writer *writer, struct event scalar)
{
    if (UNLIKELY(scalar.length > SHORT_TEXT || scalar.spelling != SPELLING_CLEAN ||
                 writer->spec3)) {
        write_scalar_slowly(writer, scalar);
        return;
    }
    char *at = output_room(&writer->output);
    if (scalar.type == TOON_STRING && needs_quotes(scalar.text, scalar.length, writer->delimiter)) {
        *at = '"';
        at = copy_short(at + 1, scalar.text, scalar.length);
        *at++ = '"';
    } else {
        at = copy_short(at, scalar.text, scalar.length);
    }
    writer->output.at = at;
}

ALWAYS_INLINE void write_cell(struct toon_writer *writer, struct event scalar)
{
    write_scalar(writer, scalar);
    output_byte(&writer->output, writer->delimiter);
}

/* Takes back the delimiter after the last cell. */
ALWAYS_INLINE void write_row_end(struct toon_writer *writer)
{
    writer->output.at--;
}

#endif
