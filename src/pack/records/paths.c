#include "pack/records/paths.h"

#include "base/digits.h"

enum { MOST_INDEX_DIGITS = 9 };

struct span key_path_text(struct tree *tree, const struct key_path *key_path)
{
    size_t count = 0;
    for (const struct key_path *step = key_path; step; step = step->before)
        count += 2;
    struct span *const parts = key_path ? tree_allocate(tree, count, sizeof *parts) : NULL;
    if (!parts)
        return span_of(".");
    for (size_t i = count; key_path; key_path = key_path->before) {
        parts[--i] = key_path->name ? name_text(key_path->name) : span_of("[]");
        parts[--i] = span_of(key_path->name && key_path->before ? "." : "");
    }
    const struct node text = tree_join(tree, parts, count);
    return node_text(&text);
}

bool name_is_among(const struct name *name, const char *const *names)
{
    while (name && *names && !span_is(name_text(name), *names))
        names++;
    return name && *names;
}

bool node_holds_objects(const struct node *array)
{
    if (array->type == TOON_ARRAY)
        NODE_EACH (item, array)
            if (item->type == TOON_OBJECT)
                return true;
    return false;
}

static bool matches(struct span pattern, struct span name)
{
    size_t at = 0, star = SIZE_MAX, resume = 0;
    for (size_t i = 0; i < name.length;) {
        if (at < pattern.length && pattern.text[at] == '*') {
            star = ++at;
            resume = i;
        } else if (at < pattern.length && pattern.text[at] == name.text[i]) {
            at++, i++;
        } else if (star == SIZE_MAX) {
            return false;
        } else {
            at = star;
            i = ++resume;
        }
    }
    while (at < pattern.length && pattern.text[at] == '*')
        at++;
    return at == pattern.length;
}

static bool end_walk(struct path_visitor visitor, struct path_end end, unsigned outcome)
{
    end.outcome = outcome;
    if (visitor.visit)
        visitor.visit(visitor.context, &end);
    return outcome != PATH_MISSING;
}

static bool take_step(struct path_visitor visitor, struct path_end at, struct span rest);

/* Goes on from an item or member, of which `rest` is about the inside. */
static bool enter(struct path_visitor visitor, struct path_end at, struct node *inner,
                  struct span rest, bool took_step)
{
    const struct key_path key_path = { at.value->type == TOON_OBJECT ? inner->name : NULL,
                                       at.key_path };
    at.value = inner;
    at.key_path = &key_path;
    at.unread = rest.length;
    if (took_step && rest.length == 0)
        return end_walk(visitor, at, PATH_FOUND);
    return take_step(visitor, at, span_inside(rest, took_step && *rest.text == '.', 0));
}

static bool ends_step(struct span path, size_t at)
{
    return at == path.length || path.text[at] == '.' || path.text[at] == '[';
}

/* The length of the `7` or `[7]` that starts the path, or 0. */
static size_t read_index(struct span path, size_t *index)
{
    struct span rest = path;
    const bool bracketed = span_take(&rest, "[");
    const struct span digits = take_digits(&rest);
    *index = (size_t)digits_value(digits, 10);
    if (digits.length == 0 || digits.length + bracketed > MOST_INDEX_DIGITS ||
        (bracketed && !span_take(&rest, "]")))
        return 0;
    return ends_step(rest, 0) ? path.length - rest.length : 0;
}

static bool step_in_array(struct path_visitor visitor, struct path_end at, struct span rest)
{
    size_t index;
    const size_t length = read_index(rest, &index);
    if (length > 0)
        return index < at.value->length
                   ? enter(visitor, at, at.value->items + index, span_inside(rest, length, 0), true)
                   : end_walk(visitor, at, PATH_MISSING);
    const bool brackets = span_starts(rest, "[]");
    bool found = false;
    at.through_array = true;
    NODE_EACH (item, at.value)
        found |= enter(visitor, at, item, span_inside(rest, brackets ? 2 : 0, 0), brackets);
    return at.value->length > 0 ? found : end_walk(visitor, at, PATH_EMPTY);
}

