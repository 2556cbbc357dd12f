#include "pack/layout/table.h"

#include "pack/layout/layout.h"
#include "pack/layout/survey.h"
#include "pack/transforms/json.h"
#include "pack/transforms/order.h"
#include "pack/transforms/shared.h"

enum {
    SMALLEST_SHARE = 200, /* a sample cannot tell a smaller saving from none */
    SHARE_WORTH_ESCAPES = 25,
    ROWS_TO_REORDER = 32, /* it saves about a token a row, too little to upset a small table */
    TOKENS_TO_REORDER = 2 * TOKENS_AN_ORDER,
    FEW_ROWS = 64, /* above this, stating things once always pays for its markers */
    MOST_LOOSE_ROWS = 24,
    MOST_EASY_CELLS = 24,
    WIDTH_HANDICAP = 4,
    LARGEST_TUNED_SAMPLE = 512 << 10,
};

/* One row with the keys of the header, whose cells are set for each record in turn. */
struct row_buffer {
    struct rows rows;
    const struct grid *grid;
    struct node *row;
    struct leaf {
        const struct column *column;
        struct node *cell;
    } * leaves;
    size_t leaf_count;
    struct name **keys; /* of keyed rows */
    size_t sampled;     /* the rows that are asked for are those of a sample of this many */
};

static const struct node *fill_row(const struct rows *rows, size_t index)
{
    const struct row_buffer *const row_buffer = (const struct row_buffer *)rows;
    if (row_buffer->sampled < row_buffer->grid->rows)
        index = sample_index(index, row_buffer->sampled, row_buffer->grid->rows);
    for (const struct leaf *leaf = row_buffer->leaves;
         leaf < row_buffer->leaves + row_buffer->leaf_count; leaf++) {
        const struct node *const value = leaf->column->cells[index];
        if (!value || (value->type == TOON_NULL && leaf->column->blank_nulls)) {
            leaf->cell->style = STYLE_BLANK;
            continue;
        }
        *leaf->cell = node_named(leaf->cell->name, *value);
        if (leaf->column->as_json && json_is_needed(value))
            leaf->cell->style = STYLE_JSON;
    }
    row_buffer->row->name = row_buffer->keys ? row_buffer->keys[index] : NULL;
    return row_buffer->row;
}

static bool add_column(struct row_buffer *row_buffer, const struct column *column,
                       struct node *group);

static bool add_group(struct row_buffer *row_buffer, const struct column *group,
                      const struct column *lead, struct node *node)
{
    struct name *const name = node->name;
    if (!tree_container(row_buffer->grid->tree, TOON_OBJECT, group->column_count, node) ||
        (lead && !add_column(row_buffer, lead, node)))
        return false;
    node->name = name;
    for (uint32_t i = 0; i < group->column_count; i++)
        if (group->columns + i != lead && !add_column(row_buffer, group->columns + i, node))
            return false;
    return true;
}

static bool add_column(struct row_buffer *row_buffer, const struct column *column,
                       struct node *group)
{
    if (!column_has(column, PLACED_ROW))
        return true;
    struct node *const cell = group->items + group->length++;
    *cell = (struct node){ .name = label_key(row_buffer->grid->tree, column->label) };
    if (!column_is_leaf(column))
        return add_group(row_buffer, column, NULL, cell);
    row_buffer->leaves[row_buffer->leaf_count++] = (struct leaf){ column, cell };
    return true;
}

static struct row_buffer *make_sheet(const struct grid *grid, struct name **keys,
                                     const struct column *lead, char delimiter)
{
    const size_t columns = grid->column_count;
    struct row_buffer *const row_buffer = tree_allocate(grid->tree, 1, sizeof *row_buffer);
    if (!row_buffer)
        return NULL;
    *row_buffer = (struct row_buffer){ .rows = { fill_row, delimiter },
                                       .grid = grid,
                                       .row = tree_allocate(grid->tree, 1, sizeof *row_buffer->row),
                                       .leaves = tree_allocate(grid->tree, columns,
                                                               sizeof *row_buffer->leaves),
                                       .keys = keys,
                                       .sampled = grid->rows };
    return !tree_failed(grid->tree) && add_group(row_buffer, &grid->records, lead, row_buffer->row)
               ? row_buffer
               : NULL;
}

