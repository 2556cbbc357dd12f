#include "tree/write_toon.h"

#include <stdlib.h>

#include "base/number.h"
#include "toon/encode/shape.h"
#include "tree/io.h"

static void write_value(struct tree_writer *writer, const struct node *node,
                        enum position_kind kind, size_t level);

static struct shape shape_of(const struct node *node)
{
    if (node->type != TOON_OBJECT)
        return (struct shape){ node->type == TOON_ARRAY ? SHAPE_IRREGULAR : SHAPE_SCALAR,
                               SHAPE_UNORDERED };
    struct shape_members members = { 0 };
    for (uint32_t i = 0; i < node->length && !members.irregular; i++)
        shape_add_member(&members, &node->items[i].name->key, shape_of(node->items + i));
    return shape_of_object(&members, node->length);
}

uint32_t tree_table_fault(const struct node *container, bool in_any_order)
{
    struct shape_tally tally = { 0 };
    uint32_t rows = 0;
    for (; rows < container->length; rows++) {
        shape_tally_add(&tally, shape_of(container->items + rows));
        if (!shape_is_table(&tally, rows + 1) || (tally.shuffled && !in_any_order))
            break;
    }
    return rows;
}

static bool is_table(const struct tree_writer *writer, const struct node *node,
                     enum position_kind kind)
{
    return node->style == STYLE_ROWS ||
           (writer->plain && kind != IN_LIST &&
            node->length >= (node->type == TOON_OBJECT ? FEWEST_KEYED_ROWS : 1) &&
            tree_table_fault(node, writer->normalises) == node->length);
}

ALWAYS_INLINE struct event scalar_event(struct tree_writer *writer, const struct node *scalar)
{
    struct event event = node_event(scalar);
    if (UNLIKELY(writer->normalises) && scalar->type == TOON_NUMBER &&
        !number_event(scalar->text, scalar->length, false, &writer->number, &event))
        error_memory(writer->toon.output.error);
    return event;
}

static bool pass_json(void *context, const char *bytes, size_t size)
{
    struct tree_writer *const writer = context;
    writer->json_bytes += size;
    if (writer->escapes)
        escape_write_inside(&writer->toon.output, event_of(TOON_STRING, bytes, size, SPELLING_RAW),
                            DIALECT_TOON);
    else
        output_bytes(&writer->toon.output, bytes, size);
    return true;
}

static bool has_commas(const struct node *node)
{
    while (node_is_container(node) && node->length == 1)
        node = node->items;
    return node_is_container(node) && node->length > 1;
}

static void write_json(struct tree_writer *writer, const struct node *node, bool quoted)
{
    struct output *const output = &writer->toon.output;
    writer->escapes = quoted || !node_is_container(node);
    writer->json.follows_value = false;
    writer->json_bytes = 0;
    output_bytes(output, "\"", writer->escapes);
    tree_walk(node, writer->json.consumer, output->error);
    output_flush(&writer->json.output);
    output_bytes(output, "\"", writer->escapes);
    if (writer->json_bytes > TOON_MAX_TOKEN / 2) /* escapes can double it */
        error_set(output->error, TOON_ELIMIT, "JSON in a cell would be too long to read back");
}

/* The cells of a row so far. */
struct row {
    size_t cells;
    bool ends_blank;
};

/* Outside its own strings, which TOON passes over too, JSON holds no tab and no pipe. */
static NEVER_INLINE void write_styled_cell(struct tree_writer *writer, const struct node *cell,
                                           struct row *row)
{
    struct toon_writer *const toon = &writer->toon;
    if (cell->style == STYLE_JSON)
        write_json(writer, cell, row->cells == 0 || (toon->delimiter == ',' && has_commas(cell)));
    else if (row->cells == 0 && toon->delimiter == '\t') /* or the tab would be indentation */
        write_pair(toon, '"', '"');
    else
        row->ends_blank = true;
    output_byte(&toon->output, toon->delimiter);
}

static bool is_group(const struct node *cell)
{
    return cell->type == TOON_OBJECT && cell->style == STYLE_USUAL;
}

/* The members of a row that has them in another order than the header, in the header's. */
static NEVER_INLINE void write_shuffled_cells(struct tree_writer *writer, const struct node *object,
                                              const struct node *model, struct row *row);

static void write_cells(struct tree_writer *writer, const struct node *object,
                        const struct node *model, struct row *row)
{
    for (uint32_t i = 0; i < model->length; i++) {
        const struct node *const cell = object->items + i;
        if (UNLIKELY(cell->name != model->items[i].name)) {
            const struct node rest = { .items = model->items + i, .length = model->length - i };
            write_shuffled_cells(writer, object, &rest, row);
            return;
        }
        if (is_group(cell)) {
            write_cells(writer, cell, model->items + i, row);
            continue;
        }
        row->ends_blank = false;
        if (LIKELY(cell->style == STYLE_USUAL))
            write_cell(&writer->toon, scalar_event(writer, cell));
        else
            write_styled_cell(writer, cell, row);
        row->cells++;
    }
}

static void number_members(const struct node *object, bool numbered)
{
    for (uint32_t i = 0; i < object->length; i++)
        object->items[i].name->slot = numbered ? i : 0;
}

