#include "pack/records/records.h"

static const char *const wrapper_names[] = { "data", "items", "results", "records", "rows",
                                             "hits", "nodes", "value",   NULL };

struct record_list *records_add(struct tree *tree, struct records *records, struct node *node,
                                const struct key_path *key_path)
{
    struct record_list *const list = tree_allocate(tree, 1, sizeof *list);
    if (!list)
        return NULL;
    *list = (struct record_list){ .node = node, .path = key_path_text(tree, key_path) };
    *(records->last ? &records->last->next : &records->first) = list;
    return records->last = list;
}

static void add_single(struct tree *tree, struct records *records, struct node *record,
                       bool unsuited)
{
    struct record_list *const list = records_add(tree, records, record, NULL);
    if (list) {
        list->single = true;
        list->unsuited = unsuited;
    }
}

static bool has_field(struct node *record, struct fields_named wanted, size_t index,
                      bool is_wrapper)
{
    const char *const path = wanted.items[index].path;
    return wanted.at_any_depth && path_is_name(path)
               ? path_search(record, path, is_wrapper, (struct path_visitor){ 0 })
               : path_walk(record, path, (struct path_visitor){ 0 });
}

/* The lists that an object wraps, and how they suit the wanted fields. */
struct wrapped {
    struct tree *tree;
    struct fields_named wanted;
    struct records lists;
    bool *found;                      /* each wanted field, in any of them */
    const struct record_list *suited; /* the first with a wanted field */
    const struct record_list *usual;  /* the first such under a usual wrapper name */
    bool has_empty_usual;
};

static void add_list(struct wrapped *wrapped, struct node *array, const struct key_path *key_path,
                     bool usual)
{
    struct record_list *const list = records_add(wrapped->tree, &wrapped->lists, array, key_path);
    if (!list)
        return;
    list->unsuited = wrapped->wanted.count > 0;
    for (size_t i = 0; i < wrapped->wanted.count; i++) {
        uint32_t row = 0;
        while (row < array->length && !has_field(array->items + row, wrapped->wanted, i, false))
            row++;
        wrapped->found[i] |= row < array->length;
        list->unsuited &= row == array->length;
    }
    wrapped->suited = wrapped->suited || list->unsuited ? wrapped->suited : list;
    wrapped->usual = wrapped->usual || list->unsuited || !usual ? wrapped->usual : list;
}

static void add_lists(struct wrapped *wrapped, const struct node *object,
                      const struct key_path *before, bool usual)
{
    NODE_EACH (member, object) {
        const struct key_path key_path = { member->name, before };
        const bool named = node_is_container(member) && name_is_among(member->name, wrapper_names);
        wrapped->has_empty_usual |= named && member->type == TOON_ARRAY && member->length == 0;
        if (member->type == TOON_OBJECT)
            add_lists(wrapped, member, &key_path, usual || named);
        else if (node_holds_objects(member))
            add_list(wrapped, member, &key_path, usual || named);
    }
}

static bool rows_win(const struct wrapped *wrapped, size_t own,
                     const struct toon_listener *listener)
{
    size_t theirs = 0;
    for (size_t i = 0; i < wrapped->wanted.count; i++)
        theirs += wrapped->found[i];
    if (own == 0)
        return wrapped->lists.first || (wrapped->wanted.count > 0 && wrapped->has_empty_usual);
    if (own == theirs && wrapped->usual)
        listener_note(listener, "took the records from '%.*s'; for the object itself, use --path .",
                      SPAN_QUOTED(wrapped->usual->path));
    else if (own == theirs && wrapped->suited)
        listener_note(listener,
                      "took the object itself as the record; for those in it, use --path '%.*s'",
                      SPAN_QUOTED(wrapped->suited->path));
    return own < theirs || (own == theirs && wrapped->usual);
}

void records_find(struct tree *tree, struct records *records, struct node *data,
                  struct fields_named wanted, const struct toon_listener *listener)
{
    struct wrapped wrapped = { tree, wanted,
                               .found = tree_allocate(tree, wanted.count, sizeof(bool)) };
    size_t own = 0;
    if (!wrapped.found)
        return;
    if (data->type == TOON_ARRAY)
        add_list(&wrapped, data, NULL, false);
    if (data->type == TOON_OBJECT)
        add_lists(&wrapped, data, NULL, false);
    for (size_t i = 0; data->type == TOON_OBJECT && i < wanted.count; i++)
        own += has_field(data, wanted, i, true);
    if (tree_failed(tree))
        return;
    if (!rows_win(&wrapped, own, listener)) {
        add_single(tree, records, data, data->type == TOON_OBJECT && wanted.count > 0 && own == 0);
    } else if (wrapped.lists.first && (wrapped.suited || !wrapped.has_empty_usual)) {
        *(records->last ? &records->last->next : &records->first) = wrapped.lists.first;
        records->last = wrapped.lists.last;
    }
}

