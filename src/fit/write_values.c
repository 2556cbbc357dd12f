/* JSON that is whole is packed. JSON that was cut is plain TOON, since packing would split values
 * and state of all rows what is true only of those that were kept. */
#include "fit/write.h"
#include "pack/forms.h"
#include "tree/write_toon.h"

static struct node kept_value(struct writer *writer, uint32_t index);

static struct node notice_node(struct tree *tree, struct notice notice)
{
    return tree_string(tree, span_of(notice.text));
}

static struct node escaped_string(struct tree *tree, struct span text)
{
    struct buffer escaped = { 0 };
    if (!append_escaped(&escaped, text))
        error_memory(tree->error);
    const struct node string = tree_string(tree, (struct span){ escaped.bytes, escaped.length });
    buffer_free(&escaped);
    return string;
}

static struct name *escaped_name(struct tree *tree, struct name *name)
{
    if (!name || !may_pass_for_notice(name_text(name)))
        return name;
    const struct node text = escaped_string(tree, name_text(name));
    return tree_name(tree, node_text(&text));
}

static struct node escaped_value(struct tree *tree, const struct node *value)
{
    struct node copy = *value;
    if (value->type == TOON_STRING && may_pass_for_notice(node_text(value)))
        return escaped_string(tree, node_text(value));
    if (node_is_container(value) && tree_container(tree, value->type, value->length, &copy))
        NODE_EACH (item, value)
            node_add(&copy, node_named(escaped_name(tree, item->name), escaped_value(tree, item)));
    return copy;
}

static struct node kept_string(struct writer *writer, uint32_t index)
{
    struct tree *const tree = &writer->document->tree;
    const struct span whole = node_text(writer->document->units[index].node);
    const struct run run = document_run(writer->document, index);
    struct buffer text = { 0 };
    bool shows_any = false;
    RUN_EACH (unit, run)
        shows_any |= unit->kept;
    if (!shows_any)
        return notice_node(tree, lose_count(&writer->losses, LOST_BYTES, whole.length));
    write_lines(writer, run, &text);
    const size_t length = text.length - (text.length > 0 && !span_ends(whole, "\n"));
    const struct node string = tree_string(tree, (struct span){ text.bytes, length });
    buffer_free(&text);
    return string;
}

/* A row like `model` with the notice in its first cell, so that a table stays one. */
static struct node gap_row(struct tree *tree, const struct node *model, struct node *notice)
{
    struct node row = *notice;
    if (model->type != TOON_OBJECT) {
        *notice = node_of(TOON_NULL);
        notice->style = STYLE_BLANK;
    } else if (tree_container(tree, TOON_OBJECT, model->length, &row)) {
        NODE_EACH (cell, model)
            node_add(&row, node_named(cell->name, gap_row(tree, cell, notice)));
    }
    return row;
}

/* A gap in JSON Lines names its lines. */
static struct notice item_gap(struct writer *writer, const struct unit *list, uint32_t start,
                              uint32_t end)
{
    return list->item_lines ? lose_range(&writer->losses, LOST_LINES, list->item_lines[start],
                                         list->item_lines[end] - 1)
                            : lose_range(&writer->losses, LOST_ITEMS, start + 1, end);
}

static struct node with_gaps(struct writer *writer, struct run run, const struct node *items)
{
    struct tree *const tree = &writer->document->tree;
    /* A list in a list cannot be a table. */
    const struct unit *const list = writer->document->units + run.owner;
    const bool is_table =
        (list->parent == 0 || list->node->name) && tree_table_fault(items, false) == items->length;
    struct node all = node_of(TOON_ARRAY);
    for (uint32_t i = 0, start = 0, taken = 0; i <= run.count; i++) {
        if (i < run.count && !run.units[i].kept)
            continue;
        if (start < i) {
            struct node notice = notice_node(tree, item_gap(writer, list, start, i));
            tree_append(tree, &all, is_table ? gap_row(tree, items->items, &notice) : notice);
        }
        if (i < run.count)
            tree_append(tree, &all, items->items[taken++]);
        start = i + 1;
    }
    return all;
}

static struct node kept_container(struct writer *writer, uint32_t index)
{
    struct tree *const tree = &writer->document->tree;
    const struct unit *const owner = writer->document->units + index;
    const struct run run = document_run(writer->document, index);
    struct node kept = node_of(owner->node->type);
    RUN_EACH (unit, run)
        if (unit->kept)
            tree_append(tree, &kept,
                        node_named(escaped_name(tree, unit->node->name),
                                   kept_value(writer, run_index(run, unit))));
    if (kept.length == run.count || tree_failed(tree))
        return kept;
    if (kept.type == TOON_ARRAY)
        return kept.length > 0
                   ? with_gaps(writer, run, &kept)
                   : notice_node(tree, owner->item_lines
                                           ? item_gap(writer, owner, 0, run.count)
                                           : lose_count(&writer->losses, LOST_ITEMS, run.count));
    const struct node notice =
        notice_node(tree, lose_count(&writer->losses, LOST_FIELDS, run.count - kept.length));
    if (kept.length == 0)
        return notice;
    struct node name = tree_string(tree, span_of("..."));
    while (node_member(owner->node, node_text(&name)) && !tree_failed(tree))
        name = tree_join(tree, (struct span[]){ node_text(&name), span_of(".") }, 2);
    tree_append(tree, &kept, node_named(tree_name(tree, node_text(&name)), notice));
    return kept;
}

static struct node kept_value(struct writer *writer, uint32_t index)
{
    const struct unit *const unit = writer->document->units + index;
    if (!unit_is_split(unit))
        return escaped_value(&writer->document->tree, unit->node);
    return unit->node->type == TOON_STRING ? kept_string(writer, index)
                                           : kept_container(writer, index);
}

static void write_packed(struct document *document, const struct node *value, struct buffer *text)
{
    const struct form_options options = { .counter = document->options->counter,
                                          .forms = FORMS_AUTO };
    struct form_choice choice;
    if (form_choose(&document->tree, value, &options, &choice))
        form_write(&choice.chosen, buffer_sink(text), document->error);
}

static void write_plain(struct document *document, const struct node *value, struct buffer *text)
{
    struct tree_writer writer;
    if (tree_failed(&document->tree))
        return;
    if (value->type == TOON_STRING) { /* only a notice is left */
        if (!buffer_append(text, value->text, value->length) || !buffer_append(text, "\n", 1))
            error_memory(document->error);
        return;
    }
    if (tree_writer_open(&writer, buffer_sink(text), ',', document->error))
        tree_write(&writer, value, AT_ROOT, 0);
    tree_writer_close(&writer);
}

void write_block(struct writer *writer, uint32_t index, struct buffer *text)
{
    struct document *const document = writer->document;
    const struct tree_mark mark = tree_mark(&document->tree);
    if (writer->is_verbatim) {
        write_packed(document, document->units[index].node, text);
    } else {
        const struct node value = kept_value(writer, index);
        write_plain(document, &value, text);
    }
    tree_release(&document->tree, mark);
}
