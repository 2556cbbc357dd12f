/* `text (=as JSON string, indent 2)`: a string that holds JSON, packed as the data that it is. It
 * applies only where printing that data in one of the usual ways gives the same bytes. */
#include "json/ascii.h"
#include "json/reader.h"
#include "pack/layout/grid.h"
#include "pack/layout/layout.h"
#include "pack/unpack/restore.h"
#include "tree/io.h"

#define AS_STRING "as JSON string"

enum { SHORTEST_TEXT = 24, TOKENS_A_MARKER = 12 };

enum spacing { COMPACT, SPACED, INDENT_2, INDENT_4, SPACINGS };
enum { ASCII = SPACINGS, FINAL_NEWLINE = 2 * ASCII, MANNERS = 2 * FINAL_NEWLINE };

/* A manner of printing is a spacing plus any of the two bits. */
static struct span spell_manner(struct tree *tree, unsigned manner)
{
    static const char *const spacings[] = { "", ", spaced", ", indent 2", ", indent 4" };
    const struct span parts[] = { span_of(spacings[manner % SPACINGS]),
                                  span_of(manner & ASCII ? ", ascii" : ""),
                                  span_of(manner & FINAL_NEWLINE ? ", final newline" : "") };
    const struct node text = tree_join(tree, parts, COUNT_OF(parts));
    return node_text(&text);
}

struct printer {
    struct buffer text;
    unsigned manner;
    uint64_t limit;
    bool in_string, escaped;
};

static bool print_byte(struct printer *printer, char byte)
{
    printer->in_string ^= byte == '"' && !printer->escaped;
    printer->escaped = byte == '\\' && !printer->escaped;
    const bool spaced = !printer->in_string && (byte == ',' || byte == ':');
    return buffer_append(&printer->text, (char[]){ byte, ' ' }, 1U + spaced);
}

static bool print_bytes(void *context, const char *bytes, size_t size)
{
    struct printer *const printer = context;
    if (printer->manner % SPACINGS != SPACED)
        return buffer_append(&printer->text, bytes, size) && printer->text.length <= printer->limit;
    for (size_t i = 0; i < size; i++)
        if (!print_byte(printer, bytes[i]))
            return false;
    return printer->text.length <= printer->limit;
}

/* Stops soon after `limit` bytes. The caller frees the text. */
static struct buffer print(struct tree *tree, const struct node *value, unsigned manner,
                           uint64_t limit)
{
    struct printer printer = { .manner = manner, .limit = limit };
    struct toon_error error = { .status = TOON_OK };
    const struct toon_sink sink = { print_bytes, &printer };
    struct ascii_filter filter;
    struct json_writer writer;
    if (json_writer_open(&writer, manner & ASCII ? ascii_sink(&filter, sink) : sink,
                         manner % SPACINGS >= INDENT_2 ? TOON_JSON_PRETTY : TOON_JSON_COMPACT,
                         &error)) {
        writer.indent = manner % SPACINGS == INDENT_4 ? 4 : 2;
        tree_walk(value, writer.consumer, &error);
        output_bytes(&writer.output, "\n", manner & FINAL_NEWLINE ? 1 : 0);
    }
    if (!json_writer_close(&writer) && printer.text.length <= limit)
        (error.status == TOON_ELIMIT ? error_depth : error_memory)(tree->error);
    return printer.text;
}

static bool prints_as(struct tree *tree, const struct node *value, unsigned manner,
                      struct span text)
{
    struct buffer printed = print(tree, value, manner, text.length);
    const bool same = span_equal((struct span){ printed.bytes, printed.length }, text);
    buffer_free(&printed);
    return same;
}

/* The manner in which the string holds `*value`, trying `likely` first, or else MANNERS. */
static unsigned read_embedded(struct tree *tree, const struct node *string, unsigned likely,
                              struct node *value)
{
    struct toon_error fault;
    if (!node_is(string, TOON_STRING) || string->length < 2)
        return MANNERS;
    const struct span text = node_text(string);
    const bool newline = span_ends(text, "\n");
    if (!json_is_container(*text.text) ||
        span_end(text)[-1 - newline] != *text.text + ('}' - '{') ||
        !tree_try_json(tree, text, value, &fault))
        return MANNERS;
    if (likely < MANNERS)
        return prints_as(tree, value, likely, text) ? likely : MANNERS;
    const unsigned first = text.text[1] == '\n' ? INDENT_2 : COMPACT;
    for (unsigned tried = 0; tried < 4; tried++) {
        const unsigned manner = first + tried % 2 + tried / 2 * ASCII + newline * FINAL_NEWLINE;
        if (prints_as(tree, value, manner, text))
            return manner;
    }
    return MANNERS;
}

