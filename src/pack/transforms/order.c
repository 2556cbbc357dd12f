/* `(=field order)` for rows and `(=key order)` for one object: the names that go back to another
 * place. Each takes along the unnamed fields that follow it, so a run of fields costs one name. */
#include "pack/transforms/order.h"

#include "pack/unpack/restore.h"

#define FIELD_ORDER "field order"
#define KEY_ORDER "key order"

/* Spaces cost nothing before a word, where an array has a count and commas. */
static struct node spell(struct tree *tree, struct node names, const char *word)
{
    struct span *const parts = tree_allocate(tree, names.length, 2 * sizeof *parts);
    bool plain = parts != NULL;
    for (size_t i = 0; plain && i < names.length; i++) {
        parts[2 * i] = span_of(i > 0 ? " " : "");
        parts[2 * i + 1] = node_text(names.items + i);
        plain = names.items[i].length > 0 && !span_find(parts[2 * i + 1], ' ');
    }
    return node_named(label_key(tree, label_alone(word)),
                      plain ? tree_join(tree, parts, 2 * (size_t)names.length) : names);
}

static void add_name(struct tree *tree, struct node *names, const struct name *name)
{
    tree_append(tree, names, tree_string(tree, name_text(name)));
}

struct draft order_fields(const struct fields *fields)
{
    struct tree *const tree = fields->packer->tree;
    const uint32_t count = fields->object->length;
    struct field_draft *const drafts = fields->drafts;
    struct node names = node_of(TOON_ARRAY);
    for (uint32_t i = 0; i < count; i++)
        drafts[field_written_with(drafts, i)].last = i;
    for (uint32_t i = 1, written = 0; i < count; i++) {
        const uint32_t written_with = field_written_with(drafts, i);
        if (written_with == i ? drafts[written].last != i - 1
                              : field_written_with(drafts, i - 1) != written_with)
            add_name(tree, &names, fields->object->items[i].name);
        written = written_with == i ? i : written;
    }
    if (names.length == 0)
        return (struct draft){ .tokens = 0 };
    struct draft draft = packer_weigh(fields->packer, spell(tree, names, KEY_ORDER),
                                      place_inside(fields->place, label_alone(KEY_ORDER)));
    draft.json = 0;
    return draft;
}

/* Unpacking gives a row its fields in these steps. Within a step they come in the order of their
 * columns, but each look-up and each list of defaults is a rule of its own. */
enum step { LEAD, POSITION, ROW, RULE, CONSTANT, STAND_IN, TEMPLATE };

/* When a field arrives, which may differ from row to row. */
struct arrival {
    enum step earliest, latest;
    uint8_t lookup;
};

static struct arrival at_step(enum step step)
{
    return (struct arrival){ step, step, 0 };
}

static struct arrival arrival_of(const struct grid *grid, const struct column *column);

/* An object that is not always in the row comes with the first of its fields. */
static struct arrival arrival_of_group(const struct grid *grid, const struct column *group)
{
    if (column_has(group, PLACED_POSITION))
        return at_step(POSITION);
    if (column_is_optional(group) || !group_has_fixed_column(group) ||
        (grid->style == GRID_CELLS && column_has(group, PLACED_ROW)))
        return at_step(ROW);
    struct arrival arrival = at_step(column_is_data(group) ? CONSTANT : STAND_IN);
    for (uint32_t i = 0; i < group->column_count; i++) {
        const struct arrival inner = arrival_of(grid, group->columns + i);
        if (inner.earliest <= RULE && inner.earliest < arrival.earliest)
            arrival.earliest = inner.earliest;
        if (inner.latest <= RULE && inner.latest < arrival.latest &&
            column_is_fixed(group->columns + i))
            arrival.latest = inner.latest;
    }
    return arrival;
}

static struct arrival arrival_of(const struct grid *grid, const struct column *column)
{
    if (column->lookup)
        return (struct arrival){ RULE, RULE, column->lookup };
    if (column->placement == PLACED_RULE)
        return at_step(column->template.name ? TEMPLATE : STAND_IN);
    if (!column_is_leaf(column))
        return arrival_of_group(grid, column);
    if (column->has_default)
        return (struct arrival){ ROW, RULE, 0 };
    return at_step(column == grid->lead                   ? LEAD
                   : column->placement == PLACED_POSITION ? POSITION
                   : column->placement == PLACED_ROW      ? ROW
                                                          : CONSTANT);
}

static bool comes_before(struct arrival a, struct arrival b)
{
    return a.latest < b.earliest ||
           (a.latest == b.earliest && (a.latest != RULE || (a.lookup && a.lookup == b.lookup)));
}

