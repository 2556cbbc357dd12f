/* `(=defaults)`: a column's commonest value, for the rows that give none. Only a long value is
 * worth it, since runs of blank cells are hard to read. */
#include "pack/transforms/default.h"

#include "pack/layout/layout.h"
#include "pack/transforms/shared.h"
#include "pack/unpack/restore.h"

enum { FEWEST_TOKENS = 4, SMALLEST_SHARE = 3 };

/* The value that saves the most in the sample. */
static const struct node *commonest(const struct grid *grid, const struct column *column)
{
    const struct node *cells[SAMPLE_ITEMS], *best = NULL;
    uint64_t hashes[SAMPLE_ITEMS], most = 0;
    size_t count = 0;
    for (size_t i = 0; i < grid->sampled; i++) {
        if ((cells[count] = column->cells[grid_sample(grid, i)])) {
            hashes[count] = node_hash(cells[count], grid->tree->interned.seed);
            count++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t repeats = 0;
        for (size_t j = i + 1; j < count; j++)
            repeats += hashes[j] == hashes[i] && nodes_equal(cells[i], cells[j]);
        const uint64_t saved =
            (repeats + 1) * SMALLEST_SHARE >= count ? repeats * node_size(cells[i], UINT64_MAX) : 0;
        best = saved > most ? cells[i] : best;
        most = saved > most ? saved : most;
    }
    return best;
}

static const struct node *choose_default(const struct grid *grid, struct column *column,
                                         uint64_t *table)
{
    const struct node *const value =
        default_is_allowed(grid, column) && !column->constant ? commonest(grid, column) : NULL;
    const uint64_t tokens = packer_cell_tokens(grid->packer, value);
    if (tokens < FEWEST_TOKENS)
        return NULL;
    uint64_t rows = 0;
    for (size_t row = 0; row < grid->rows; row++) {
        if (node_is_empty_string(column->cells[row])) /* too like a blank */
            return NULL;
        rows += nodes_equal(column->cells[row], value);
    }
    *table = *table ? *table : grid_tokens(grid);
    if (rows * (tokens - 1) <= tokens + 2 * TOKENS_A_DEFAULT + *table / SHARE_WORTH_READING)
        return NULL;
    for (size_t row = 0; row < grid->rows; row++)
        if (nodes_equal(column->cells[row], value))
            default_blank(column, row);
    return value;
}

static void find_defaults(struct grid *grid)
{
    uint64_t table = 0; /* its tokens, once they are needed */
    for (struct column *group = &grid->records; group; group = group->next) {
        struct node values = node_of(TOON_OBJECT);
        for (uint32_t i = 0; i < group->column_count; i++) {
            const struct node *const value = choose_default(grid, group->columns + i, &table);
            if (value)
                tree_append(grid->tree, &values, node_named(group->columns[i].label.name, *value));
        }
        if (values.length > 0)
            shared_add_rule(grid, group, &values, label_alone(WORD_DEFAULTS), false);
    }
}

static bool share(struct restorer *restorer, const struct node *defaults, struct node *row)
{
    return restore_merge(restorer, defaults, row, ROW_WINS);
}

static const struct word words[] = {
    { WORD_DEFAULTS, WORD_STAYS, .undo = restore_object_later, .share = share },
};

const struct transform transform_default = { WORD_DEFAULTS, TRANSFORM_WORDS(words),
                                             .columns = find_defaults };