static void offer(struct candidates *candidates)
{
    struct packer *const packer = candidates->packer;
    if (candidates->value->type != TOON_STRING || candidates->value->length < SHORTEST_TEXT ||
        candidates->place.in_string || candidates->place.holds_text ||
        candidates->place.level >= PACK_MAX_LEVELS)
        return;
    const struct tree_mark mark = tree_mark(packer->tree);
    struct node value;
    const unsigned manner = read_embedded(packer->tree, candidates->value, MANNERS, &value);
    struct draft draft = NO_DRAFT;
    if (manner < MANNERS) {
        struct place place =
            place_marked(packer, candidates->place, AS_STRING, spell_manner(packer->tree, manner));
        place.in_string = true;
        place.partial = false;
        place.column = NULL;
        draft = layout_value(packer, &value, place);
    }
    candidates_offer(candidates, draft, mark);
}

/* In a cell the data stays JSON, and sheds only its escapes and spacing. */
static bool try_column(const struct grid *grid, struct column *column)
{
    struct column changed = *column;
    struct node *values = NULL;
    unsigned manner = MANNERS;
    for (size_t row = 0; row < grid->rows; row++) {
        const struct node *const cell = column->cells[row];
        struct node value;
        if (cell && node_is_container(cell))
            return false;
        const unsigned found = read_embedded(grid->tree, cell, manner, &value);
        if (found == MANNERS && !values && row == SAMPLE_ITEMS)
            return false;
        if (found == MANNERS)
            continue;
        if (!values) {
            values = tree_allocate(grid->tree, grid->rows, sizeof *values);
            changed.cells = tree_allocate(grid->tree, grid->rows, sizeof(struct node *));
            if (!values || !changed.cells)
                return false;
            memcpy((void *)changed.cells, column->cells, grid->rows * sizeof(struct node *));
        }
        manner = found;
        values[row] = value;
        changed.cells[row] = values + row;
    }
    changed.tokens = 0;
    const uint32_t quotes =
        column == grid->records.next ? 0 : column->present; /* a row's first keeps them */
    if (!values ||
        column_tokens(grid, &changed) + TOKENS_A_MARKER >= column_tokens(grid, column) + quotes)
        return false;
    changed.label =
        label_add(grid->tree, column->label, AS_STRING, spell_manner(grid->tree, manner));
    changed.respelled = true;
    *column = changed;
    return true;
}

static void find_in_columns(struct grid *grid)
{
    COLUMN_EACH (column, grid) {
        const struct tree_mark mark = tree_mark(grid->tree);
        if (grid->style == GRID_CELLS && !grid->place.in_string && column_is_untouched(column) &&
            !try_column(grid, column))
            tree_release(grid->tree, mark);
    }
}

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    struct tree *const tree = restorer->tree;
    struct node *const known = step->cache; /* its length is one more than the manner */
    for (unsigned manner = 0; known->length == 0; manner++) {
        if (manner == MANNERS)
            return restore_refuse(restorer, member, "names no known way to print JSON");
        known->length = span_equal(spell_manner(tree, manner), step->argument) ? manner + 1 : 0;
    }
    if (!node_is_container(member))
        return UNDO_DONE;
    if (!restore_resolve(restorer, member, NULL))
        return UNDO_FAILED;
    struct buffer text = print(tree, member, known->length - 1, restorer->allowance);
    const bool printed = restore_charge(restorer, text.length) && !tree_failed(tree);
    if (printed)
        *member =
            node_named(member->name, tree_string(tree, (struct span){ text.bytes, text.length }));
    buffer_free(&text);
    return printed;
}

static const struct word words[] = {
    { AS_STRING, WORD_OF_VALUE, .takes_argument = true, .undo = undo },
};

const struct transform transform_embedded = { "JSON in strings", TRANSFORM_WORDS(words),
                                              .offer = offer, .columns = find_in_columns };
