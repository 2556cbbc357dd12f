#include "pack/explain.h"

#include "pack/records/paths.h"
#include "tree/write_toon.h"

enum { MOST_FINDINGS = 10 };

struct explainer {
    struct tree *tree;
    const struct toon_listener *listener;
    size_t findings;
};

struct fault {
    const char *words;
    const struct node *field;
};

/* The first member of `object` whose name `other` lacks. */
static const struct node *extra_member(const struct node *object, const struct node *other)
{
    const struct node *extra = NULL;
    NODE_EACH (member, other)
        member->name->slot = 1;
    NODE_EACH (member, object)
        extra = extra || member->name->slot ? extra : member;
    NODE_EACH (member, other)
        member->name->slot = 0;
    return extra;
}

/* How an object that is no row, or not one like the first record's, shows it. */
static struct fault describe(const struct node *object, const struct node *model)
{
    struct fault fault = { "has what the first lacks:", extra_member(object, model) };
    if (!fault.field)
        fault = (struct fault){ "lacks", extra_member(model, object) };
    for (uint32_t i = 0; i < object->length && !fault.field; i++) {
        const struct node *const field = object->items + i;
        const struct node *const first = model->items[i].name == field->name
                                             ? model->items + i
                                             : node_member(model, name_text(field->name));
        if (field->type == TOON_ARRAY)
            fault = (struct fault){ "has an array in", field };
        else if (node_is(field, TOON_OBJECT) != node_is(first, TOON_OBJECT))
            fault =
                (struct fault){ "differs from the first in whether there is an object in", field };
        else if (field->type == TOON_OBJECT)
            fault = field->length == 0 ? (struct fault){ "has an empty object in", field }
                                       : describe(field, first);
    }
    return fault;
}

static void explain_array(struct explainer *explainer, const struct node *array,
                          const struct key_path *key_path)
{
    const uint32_t number = tree_table_fault(array, false);
    if (number == array->length || !node_holds_objects(array))
        return;
    const struct node *const record = array->items + number;
    struct fault fault = record->type != TOON_OBJECT ? (struct fault){ "is not an object", NULL }
                         : record->length == 0       ? (struct fault){ "is empty", NULL }
                                                     : describe(record, array->items);
    if (record->type == TOON_OBJECT && record->length > 0 && !fault.field)
        fault.words = "has its keys in another order";
    const struct span path =
        key_path ? key_path_text(explainer->tree, key_path) : span_of("the root");
    const struct span name = fault.field ? name_text(fault.field->name) : span_of("");
    listener_note(explainer->listener, "%s%.*s is not a plain table: record %u %s%s%.*s%s",
                  key_path ? "." : "", SPAN_QUOTED(path), (unsigned)number + 1, fault.words,
                  fault.field ? " '" : "", SPAN_QUOTED(name), fault.field ? "'" : "");
    explainer->findings++;
}

static void explain(struct explainer *explainer, const struct node *node,
                    const struct key_path *key_path)
{
    if (node->type == TOON_ARRAY)
        explain_array(explainer, node, key_path);
    else
        NODE_EACH (member, node)
            if (explainer->findings < MOST_FINDINGS)
                explain(explainer, member, &(struct key_path){ member->name, key_path });
}

void explain_arrays(struct tree *tree, const struct node *data,
                    const struct toon_listener *listener)
{
    explain(&(struct explainer){ tree, listener, 0 }, data, NULL);
}
