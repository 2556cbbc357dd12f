/* `(=templates)`: strings that are made from other fields of their record, such as
 * `url: "https://example.org/users/<login>"`. A `<` of the text itself is doubled. Where some rows
 * break a template, it is their column's default. */
#include <stdlib.h>

#include "pack/transforms/default.h"
#include "pack/transforms/shared.h"
#include "pack/unpack/restore.h"

#define TEMPLATES "templates"

enum {
    MOST_COLUMNS = 400,
    MOST_SOURCES = 12,
    MOST_PIECES = 9,
    LONGEST_TEXT = 1024,
    LONGEST_ID = 20,
    PROBED_ROWS = 8,
    SEED_ROWS = 4,
    TOKENS_A_TEMPLATE = 8,
    FEWEST_TOKENS = 3, /* of a cell; a shorter one is easier read than worked out */
};

/* Each piece is some text and then, but for the last, a column's value. */
struct template
{
    struct piece {
        struct span text;
        struct column *source;
    } pieces[MOST_PIECES];
    size_t count;
};

struct sources {
    struct column *columns[MOST_SOURCES];
    size_t count;
};

static bool can_be_quoted(const struct node *cell)
{
    return (node_is(cell, TOON_STRING) || node_is(cell, TOON_NUMBER)) && cell->length > 0;
}

static bool is_text(const struct node *cell)
{
    return node_is(cell, TOON_STRING) && cell->length <= LONGEST_TEXT;
}

/* Some of the rows in which a column has text. */
struct probe {
    size_t rows[PROBED_ROWS], count;
};

static struct probe probe_rows(const struct grid *grid, const struct column *column)
{
    struct probe probe = { .count = 0 };
    const size_t step = grid->sampled / PROBED_ROWS + 1;
    for (size_t first = 0; first < step; first++)
        for (size_t i = first; i < grid->sampled && probe.count < PROBED_ROWS; i += step)
            if (is_text(column->cells[grid_sample(grid, i)]))
                probe.rows[probe.count++] = grid_sample(grid, i);
    return probe;
}

/* A value that seldom changes is found in a text by chance. */
static bool varies(const struct column *column, const struct probe *probe)
{
    size_t changes = 0;
    for (size_t i = 1; i < probe->count; i++)
        changes += !nodes_equal(column->cells[probe->rows[i - 1]], column->cells[probe->rows[i]]);
    return changes * 3 >= probe->count;
}

static bool is_mostly_inside(const struct column *source, const struct column *target,
                             const struct probe *probe)
{
    size_t misses = 0;
    for (size_t i = 0; i < probe->count && misses * 3 <= probe->count; i++) {
        const struct node *const cell = source->cells[probe->rows[i]];
        misses += !can_be_quoted(cell) ||
                  !span_search(node_text(target->cells[probe->rows[i]]), node_text(cell));
    }
    return misses * 3 <= probe->count;
}

static struct sources find_sources(const struct grid *grid, const struct column *target,
                                   const struct probe *probe)
{
    struct sources sources = { .count = 0 };
    COLUMN_EACH (column, grid)
        if (sources.count < MOST_SOURCES && column != target && column_is_untouched(column) &&
            !column->constant && is_mostly_inside(column, target, probe) && varies(column, probe) &&
            column_reference(grid, target, column).length > 0)
            sources.columns[sources.count++] = column;
    return sources;
}

static bool is_inside_number(const char *start, const char *at, const char *end)
{
    return at > start && at < end && is_digit(at[-1]) && is_digit(at[0]);
}

/* The source with the longest value at `at`; of equals, one in the target's own group. */
static struct column *source_at(const struct sources *sources, const struct column *target,
                                size_t row, const char *at)
{
    const struct span text = node_text(target->cells[row]);
    struct column *best = NULL;
    size_t best_rank = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const struct node *const cell = sources->columns[i]->cells[row];
        if (!can_be_quoted(cell) || cell->length > span_end(text) - at ||
            memcmp(at, cell->text, cell->length) != 0 ||
            is_inside_number(text.text, at + cell->length, span_end(text)))
            continue;
        const size_t rank =
            2 * (size_t)cell->length + (sources->columns[i]->parent == target->parent);
        best = rank > best_rank ? sources->columns[i] : best;
        best_rank = rank > best_rank ? rank : best_rank;
    }
    return is_inside_number(text.text, at, span_end(text)) ? NULL : best;
}

