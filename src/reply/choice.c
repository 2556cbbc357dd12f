#include "reply/choice.h"

#include <stdlib.h>

#include "find/prose.h"
#include "reply/aside.h"
#include "reply/match.h"
#include "reply/rows.h"
#include "reply/withdrawal.h"

/* How surely a candidate is the answer. A lone `Error: overloaded` is valid TOON too. */
enum weight {
    WEIGHT_NONE,
    WEIGHT_MENTION,
    WEIGHT_LOOSE_FIELDS, /* among prose: only a schema can vouch for them */
    WEIGHT_UNREAD_JSON,
    WEIGHT_LOOSE_ARRAY,
    WEIGHT_FIELDS, /* in a fence, or the whole reply */
    WEIGHT_ARRAY,
    WEIGHT_OTHER_TABLE, /* not under the schema's key */
    WEIGHT_TABLE,
};

enum { MOST_CANDIDATES = 250000 }; /* only junk has more */

/* What is kept of each candidate that holds data. */
struct summary {
    const struct text_line *first, *end, *follower;
    struct node value;
    bool taken, headless, faulty;
};

struct choice {
    struct reader *reader;
    struct candidate best;
    enum weight weight;
    struct summary *summaries;
    size_t summary_count, summary_capacity;
    const struct text_line *json, *foreign; /* the first JSON, and a table of other columns */
    struct span lacked;
};

static size_t count_items(const struct node *value, bool rows_only)
{
    size_t count = 0;
    NODE_EACH (item, value)
        count += value->type == TOON_OBJECT ? count_items(item, rows_only)
                                            : !rows_only || item->type == TOON_OBJECT;
    return count;
}

size_t count_rows(const struct node *value)
{
    const size_t rows = count_items(value, true);
    return rows > 0 ? rows : count_items(value, false);
}

static const struct text_line *past_comments(const struct text_line *line,
                                             const struct text_line *end)
{
    while (line < end && line_is_comment(line))
        line++;
    return line;
}

static bool opens_answer(const struct text_line *fence)
{
    return fence->is_fence &&
           (fence->text.text[0] == '<' ? fence->text.text[1] != '/' : fence[1].enclosure);
}

/* `previous` is the last line before it that is no comment, or NULL. */
static bool is_delimited(struct reader *reader, const struct text_line *previous)
{
    const struct text_line *const next = reader_peek(reader);
    return (!previous || opens_answer(previous)) && (!next || (next->enclosure && next->unended));
}

static enum weight weight_of_array(const struct reader *reader, bool delimited,
                                   struct span best_key)
{
    const struct candidate *const found = &reader->found;
    const struct schema *const array = schema_only_form(reader->options->schema, SCHEMA_ARRAY);
    const bool has_rows = found->value.type == TOON_ARRAY && found->value.length > 0 &&
                          found->value.items->type == TOON_OBJECT;
    const bool named = array && array->key && span_is(found->key, array->key);
    const bool empty = found->value.length == 0 && found->value.type == TOON_ARRAY;
    if (found->headless || (found->in_prose && found->report.format == FORMAT_JSON))
        return WEIGHT_LOOSE_ARRAY;
    if (found->content == HOLDS_TABLE || named || (array && has_rows && !found->in_prose))
        return array && array->key && found->key.length > 0 && !named ? WEIGHT_OTHER_TABLE
                                                                      : WEIGHT_TABLE;
    if (delimited)
        return WEIGHT_ARRAY;
    /* `[1]: https://...` is a footnote, and so is `[1]`. */
    const bool footnote = found->key.length == 0 && is_digit(found->first->text.text[1]) &&
                          (found->value.length <= 1 || found->fault_line);
    return footnote || found->in_prose || found->content == HOLDS_FIELDS ||
                   (array && empty && found->key.length > 0 &&
                    !span_is(found->key, SCHEMA_ROOT_KEY) && !span_equal(found->key, best_key))
               ? WEIGHT_NONE
               : WEIGHT_LOOSE_ARRAY;
}