static bool come_together(struct arrival a, struct arrival b)
{
    return a.earliest == b.latest && comes_before(a, b);
}

static bool order_group(struct grid *grid, struct column *group)
{
    /* A rule inside a group changes when that group arrives, so the inner ones go first. */
    enum step first = TEMPLATE;
    bool ordered = true;
    struct arrival before = at_step(LEAD);
    for (struct column *column = group->columns; column < group->columns + group->column_count;
         column++) {
        if (!column_is_leaf(column) && column->placement == PLACED_ROW &&
            !order_group(grid, column))
            return false;
        const struct arrival arrival = arrival_of(grid, column);
        ordered &= comes_before(before, arrival);
        first = arrival.earliest < first ? arrival.earliest : first;
        before = arrival;
    }
    if (ordered)
        return true;
    /* A field needs no name if it follows one that is in every row, or the row's start. */
    struct node names = node_of(TOON_ARRAY);
    bool anchored = true;
    before = at_step(first);
    for (const struct column *column = group->columns;
         column < group->columns + group->column_count; column++) {
        const struct arrival arrival = arrival_of(grid, column);
        anchored &= come_together(before, arrival);
        if (!anchored && !column->label.name)
            return false;
        if (!anchored)
            add_name(grid->tree, &names, column->label.name);
        anchored |= column_is_fixed(column);
        before = arrival;
    }
    return tree_append(grid->tree, &group->rules, spell(grid->tree, names, FIELD_ORDER));
}

bool order_rows(struct grid *grid)
{
    return !tree_failed(grid->tree) && order_group(grid, &grid->records);
}

static struct node split_at_spaces(struct tree *tree, struct span text)
{
    struct node names = node_of(TOON_ARRAY);
    for (const char *space = text.text; space;) {
        space = span_find(text, ' ');
        const struct span name = space ? span_between(text.text, space) : text;
        tree_append(tree, &names, tree_string(tree, name));
        text = span_inside(text, name.length + (space != NULL), 0);
    }
    return names;
}

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    if (member->type == TOON_STRING)
        *member = node_named(member->name, split_at_spaces(restorer->tree, node_text(member)));
    bool names = member->type == TOON_ARRAY;
    NODE_EACH (item, member) {
        names &= item->type == TOON_STRING;
        item->name = names ? tree_name(restorer->tree, node_text(item)) : item->name;
    }
    return names ? restore_later(restorer, member, step)
                 : restore_refuse(restorer, member, "is not a list of names");
}

/* The slot of a name in the list: this, plus the number from 1 of its field until that is moved. */
enum { LISTED = 1 };

static bool sort_fields(struct restorer *restorer, const struct node *names, struct node *object)
{
    const struct tree_mark mark = tree_mark(restorer->tree);
    const struct node *const fields = object->items;
    struct node sorted;
    if (!restore_charge(restorer, (uint64_t)names->length + object->length) ||
        !tree_container(restorer->tree, TOON_OBJECT, object->length, &sorted))
        return false;
    NODE_EACH (name, names)
        name->name->slot = LISTED;
    for (uint32_t i = 0; i < object->length; i++)
        fields[i].name->slot += fields[i].name->slot ? i + 1 : 0;
    for (uint32_t i = 0; i < object->length && !fields[i].name->slot; i++)
        node_add(&sorted, fields[i]);
    NODE_EACH (name, names) {
        uint32_t next = name->name->slot - LISTED;
        if (next > 0)
            node_add(&sorted, fields[next - 1]);
        for (; next > 0 && next < object->length && !fields[next].name->slot; next++)
            node_add(&sorted, fields[next]);
        name->name->slot = LISTED;
    }
    NODE_EACH (name, names)
        name->name->slot = 0;
    for (uint32_t i = 0; i < sorted.length; i++)
        object->items[i] = sorted.items[i];
    tree_release(restorer->tree, mark);
    return true;
}

static bool close_object(struct restorer *restorer, struct node *object, const struct node *member)
{
    const struct node names = *member;
    struct node earlier = *object;
    earlier.length = (uint32_t)(member - object->items);
    object->length--;
    memmove(object->items + earlier.length, member + 1,
            (object->length - earlier.length) * sizeof *member);
    return sort_fields(restorer, &names, &earlier);
}

static const struct word words[] = {
    { FIELD_ORDER, WORD_STAYS, .last = true, .undo = undo, .share = sort_fields },
    { KEY_ORDER, WORD_STAYS, .undo = undo, .close = close_object },
};

const struct transform transform_order = { "order", TRANSFORM_WORDS(words) };
