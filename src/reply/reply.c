/* The steps in order: find the lines, read the candidates, choose, coerce to the schema, report. */
#include "reply/reply.h"

#include <stdlib.h>

#include "base/source.h"
#include "base/utf16.h"
#include "base/utf8.h"
#include "reply/choice.h"
#include "tree/expander.h"
#include "tree/io.h"

/* For each byte of the reply, and for any reply. Honest input stays far below both. */
enum { VALUES_A_BYTE = 2, STEPS_A_BYTE = 32, SPARE_WORK = 1 << 22 };

static bool read_text(struct toon_source source, struct buffer *text, struct toon_error *error)
{
    struct utf16_source utf16;
    const bool read =
        utf16_open(&utf16, &source, error) && source_read_all(source, REPLY_MAX_BYTES, text, error);
    utf16_close(&utf16);
    return read && (text->length <= REPLY_MAX_BYTES ||
                    error_set(error, TOON_ELIMIT, "the reply is longer than the limit of %d MiB",
                              REPLY_MAX_BYTES >> 20));
}

static bool has_capital_keys(const struct text_lines *lines)
{
    for (const struct text_line *line = lines->end; line > lines->first;) {
        if ((--line)->kind < HEADING_ARRAY || line->indent > 0)
            continue;
        const struct heading heading = heading_of(line->text);
        if (heading.key.length > 0 && !heading.loose)
            return is_capital(heading.key.text[0]);
    }
    return false;
}

static bool refuse(const struct reader *reader, const struct text_line *line, const char *reason)
{
    struct toon_error *const error = reader->tree->error;
    if (error_failed(error))
        return false;
    error_set(error, TOON_EINPUT, "%s", reason);
    if (reader->found.report.format == FORMAT_JSON && !reader->options->json)
        error_hint(error, "read it with --json, or with jq");
    if (line && line == reader->found.follower)
        error_hint(error, "text goes in double quotes, with \\n for a line break; a remark goes "
                          "after a closing fence");
    if (line && line < reader->lines.end) {
        const size_t room = sizeof error->excerpt;
        const size_t length =
            line->text.length <= room ? line->text.length : utf8_boundary(line->text.text, room);
        error->line = line->number;
        error->column = line->column;
        error->excerpt_length = (uint8_t)length;
        memcpy(error->excerpt, line->text.text, length);
    }
    return false;
}

/* A reply that is all valid TOON needs no mending, however it looks. */
static bool decode_strictly(struct reader *reader, struct span text, struct node *value)
{
    const struct candidate *const found = &reader->found;
    const struct text_lines *const lines = &reader->lines;
    struct toon_decode_options decoding = reader->options->decoding;
    if (reader->options->schema || found->report.format != FORMAT_TOON || lines->first_thought ||
        !found->first || found->first->column > 1 || found->first->enclosure || found->bulleted ||
        found->follower || (found->report.note_count == 0 && !found->fault_line))
        return false;
    for (const struct text_line *line = lines->first; line < lines->end; line++)
        if (line->is_fence ||
            ((line < found->first || line >= found->end) && !line_is_comment(line)))
            return false;
    struct toon_error *const error = reader->tree->error, fault = { .status = TOON_OK };
    struct toon_memory memory = { text.text, text.length, 0 };
    uint64_t allowance = (text.length * VALUES_A_BYTE + SPARE_WORK) * NODE_WEIGHT;
    decoding.lenient = decoding.spec3 = false;
    decoding.listener = (struct toon_listener){ 0 };
    reader->tree->error = &fault;
    const bool valid =
        tree_read_toon(reader->tree, toon_memory_source(&memory), &decoding, &allowance, value);
    reader->tree->error = error;
    return fault.status == TOON_ENOMEM ? error_memory(error) : valid;
}

static bool tell(void *context, const void *origin, bool dropped, const char *message)
{
    struct reader *const reader = context;
    const struct text_line *const line = origin ? origin : reader->found.first;
    if (dropped)
        return reader_drop(reader, line, origin ? "a row" : "a field", message);
    reader_note(reader, NOTE_MENDED, line, "%s", message);
    return true;
}

static bool expand_paths(const struct reader *reader, struct node *value)
{
    struct tree *const tree = reader->tree;
    struct expander expander;
    const struct consumer consumer =
        expander_open(&expander, tree, reader->options->decoding.lenient);
    return expander_finish(&expander, tree_walk(value, consumer, tree->error), value);
}

static bool coerce_answer(struct reader *reader, size_t length, struct node *value)
{
    const struct reply_options *const options = reader->options;
    struct candidate *const found = &reader->found;
    struct coercer coercer = { reader->tree, tell, reader,
                               .work = { length * STEPS_A_BYTE + SPARE_WORK,
                                         reader->tree->error } };
    if (!found->first || found->fault_line)
        return false;
    if (!schema_coerce(&coercer, options->schema, &found->value, value))
        return reader_fail(reader, coercer.followed ? found->follower : found->first, "%s",
                           coercer.fault.reason);
    return options->schema || !options->decoding.expand_paths ||
           found->report.format != FORMAT_TOON || expand_paths(reader, value);
}

static bool settle_answer(struct reader *reader, struct span text, struct node *value)
{
    struct candidate *const found = &reader->found;
    const bool coerced = coerce_answer(reader, text.length, value);
    struct node strict;
    if (tree_failed(reader->tree) || !decode_strictly(reader, text, &strict) ||
        (coerced && nodes_equal(value, &strict)))
        return coerced || refuse(reader, found->fault_line, found->fault);
    *value = strict;
    report_restart(&found->report);
    found->report.format = FORMAT_TOON;
    return true;
}

/* Names the first loss, for a caller who sees only the error. */
static void refuse_loss(const struct reply_report *report, struct toon_error *error)
{
    const struct reply_note *note = report->notes;
    while (note->kind < NOTE_SHORT)
        note++;
    const struct toon_error loss = note_as_finding(note);
    error_set(error, TOON_EINPUT, "the reply is not whole: %s", loss.reason);
    error_hint(error, "--partial gives the rows that are certain");
    error->line = loss.line;
    error->column = loss.column;
}

bool reply_read(struct tree *tree, struct toon_source source, const struct reply_options *options,
                struct node *value, struct reply_report *report)
{
    struct buffer text = { 0 };
    struct reader reader = { options, tree,
                             .row = { .error = tree->error, .keeps_paths = options->keeps_paths } };
    if (read_text(source, &text, tree->error) && lines_split(&reader.lines, &text, tree->error)) {
        reader.allowance = text.length * VALUES_A_BYTE + SPARE_WORK;
        reader.capital_keys = has_capital_keys(&reader.lines);
        reader.unclaimed = reader.past_comments = reader.lines.first;
        choose_answer(&reader);
        if (options->may_be_blank && reader.lines.first == reader.lines.end &&
            !reader.lines.first_thought)
            *value = node_of(TOON_ARRAY);
        else if (!tree_failed(tree) &&
                 settle_answer(&reader, (struct span){ text.bytes, text.length }, value))
            reader.found.report.rows = count_rows(value);
    }
    *report = reader.found.report;
    report_sort(report);
    if (!options->partial && !tree_failed(tree) && !report_is_complete(report))
        refuse_loss(report, tree->error);
    row_free(&reader.row);
    free(reader.lines.first);
    buffer_free(&text);
    return !tree_failed(tree);
}
