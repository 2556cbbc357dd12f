/* JSON as models write it: with comments, trailing commas and single quotes, or cut off. */
#include "base/escape.h"
#include "base/number.h"
#include "find/prose.h"
#include "reply/rows.h"

struct parser {
    struct reader *reader;
    const struct text_line *line;
    const char *at;
    size_t open; /* brackets */
    bool cut;    /* the text has ended */
    bool mended;
    size_t comments;
    bool has_array;
};

static bool read_value(struct parser *parser, struct node *value);

static struct span rest_of(const struct parser *parser)
{
    return span_between(parser->at, span_end(parser->line->text));
}

/* JSON that was left open does not swallow what the model wrote next. */
static bool ends_json(const struct text_line *line)
{
    return line->is_fence ||
           (line->indent == 0 &&
            (line->kind == HEADING_TABLE ||
             (line->after_blank && (is_letter(line->text.text[0]) || line_is_comment(line)))));
}

static bool next_line(struct parser *parser)
{
    const struct text_line *const next = parser->line + 1;
    parser->at = span_end(parser->line->text);
    parser->cut |= next == parser->reader->lines.end || ends_json(next);
    if (!parser->cut) {
        parser->line = next;
        parser->at = next->text.text;
    }
    return !parser->cut;
}

static void skip_block_comment(struct parser *parser)
{
    const char *end;
    while (!(end = span_search(rest_of(parser), span_of("*/"))) && next_line(parser))
        continue;
    parser->at = end ? end + 2 : parser->at;
}

/* The next byte that is no blank or comment, which is not taken; 0 at the end. */
static char peek(struct parser *parser)
{
    while (!parser->cut) {
        const struct span rest = rest_of(parser);
        const bool comment = span_starts(rest, "//") || span_starts(rest, "#");
        parser->mended |= comment || span_starts(rest, "/*");
        parser->comments += comment || span_starts(rest, "/*");
        if (rest.length == 0 || comment)
            next_line(parser);
        else if (span_starts(rest, "/*"))
            skip_block_comment(parser);
        else if (is_blank(*parser->at))
            parser->at++;
        else
            return (char)(*parser->at ? *parser->at : '?');
    }
    return '\0';
}

static bool fail(struct parser *parser, const char *wanted)
{
    return !parser->cut && reader_fail(parser->reader, parser->line, "the JSON lacks %s", wanted);
}

/* Takes a string, or the rest of its line. Returns whether it closed. */
static bool take_string(struct parser *parser)
{
    const char quote = *parser->at, *const end = span_end(parser->line->text);
    for (parser->at++; parser->at < end && *parser->at != quote; parser->at++)
        parser->at += *parser->at == '\\' && parser->at + 1 < end;
    const bool closed = parser->at < end;
    parser->at += closed;
    return closed;
}

/* As it would stand between double quotes, and with the closing one. */
static bool requote(struct span inside, struct buffer *text)
{
    text->length = 0;
    bool added = true;
    for (const char *at = inside.text; added && at < span_end(inside); at++) {
        const bool escaped = *at == '\\';
        at += escaped;
        added = buffer_append(text, "\\", *at == '"' || *at == '\t' || (escaped && *at != '\'')) &&
                buffer_append(text, *at == '\t' ? "t" : at, 1);
    }
    return added && buffer_append(text, "\"", 1);
}

/* The text lasts until the next string is read. */
static bool read_string(struct parser *parser, struct span *text)
{
    struct reader *const reader = parser->reader;
    const char *const start = parser->at;
    if (!take_string(parser)) {
        parser->cut = parser->line + 1 == reader->lines.end;
        return fail(parser, "the quote that closes a string");
    }
    *text = span_between(start + 1, parser->at - 1);
    parser->mended |= *start == '\'';
    if (scan_valid_utf8(text->text, text->length) < text->length)
        return reader_fail(reader, parser->line, "it is not UTF-8");
    if (!span_find(*text, '\\'))
        return true;
    struct buffer quoted = { 0 }, *const value = &reader->row.value;
    struct escape_stop stop;
    const bool decoded =
        requote(*text, &quoted) &&
        escape_decode(quoted.bytes, quoted.bytes + quoted.length - 1, DIALECT_JSON, value, &stop);
    const bool whole = decoded && !stop.fault && stop.at == quoted.bytes + quoted.length - 1;
    buffer_free(&quoted);
    *text = (struct span){ value->bytes, value->length };
    return decoded ? whole ||
                         reader_fail(reader, parser->line, "a string has an escape that JSON lacks")
                   : error_memory(reader->tree->error);
}

static struct span take_word(struct parser *parser)
{
    const char *const start = parser->at;
    while (parser->at < span_end(parser->line->text) &&
           (is_alphanumeric(*parser->at) || byte_is_among(*parser->at, "_.+-$")))
        parser->at++;
    return span_between(start, parser->at);
}

