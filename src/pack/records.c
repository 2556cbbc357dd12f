#include "pack/records.h"

static const char *const wrapper_names[] = { "data", "items", "results", "records", "rows",
                                             "hits", "nodes", "value",   NULL };

struct record_list *records_add(struct tape *tape, struct records *records, struct node *node,
                                const struct trail *trail)
{
    struct record_list *const list = tape_allocate(tape, 1, sizeof *list);
    if (!list)
        return NULL;
    *list = (struct record_list){ .node = node, .path = trail_text(tape, trail) };
    *(records->last ? &records->last->next : &records->first) = list;
    return records->last = list;
}

static void add_single(struct tape *tape, struct records *records, struct node *record,
                       bool unsuited)
{
    struct record_list *const list = records_add(tape, records, record, NULL);
    if (list) {
        list->single = true;
        list->unsuited = unsuited;
    }
}

static bool has_field(struct node *record, struct fields_named wanted, size_t index,
                      bool is_wrapper)
{
    const char *const path = wanted.items[index].path;
    return wanted.patterns
               ? pattern_apply(record, path,
                               &(struct match_handler){ .skips_records = is_wrapper }) > 0
               : path_get(record, path) != NULL;
}

/* The lists that an object wraps, and how they suit the wanted fields. */
struct wrapped {
    struct tape *tape;
    struct fields_named wanted;
    struct records lists;
    bool *found;                      /* each wanted field, in any of them */
    const struct record_list *suited; /* the first with a wanted field */
    const struct record_list *usual;  /* the first such under a usual wrapper name */
    bool has_empty_usual;
};

static void add_list(struct wrapped *wrapped, struct node *array, const struct trail *trail,
                     bool usual)
{
    struct record_list *const list = records_add(wrapped->tape, &wrapped->lists, array, trail);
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
                      const struct trail *before, bool usual)
{
    NODE_EACH (member, object) {
        const struct trail trail = { member->name, before };
        const bool named = node_is_container(member) && name_is_among(member->name, wrapper_names);
        wrapped->has_empty_usual |= named && member->type == TOON_ARRAY && member->length == 0;
        if (member->type == TOON_OBJECT)
            add_lists(wrapped, member, &trail, usual || named);
        else if (node_holds_objects(member))
            add_list(wrapped, member, &trail, usual || named);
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

void records_find(struct tape *tape, struct records *records, struct node *data,
                  struct fields_named wanted, const struct toon_listener *listener)
{
    struct wrapped wrapped = { tape, wanted,
                               .found = tape_allocate(tape, wanted.count, sizeof(bool)) };
    size_t own = 0;
    if (!wrapped.found)
        return;
    if (data->type == TOON_ARRAY)
        add_list(&wrapped, data, NULL, false);
    if (data->type == TOON_OBJECT)
        add_lists(&wrapped, data, NULL, false);
    for (size_t i = 0; data->type == TOON_OBJECT && i < wanted.count; i++)
        own += has_field(data, wanted, i, true);
    if (tape_failed(tape))
        return;
    if (!rows_win(&wrapped, own, listener)) {
        add_single(tape, records, data, data->type == TOON_OBJECT && wanted.count > 0 && own == 0);
    } else if (wrapped.lists.first && (wrapped.suited || !wrapped.has_empty_usual)) {
        *(records->last ? &records->last->next : &records->first) = wrapped.lists.first;
        records->last = wrapped.lists.last;
    }
}

/* Following a --path. Of the places where it ends too soon, the furthest is remembered. */
struct descent {
    struct tape *tape;
    struct records *records;
    const char *path, *furthest;
    struct toon_error *missing;
};

static bool miss(struct descent *descent, const struct node *value, const char *rest,
                 const struct trail *trail)
{
    if (descent->furthest && rest <= descent->furthest)
        return false;
    descent->furthest = rest;
    struct name_list names = { .full = false };
    const struct span place = trail ? trail_text(descent->tape, trail) : span_of("the root");
    name_list_add(&names, value, false);
    *descent->missing = (struct toon_error){ .status = TOON_OK };
    error_set(descent->missing, TOON_EINPUT, "there are no records at '%.*s'",
              SPAN_QUOTED(span_of(descent->path)));
    return error_hint(descent->missing, "%.*s %s%s", SPAN_QUOTED(place),
                      names.text[0]                ? "has: "
                      : value->type == TOON_ARRAY  ? "is an array; [] steps through one"
                      : value->type == TOON_OBJECT ? "is empty"
                                                   : "is neither an array nor an object",
                      names.text);
}

static bool descend(struct descent *descent, struct node *value, const char *rest,
                    const struct trail *trail);

static bool descend_array(struct descent *descent, struct node *array, const char *rest,
                          const struct trail *trail)
{
    const bool bracketed = *rest == '[';
    const char *after = rest + bracketed;
    if (strncmp(rest, "[]", 2) != 0) {
        struct node *const item = path_take_index(array, &after);
        if (!item || bracketed != (*after == ']'))
            return miss(descent, array, rest, trail);
        return descend(descent, item, after + bracketed, &(struct trail){ NULL, trail });
    }
    /* As in jq, `items[]` at the end means the elements of items. */
    if (rest[2] == '\0' && node_holds_objects(array))
        return descend(descent, array, "", trail);
    bool found = array->length == 0;
    NODE_EACH (item, array)
        found |= descend(descent, item, rest + 2, &(struct trail){ NULL, trail });
    return found;
}

static bool descend(struct descent *descent, struct node *value, const char *rest,
                    const struct trail *trail)
{
    rest += *rest == '.';
    if (*rest == '\0' && !trail && value->type != TOON_ARRAY) {
        add_single(descent->tape, descent->records, value, false);
        return true;
    }
    if (*rest == '\0')
        return node_is_container(value)
                   ? records_add(descent->tape, descent->records, value, trail) != NULL
                   : value->type == TOON_NULL || miss(descent, value, rest, trail);
    if (value->type == TOON_ARRAY)
        return descend_array(descent, value, rest, trail);
    NODE_EACH (member, value) {
        const struct span key = name_text(member->name);
        if (key.length > 0 && strlen(rest) >= key.length &&
            memcmp(rest, key.text, key.length) == 0 && strchr(".[", rest[key.length]) &&
            descend(descent, member, rest + key.length, &(struct trail){ member->name, trail }))
            return true;
    }
    return miss(descent, value, rest, trail);
}

bool records_at(struct tape *tape, struct records *records, struct node *data, const char *path,
                struct toon_error *missing)
{
    return descend(&(struct descent){ tape, records, path, NULL, missing }, data, path, NULL);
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
            if (path_get(record, path))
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