static NEVER_INLINE void write_shuffled_cells(struct tree_writer *writer, const struct node *object,
                                              const struct node *model, struct row *row)
{
    struct node *const cells = array_grow(NULL, &(size_t){ 0 }, model->length, sizeof *cells);
    if (!cells) {
        error_memory(writer->toon.output.error);
        output_byte(&writer->toon.output, writer->toon.delimiter);
        return;
    }
    number_members(object, true);
    for (uint32_t i = 0; i < model->length; i++)
        cells[i] = object->items[model->items[i].name->slot];
    number_members(object, false);
    write_cells(writer, &(struct node){ .items = cells }, model, row);
    free(cells);
}

static bool learn_columns(struct columns *columns, const struct node *model)
{
    const size_t group = columns->count;
    if (!columns_add_group(columns))
        return false;
    NODE_EACH (cell, model) {
        struct key *const column =
            key_set_add(columns->groups + group, cell->name->key.text, cell->name->key.length);
        if (!column)
            return false;
        column->value = 0;
        if (is_group(cell)) {
            column_set_group(column, columns->count);
            if (!learn_columns(columns, cell))
                return false;
        }
    }
    return true;
}

static const struct node *row_at(const struct node *table, size_t index)
{
    return table->style == STYLE_ROWS ? table->rows->row(table->rows, index) : table->items + index;
}

static NEVER_INLINE void write_table(struct tree_writer *writer, const struct node *table,
                                     size_t level)
{
    struct toon_writer *const toon = &writer->toon;
    const struct node *const model = row_at(table, 0);
    if (table->style == STYLE_ROWS)
        toon->delimiter = table->rows->delimiter;
    write_count(toon, table->length, table->type == TOON_OBJECT);
    columns_restart(&writer->columns);
    if (learn_columns(&writer->columns, model) || error_memory(toon->output.error))
        write_field_list(toon, &writer->columns);
    for (uint32_t i = 0; i < table->length && !error_failed(toon->output.error); i++) {
        const struct node *const record = row_at(table, i);
        struct row row = { 0 };
        write_line_start(toon, level);
        if (table->type == TOON_OBJECT) {
            write_key(toon, &record->name->key);
            write_pair(toon, ':', ' ');
        }
        write_cells(writer, record, model, &row);
        write_row_end(toon);
        /* A blank line is no row, and editors drop a tab that ends a line. */
        if (row.ends_blank && (row.cells == 1 || toon->delimiter == '\t'))
            write_pair(toon, '"', '"');
    }
}

static void write_array(struct tree_writer *writer, const struct node *array, size_t level)
{
    struct toon_writer *const toon = &writer->toon;
    if (array->style != STYLE_USUAL)
        toon->delimiter = array->style == STYLE_PIPES ? '|' : '\t';
    write_count(toon, array->length, false);
    if (node_is_inline(array)) {
        write_pair(toon, ':', ' ');
        NODE_EACH (item, array)
            write_cell(toon, scalar_event(writer, item));
        write_row_end(toon);
        return;
    }
    output_byte(&toon->output, ':');
    NODE_EACH (item, array)
        write_value(writer, item, IN_LIST, level);
}

/* `level` is that of the line on which the value starts. */
static void write_value(struct tree_writer *writer, const struct node *node,
                        enum position_kind kind, size_t level)
{
    struct toon_writer *const toon = &writer->toon;
    if (error_failed(toon->output.error))
        return;
    toon->delimiter = writer->delimiter;
    if (kind == IN_LIST) {
        write_item_start(toon, level);
    } else if (kind == IN_FIELD) {
        write_line_start(toon, level);
        write_key(toon, &node->name->key);
    }
    toon->line_is_open = false;
    if (node->style == STYLE_JSON || !node_is_container(node)) {
        if (kind == IN_FIELD)
            write_pair(toon, ':', ' ');
        if (node->style == STYLE_JSON)
            write_json(writer, node, false);
        else if (kind == AT_ROOT)
            write_root_scalar(toon, scalar_event(writer, node));
        else
            write_scalar(toon, scalar_event(writer, node));
    } else if (is_table(writer, node, kind)) {
        write_table(writer, node, level + 1);
    } else if (node->type == TOON_OBJECT) {
        write_object_start(toon, kind, node->length == 0);
        NODE_EACH (member, node)
            write_value(writer, member, IN_FIELD, level + (kind != AT_ROOT));
    } else if (node->length == 0) {
        write_empty_array(toon, kind);
    } else {
        write_array(writer, node, level + 1);
    }
}

void tree_write(struct tree_writer *writer, const struct node *node, enum position_kind kind,
                size_t level)
{
    writer->toon.line_is_open = kind == AT_ROOT;
    write_value(writer, node, kind, level);
    output_byte(&writer->toon.output, '\n');
    output_flush(&writer->toon.output);
}

bool tree_writer_open(struct tree_writer *writer, struct toon_sink sink, char delimiter,
                      struct toon_error *error)
{
    *writer = (struct tree_writer){ .toon.indent = 2,
                                    .columns.seed = hash_seed(),
                                    .delimiter = (char)(delimiter ? delimiter : ','),
                                    .plain = delimiter != 0 };
    const bool opened = output_open(&writer->toon.output, sink, error);
    return json_writer_open(&writer->json, (struct toon_sink){ pass_json, writer },
                            TOON_JSON_COMPACT, error) &&
           opened;
}

bool tree_writer_close(struct tree_writer *writer)
{
    columns_free(&writer->columns);
    buffer_free(&writer->number);
    json_writer_close(&writer->json);
    return output_close(&writer->toon.output);
}
