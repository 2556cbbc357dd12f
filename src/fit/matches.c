#include "fit/matches.h"

#include <math.h>
#include <strings.h>

#include "fit/fields.h"
#include "search/query.h"
#include "tree/io.h"

/* A weaker answer than this is no match. */
static const double LEAST_SHARE = 0.25;
static const float EXPRESSION = 2;

/* A part of a word counts for less than a word. Each that is looked for takes a pass. */
static const double PART_SHARE = 0.7;
enum { SHORTEST_PART = 4, MOST_PARTS = 16 };

struct unit_texts {
    struct buffer spans;
    bool failed;
};

static void add_text(void *context, const struct unit_field *field)
{
    struct unit_texts *const unit_texts = context;
    unit_texts->failed |=
        !buffer_append(&unit_texts->spans, (const char *)&field->text, sizeof field->text);
}

/* The terms of all units lie in one buffer, each unit's after this. */
struct counted {
    size_t unit, term_count, words;
};

/* What a query is matched against. It lasts until the next call. */
static const struct span *texts_of(const struct unit *unit, struct unit_texts *unit_texts,
                                   size_t *count)
{
    unit_texts->spans.length = 0;
    if (unit->role == ROLE_VALUE)
        unit_fields(unit, (struct field_visitor){ add_text, unit_texts });
    else if (unit->role != ROLE_BLANK)
        add_text(unit_texts, &(struct unit_field){ .text = { unit->text, unit->length } });
    *count = unit_texts->spans.length / sizeof(struct span);
    return (const void *)unit_texts->spans.bytes;
}

static bool count_terms(const struct document *document, struct query *query, struct buffer *found)
{
    struct unit_texts unit_texts = { .failed = false };
    for (size_t i = 1, count; i < document->count && !unit_texts.failed; i++) {
        const struct span *const texts = texts_of(document->units + i, &unit_texts, &count);
        struct text_counts counts = { .term_count = 0 };
        if (count > 0)
            unit_texts.failed |= !query_count(query, texts, count, &counts);
        const struct counted counted = { i, counts.term_count, counts.words };
        if (counts.term_count > 0)
            unit_texts.failed |= !buffer_append(found, (const char *)&counted, sizeof counted) ||
                                 !buffer_append(found, (const char *)counts.terms,
                                                counts.term_count * sizeof *counts.terms);
    }
    buffer_free(&unit_texts.spans);
    return !unit_texts.failed;
}

/* The word is in small letters. */
static bool has_inside(const struct span *texts, size_t count, struct span word)
{
    for (const struct span *text = texts; count > 0; text++, count--)
        for (size_t at = 0; at + word.length <= text->length; at++)
            if (lower_case(text->text[at]) == word.text[0] &&
                strncasecmp(text->text + at, word.text, word.length) == 0)
                return true;
    return false;
}

/* A word that no unit has may be a part of a name, as `pcre2` is of `libpcre2`. */
static bool score_word_parts(struct document *document, const struct query *query, float *relevance)
{
    struct unit_texts unit_texts = { .failed = false };
    for (uint32_t term = 0; term < query_term_count(query) && term < MOST_PARTS; term++) {
        const struct span word = query_word(query, term);
        if (word.length < SHORTEST_PART || query_is_found(query, term))
            continue;
        double having = 0;
        for (size_t i = 1, count; i < document->count; i++) {
            const struct span *const texts = texts_of(document->units + i, &unit_texts, &count);
            having += document->units[i].matches = has_inside(texts, count, word);
        }
        for (size_t i = 1; i < document->count; i++)
            if (document->units[i].matches)
                relevance[i] += (float)(PART_SHARE * log((double)document->count / having));
    }
    buffer_free(&unit_texts.spans);
    return !unit_texts.failed;
}