/* Following a --path. Of the places where it ends too soon, the furthest is remembered. */
struct descent {
    struct tree *tree;
    struct records *records;
    const char *path;
    bool names_items; /* it ended with [], which was taken off */
    bool found;
    size_t least_unread;
    struct toon_error *missing;
};

static void miss(struct descent *descent, const struct path_end *end)
{
    if (end->unread >= descent->least_unread)
        return;
    descent->least_unread = end->unread;
    const struct node *const value = end->value;
    struct name_list names = { .full = false };
    const struct span place =
        end->key_path ? key_path_text(descent->tree, end->key_path) : span_of("the root");
    name_list_add(&names, value, false);
    *descent->missing = (struct toon_error){ .status = TOON_OK };
    error_set(descent->missing, TOON_EINPUT, "there are no records at '%.*s'",
              SPAN_QUOTED(span_of(descent->path)));
    error_hint(descent->missing, "%.*s %s%s", SPAN_QUOTED(place),
               names.text[0]                ? "has: "
               : value->type == TOON_ARRAY  ? "is an array with no such item"
               : value->type == TOON_OBJECT ? "is empty"
                                            : "is neither an array nor an object",
               names.text);
}

static void add_at(struct descent *descent, const struct path_end *end)
{
    if (!end->key_path && end->value->type != TOON_ARRAY) {
        add_single(descent->tree, descent->records, end->value, false);
    } else if (node_is_container(end->value)) {
        records_add(descent->tree, descent->records, end->value, end->key_path);
    } else if (end->value->type != TOON_NULL) {
        miss(descent, end);
        return;
    }
    descent->found = true;
}

static void arrive(void *context, const struct path_end *end)
{
    struct descent *const descent = context;
    descent->found |= end->outcome == PATH_EMPTY;
    if (end->outcome == PATH_MISSING)
        miss(descent, end);
    if (end->outcome != PATH_FOUND)
        return;
    /* As in jq, `items[]` at the end means the elements of items: records, or lists of them. */
    if (!descent->names_items || !node_is(end->value, TOON_ARRAY) || end->value->length == 0 ||
        node_holds_objects(end->value)) {
        add_at(descent, end);
        return;
    }
    NODE_EACH (item, end->value)
        add_at(descent, &(struct path_end){
                            .value = item, .key_path = &(struct key_path){ NULL, end->key_path } });
}

bool records_at(struct tree *tree, struct records *records, struct node *data, const char *path,
                struct toon_error *missing)
{
    const bool names_items = span_ends(span_of(path), "[]");
    const struct span start = span_inside(span_of(path), 0, names_items ? 2 : 0);
    const struct span parts[] = { start.length > 0 ? start : span_of("."), { "", 1 } };
    struct descent descent = { tree, records, path, names_items, false, SIZE_MAX, missing };
    path_walk(data, tree_join(tree, parts, COUNT_OF(parts)).text,
              (struct path_visitor){ arrive, &descent });
    return descent.found;
}

static struct node all_records(struct record_list list)
{
    list.unsuited = false;
    return list_records(&list);
}

static bool records_have(const struct records *records, const char *path)
{
    LIST_EACH (list, records) {
        const struct node all = list_records(list);
        NODE_EACH (record, &all)
            if (path_walk(record, path, (struct path_visitor){ 0 }))
                return true;
    }
    return false;
}

struct name_list records_fields(const struct records *records)
{
    struct name_list names = { .full = false };
    for (int inner = 0; inner < 2; inner++)
        LIST_EACH (list, records) {
            const struct node all = all_records(*list);
            NODE_EACH (record, &all)
                name_list_add(&names, record, inner);
        }
    return names;
}

bool records_require(const struct records *records, const char *path, struct toon_error *error)
{
    bool any = false;
    LIST_EACH (list, records)
        any |= all_records(*list).length > 0;
    if (!any || records_have(records, path))
        return true;
    const struct name_list names = records_fields(records);
    error_set(error, TOON_EINPUT, "no record has the field '%.*s'", SPAN_QUOTED(span_of(path)));
    return names.text[0] ? error_hint(error, "the fields are: %s", names.text)
                         : error_hint(error, "the records have no fields");
}
