/* `owner (=same as): user`: a value that another field of the same record has too, named by that
 * field's path. The largest go first, and what is copied holds no copies, so there are no chains.
 */
#include <stdlib.h>

#include "pack/layout/grid.h"
#include "pack/layout/layout.h"
#include "pack/layout/survey.h"
#include "pack/unpack/restore.h"

#define SAME_AS "same as"

enum {
    SMALLEST_SIZE = NODE_WEIGHT + 8, /* of a cell; shorter ones are equal by chance */
    SHORT_STRING = 100,
    TOKENS_A_COPY = 8,
    SMALLEST_SAVING = 12, /* a reader has to look the value up */
    MOST_SINGLE_COLUMNS = 2000,
    MOST_SOURCES_TRIED = 8,
};

struct candidate {
    struct column *column;
    uint64_t size, hash;
    size_t number;
};

static int largest_first(const void *first, const void *second)
{
    const struct candidate *const a = first, *const b = second;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static struct candidate measure(const struct grid *grid, struct column *column, size_t number)
{
    struct candidate candidate = { column, 0, grid->tree->interned.seed, number };
    for (size_t i = 0; i < grid->sampled; i++) {
        const struct node *const cell = column->cells[grid_sample(grid, i)];
        candidate.size += cell ? node_size(cell, SMALL_SIZE) : 0;
        candidate.hash = cell ? node_hash(cell, candidate.hash) : candidate.hash;
    }
    return candidate;
}

static bool is_equal(const struct grid *grid, const struct column *copy,
                     const struct column *source)
{
    for (size_t row = 0; row < grid->rows; row++)
        if (!nodes_equal(copy->cells[row], source->cells[row]))
            return false;
    return true;
}

static void mark_copied(struct column *column)
{
    column->is_copied = true;
    for (uint32_t i = 0; i < column->column_count; i++)
        mark_copied(column->columns + i);
}

static bool is_constant(const struct column *column)
{
    for (uint32_t i = 0; i < column->column_count; i++)
        if (!is_constant(column->columns + i))
            return false;
    return column_is_leaf(column) ? column->constant : !column_is_optional(column);
}

static bool try_copy(struct grid *grid, struct column *copy, struct column *source)
{
    if (source == copy || source->placement != PLACED_ROW || !is_equal(grid, copy, source))
        return false;
    const struct span path = column_reference(grid, copy, source);
    const uint64_t saved = column_tokens(grid, copy) / (is_constant(copy) ? copy->present : 1);
    if (path.length == 0 ||
        saved < packer_count(grid->packer, path) + TOKENS_A_COPY + SMALLEST_SAVING)
        return false;
    copy->stand_in = node_named(label_key(grid->tree, (struct label){ copy->label.name, SAME_AS }),
                                tree_string(grid->tree, path));
    column_move(copy, PLACED_RULE);
    mark_copied(source);
    source->is_quoted = true;
    return true;
}

/* Among candidates of one size, the source is one that is copied already, or else the first. */
static void find_source(struct grid *grid, const struct candidate *alike, size_t count,
                        const struct candidate *copy)
{
    size_t tried = 0;
    for (int copied = 1; copied >= 0; copied--)
        for (const struct candidate *source = alike; source < (copied ? alike + count : copy);
             source++)
            if (source->hash == copy->hash && source->column->is_copied == copied &&
                (++tried > MOST_SOURCES_TRIED || try_copy(grid, copy->column, source->column)))
                return;
}

/* Which may make both it and its twin from something shorter. */
static bool suits_a_template(const struct grid *grid, const struct candidate *copy)
{
    return grid->rows > 1 && !copy->column->constant &&
           node_is(copy->column->cells[0], TOON_STRING) &&
           copy->size < SHORT_STRING * (uint64_t)grid->sampled;
}

static void find_copies(struct grid *grid)
{
    size_t count = grid->column_count;
    if (grid->bare || grid->partial || count < 2 || count > MOST_SINGLE_COLUMNS)
        return;
    struct candidate *const all = tree_allocate(grid->tree, count, sizeof *all);
    if (!all)
        return;
    count = 0;
    COLUMN_EACH (column, grid) {
        all[count] = measure(grid, column, count);
        count += column->label.name && all[count].size >= SMALLEST_SIZE * (uint64_t)grid->sampled;
    }
    qsort(all, count, sizeof *all, largest_first);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && all[end].size == all[start].size)
            end++;
        for (const struct candidate *copy = all + start; copy < all + end; copy++) {
            const struct column *const column = copy->column;
            if (column->placement == PLACED_ROW && !column->pinned && !column->is_copied &&
                column_is_fixed(column) && !suits_a_template(grid, copy))
                find_source(grid, all + start, end - start, copy);
        }
    }
}

/* The members of the object and of the objects in it, up to a little over `most`. */
static size_t count_columns(const struct node *object, size_t most, unsigned depth)
{
    size_t count = object->length;
    NODE_EACH (member, object)
        if (count <= most && member->type == TOON_OBJECT && depth < PACK_MAX_LEVELS)
            count += count_columns(member, most - count, depth + 1);
    return count;
}

/* An object and those inside it are surveyed once, as a table of one row. */
static const struct column *survey_object(const struct fields *fields)
{
    struct node object = *fields->object;
    if (fields->place.partial || object.length < 2 ||
        node_size(&object, SMALL_SIZE) < 2 * SMALLEST_SAVING * NODE_WEIGHT ||
        count_columns(&object, MOST_SINGLE_COLUMNS, 0) > MOST_SINGLE_COLUMNS)
        return NULL;
    struct grid *const grid = tree_allocate(fields->packer->tree, 1, sizeof *grid);
    if (!grid ||
        !survey_records(grid, fields->packer,
                        &(struct node){ .items = &object, .length = 1, .type = TOON_ARRAY },
                        fields->place, GRID_SINGLE))
        return NULL;
    find_copies(grid);
    return &grid->records;
}

static void write_copies(struct fields *fields)
{
    if (!fields->place.column)
        fields->place.column = survey_object(fields);
    const struct column *const group = fields->place.column;
    for (uint32_t i = 0; group && i < group->column_count; i++) {
        const struct node stand_in = group->columns[i].stand_in;
        if (stand_in.name)
            fields->drafts[i] = (struct field_draft){
                FIELD_BY_TRANSFORM,
                .draft = packer_weigh(fields->packer, stand_in,
                                      place_inside(fields->place, group->columns[i].label)),
            };
    }
}

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    return member->type == TOON_STRING ? restore_later(restorer, member, step)
                                       : restore_refuse(restorer, member, "is not a path");
}

static bool resolve(struct restorer *restorer, struct node *member,
                    const struct object_scope *scope)
{
    struct node found;
    if (!restore_find(restorer, member, node_text(member), scope, &found))
        return false;
    *member = node_named(member->name, found);
    return true;
}

static const struct word words[] = { { SAME_AS, WORD_NAMED, .undo = undo, .resolve = resolve } };

const struct transform transform_copy = { "copies", TRANSFORM_WORDS(words), .columns = find_copies,
                                          .fields = write_copies };