static struct template derive(const struct sources *sources, const struct column *target,
                              size_t row)
{
    const struct span text = node_text(target->cells[row]);
    struct template template = { .count = 0 };
    const char *start = text.text;
    for (const char *at = start; at < span_end(text) && template.count + 1 < MOST_PIECES;) {
        struct column *const source = source_at(sources, target, row, at);
        if (source)
            template.pieces[template.count++] = (struct piece){ span_between(start, at), source };
        at += source ? source->cells[row]->length : 1;
        start = source ? at : start;
    }
    template.pieces[template.count++] = (struct piece){ span_between(start, span_end(text)), NULL };
    return template;
}

static bool take_front(struct span *text, struct span front)
{
    if (text->length < front.length || memcmp(text->text, front.text, front.length) != 0)
        return false;
    *text = span_inside(*text, front.length, 0);
    return true;
}

static bool fits(const struct template *template, const struct column *target, size_t row)
{
    if (!node_is(target->cells[row], TOON_STRING))
        return false;
    struct span text = node_text(target->cells[row]);
    for (const struct piece *piece = template->pieces;; piece++) {
        if (!take_front(&text, piece->text))
            return false;
        if (!piece->source)
            return text.length == 0;
        const struct node *const cell = piece->source->cells[row];
        if (!can_be_quoted(cell) || !take_front(&text, node_text(cell)))
            return false;
    }
}

/* The template that the most sampled rows fit; it has one piece if none is worth having. */
static struct template best_template(const struct grid *grid, const struct column *target)
{
    const struct probe probe = probe_rows(grid, target);
    struct template best = { .count = 1 };
    if (probe.count < 2)
        return best;
    const struct sources sources = find_sources(grid, target, &probe);
    size_t most = 1;
    for (size_t seed = 0; sources.count > 0 && seed < probe.count && seed < SEED_ROWS; seed++) {
        const struct template template = derive(&sources, target, probe.rows[seed]);
        size_t fitting = 0;
        for (size_t i = 0; template.count > 1 && i < grid->sampled; i++)
            fitting += fits(&template, target, grid_sample(grid, i));
        best = fitting > most ? template : best;
        most = fitting > most ? fitting : most;
    }
    return best;
}

static struct node spell(const struct grid *grid, const struct template *template,
                         const struct column *target)
{
    struct buffer text = { 0 };
    bool spelled = true;
    for (const struct piece *piece = template->pieces; piece < template->pieces + template->count;
         piece++) {
        for (const char *at = piece->text.text; at < span_end(piece->text); at++)
            spelled &= *at == '<' ? buffer_append(&text, "<<", 2) : buffer_append(&text, at, 1);
        if (!piece->source)
            continue;
        const struct span path = column_reference(grid, target, piece->source);
        spelled &= buffer_append(&text, "<", 1) && buffer_append(&text, path.text, path.length) &&
                   buffer_append(&text, ">", 1);
    }
    if (!spelled)
        error_memory(grid->tree->error);
    const struct node string = tree_string(grid->tree, (struct span){ text.bytes, text.length });
    buffer_free(&text);
    return node_named(target->label.name, string);
}

/* Leaves the template as the column's stand-in, for write_templates. */
static void try_template(const struct grid *grid, struct column *target)
{
    const struct template template = best_template(grid, target);
    if (template.count == 1)
        return;
    uint64_t rows = 0;
    for (size_t row = 0; row < grid->rows; row++)
        rows += fits(&template, target, row);
    const bool always = rows == target->present;
    if (!always && (!default_is_allowed(grid, target) || rows * 2 < target->present))
        return;
    const struct node text = spell(grid, &template, target);
    const uint64_t saved = column_tokens(grid, target) * rows / target->present;
    if (saved < FEWEST_TOKENS * rows ||
        saved <
            packer_count(grid->packer, node_text(&text)) + TOKENS_A_TEMPLATE +
                (always ? 0 : TOKENS_A_DEFAULT + rows + grid_tokens(grid) / SHARE_WORTH_READING))
        return;
    for (size_t row = 0; !always && row < grid->rows; row++)
        if (fits(&template, target, row))
            default_blank(target, row);
    for (size_t i = 0; i + 1 < template.count; i++)
        template.pieces[i].source->is_quoted = true;
    target->placement = always ? PLACED_RULE : PLACED_ROW;
    target->template = text;
}