/* Only the keys can tell where a step ends, since they may hold dots, brackets and stars. */
static bool step_in_object(struct path_visitor visitor, struct path_end at, struct span rest)
{
    struct node *const exact = node_member(at.value, rest);
    const char *const star = exact ? NULL : span_find(rest, '*');
    bool found = exact && enter(visitor, at, exact, span_of(""), true), entered = exact != NULL;
    for (size_t end = 1; end + (exact != NULL) <= rest.length; end++) {
        const struct span step = { rest.text, end };
        struct path_end next = at;
        const bool wild = star && star < span_end(step);
        next.by_wildcard |= wild;
        for (uint32_t i = 0; ends_step(rest, end) && i < at.value->length; i++) {
            struct node *const member = at.value->items + i;
            if (!(wild ? matches : span_equal)(step, name_text(member->name)))
                continue;
            entered = true;
            const struct span inside = span_inside(rest, end, 0);
            /* Beside what was found, another reading of the dots is not missing anything. */
            if (!found || wild || enter((struct path_visitor){ 0 }, next, member, inside, true))
                found |= enter(visitor, next, member, inside, true);
        }
    }
    return entered ? found : end_walk(visitor, at, PATH_MISSING);
}

static bool take_step(struct path_visitor visitor, struct path_end at, struct span rest)
{
    if (!node_is_container(at.value))
        return end_walk(visitor, at, PATH_MISSING);
    return (at.value->type == TOON_ARRAY ? step_in_array : step_in_object)(visitor, at, rest);
}

/* A first dot means the start, unless it belongs to a key. So does the `[].` by which jq would step
 * to a record, where the start is one already. */
bool path_walk(struct node *value, const char *path, struct path_visitor visitor)
{
    struct span rest = span_of(path);
    const struct path_end start = { .value = value, .unread = rest.length };
    const bool object = value->type == TOON_OBJECT;
    if (span_is(rest, "."))
        return end_walk(visitor, start, PATH_FOUND);
    if ((*path == '.' || *path == '[') &&
        !(object && take_step((struct path_visitor){ 0 }, start, rest))) {
        rest = span_inside(rest, *path == '.', 0);
        rest = span_inside(rest, object && span_starts(rest, "[].") ? 3 : 0, 0);
    }
    return take_step(visitor, start, rest);
}

bool path_is_name(const char *path)
{
    return !strpbrk(path, ".[");
}

bool path_search(struct node *value, const char *name, bool skips_records,
                 struct path_visitor visitor)
{
    bool found = false;
    if (skips_records && node_holds_objects(value))
        return false;
    NODE_EACH (item, value) {
        if (value->type == TOON_OBJECT && matches(span_of(name), name_text(item->name)))
            found |= end_walk(visitor, (struct path_end){ .value = item }, PATH_FOUND);
        else if (node_is_container(item))
            found |= path_search(item, name, skips_records, visitor);
    }
    return found;
}

struct collector {
    struct tree *tree;
    struct node values;
    bool is_one;
};

static void collect(void *context, const struct path_end *end)
{
    struct collector *const collector = context;
    const bool several = end->through_array || end->by_wildcard;
    if (collector->is_one || end->outcome == PATH_EMPTY)
        return;
    if (end->outcome == PATH_FOUND && !several) {
        collector->values = *end->value;
        collector->is_one = true;
    } else if (end->outcome == PATH_FOUND || (end->through_array && !end->by_wildcard)) {
        tree_append(collector->tree, &collector->values,
                    end->outcome == PATH_FOUND ? node_named(NULL, *end->value)
                                               : node_of(TOON_NULL));
    }
}

bool path_value(struct tree *tree, struct node *value, const char *path, struct node *found)
{
    struct collector collector = { tree, node_of(TOON_ARRAY), false };
    const bool any = path_walk(value, path, (struct path_visitor){ collect, &collector });
    *found = collector.values;
    return any;
}

static void add_name(struct name_list *list, const struct name *outer, const struct name *name)
{
    char item[sizeof list->text], listed[sizeof list->text + 4];
    const struct span before = outer ? name_text(outer) : span_of("");
    const int length = snprintf(item, sizeof item, ", %.*s%s%.*s,", SPAN_QUOTED(before),
                                outer ? "." : "", SPAN_QUOTED(name_text(name)));
    snprintf(listed, sizeof listed, ", %s,", list->text);
    if (list->full || strstr(listed, item))
        return;
    const size_t used = strlen(list->text);
    list->full = used + (size_t)length + sizeof ", ..." > sizeof list->text;
    snprintf(list->text + used, sizeof list->text - used, "%s%.*s", used ? ", " : "",
             list->full ? 3 : length - 3, list->full ? "..." : item + 2);
}

void name_list_add(struct name_list *list, const struct node *value, bool inner)
{
    for (uint32_t i = 0; value->type == TOON_OBJECT && i < value->length && !list->full; i++) {
        const struct node *const member = value->items + i;
        if (!inner)
            add_name(list, NULL, member->name);
        else if (member->type == TOON_OBJECT)
            NODE_EACH (field, member)
                add_name(list, member->name, field->name);
    }
}