static enum weight weight_of(const struct reader *reader, bool delimited, struct span best_key)
{
    const struct candidate *const found = &reader->found;
    const bool json = found->report.format == FORMAT_JSON;
    if (json && !reader->options->json)
        return WEIGHT_UNREAD_JSON;
    if (found->first->enclosure == IN_CODE &&
        (json ? !delimited : found->columns.type != TOON_OBJECT))
        return WEIGHT_NONE;
    if (found->content == HOLDS_MENTION)
        return WEIGHT_MENTION;
    if (found->content > HOLDS_FIELDS || found->value.type == TOON_ARRAY)
        return weight_of_array(reader, delimited, best_key);
    if (json)
        return found->in_prose ? WEIGHT_LOOSE_ARRAY : WEIGHT_FIELDS;
    return delimited && reader->lines.end > reader->lines.first + 1 ? WEIGHT_FIELDS
                                                                    : WEIGHT_LOOSE_FIELDS;
}

/* Whether it has no values, though it may have the keys of empty arrays. */
static bool is_empty(const struct node *value)
{
    NODE_EACH (item, value)
        if (value->type == TOON_ARRAY || item->type != TOON_ARRAY || item->length > 0)
            return false;
    return true;
}

/* The last of the weightiest wins, even if it is empty or unusable: a model that writes something
 * again has withdrawn the first. */
static bool beats_best(const struct choice *choice, enum weight weight)
{
    const struct candidate *const found = &choice->reader->found;
    const bool has_schema = choice->reader->options->schema;
    if (weight == WEIGHT_NONE || (weight == WEIGHT_LOOSE_FIELDS && !has_schema))
        return false;
    /* An example in a remark is not the answer written again. */
    if (found->in_prose && !choice->best.in_prose && choice->weight >= WEIGHT_LOOSE_ARRAY &&
        found->report.format == FORMAT_JSON)
        return false;
    return weight >= choice->weight ||
           (weight >= WEIGHT_LOOSE_ARRAY && is_empty(&found->value) &&
            (has_schema || found->key.length == 0) && weight != WEIGHT_OTHER_TABLE) ||
           (weight >= WEIGHT_LOOSE_ARRAY &&
            (found->content == HOLDS_TABLE || choice->best.content < HOLDS_TABLE ||
             count_rows(&found->value) == 0) &&
            found->key.length > 0 && span_equal(found->key, choice->best.key));
}

static void add_summary(struct choice *choice, enum weight weight, bool taken)
{
    const struct reader *const reader = choice->reader;
    const struct candidate *const found = &reader->found;
    const bool after_fence =
        choice->best.first && choice->best.first->enclosure && !found->first->enclosure;
    const bool like_prose = weight == WEIGHT_LOOSE_FIELDS &&
                            (reader->options->schema ? !taken
                                                     : is_capital(found->first->text.text[0]) &&
                                                           (!reader->capital_keys || after_fence));
    if (weight <= WEIGHT_MENTION || like_prose || (weight == WEIGHT_UNREAD_JSON && found->in_prose))
        return;
    if (choice->summary_count == MOST_CANDIDATES)
        error_set(reader->tree->error, TOON_ELIMIT, "the reply has more than %d separate tables",
                  MOST_CANDIDATES);
    struct summary *const summaries = array_grow(choice->summaries, &choice->summary_capacity,
                                                 choice->summary_count + 1, sizeof *summaries);
    if (!summaries) {
        error_memory(reader->tree->error);
        return;
    }
    choice->summaries = summaries;
    summaries[choice->summary_count++] =
        (struct summary){ found->first, found->end,      found->follower,          found->value,
                          taken,        found->headless, found->fault_line != NULL };
}

static void consider(struct choice *choice, const struct text_line *previous)
{
    struct reader *const reader = choice->reader;
    struct candidate *const found = &reader->found;
    found->end = reader->unclaimed = reader->at;
    enum weight weight = weight_of(reader, is_delimited(reader, previous), choice->best.key);
    if (weight == WEIGHT_NONE)
        return;
    aside_end_candidate(reader);
    const struct schema_match match = match_candidate(reader, found);
    if (found->report.format == FORMAT_JSON && !found->in_prose && !choice->json)
        choice->json = found->first;
    if (!match.taken && match.lacked.text && found->content == HOLDS_TABLE) {
        choice->foreign = found->first;
        choice->lacked = match.lacked;
    }
    weight = match.rekeyed && weight == WEIGHT_TABLE ? WEIGHT_OTHER_TABLE : weight;
    found->value = match.taken ? match.value : found->value;
    add_summary(choice, weight, match.taken);
    if (!match.taken || !beats_best(choice, weight))
        return;
    if (match.repair)
        reader_note(reader, NOTE_MENDED, found->first, "%s", match.repair);
    if (match.has_others)
        reader_note(reader, NOTE_MENDED, found->first, "other fields around the list");
    const struct reply_report spare = choice->best.report;
    choice->best = *found;
    choice->weight = weight;
    found->report = spare;
}