static void write_templates(const struct grid *grid, struct column *group, bool as_defaults)
{
    struct node templates = node_of(TOON_OBJECT);
    for (uint32_t i = 0; i < group->column_count; i++)
        if (group->columns[i].template.name && group->columns[i].has_default == as_defaults)
            tree_append(grid->tree, &templates, group->columns[i].template);
    if (templates.length > 0)
        shared_add_rule(grid, group, &templates,
                        label_alone(as_defaults ? WORD_DEFAULTS "; " TEMPLATES : TEMPLATES), true);
}

struct target {
    struct column *column;
    uint64_t turn;
};

static int by_turn(const void *first, const void *second)
{
    const struct target *const a = first, *const b = second;
    return (a->turn > b->turn) - (a->turn < b->turn);
}

/* Shorter texts go first, so that a URL is made from an id and not kept for longer ones to quote.
 * Those as short as ids go last, and so are kept. Of two equal columns, the first stays. */
static uint64_t turn_of(const struct grid *grid, const struct column *column, size_t number)
{
    const struct probe probe = probe_rows(grid, column);
    uint64_t length = 0;
    for (size_t i = 0; i < probe.count; i++)
        length += column->cells[probe.rows[i]]->length;
    length /= probe.count + !probe.count;
    return (length < LONGEST_ID ? 2 * LONGEST_TEXT - length : length) * MOST_COLUMNS +
           MOST_COLUMNS - number;
}

static void find_templates(struct grid *grid)
{
    size_t count = 0;
    const size_t columns = grid->column_count;
    struct target *const targets = grid->bare || grid->partial || columns > MOST_COLUMNS
                                       ? NULL
                                       : tree_allocate(grid->tree, columns, sizeof *targets);
    if (!targets)
        return;
    COLUMN_EACH (column, grid) {
        if (column_is_untouched(column) && column_is_fixed(column) && !column->constant &&
            !column->pinned) {
            targets[count] = (struct target){ column, turn_of(grid, column, count) };
            count++;
        }
    }
    qsort(targets, count, sizeof *targets, by_turn);
    for (size_t i = 0; i < count; i++)
        if (!targets[i].column->is_quoted)
            try_template(grid, targets[i].column);
    for (struct column *group = &grid->records; group; group = group->next) {
        write_templates(grid, group, false);
        write_templates(grid, group, true);
    }
}

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    if (member->type != TOON_OBJECT)
        return restore_refuse(restorer, member, "is not an object");
    NODE_EACH (template, member) {
        if (template->type != TOON_STRING)
            return restore_refuse(restorer, template, "is a template, but not a string");
        if (!restore_later(restorer, template, step))
            return UNDO_FAILED;
    }
    return UNDO_DONE;
}

/* Takes a placeholder or a doubled `<` off the text, and gives what it stands for. */
static bool fill(struct restorer *restorer, const struct node *member,
                 const struct object_scope *scope, struct span *text, struct span *value)
{
    if (take_front(text, span_of("<<"))) {
        *value = span_of("<");
        return true;
    }
    const char *const close = span_find(*text, '>');
    struct node found;
    if (!close)
        return restore_refuse(restorer, member, "has a < that is neither doubled nor closed");
    if (!restore_find(restorer, member, span_between(text->text + 1, close), scope, &found))
        return false;
    *text = span_between(close + 1, span_end(*text));
    *value = node_text(&found);
    return found.type == TOON_STRING || found.type == TOON_NUMBER ||
           restore_refuse(restorer, member, "is made from what is neither a string nor a number");
}

static bool resolve(struct restorer *restorer, struct node *member,
                    const struct object_scope *scope)
{
    struct buffer made = { 0 };
    bool filled = restore_charge_copy(restorer, member);
    for (struct span text = node_text(member), piece = text; filled && text.length > 0;) {
        const char *const open = span_find(text, '<');
        piece = open ? span_between(text.text, open) : text;
        text = span_inside(text, piece.length, 0);
        filled =
            (piece.length > 0 || fill(restorer, member, scope, &text, &piece)) &&
            (buffer_append(&made, piece.text, piece.length) || error_memory(restorer->tree->error));
    }
    if (filled)
        *member = node_named(member->name,
                             tree_string(restorer->tree, (struct span){ made.bytes, made.length }));
    buffer_free(&made);
    return filled && !tree_failed(restorer->tree);
}

static const struct word words[] = {
    { TEMPLATES, WORD_JOINS | WORD_INNER, .undo = undo, .resolve = resolve },
};

const struct transform transform_template = { TEMPLATES, TRANSFORM_WORDS(words),
                                              .columns = find_templates };