/* The tokens of the table, from its header and the candidates' sample of its rows. */
static struct draft estimate(const struct candidates *candidates, struct row_buffer *row_buffer,
                             struct place place)
{
    if (!row_buffer)
        return NO_DRAFT;
    struct node table = { .rows = &row_buffer->rows,
                          .type = candidates->value->type,
                          .style = STYLE_ROWS };
    const bool whole = candidates->sample.length == candidates->value->length;
    const uint64_t header = whole ? 0 : packer_draft(candidates->packer, table, place).tokens;
    row_buffer->sampled = table.length = candidates->sample.length;
    struct draft draft = packer_draft(candidates->packer, table, place);
    row_buffer->sampled = draft.node.length = candidates->value->length;
    if (draft.tokens > header)
        draft.tokens = header + (uint64_t)((double)(draft.tokens - header) * candidates->scale);
    return draft;
}

static bool is_plain(const struct column *column)
{
    return column_is_leaf(column) && column->placement == PLACED_ROW && !column->label.words;
}

/* A word shares a token with the last space of the indentation, and a number does not. JSON that
 * starts a row needs escapes, and a blank there is easily overlooked. */
static const struct column *column_to_lead(const struct candidates *candidates,
                                           const struct grid *grid)
{
    const struct column *const end = grid->records.columns + grid->records.column_count;
    const struct column *first = grid->records.columns;
    if (candidates->packer->keeps_columns)
        return NULL;
    for (const struct column *column = first; column < end; column++)
        if (!column->label.name) /* an order could not say where these belong */
            return NULL;
    while (!column_has(first, PLACED_ROW))
        first++;
    for (const struct column *column = first; column < end && grid->rows >= ROWS_TO_REORDER;
         column++)
        if (is_plain(column) && node_is(column->cells[0], TOON_STRING))
            return column > first ? column : NULL;
    for (const struct column *column = first; column < end; column++)
        if (is_plain(column))
            return first->as_json || first->has_default ? column : NULL;
    return NULL;
}

static bool keep_cheaper(struct draft *best, struct draft other, uint64_t share)
{
    const bool cheaper = other.tokens < best->tokens - best->tokens / share;
    *best = cheaper ? other : *best;
    return cheaper;
}

/* Chooses the column that leads, and the delimiter unless an earlier variant has. */
static struct row_buffer *choose_sheet(const struct candidates *candidates, struct grid *grid,
                                       struct place place, char *chosen)
{
    struct name **keys = NULL;
    if (candidates->value->type == TOON_OBJECT &&
        (keys = tree_allocate(grid->tree, grid->rows, sizeof(struct name *))))
        for (size_t row = 0; row < grid->rows; row++)
            keys[row] =
                label_key(grid->tree, (struct label){ candidates->value->items[row].name, NULL });
    if ((double)candidates->size / candidates->scale > LARGEST_TUNED_SAMPLE)
        return make_sheet(grid, keys, NULL, '|');
    /* Between commas, JSON needs escapes, which cost little and read badly. */
    bool shuns_commas = false;
    COLUMN_EACH (column, grid)
        shuns_commas |= column->as_json;
    struct draft best = NO_DRAFT;
    const char known[] = { *chosen, '\0' };
    const char *const all = shuns_commas ? "|\t," : ",|\t";
    for (const char *delimiter = *known ? known : all; *delimiter; delimiter++)
        if (keep_cheaper(&best,
                         estimate(candidates, make_sheet(grid, keys, NULL, *delimiter), place),
                         *delimiter == ',' ? SHARE_WORTH_ESCAPES : SMALLEST_SHARE))
            *chosen = *delimiter;
    const struct column *const lead = column_to_lead(candidates, grid);
    struct draft led =
        lead ? estimate(candidates, make_sheet(grid, keys, lead, *chosen), place) : NO_DRAFT;
    led.tokens += led.tokens < UINT64_MAX ? TOKENS_TO_REORDER : 0;
    grid->lead = keep_cheaper(&best, led, SMALLEST_SHARE) ? lead : NULL;
    return make_sheet(grid, keys, grid->lead, *chosen);
}

static struct draft draft_loose(const struct candidates *candidates, const struct grid *grid,
                                struct place place)
{
    struct node rows;
    if (!tree_container(grid->tree, candidates->value->type, grid->rows, &rows))
        return NO_DRAFT;
    for (size_t row = 0; row < grid->rows; row++)
        node_add(&rows, node_named(candidates->value->items[row].name,
                                   grid_project(grid, &grid->records, row, PLACED_ROW)));
    place.partial = place.partial_items = place.in_loose_rows = true;
    return layout_members(candidates->packer, &rows, place);
}

