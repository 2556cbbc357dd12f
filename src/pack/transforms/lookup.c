/* `(=look up by id)`: fields that follow from one other field, as an author's do from its id. The
 * rows keep that field, and the rest is written once for each of its values. */
#include <stdlib.h>

#include "pack/layout/grid.h"
#include "pack/transforms/shared.h"
#include "pack/unpack/restore.h"

#define LOOK_UP "look up by "

enum {
    MOST_LOOKUPS = 4,
    MOST_COLUMNS = 400,
    MOST_KEYS_TRIED = 48,
    PROBED_ROWS = 512,
    LONGEST_KEY = 200,
    TOKENS_A_LOOKUP = 30,
    FEWEST_ROWS = 6, /* among fewer, fields agree by chance */
};

/* A key column, and for each row that is looked at, the first with the same value. */
struct key_column {
    const struct grid *grid;
    struct column *key;
    size_t rows, keyed, distinct;
    uint32_t *first;
};

enum { NO_KEY = UINT32_MAX >> 1 };

static size_t row_at(const struct key_column *key_column, size_t index)
{
    return sample_index(index, key_column->rows, key_column->grid->rows);
}

/* False unless the values are of one type, fit to be keys, and repeat. */
static bool group_rows(struct key_column *key_column)
{
    struct key_set seen = { .seed = key_column->grid->tree->interned.seed };
    const struct node *model = NULL;
    size_t index = 0;
    for (key_column->keyed = 0; index < key_column->rows && seen.count * 3 <= key_column->rows * 2;
         index++) {
        const struct node *const cell = key_column->key->cells[row_at(key_column, index)];
        key_column->first[index] = NO_KEY;
        if (!cell)
            continue;
        model = model ? model : cell;
        if ((cell->type != TOON_STRING && cell->type != TOON_NUMBER) || cell->type != model->type ||
            cell->length > LONGEST_KEY)
            break;
        const size_t count = seen.count;
        struct key *const key = key_set_add(&seen, cell->text, cell->length);
        if (!key) {
            error_memory(key_column->grid->tree->error);
            break;
        }
        key->value = seen.count > count ? index : key->value;
        key_column->first[index] = (uint32_t)key->value;
        key_column->keyed++;
    }
    key_column->distinct = seen.count;
    key_set_free(&seen);
    return index == key_column->rows && key_column->distinct * 3 <= key_column->keyed * 2;
}

static bool follows(const struct key_column *key_column, const struct column *column)
{
    if (column == key_column->key || !column_is_untouched(column) || column->constant ||
        column->pinned)
        return false;
    for (size_t i = 0; i < key_column->rows; i++) {
        const struct node *const cell = column->cells[row_at(key_column, i)];
        const uint32_t first = key_column->first[i];
        if (first == NO_KEY
                ? cell != NULL
                : first != i && !nodes_equal(cell, column->cells[row_at(key_column, first)]))
            return false;
    }
    return true;
}

static bool sounds_like_an_id(const struct column *column)
{
    static const char *const endings[] = { "id",   "Id",    "ID",   "key",  "Key", "name",
                                           "Name", "login", "code", "Code", "slug" };
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_ends(name_text(column->label.name), endings[i]))
            return true;
    return false;
}

/* Of keys that save about as much, a reader expects the id. */
static uint64_t saving(const struct key_column *key_column)
{
    const struct grid *const grid = key_column->grid;
    uint64_t moved = 0;
    COLUMN_EACH (column, grid)
        moved += follows(key_column, column) ? column_tokens(grid, column) : 0;
    if (moved == 0)
        return 0;
    const uint64_t entries =
        moved + column_tokens(grid, key_column->key) + 3 * (uint64_t)key_column->key->present;
    const uint64_t cost = entries * key_column->distinct / key_column->keyed + TOKENS_A_LOOKUP;
    return moved > cost ? (moved - cost) * (sounds_like_an_id(key_column->key) ? 4 : 3) / 4 : 0;
}

/* Marks the columns that follow, and returns the smallest group that holds them and the key. */
static struct column *mark_followers(const struct key_column *key_column)
{
    struct column *group = key_column->key->parent;
    COLUMN_EACH (column, key_column->grid) {
        if (!follows(key_column, column))
            continue;
        column->placement = PLACED_LOOKUP;
        while (!column_is_within(column, group))
            group = group->parent;
    }
    return group;
}

