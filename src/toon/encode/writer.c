#include "toon/encode/writer.h"

#include "base/utf8.h"
#include "toon/encode/spec3.h"

static size_t skip_digits(const char *text, size_t length, size_t from)
{
    while (from < length && is_digit(text[from]))
        from++;
    return from;
}

/* Wider than the number grammar: 05 and +1 are quoted too. */
bool looks_like_number(const char *text, size_t length)
{
    size_t start = text[0] == '+' || text[0] == '-';
    size_t end = skip_digits(text, length, start);
    if (end > start && end < length && text[end] == '.') {
        start = end + 1;
        end = skip_digits(text, length, start);
    }
    if (end > start && end + 1 < length && (text[end] == 'e' || text[end] == 'E')) {
        start = end + 1 + (text[end + 1] == '+' || text[end + 1] == '-');
        end = skip_digits(text, length, start);
    }
    return end > start && end == length;
}

static enum dialect dialect_of(const struct toon_writer *writer)
{
    return writer->spec3 ? DIALECT_TOON_3 : DIALECT_TOON;
}

void write_quoted_key(struct toon_writer *writer, const struct key *key)
{
    const enum spelling spelling = key->clean ? SPELLING_CLEAN : SPELLING_RAW;
    escape_write(&writer->output, event_of(TOON_STRING, key->text, key->length, spelling),
                 dialect_of(writer));
}

void write_key_slowly(struct toon_writer *writer, const struct key *key)
{
    if (key->bare)
        output_bytes(&writer->output, key->text, key->length);
    else
        write_quoted_key(writer, key);
}

static bool string_needs_quotes(const struct toon_writer *writer, struct event string)
{
    return string.spelling == SPELLING_ESCAPED ||
           (string.spelling == SPELLING_RAW && escape_is_needed(string.text, string.length)) ||
           needs_quotes(string.text, string.length, writer->delimiter) ||
           (writer->spec3 && spec3_needs_quotes(string.text, string.length));
}

void write_scalar_slowly(struct toon_writer *writer, struct event scalar)
{
    if (writer->spec3 && scalar.type == TOON_NUMBER)
        spec3_check_number(scalar, writer->output.error);
    if (scalar.type == TOON_STRING && string_needs_quotes(writer, scalar))
        escape_write(&writer->output, scalar, dialect_of(writer));
    else
        output_bytes(&writer->output, scalar.text, scalar.length);
}

void write_count(struct toon_writer *writer, uint64_t count, bool keyed)
{
    output_byte(&writer->output, '[');
    output_count(&writer->output, count);
    if (keyed)
        output_byte(&writer->output, ':');
    if (writer->delimiter != ',')
        output_byte(&writer->output, writer->delimiter);
    output_byte(&writer->output, ']');
}

static bool write_group(struct toon_writer *writer, const struct columns *columns,
                        const struct key_set *group)
{
    for (size_t i = 0; i < group->count; i++) {
        const struct key *const column = group->keys + i;
        if (writer->spec3 && !spec3_check_key(column, KEY_OF_COLUMN, writer->output.error))
            return false;
        output_byte(&writer->output, (char)(i == 0 ? '{' : writer->delimiter));
        write_key(writer, column);
        if (column_is_group(column) && !write_group(writer, columns, column_group(columns, column)))
            return false;
    }
    output_byte(&writer->output, '}');
    return true;
}

bool write_field_list(struct toon_writer *writer, const struct columns *columns)
{
    const bool written = write_group(writer, columns, columns->groups);
    output_byte(&writer->output, ':');
    return written;
}

void write_empty_array(struct toon_writer *writer, enum position_kind kind)
{
    if (writer->spec3 || kind == IN_LIST) {
        write_count(writer, 0, false);
        output_byte(&writer->output, ':');
        return;
    }
    if (kind == IN_FIELD)
        write_pair(writer, ':', ' ');
    write_pair(writer, '[', ']');
}

void write_root_scalar(struct toon_writer *writer, struct event scalar)
{
    /* Unquoted, it would be dropped as a byte-order mark. */
    if (scalar.length >= UTF8_BOM_BYTES && memcmp(scalar.text, UTF8_BOM, UTF8_BOM_BYTES) == 0)
        escape_write(&writer->output, scalar, dialect_of(writer));
    else
        write_scalar(writer, scalar);
}
