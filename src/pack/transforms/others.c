/* `(=other fields)`: fields as one JSON object. In a table it holds the rare ones, and those
 * whose order varies. In an object that has to be written field by field, it holds the plain ones,
 * at a token less for each. */
#include "pack/transforms/json.h"
#include "pack/transforms/order.h"
#include "pack/unpack/restore.h"

#define OTHERS "other fields"

enum { FEWEST_GATHERED = 4, TOKENS_A_MARKER = 4 };

static void mark_columns(struct grid *grid)
{
    COLUMN_EACH (column, grid) {
        if (grid->style == GRID_CELLS && !column->label.name) {
            column->label = label_alone(OTHERS);
            column->as_json = true;
        }
    }
}

static bool is_plain(const struct node *member, const struct field_draft *field)
{
    return field->state == FIELD_USUAL &&
           field->draft.json <= field->draft.tokens + TOKENS_A_MARKER &&
           node_size(member, SMALL_SIZE) < SMALL_SIZE;
}

/* Some of the plain fields as one. */
struct field_group {
    uint32_t start, end;
    struct draft draft;
    int64_t saving;
};

/* Moves the plain fields of the stretch to its start, or with `back` returns them. */
static void move(struct fields *fields, const struct field_group *group, bool back)
{
    for (uint32_t i = group->start; i < group->end; i++) {
        struct field_draft *const field = fields->drafts + i;
        if (back ? field->state == FIELD_MOVED && field->written_with == group->start
                 : is_plain(fields->object->items + i, field)) {
            field->state = back ? FIELD_USUAL : FIELD_MOVED;
            field->written_with = group->start;
        }
    }
}

/* The stretch starts with a plain field. */
static struct field_group try_stretch(struct fields *fields, uint32_t start, uint32_t end)
{
    struct packer *const packer = fields->packer;
    struct field_group group = { start, end, .saving = 0 };
    struct node plain = node_of(TOON_OBJECT);
    uint64_t tokens = 0;
    for (uint32_t i = start; i < end; i++) {
        if (is_plain(fields->object->items + i, fields->drafts + i)) {
            tree_append(packer->tree, &plain, fields->object->items[i]);
            tokens += fields->drafts[i].draft.tokens;
        }
    }
    if (plain.length < FEWEST_GATHERED || node_size(&plain, SMALL_SIZE) >= SMALL_SIZE)
        return group;
    plain.style = STYLE_JSON;
    group.draft = packer_draft(packer, plain, place_inside(fields->place, label_alone(OTHERS)));
    tokens += order_fields(fields).tokens;
    move(fields, &group, false);
    group.saving = (int64_t)tokens - (int64_t)(group.draft.tokens + order_fields(fields).tokens);
    move(fields, &group, true);
    return group;
}

/* All the plain fields, or the longest run of them, which leaves the order as it is. */
static void gather(struct fields *fields)
{
    const uint32_t count = fields->object->length;
    /* The fields of the root have no indentation to save, and are the document's outline. */
    if (count < FEWEST_GATHERED || place_inside(fields->place, label_alone(OTHERS)).level == 0)
        return;
    uint32_t first = count, last = 0, start = 0, end = 0;
    for (uint32_t i = 0, run = 0; i < count; i++) {
        if (!is_plain(fields->object->items + i, fields->drafts + i)) {
            run = i + 1;
            continue;
        }
        first = first < i ? first : i;
        last = i;
        if (i + 1 - run > end - start) {
            start = run;
            end = i + 1;
        }
    }
    struct field_group best = try_stretch(fields, start, end);
    if (first < start || last >= end) {
        const struct field_group all = try_stretch(fields, first, count);
        best = all.saving > best.saving ? all : best;
    }
    if (best.saving <= 0)
        return;
    move(fields, &best, false);
    fields->drafts[best.start] = (struct field_draft){ FIELD_BY_TRANSFORM, .draft = best.draft };
}

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    return node_is_empty_string(member) ? UNDO_GONE : json_undo(restorer, member, step);
}

static const struct word words[] = { { OTHERS, WORD_JOINS, .early = true, .undo = undo } };

const struct transform transform_others = { OTHERS, TRANSFORM_WORDS(words), .columns = mark_columns,
                                            .gather = gather };