static bool read_candidate(struct reader *reader)
{
    const struct text_line *const line = reader->at;
    struct candidate *const found = &reader->found;
    memset(found, 0, offsetof(struct candidate, report));
    report_restart(&found->report);
    found->first = line;
    found->fault_line = NULL;
    reader->stops_short = false;
    /* `Result: {...}` is a field of TOON too. */
    const bool json_first = reader->options->json && is_capital(line->text.text[0]);
    if (find_json(reader, false) || find_table(reader))
        return true;
    if (line_is_comment(line))
        return false;
    if (json_first && find_json(reader, true))
        return true;
    if (found->report.format == FORMAT_JSON)
        return false;
    if (find_toon(reader))
        return true;
    reader->at = line;
    return !json_first && find_json(reader, true);
}

static void note_other_text(struct reader *reader, const struct text_line *line,
                            const struct text_line *end, const char *where)
{
    while (line < end && span_starts(line->text, "# "))
        line++;
    if (line < end)
        reader_note(reader, NOTE_MENDED, line, "%s %s the table",
                    line->is_fence && line + 1 == end ? "a code fence" : "other text", where);
}

static void note_surroundings(struct reader *reader)
{
    const struct text_lines *const lines = &reader->lines;
    const struct candidate *const found = &reader->found;
    struct text_line place = { .number = lines->first_carriage_return, .column = 1 };
    if (place.number > 0)
        reader_note(reader, NOTE_RECODED, &place, "lines end with a carriage return");
    place.number = lines->first_thought;
    if (place.number > 0)
        reader_note(reader, NOTE_MENDED, &place, "thinking outside the table");
    note_other_text(reader, lines->first, found->first, "before");
    note_other_text(reader, found->end, lines->end, "after");
    const struct text_line *line = found->end - 1;
    while (line < lines->end && line->enclosure)
        line++;
    if (line == lines->end && lines->in_open_fence)
        reader_note(reader, NOTE_SHORT, lines->end - 1, "the reply stops before its fence closes");
}

static void name_other(struct reader *reader, const struct summary *other)
{
    const struct candidate *const answer = &reader->found;
    const size_t rows = other->faulty ? 1 : count_rows(&other->value);
    if (other->first == answer->first || nodes_equal(&other->value, &answer->value) ||
        (!other->faulty && other->value.length == 0 && !other->taken))
        return;
    if (!other->taken) {
        reader_note(reader, NOTE_MENDED, other->first, "data that the schema does not ask for");
        return;
    }
    const bool later = other->first > answer->first;
    if (!later && rows == 0 && other->follower)
        reader_fail(reader, reader->found.follower = other->follower,
                    "this line may be the rest of the text above it");
    char reason[80] = "it stands apart from the table";
    if (!(later && other->headless) && reader->found.report.counts[NOTE_DROPPED] < MOST_NOTES)
        snprintf(reason, sizeof reason, "the answer is taken to be the one on line %u",
                 answer->first->number);
    reader_drop(reader, other->first,
                is_empty(&other->value) && !other->faulty ? "an empty answer"
                : rows == 0                               ? "fields"
                : rows == 1 && other->headless            ? "a row"
                                                          : "a table",
                reason);
    reader->found.report.dropped += rows - (rows > 0);
}

static bool may_be_last_row(const struct text_line *line, struct row_shape shape)
{
    return shape.open_ended && !line->after_blank && !line->is_fence &&
           line->kind == HEADING_NONE &&
           (!text_ends_sentence(line->text) ||
            (shape.width == 1 && !is_digit(line[-1].text.text[0])));
}

/* A row that prose parts from its table may be an addition, a correction or a counter-example. */
static void name_strays(const struct choice *choice)
{
    struct reader *const reader = choice->reader;
    const struct candidate *const answer = &reader->found;
    const struct text_line *end = reader->lines.end;
    for (size_t i = choice->summary_count; i > 0 && choice->summaries[i - 1].first > answer->first;
         i--)
        end = choice->summaries[i - 1].first;
    for (const struct text_line *line = answer->end; line < end; line++)
        if (line_has_shape(line, answer->shape) ||
            (line == answer->end && !answer->by_grammar && may_be_last_row(line, answer->shape)))
            reader_drop(reader, line, "a row", "it stands apart from the table");
}