static bool match_query(struct document *document, float *relevance)
{
    struct query *const query = query_new(span_of(document->options->query));
    struct buffer found = { 0 };
    bool counted_all = query && count_terms(document, query, &found);
    for (size_t at = 0; counted_all && at < found.length;) {
        const struct counted *const counted = (const void *)(found.bytes + at);
        const struct text_counts counts = { (const void *)(counted + 1), counted->term_count,
                                            counted->words };
        relevance[counted->unit] = (float)query_score(query, &counts);
        at += sizeof *counted + counts.term_count * sizeof *counts.terms;
    }
    counted_all = counted_all && score_word_parts(document, query, relevance);
    double best = 0;
    for (size_t i = 1; i < document->count; i++)
        best = fmax(best, relevance[i]);
    for (size_t i = 1; best > 0 && i < document->count; i++) {
        const double share = relevance[i] / best;
        document->units[i].matches = share >= LEAST_SHARE;
        relevance[i] = share >= LEAST_SHARE ? (float)(share * share) : 0;
    }
    buffer_free(&found);
    query_free(query);
    return counted_all || error_memory(document->error);
}

struct matching {
    struct document *document;
    float *relevance;
    struct buffer text; /* terminated, as regexec needs */
};

static void append(struct matching *matching, struct span text)
{
    if (!buffer_append(&matching->text, text.text, text.length))
        error_memory(matching->document->error);
}

static bool search(const struct matching *matching, regmatch_t *match, int flags)
{
    return !error_failed(matching->document->error) &&
           regexec(matching->document->options->keep, matching->text.bytes, match != NULL, match,
                   flags) == 0;
}

static void mark(const struct matching *matching, struct unit *unit, float relevance)
{
    float *const own = matching->relevance + (unit - matching->document->units);
    *own += *own < EXPRESSION ? relevance : 0;
    unit->matches = true;
}

static void append_piece(struct matching *matching, const struct unit *piece)
{
    append(matching, (struct span){ piece->text, piece->length });
}

/* Marks the pieces from `first` that a match overlaps, in the text that they make together. */
static void match_pieces(struct matching *matching, struct unit *first, const struct unit *end,
                         int flags)
{
    regmatch_t match;
    matching->text.length = 0;
    for (const struct unit *piece = first; piece < end; piece++)
        append_piece(matching, piece);
    if (!search(matching, &match, flags))
        return;
    size_t start = 0;
    for (struct unit *piece = first;
         piece < end && (start < (size_t)match.rm_eo || start <= (size_t)match.rm_so);
         start += piece++->length)
        if (start + piece->length > (size_t)match.rm_so || piece + 1 == end)
            mark(matching, piece, EXPRESSION);
}

/* The first match in a long line may have any length. Later ones are looked for in each two pieces,
 * so that the time stays linear. */
static void match_line(struct matching *matching, struct unit *line)
{
    const struct unit *end = line;
    matching->text.length = 0;
    do
        append_piece(matching, end);
    while (!end++->is_last && end->continues);
    if (!search(matching, NULL, 0))
        return;
    line->matches = true;
    match_pieces(matching, line, end, 0);
    for (struct unit *piece = line + 1; piece + 1 < end; piece++)
        match_pieces(matching, piece, piece + 2, REG_NOTBOL | (piece + 2 < end ? REG_NOTEOL : 0));
}

/* A value is matched as compact JSON, with its key. All of a record that matches is wanted, but
 * most of all the part that does. */
static void match_value(struct matching *matching, struct unit *unit)
{
    const struct unit *const parent = matching->document->units + unit->parent;
    if (unit_is_split(unit) && (!unit->in_list || parent->in_list))
        return;
    matching->text.length = 0;
    if (unit->node->name) {
        append(matching, span_of("\""));
        append(matching, name_text(unit->node->name));
        append(matching, span_of("\":"));
    }
    if (tree_write_json(unit->node, buffer_sink(&matching->text), TOON_JSON_COMPACT,
                        matching->document->error))
        buffer_set_length(
            &matching->text,
            matching->text.length -
                span_ends((struct span){ matching->text.bytes, matching->text.length }, "\n"));
    if (search(matching, NULL, 0))
        mark(matching, unit, unit_is_split(unit) ? EXPRESSION / 2 : EXPRESSION);
}

bool find_matches(struct document *document, float *relevance)
{
    struct matching matching = { document, relevance, { 0 } };
    for (size_t i = 1; i < document->count; i++)
        document->units[i].matches = false;
    if (document->options->query && !match_query(document, relevance))
        return false;
    for (size_t i = 1; document->options->keep && i < document->count; i++)
        if (document->units[i].role == ROLE_VALUE)
            match_value(&matching, document->units + i);
        else if (!document->units[i].continues)
            match_line(&matching, document->units + i);
    buffer_free(&matching.text);
    return !error_failed(document->error);
}