/* Python's words are as certain as JSON's. */
static bool read_word(struct parser *parser, struct node *value)
{
    struct span word = take_word(parser);
    const char *const respelled = span_is(word, "True")    ? "true"
                                  : span_is(word, "False") ? "false"
                                  : span_is(word, "None")  ? "null"
                                                           : NULL;
    parser->mended |= respelled != NULL;
    word = respelled ? span_of(respelled) : word;
    const enum toon_event_type literal = literal_type(word.text, word.length);
    *value = literal == TOON_STRING ? tree_string(parser->reader->tree, word) : node_of(literal);
    if (literal == TOON_STRING && number_is_valid(value->text, value->length))
        value->type = TOON_NUMBER;
    parser->cut |= parser->at == span_end(parser->line->text) && parser->line->unended;
    return !parser->cut && (value->type != TOON_STRING || fail(parser, "a value"));
}

/* Takes the comma after an element. Returns whether the closing bracket is next. */
static bool take_comma(struct parser *parser, char closer, bool *closed)
{
    const struct text_line *const line = parser->line;
    const char next = peek(parser);
    if (next == ',')
        parser->at++;
    else if (next != closer &&
             (parser->line == line || !byte_is_among(next, closer == ']' ? "{" : "\"")))
        return fail(parser, "a comma");
    const size_t comments = parser->comments;
    *closed = peek(parser) == closer;
    if (*closed && next == ',' && closer == ']' && parser->comments > comments)
        reader_drop(parser->reader, parser->line, "a comment", "it may stand for more items");
    parser->mended |= *closed == (next == ',');
    return true;
}

static bool read_key(struct parser *parser, struct name **name)
{
    struct span key = { 0 };
    const bool quoted = byte_is_among(peek(parser), "\"'");
    if (quoted ? !read_string(parser, &key) : (key = take_word(parser)).length == 0)
        return fail(parser, "a key");
    parser->mended |= !quoted;
    *name = tree_name(parser->reader->tree, key);
    if (peek(parser) != ':')
        return fail(parser, "a colon");
    parser->at++;
    return true;
}

/* After a cut, a member that has closed elements stays. */
static bool read_members(struct parser *parser, struct node *object)
{
    const struct text_line *const first = parser->line;
    bool closed = peek(parser) == '}', read = true;
    while (read && !closed) {
        struct name *name = NULL;
        struct node value = node_of(TOON_NULL);
        read = read_key(parser, &name) && read_value(parser, &value);
        if (read || (node_is_container(&value) && value.length > 0))
            tree_append(parser->reader->tree, object, node_named(name, value));
        read = read && take_comma(parser, '}', &closed);
    }
    return reader_close_object(parser->reader, first, object) && read;
}

/* By its number, since JSON is often one line. */
static void drop_record(struct reader *reader, const struct text_line *line, size_t before)
{
    char lost[sizeof((struct reply_note){ 0 }).lost];
    snprintf(lost, sizeof lost, "record %zu", before + 1);
    reader_drop_faulty(reader, line, lost);
}

/* Passes the rest of a malformed element, until `open` brackets are open. */
static bool skip_element(struct parser *parser, size_t open)
{
    for (char byte; parser->open > open && (byte = peek(parser));) {
        parser->open += byte_is_among(byte, "[{");
        parser->open -= byte_is_among(byte, "]}");
        if (byte == '"')
            take_string(parser);
        else
            parser->at++;
    }
    return !parser->cut;
}

static bool read_items(struct parser *parser, struct node *array)
{
    struct reader *const reader = parser->reader;
    const struct text_line *const first = parser->line;
    const size_t open = parser->open;
    struct node sample = node_of(TOON_NULL);
    size_t count = 0;
    parser->has_array = true;
    for (bool closed = peek(parser) == ']'; !closed; count++) {
        const struct text_line *const line = parser->line;
        struct node item = node_of(TOON_NULL);
        if (read_value(parser, &item)) {
            item.origin = line;
            tree_append(reader->tree, array, item);
        } else if (parser->cut || item.type != TOON_OBJECT || tree_failed(reader->tree)) {
            return false;
        } else {
            sample = item;
            drop_record(reader, line, count);
            if (!skip_element(parser, open))
                return false;
        }
        if (!take_comma(parser, ']', &closed))
            return false;
    }
    return finish_array(reader, first, NULL, count, sample, array);
}

static bool read_value(struct parser *parser, struct node *value)
{
    const char first = peek(parser);
    struct span text = { 0 };
    if (byte_is_among(first, "\"'")) {
        const bool read = read_string(parser, &text);
        *value = read ? tree_string(parser->reader->tree, text) : *value;
        return read;
    }
    if (!byte_is_among(first, "[{"))
        return first && read_word(parser, value);
    if (parser->open == TOON_MAX_DEPTH)
        return reader_fail_depth(parser->reader, parser->line);
    *value = node_of(first == '[' ? TOON_ARRAY : TOON_OBJECT);
    parser->open++;
    parser->at++;
    if (!(first == '[' ? read_items : read_members)(parser, value))
        return false;
    parser->open--;
    parser->at++;
    return true;
}

