/* Telling a reply's TOON from the prose around it. */
#include "reply/rewrite.h"

/* How surely a run of lines is the answer. A lone `Error: overloaded` is valid TOON too. */
enum weight { WEIGHT_NONE, WEIGHT_FIELDS, WEIGHT_ARRAY, WEIGHT_TABLE };

struct run {
    struct block block;
    enum weight weight;
    struct span table_key; /* of its last table at the margin; NULL text if it has none */
};

static bool starts_with_capital(struct span text)
{
    return text.length > 0 && text.text[0] >= 'A' && text.text[0] <= 'Z';
}

static bool has_children(const struct reply *reply, const struct reply_line *line)
{
    return line + 1 < reply->end && line[1].indent > line->indent;
}

/* Going by the last header. */
static bool has_capital_keys(const struct reply *reply)
{
    for (const struct reply_line *line = reply->end; line > reply->lines;) {
        const struct heading heading = heading_of(--line);
        if (heading.kind >= HEADING_ARRAY)
            return starts_with_capital(heading.key);
    }
    return false;
}

/* "Output:" and "Note: two were left out." are fields only among their like, or in a fence. */
static bool is_remark(const struct reply *reply, const struct run *run, bool capitals,
                      const struct reply_line *line, const struct heading *heading)
{
    if (line->in_fence || !starts_with_capital(heading->key))
        return false;
    if (heading->value.length == 0)
        return !has_children(reply, line) || line[1].after_blank || line_is_item(line + 1);
    return !capitals && (text_ends_sentence(heading->value) ||
                         (run->weight >= WEIGHT_ARRAY && span_find(heading->value, ' ')));
}

static bool is_toon(const struct reply *reply, const struct run *run, bool capitals,
                    const struct reply_line *line, const struct heading *heading)
{
    const struct reply_line *const first = run->block.first;
    if (first && !line->is_fence && line->indent > first->indent)
        return !line->after_blank || heading->kind != HEADING_NONE || line_is_item(line);
    if (heading->kind == HEADING_TABLE)
        return true;
    if (heading->kind == HEADING_NONE || heading->dashed || heading->loose)
        return span_is(line->text, "[]");
    return heading->kind == HEADING_ARRAY || !is_remark(reply, run, capitals, line, heading);
}

/* A table that is written again replaces the one before it. */
static bool starts_again(const struct run *run, const struct reply_line *line,
                         const struct heading *heading)
{
    const struct span key = run->table_key;
    return line->indent < run->block.first->indent ||
           (heading->kind == HEADING_TABLE && line->indent == run->block.first->indent &&
            key.text && key.length == heading->key.length &&
            memcmp(key.text, heading->key.text, key.length) == 0);
}

static void extend(const struct reply *reply, struct run *run, const struct reply_line *line,
                   const struct heading *heading, struct row *row)
{
    enum weight weight = run->block.first || line->in_fence ? WEIGHT_FIELDS : WEIGHT_NONE;
    run->block.first = run->block.first ? run->block.first : line;
    run->block.end = line + 1;
    if (heading->kind == HEADING_TABLE && !heading->keyed) {
        const struct reply_table table = table_under(line, heading, reply->end, row);
        run->block.end = table.end;
        weight = table.row_lines > 0 || heading->counted ? WEIGHT_TABLE : WEIGHT_ARRAY;
    } else if (heading->kind >= HEADING_ARRAY || span_is(line->text, "[]") ||
               span_is(heading->value, "[]")) {
        weight = WEIGHT_ARRAY;
    }
    run->weight = weight > run->weight ? weight : run->weight;
    if (line->indent == run->block.first->indent && heading->kind == HEADING_TABLE)
        run->table_key = heading->key;
}

static const struct reply_line *past_json(const struct reply *reply, const struct reply_line *line)
{
    const uint32_t indent = line->indent;
    while (++line < reply->end && !line->is_fence &&
           (line->indent > indent || byte_is_among(line->text.text[0], "\"]}")))
        continue;
    return line;
}

/* The last of the weightiest runs. */
static struct run find_answer(const struct reply *reply)
{
    struct run best = { 0 }, run = { 0 };
    const bool capitals = has_capital_keys(reply);
    struct row row = { .error = reply->error };
    for (const struct reply_line *line = reply->lines; line < reply->end;) {
        const struct heading heading = heading_of(line);
        if (line->text.text[0] == '#' && heading.kind != HEADING_TABLE) {
            line++;
        } else if (!is_toon(reply, &run, capitals, line, &heading)) {
            run = (struct run){ 0 };
            line = line_opens_json(line) ? past_json(reply, line) : line + 1;
        } else {
            if (run.block.first && starts_again(&run, line, &heading))
                run = (struct run){ 0 };
            extend(reply, &run, line, &heading, &row);
            line = run.block.end;
            best = run.weight >= best.weight ? run : best;
        }
    }
    row_free(&row);
    return best;
}

/* Without an array, only a fence tells where the fields end and the prose begins. */
static bool is_delimited(const struct reply *reply, const struct block *block)
{
    return (block->first == reply->lines || block->first[-1].is_fence) &&
           (block->end == reply->end || block->end->is_fence);
}

bool reply_mend(struct toon_source source, uint8_t *indent, struct reply_listener listener,
                struct buffer *toon, struct toon_error *error)
{
    struct reply reply;
    if (reply_open(&reply, source, listener, error)) {
        struct run answer = find_answer(&reply);
        struct block *const block = &answer.block;
        if (answer.weight == WEIGHT_NONE ||
            (answer.weight == WEIGHT_FIELDS && !is_delimited(&reply, block))) {
            reply_refuse_tableless(&reply);
        } else {
            block->first_number = 1;
            block->indent = *indent;
            reply_note_before(&reply, block->first);
            block_rewrite(&reply, block, toon);
            reply_note_after(&reply, block->end);
            *indent = block->indent;
        }
    }
    reply_close(&reply);
    return !error_failed(error);
}
