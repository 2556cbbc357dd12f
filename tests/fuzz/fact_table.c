/* Facts come back from the fact table as they went in, with nothing to mend, unless the writer
 * warned. The first byte chooses --wrap and --truncate; each line after it is a cell. */
#include <stdlib.h>

#include "base/error.h"
#include "base/scan.h"
#include "base/span.h"
#include "facts/fact.h"
#include "facts/reading.h"
#include "facts/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void count_warning(void *context, const struct toon_error *warning)
{
    (void)warning;
    ++*(size_t *)context;
}

/* The one row that the reader refuses is one of placeholders, such as `<title> | <summary>`. */
static bool read_back(struct tree *tree, const struct buffer *table, struct node *facts,
                      size_t *warnings)
{
    struct toon_memory memory = { table->bytes, table->length, 0 };
    struct reply_report report = { 0 };
    const bool read = facts_read_reply(tree, toon_memory_source(&memory),
                                       (struct reply_options){ 0 }, facts, &report);
    for (size_t i = 0; i < report.note_count; i++)
        require(*warnings > 0 || strstr(report.notes[i].message, "template"));
    *warnings += report.note_count;
    report_free(&report);
    return read;
}

static struct node facts_of(struct tree *tree, struct span text)
{
    struct node facts = node_of(TOON_ARRAY);
    while (text.length > 0) {
        struct node fact = node_of(TOON_OBJECT);
        for (enum fact_field field = 0; field < FACT_FIELDS; field++) {
            const char *const end = span_find(text, '\n');
            const struct span line = end ? span_between(text.text, end) : text;
            struct node cell = tree_string(tree, field == FACT_SCORE ? span_of("0.5") : line);
            if (field == FACT_SCORE)
                cell.type = TOON_NUMBER;
            else
                text = span_inside(text, line.length + (end != NULL), 0);
            tree_append(tree, &fact,
                        node_named(tree_name(tree, span_of(fact_field_names[field])), cell));
        }
        if (fact_normalise(tree, &fact, &(struct toon_error){ .status = TOON_OK }))
            tree_append(tree, &facts, fact);
    }
    return facts;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0 || scan_valid_utf8((const char *)bytes + 1, size - 1) < size - 1)
        return 0;
    struct toon_error error = { .status = TOON_OK };
    struct buffer table = { 0 };
    struct tree tree;
    tree_open(&tree, &error);
    const struct node facts = facts_of(&tree, (struct span){ (const char *)bytes + 1, size - 1 });
    size_t warnings = 0;
    const struct fact_table_options options = { .wrap = bytes[0] & 1,
                                                .truncate = bytes[0] & 2,
                                                .listener = { count_warning, &warnings } };
    require(fact_table_write(&facts, buffer_sink(&table), &options, &error));
    require(scan_valid_utf8(table.bytes, table.length) == table.length);
    struct node back;
    const bool read = read_back(&tree, &table, &back, &warnings);
    if (warnings == 0)
        require(read && back.length == facts.length &&
                (options.truncate || nodes_equal(&facts, &back)));
    tree_close(&tree);
    buffer_free(&table);
    return 0;
}