static void write_lookup(struct grid *grid, struct column *key, uint8_t number)
{
    struct key_column key_column = { grid, key, grid->rows,
                                     .first =
                                         tree_allocate(grid->tree, grid->rows, sizeof(uint32_t)) };
    key->pinned = true;
    if (!key_column.first || !group_rows(&key_column) || saving(&key_column) == 0)
        return;
    struct column *const group = mark_followers(&key_column);
    struct node entries = node_of(TOON_OBJECT);
    for (size_t row = 0; row < grid->rows; row++)
        if (key_column.first[row] == row)
            tree_append(grid->tree, &entries,
                        node_named(tree_name(grid->tree, node_text(key->cells[row])),
                                   grid_project(grid, group, row, PLACED_LOOKUP)));
    COLUMN_EACH (column, grid) {
        if (column->placement == PLACED_LOOKUP) {
            column->placement = PLACED_RULE;
            column->lookup = number;
        }
    }
    shared_add_rule(
        grid, group, &entries,
        label_add(grid->tree, (struct label){ 0 }, LOOK_UP, column_path(grid, group, key)), false);
}

static struct column *best_key(const struct grid *grid, struct column *const *used, size_t count)
{
    uint32_t first[PROBED_ROWS];
    struct column *best = NULL;
    uint64_t most = 0;
    size_t tried = 0;
    COLUMN_EACH (column, grid) {
        bool is_new = true;
        for (size_t i = 0; i < count; i++)
            is_new &= used[i] != column;
        struct key_column key_column = { grid, column,
                                         grid->rows < PROBED_ROWS ? grid->rows : PROBED_ROWS,
                                         .first = first };
        if (!is_new || !column_is_untouched(column) || column->constant ||
            tried == MOST_KEYS_TRIED || !group_rows(&key_column) ||
            column_path(grid, &grid->records, column).length == 0)
            continue;
        tried++;
        const uint64_t saved = saving(&key_column);
        best = saved > most ? column : best;
        most = saved > most ? saved : most;
    }
    return best && most > grid_tokens(grid) / SHARE_WORTH_READING ? best : NULL;
}

static void find_lookups(struct grid *grid)
{
    struct column *keys[MOST_LOOKUPS];
    const size_t columns = grid->column_count;
    if (grid->bare || grid->partial || grid->rows < FEWEST_ROWS || columns > MOST_COLUMNS)
        return;
    for (size_t count = 0; count < MOST_LOOKUPS && (keys[count] = best_key(grid, keys, count));
         count++)
        write_lookup(grid, keys[count], (uint8_t)(count + 1));
}

static int compare_entries(const void *a, const void *b)
{
    return span_compare(name_text(((const struct node *)a)->name),
                        name_text(((const struct node *)b)->name));
}

static int compare_with_entry(const void *key, const void *entry)
{
    return span_compare(node_text(key), name_text(((const struct node *)entry)->name));
}

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    NODE_EACH (entry, member)
        if (entry->type != TOON_OBJECT || entry->pending)
            return restore_refuse(restorer, member, "is not a table");
    if (member->type == TOON_OBJECT && member->length > 0)
        qsort(member->items, member->length, sizeof *member->items, compare_entries);
    return restore_object_later(restorer, member, step);
}

static bool share(struct restorer *restorer, const struct node *entries, struct node *row)
{
    const struct marker *const marker = entries->name->meaning;
    const struct node *key = row;
    for (struct span path = marker->steps[0].argument; key && path.text;)
        key = restore_step(restorer, key, &path);
    if (!key)
        return restorer->allowance > 0;
    const struct node *const entry =
        (key->type == TOON_STRING || key->type == TOON_NUMBER) && !key->pending &&
                entries->length > 0
            ? bsearch(key, entries->items, entries->length, sizeof *entry, compare_with_entry)
            : NULL;
    return entry ? restore_merge(restorer, entry, row, BOTH_IS_AN_ERROR)
                 : restore_refuse(restorer, entries, "has no entry for one of the rows");
}

static const struct word words[] = {
    { LOOK_UP, WORD_STAYS, .takes_argument = true, .undo = undo, .share = share },
};

const struct transform transform_lookup = { "look-ups", TRANSFORM_WORDS(words),
                                            .columns = find_lookups };
