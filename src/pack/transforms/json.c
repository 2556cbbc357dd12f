/* `tags (=json)`: a value as compact JSON in a string. It is how a cell holds an array, and often
 * the cheapest way to write what is irregular. */
#include "pack/transforms/json.h"

#include "pack/layout/grid.h"
#include "pack/layout/layout.h"
#include "pack/unpack/restore.h"
#include "tree/io.h"

#define JSON "json"

enum { LARGEST_COUNTED_SAMPLE = 2 * SMALL_SIZE };

static void offer(struct candidates *candidates)
{
    struct packer *const packer = candidates->packer;
    struct node sample = candidates->sample;
    /* Escapes can make JSON six times as long, and a string has a limit. */
    if (!node_is_container(&sample) || sample.length == 0 || node_is_inline(candidates->value) ||
        (candidates->size > TOON_MAX_TOKEN / 4 && candidates->place.level < PACK_MAX_LEVELS))
        return;
    const struct tree_mark mark = tree_mark(packer->tree);
    const struct place place = place_marked(packer, candidates->place, JSON, span_of(""));
    /* The members of a large value were just counted as JSON, and would be at every level. */
    const bool summed = candidates->best.json > 0 &&
                        (double)candidates->size / candidates->scale > LARGEST_COUNTED_SAMPLE;
    sample.style = STYLE_JSON;
    sample.length = summed ? 0 : sample.length;
    struct draft draft = packer_draft(packer, sample, place);
    draft.tokens = summed ? draft.tokens + candidates->best.json
                          : (uint64_t)((double)draft.tokens * candidates->scale);
    draft.node.items = candidates->value->items;
    draft.node.length = candidates->value->length;
    candidates->best.json = summed ? candidates->best.json : draft.tokens;
    candidates_offer(candidates, draft, mark);
}

/* Where a blank means something, the empty string is written as JSON too. */
static void mark_columns(struct grid *grid)
{
    COLUMN_EACH (column, grid) {
        if (grid->style != GRID_CELLS || !column_is_leaf(column) || !column->label.name ||
            column->placement != PLACED_ROW)
            continue;
        const bool has_blanks = !column_is_fixed(column);
        for (size_t row = 0; row < grid->rows && !column->as_json; row++) {
            const struct node *const cell = column->cells[row];
            column->as_json =
                cell && (node_is_container(cell) || (has_blanks && node_is_empty_string(cell)));
        }
        if (column->as_json)
            column->label = label_add(grid->tree, column->label, JSON, span_of(""));
    }
}

enum undone json_undo(struct restorer *restorer, struct node *member,
                      const struct marker_step *step)
{
    (void)step;
    if (!json_is_meant(member))
        return UNDO_DONE;
    struct toon_error fault;
    struct node value;
    if (!tree_try_json(restorer->tree, node_text(member), &value, &fault)) {
        restore_refuse(restorer, member, "holds text that is not one JSON value");
        return error_hint(restorer->tree->error, "%s%sin %.*s", fault.reason,
                          fault.reason[0] ? ", " : "", SPAN_QUOTED(node_text(member)));
    }
    *member = node_named(member->name, value);
    return UNDO_PLAIN;
}

static const struct word words[] = { { JSON, WORD_OF_VALUE, .early = true, .undo = json_undo } };

const struct transform transform_json = { JSON, TRANSFORM_WORDS(words), .offer = offer,
                                          .columns = mark_columns };
