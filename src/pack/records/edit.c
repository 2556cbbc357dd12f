#include "pack/records/edit.h"

#include "pack/records/trim.h"

/* The `edit` of a string that a cut has named, and of a value that is about to go. */
enum { DECIDED = 1, DROPPED };

struct projection {
    struct tree *tree;
    struct node record;
    bool fills;
    struct fields_named fields;
    struct name *const *names; /* of those */
};

/* A pattern leaves a name to the field that was given it. */
static bool is_given(const struct projection *projection, const struct name *name)
{
    const struct field *const fields = projection->fields.items;
    for (size_t i = 0; i < projection->fields.count; i++)
        if (projection->names[i] == name && fields[i].name != fields[i].path)
            return true;
    return false;
}

/* Under its own path. What lies in the items of an array is gathered, with the name's slot for
 * its place. */
static void add_match(void *context, const struct path_end *end)
{
    struct projection *const projection = context;
    struct tree *const tree = projection->tree;
    if (end->outcome != PATH_FOUND)
        return;
    struct name *const name = tree_name(tree, key_path_text(tree, end->key_path));
    if (is_given(projection, name))
        return;
    const struct node value = node_named(NULL, tree_copy(tree, end->value));
    if (name->slot == 0 &&
        tree_append(tree, &projection->record,
                    node_named(name, end->through_array ? node_of(TOON_ARRAY) : value)))
        name->slot = end->through_array ? projection->record.length : 0;
    if (name->slot > 0 && end->through_array)
        tree_append(tree, projection->record.items + name->slot - 1, value);
}

static void add_field(struct projection *projection, struct node *record, struct field field,
                      struct name *name)
{
    struct tree *const tree = projection->tree;
    struct node value;
    if (field.name == field.path && strchr(field.path, '*')) {
        path_walk(record, field.path, (struct path_visitor){ add_match, projection });
        NODE_EACH (member, &projection->record)
            member->name->slot = 0;
    } else if (path_value(tree, record, field.path, &value)) {
        /* A copy, since two fields may name one value and be cut differently. */
        tree_append(tree, &projection->record, node_named(name, tree_copy(tree, &value)));
    } else if (projection->fills) {
        tree_append(tree, &projection->record, node_named(name, node_of(TOON_NULL)));
    }
}

void edit_project(struct tree *tree, const struct record_list *list, struct fields_named fields,
                  bool fills)
{
    struct name **const names = tree_allocate(tree, fields.count, sizeof(struct name *));
    if (!names)
        return;
    for (size_t i = 0; i < fields.count; i++)
        names[i] = tree_name(tree, span_of(fields.items[i].name));
    const struct node records = list_records(list);
    NODE_EACH (record, &records) {
        struct projection projection = { tree, node_of(TOON_OBJECT), fills, fields, names };
        if (!node_is_container(record) || tree_failed(tree))
            continue;
        for (size_t i = 0; i < fields.count; i++)
            add_field(&projection, record, fields.items[i], names[i]);
        node_merge_members(&projection.record); /* a `*` may match a field that is named too */
        *record = node_named(record->name, projection.record);
    }
}

/* Returns whether the path was found in any record. */
static bool visit_records(const struct records *records, const char *path, bool at_any_depth,
                          struct path_visitor visitor)
{
    bool found = false;
    LIST_EACH (list, records) {
        const struct node all = list_records(list);
        NODE_EACH (record, &all)
            found |= at_any_depth && path_is_name(path) &&
                             (record->type == TOON_OBJECT || !is_digit(*path))
                         ? path_search(record, path, false, visitor)
                         : path_walk(record, path, visitor);
    }
    return found;
}

static void mark_dropped(void *context, const struct path_end *end)
{
    (void)context;
    if (end->outcome == PATH_FOUND)
        end->value->edit = DROPPED;
}

static void remove_dropped(struct node *container)
{
    uint32_t kept = 0;
    container->edit = 0;
    NODE_EACH (item, container) {
        if (item->edit == DROPPED)
            continue;
        remove_dropped(item);
        container->items[kept++] = *item;
    }
    container->length = node_is_container(container) ? kept : container->length;
}

/* All are marked before any goes, or one index would shift the next. */
void edit_drop(const struct records *records, struct fields_named drops,
               const struct toon_listener *listener)
{
    size_t count = 0;
    LIST_EACH (list, records)
        count += list_records(list).length;
    for (size_t i = 0; i < drops.count && count > 0; i++)
        if (!visit_records(records, drops.items[i].path, true,
                           (struct path_visitor){ mark_dropped, NULL }))
            listener_note(listener, "no record has a field '%.*s' to drop",
                          SPAN_QUOTED(span_of(drops.items[i].path)));
    LIST_EACH (list, records) {
        const struct node all = list_records(list);
        for (uint32_t i = 0; drops.count > 0 && i < all.length; i++)
            remove_dropped(all.items + i);
    }
}

void edit_drop_empty(struct node *value, struct record_list **next)
{
    uint32_t kept = 0;
    NODE_EACH (item, value) {
        if (*next && (*next)->node == item) {
            (*next)->node = value->items + kept;
            *next = (*next)->next;
        }
        edit_drop_empty(item, next);
        if (value->type == TOON_ARRAY || (item->type != TOON_NULL && item->length > 0))
            value->items[kept++] = *item;
    }
    if (node_is_container(value))
        value->length = kept;
}

struct cutter {
    struct tree *tree;
    uint64_t characters;
    uint8_t edit; /* that the strings are left with */
};

static void cut_strings(const struct cutter *cutter, struct node *value)
{
    NODE_EACH (item, value)
        cut_strings(cutter, item);
    if (value->type != TOON_STRING)
        return;
    if (value->edit != DECIDED)
        trim_string(cutter->tree, value, cutter->characters);
    value->edit = cutter->edit;
}

static void cut_found(void *context, const struct path_end *end)
{
    if (end->outcome == PATH_FOUND)
        cut_strings(context, end->value);
}

void edit_cut(struct tree *tree, const struct records *records, struct cut cut)
{
    visit_records(
        records, cut.field, cut_is_pattern(&cut),
        (struct path_visitor){ cut_found, &(struct cutter){ tree, cut.characters, DECIDED } });
}

void edit_cut_rest(struct tree *tree, struct node *value, uint64_t characters)
{
    cut_strings(&(struct cutter){ tree, characters, 0 }, value);
}