static bool may_be_loose(const struct candidates *candidates)
{
    return candidates->size <= SMALL_SIZE && candidates->value->length <= MOST_LOOSE_ROWS &&
           !candidates->place.in_loose_rows;
}

/* A few rows of dozens of cells are read by counting, so a list may cost a little more and win. */
static bool is_too_wide(const struct candidates *candidates, const struct grid *grid)
{
    size_t cells = 0;
    COLUMN_EACH (column, grid)
        cells += column_is_leaf(column) && column->placement == PLACED_ROW;
    return cells > MOST_EASY_CELLS && grid->style == GRID_CELLS && may_be_loose(candidates);
}

static bool rows_share_a_field(const struct grid *grid)
{
    for (uint32_t i = 0; i < grid->records.column_count; i++)
        if (grid->records.columns[i].present > 1)
            return true;
    return grid->rows == 1;
}

struct variant {
    enum grid_style style;
    bool bare, keeps_nulls;
    char delimiter; /* or 0 to choose one */
};

/* What a table that was tried turned out to have. */
struct findings {
    bool states, blank_nulls;
    char delimiter;
};

static struct draft draft_table(const struct candidates *candidates, struct grid *grid,
                                struct findings *findings)
{
    struct packer *const packer = candidates->packer;
    struct place place = candidates->place;
    if (place.item && !place.label.words) /* TOON has no table as a list item */
        place.label = label_alone(WORD_ROWS);
    struct row_buffer *const row_buffer =
        grid->style == GRID_CELLS ? choose_sheet(candidates, grid, place, &findings->delimiter)
                                  : NULL;
    if (!order_rows(grid))
        return NO_DRAFT;
    const struct draft block = shared_block(grid, label_alone(WORD_IN_EVERY_ROW));
    findings->states = block.node.length > 0;
    if (!findings->states)
        return estimate(candidates, row_buffer, place);
    place = place_inside(candidates->place, label_alone(WORD_ROWS));
    const struct draft rows =
        row_buffer ? estimate(candidates, row_buffer, place) : draft_loose(candidates, grid, place);
    if (tree_failed(packer->tree))
        return NO_DRAFT;
    struct draft table = layout_open(packer, TOON_OBJECT, candidates->place);
    layout_add(packer, &table, block);
    layout_add(packer, &table, rows);
    table.tokens += is_too_wide(candidates, grid) ? rows.tokens / WIDTH_HANDICAP : 0;
    return table;
}

static struct findings offer_variant(struct candidates *candidates, struct variant variant)
{
    struct packer *const packer = candidates->packer;
    const struct tree_mark mark = tree_mark(packer->tree);
    struct grid *const grid = tree_allocate(packer->tree, 1, sizeof *grid);
    struct findings findings = { .delimiter = variant.delimiter };
    struct draft table = NO_DRAFT;
    if (grid && survey_records(grid, packer, candidates->value, candidates->place, variant.style) &&
        rows_share_a_field(grid)) {
        grid->bare = variant.bare;
        grid->keeps_nulls = variant.keeps_nulls;
        grid_apply_transforms(grid);
        COLUMN_EACH (column, grid)
            findings.blank_nulls |= column->blank_nulls;
        table = draft_table(candidates, grid, &findings);
    }
    candidates->orders_differ = grid && grid->orders_differ;
    candidates_offer(candidates, table, mark);
    return findings;
}

void table_offer(struct candidates *candidates)
{
    const struct node *const value = candidates->value;
    const bool small = candidates->size <= SMALL_SIZE;
    if (value->items[0].type != TOON_OBJECT ||
        (value->length == 1 && (value->type == TOON_OBJECT || !small)))
        return;
    const struct findings found =
        offer_variant(candidates, (struct variant){ GRID_CELLS, .bare = value->length == 1 });
    if (found.blank_nulls && candidates->size <= 8 * SMALL_SIZE)
        offer_variant(candidates, (struct variant){ GRID_CELLS, .keeps_nulls = true,
                                                    .delimiter = found.delimiter });
    if (found.states && small && value->length <= FEW_ROWS)
        offer_variant(candidates, (struct variant){ GRID_CELLS, .bare = true });
    if (found.states && may_be_loose(candidates))
        offer_variant(candidates, (struct variant){ .style = GRID_LOOSE });
}