/* A remark may withdraw the answer above it, or make the one below it an example. */
static void name_withdrawals(const struct choice *choice)
{
    struct reader *const reader = choice->reader;
    const struct candidate *const answer = &reader->found;
    const struct summary *other = choice->summaries;
    const struct summary *const end = other ? other + choice->summary_count : NULL;
    const bool has_items = !is_empty(&answer->value) && answer->content >= HOLDS_ARRAY;
    struct answer_keys keys = { .count = 0 };
    answer_keys_add(&keys, &answer->value);
    if (restates_answer(answer->rest, &keys) || (has_items && span_ends(answer->rest, "[]")))
        reader_fail(reader, answer->end - 1, "the rest of this line may withdraw the answer on it");
    for (const struct text_line *line = reader->lines.first; line < reader->lines.end; line++) {
        while (other != end && other->end <= line)
            other++;
        if ((line >= answer->first && line < answer->end) ||
            (other != end && other->first <= line && other->taken))
            continue;
        const bool empties = has_items && tells_of_empty_answer(line, answer);
        if (line < answer->first && empties)
            reader_drop(reader, line, "an empty answer", "what follows it may be only an example");
        else if (line > answer->first &&
                 (empties || (line->enclosure != IN_CODE && !is_empty(&answer->value) &&
                              restates_answer(line->text, &keys))))
            reader_fail(reader, line, "this line may withdraw the answer above it");
    }
}

static void refuse_all(const struct choice *choice)
{
    struct reader *const reader = choice->reader;
    struct candidate *const found = &reader->found;
    report_restart(&found->report);
    found->first = found->fault_line = NULL;
    if (choice->json && !reader->options->json) {
        found->report.format = FORMAT_JSON;
        reader_fail(reader, choice->json, "the reply is JSON, not a table");
    } else if (choice->foreign) {
        reader_fail(reader, choice->foreign, "the table has no column '%.*s'",
                    SPAN_QUOTED(choice->lacked));
    } else {
        const bool wants_fields =
            reader->options->schema && !schema_takes(reader->options->schema, SCHEMA_ARRAY);
        reader_fail(reader, reader->lines.first, "the reply holds no %s%s",
                    wants_fields ? "field that the schema asks for" : "table",
                    reader->lines.first_thought ? " outside its reasoning" : "");
    }
}

/* A header alone is an empty table, unless the answer follows in another form. */
static bool is_only_announced(const struct choice *choice)
{
    const struct candidate *const best = &choice->best;
    return choice->json && !choice->reader->options->json && choice->reader->options->schema &&
           best->value.type == TOON_ARRAY && best->value.length == 0;
}

void choose_answer(struct reader *reader)
{
    struct choice choice = { .reader = reader };
    const struct text_line *previous = NULL;
    for (reader->at = reader->lines.first;
         reader->at < reader->lines.end && !tree_failed(reader->tree);) {
        const struct text_line *const line = reader->at;
        if (!line->is_fence && read_candidate(reader))
            consider(&choice, previous);
        reader->at = reader->at > line ? reader->at : line + 1;
        previous = line_is_comment(reader->at - 1) ? previous : reader->at - 1;
    }
    report_free(&reader->found.report);
    reader->found = choice.best;
    if (choice.weight == WEIGHT_NONE || choice.weight == WEIGHT_UNREAD_JSON ||
        is_only_announced(&choice)) {
        choice.json = choice.weight == WEIGHT_UNREAD_JSON ? choice.best.first : choice.json;
        refuse_all(&choice);
    } else {
        const struct text_line *const next = past_comments(reader->found.end, reader->lines.end);
        if (choice.weight == WEIGHT_MENTION && next < reader->lines.end && !next->is_fence)
            reader_fail(reader, reader->found.first, "the table has no usable row");
        name_withdrawals(&choice);
        note_surroundings(reader);
        for (size_t i = 0; i < choice.summary_count; i++)
            name_other(reader, choice.summaries + i);
        name_strays(&choice);
        aside_name_losses(reader);
    }
    free(choice.summaries);
}