/* Objects that follow one another, as in JSON Lines, are a list. */
static bool has_sibling(struct parser *parser)
{
    struct parser ahead = *parser;
    ahead.at += peek(&ahead) == ',';
    if (peek(&ahead) != '{' || ahead.line > parser->line + 1)
        return false;
    *parser = ahead;
    return parser->mended = true;
}

static bool read_roots(struct parser *parser, struct node *value)
{
    struct reader *const reader = parser->reader;
    struct node roots = node_of(TOON_ARRAY);
    for (size_t count = 0;; count++) {
        struct node root = node_of(TOON_NULL);
        const struct text_line *const line = parser->line;
        const bool read = read_value(parser, &root);
        const bool more = root.type == TOON_OBJECT && !tree_failed(reader->tree) &&
                          (read || skip_element(parser, 0)) && has_sibling(parser);
        if (count == 0 && !more) {
            *value = root;
            return read;
        }
        root.origin = line;
        if (read)
            tree_append(reader->tree, &roots, root);
        else if (reader->found.fault_line)
            drop_record(reader, line, count);
        parser->has_array = true;
        *value = roots;
        if (!more)
            return !parser->cut && finish_array(reader, line, NULL, count + 1, root, value);
    }
}

/* Whether a bracket goes on as JSON does, and not as `[1]`, `[see above]` or `{name}`. */
static bool opens_json(struct span text, bool alone)
{
    const struct span rest = span_trim(span_inside(text, 1, 0));
    if (rest.length == 0 || byte_is_among(rest.text[0], text.text[0] == '[' ? "{\"'[" : "\"'/"))
        return true;
    size_t word = 0;
    while (word < rest.length && (is_letter(rest.text[word]) || rest.text[word] == '_'))
        word++;
    if (text.text[0] == '{')
        return (word > 0 && rest.text[word] == ':') || (alone && span_is(rest, "}"));
    return (alone && !is_letter(rest.text[0]) && byte_is_among(rest.text[0], "-0123456789") &&
            (span_find(rest, ',') || span_find(rest, ']') == span_end(rest) - 1)) ||
           (alone && literal_type(rest.text, word) != TOON_STRING);
}

/* JSON in a row, or after a status such as `Error: 529`, is only quoted. */
static const char *start_in_prose(const struct text_line *line, bool *introduced)
{
    const char *at = line->text.text;
    while (at < span_end(line->text) && *at != '[' && *at != '{' && *at != '|')
        at++;
    const struct span before = span_strip(span_between(line->text.text, at), " `*");
    if (at == span_end(line->text) || *at == '|' || (line->indent > 0 && !line->after_blank))
        return NULL;
    *introduced = before.length == 0 || text_ends_sentence(before);
    return (*introduced || (is_letter(span_end(before)[-1]) && at[-1] != span_end(before)[-1])) &&
                   opens_json(span_between(at, span_end(line->text)), *introduced)
               ? at
               : NULL;
}

bool find_json(struct reader *reader, bool after_prose)
{
    const struct text_line *const line = reader->at;
    struct candidate *const found = &reader->found;
    struct parser parser = { reader, line, .at = line->text.text };
    bool introduced = true;
    if (after_prose ? !(parser.at = start_in_prose(line, &introduced))
                    : !byte_is_among(*parser.at, "[{") || line->kind >= HEADING_ARRAY ||
                          !opens_json(line->text, true))
        return false;
    found->report.format = FORMAT_JSON;
    const bool read = read_roots(&parser, &found->value);
    if (!read && !parser.cut)
        skip_element(&parser, 0);
    const struct span after = span_strip(rest_of(&parser), " .`*");
    reader->at = parser.line + 1;
    found->rest = after;
    found->in_prose = after_prose && parser.line == line && (!introduced || after.length > 0);
    if (found->in_prose && !introduced && after.length > 0 && found->value.length < 2 &&
        !parser.has_array)
        return false;
    reader_holds(reader, node_is_inline(&found->value) ? HOLDS_ARRAY
                         : parser.has_array            ? HOLDS_TABLE
                                                       : HOLDS_FIELDS);
    if (read && after.length > 0 && byte_is_among(after.text[0], ",]}"))
        reader_fail(reader, parser.line, "the JSON has more brackets than it opened");
    if (!read && found->value.length == 0)
        reader_fail(reader, line, "the JSON is cut off before any element is whole");
    if (!read && !found->fault_line)
        reader_drop(reader, parser.line, "the rest", "the JSON is cut off");
    if (parser.mended || after_prose || after.length > 0)
        reader_note(reader, NOTE_MENDED, line,
                    parser.mended ? "the JSON is loosely written"
                                  : "other text on the JSON's line");
    return true;
}
