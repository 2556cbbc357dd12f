#include "reply/require.h"

#include <strings.h>

/* Takes the next name of a list, whose text is NULL after the last. */
static struct span take_name(const char **list)
{
    const struct span name = { *list, strcspn(*list, ",") };
    *list = name.text[name.length] ? span_end(name) + 1 : NULL;
    return span_trim(name);
}

const char *requirement_checked(const char *names, struct toon_error *error)
{
    for (const char *list = names; list;)
        if (take_name(&list).length == 0)
            error_set(error, TOON_EOPTION, "--require takes field names between commas, not '%s'",
                      names);
    return names;
}

static struct node *member_in_any_case(const struct node *row, struct span name)
{
    if (row->type == TOON_OBJECT)
        NODE_EACH (member, row)
            if (member->name->key.length == name.length &&
                strncasecmp(member->name->key.text, name.text, name.length) == 0)
                return member;
    return NULL;
}

static bool has_fields(struct tree *tree, const struct node *table, const char *names,
                       bool *respelled, struct toon_error *fault)
{
    NODE_EACH (row, table) {
        for (const char *list = names; list;) {
            const struct span name = take_name(&list);
            if (node_member(row, name))
                continue;
            struct node *const member = respelled ? member_in_any_case(row, name) : NULL;
            if (!member)
                return error_set(fault, TOON_EINPUT, "row %td has no field '%.*s'",
                                 row - table->items + 1, SPAN_QUOTED(name));
            member->name = tree_name(tree, name);
            *respelled = true;
        }
    }
    return true;
}

/* An empty table counts only if no other has rows. */
static bool meets_requirement(struct tree *tree, const struct node *root, const char *names,
                              bool *respelled)
{
    struct toon_error fault = { .status = TOON_OK };
    const bool inside = root->type == TOON_OBJECT;
    bool has_empty = false;
    for (uint32_t i = 0; i < (inside ? root->length : 1); i++) {
        const struct node *const table = inside ? root->items + i : root;
        has_empty |= table->type == TOON_ARRAY && table->length == 0;
        if (table->type == TOON_ARRAY && table->length > 0 &&
            (!inside || table->items->type == TOON_OBJECT) &&
            has_fields(tree, table, names, respelled, &fault))
            return true;
    }
    if (error_failed(&fault))
        return error_set(tree->error, TOON_EINPUT, "%s", fault.reason);
    return has_empty || error_set(tree->error, TOON_EINPUT, "the result is not a table");
}

bool require_fields(struct tree *tree, const struct node *root, const char *key, const char *names,
                    struct reply_report *mending)
{
    bool respelled = false;
    root = key ? node_member(root, span_of(key)) : root;
    if (names && root && meets_requirement(tree, root, names, mending ? &respelled : NULL) &&
        respelled) {
        struct reply_note *const note = report_add(mending, NOTE_MENDED, 0, tree->error);
        if (note)
            *note = (struct reply_note){ 1, 1, .kind = NOTE_MENDED,
                                         .message = "a required field is named in another case" };
    }
    return !tree_failed(tree);
}
