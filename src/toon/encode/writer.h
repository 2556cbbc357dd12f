/* Spelling TOON: lines, keys, scalars, headers and rows. The encoder and the tree both write
 * through it, and choose the forms. */
#ifndef TOON_ENCODE_WRITER_H
#define TOON_ENCODE_WRITER_H

#include "base/escape.h"
#include "base/literal.h"
#include "base/span.h"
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
    /* Asking both ends keeps nearly all words off the branches that are hard to predict. */
    enum { NEVER_BARE = 1, NUMBER = 2, BOOLEAN = 4, NOTHING = 8 };
    static const uint8_t starts[256] = {
        [' '] = NEVER_BARE, ['-'] = NEVER_BARE, ['#'] = NEVER_BARE, ['+'] = NUMBER, ['0'] = NUMBER,
        ['1'] = NUMBER,     ['2'] = NUMBER,     ['3'] = NUMBER,     ['4'] = NUMBER, ['5'] = NUMBER,
        ['6'] = NUMBER,     ['7'] = NUMBER,     ['8'] = NUMBER,     ['9'] = NUMBER, ['t'] = BOOLEAN,
        ['f'] = BOOLEAN,    ['n'] = NOTHING,
    };
    static const uint8_t ends[256] = {
        ['0'] = NUMBER, ['1'] = NUMBER, ['2'] = NUMBER,  ['3'] = NUMBER,
        ['4'] = NUMBER, ['5'] = NUMBER, ['6'] = NUMBER,  ['7'] = NUMBER,
        ['8'] = NUMBER, ['9'] = NUMBER, ['e'] = BOOLEAN, ['l'] = NOTHING,
    };
    if (length == 0 || text[length - 1] == ' ' || scan_has_punctuation(text, length, delimiter))
        return true;
    const unsigned suspicion =
        starts[(uint8_t)text[0]] & (ends[(uint8_t)text[length - 1]] | NEVER_BARE);
    if (LIKELY(!suspicion))
        return false;
    if (suspicion != NUMBER)
        return suspicion == NEVER_BARE || literal_type(text, length) != TOON_STRING;
    const size_t stop = lowest_bit(scan_non_digits(text) & ~UINT64_C(1));
    return stop >= length ||
           (text[stop] != '-' && text[stop] != ' ' && looks_like_number(text, length));
}

/* The TOON for a scalar that stands in JSON text and is not SPELLING_RAW: the same text, with or
 * without the quotes that it has there. Not for `spec3`. */
ALWAYS_INLINE struct span spelling_in_place(struct event scalar, char delimiter)
{
    if (scalar.type == TOON_STRING && (scalar.spelling == SPELLING_ESCAPED ||
                                       needs_quotes(scalar.text, scalar.length, delimiter)))
        return (struct span){ scalar.text - 1, scalar.length + 2 };
    return (struct span){ scalar.text, scalar.length };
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

ALWAYS_INLINE void write_cell_end(struct toon_writer *writer)
{
    output_byte(&writer->output, writer->delimiter);
}

ALWAYS_INLINE void write_cell(struct toon_writer *writer, struct event scalar)
{
    write_scalar(writer, scalar);
    write_cell_end(writer);
}

/* Takes back the delimiter after the last cell. */
ALWAYS_INLINE void write_row_end(struct toon_writer *writer)
{
    writer->output.at--;
}

#endif
