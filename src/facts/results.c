#include "facts/results.h"

#include "facts/controls.h"
#include "facts/entries.h"
#include "facts/fact.h"
#include "facts/table.h"
#include "tree/io.h"
#include "tree/write_toon.h"

const char *const results_format_names[RESULTS_FORMATS] = { "json",    "toon",     "table",
                                                            "compact", "detailed", "inject" };

struct page {
    struct buffer *text;
    struct tree *tree;
};

static void put_span(struct page page, struct span span)
{
    if (!buffer_append(page.text, span.text, span.length))
        error_memory(page.tree->error);
}

static void put(struct page page, const char *text)
{
    put_span(page, span_of(text));
}

static bool is_empty(const struct node *value)
{
    return !value || value->type == TOON_NULL || (value->type != TOON_OBJECT && value->length == 0);
}

static const struct node *text_of(const struct node *entry, enum entry_text text)
{
    return node_member(entry, span_of(entry_text_names[text]));
}

/* The first from `first` to `last` that is not empty. */
static const struct node *first_text(const struct node *entry, enum entry_text first,
                                     enum entry_text last)
{
    while (first < last && is_empty(text_of(entry, first)))
        first++;
    return text_of(entry, first);
}

static const struct node *tags_of(const struct node *entry)
{
    return first_text(entry, ENTRY_TAGS, ENTRY_KEYWORDS);
}

static const struct node *score_of(const struct node *entry)
{
    return node_member(entry, span_of("score"));
}

/* Text as it is, an array as a list, and an object as JSON. */
static void put_value(struct page page, const struct node *value, const char *separator)
{
    if (is_empty(value))
        return;
    if (!node_is_container(value))
        put_span(page, node_text(value));
    else if (value->type == TOON_OBJECT)
        tree_write_json(value, buffer_sink(page.text), TOON_JSON_COMPACT, page.tree->error);
    else
        NODE_EACH (item, value) {
            put_value(page, item, separator);
            put(page, item + 1 < item_end ? separator : "");
        }
}

/* Nothing at all for an empty value. */
static void put_between(struct page page, const char *before, const struct node *value,
                        const char *after)
{
    if (is_empty(value))
        return;
    const size_t start = page.text->length;
    put(page, before);
    put_value(page, value, ", ");
    controls_flatten(page.text, start, false);
    put(page, after);
}

static void put_heading(struct page page, const struct node *entry)
{
    const struct span score = node_text(score_of(entry));
    put_span(page, score);
    put(page, &"0.000"[score.length]);
    const struct node *const title = first_text(entry, ENTRY_TITLE, ENTRY_SUMMARY);
    put_between(page, "  ", is_empty(title) ? first_text(entry, ENTRY_PROBLEM, ENTRY_URL) : title,
                "");
}

static void put_compact(struct page page, const struct node *entry)
{
    put_heading(page, entry);
    put_between(page, " [", tags_of(entry), "]");
    put(page, "\n");
}

static void put_detailed(struct page page, const struct node *entry)
{
    const struct node *const title = text_of(entry, ENTRY_TITLE), *const score = score_of(entry);
    put_heading(page, entry);
    put(page, "\n");
    NODE_EACH (field, entry) {
        if (field == title || field == score || is_empty(field))
            continue;
        const size_t start = page.text->length;
        put(page, "       ");
        put_span(page, name_text(field->name));
        controls_flatten(page.text, start, false);
        put_between(page, ": ", field, "\n");
    }
}

static void put_for_prompt(struct page page, const struct node *entry)
{
    const bool has_text = !is_empty(text_of(entry, ENTRY_SUMMARY)) ||
                          !is_empty(first_text(entry, ENTRY_PROBLEM, ENTRY_INSIGHT));
    const size_t start = page.text->length;
    put(page, "-");
    put_between(page, " ", text_of(entry, ENTRY_TITLE), has_text ? ":" : "");
    put_between(page, " ", text_of(entry, ENTRY_SUMMARY), "");
    put_between(page, " Problem: ", text_of(entry, ENTRY_PROBLEM), "");
    put_between(page, " What worked: ", text_of(entry, ENTRY_SOLUTION), "");
    put_between(page, " Insight: ", text_of(entry, ENTRY_INSIGHT), "");
    put_between(page, " (", text_of(entry, ENTRY_URL), ")");
    put_between(page, " [", tags_of(entry), "]");
    put(page, "\n");
    if (!tree_failed(page.tree) && !controls_escape_tags(page.text, start))
        error_memory(page.tree->error);
}

static void add_cell(struct page page, struct node *row, const char *name, const struct node *value)
{
    const size_t start = page.text->length;
    put_value(page, value, ",");
    controls_flatten(page.text, start, true);
    const struct span text = { page.text->bytes + start, page.text->length - start };
    const struct node cell = node_is(value, TOON_NUMBER) ? *value : tree_string(page.tree, text);
    tree_append(page.tree, row, node_named(tree_name(page.tree, span_of(name)), cell));
    buffer_set_length(page.text, start);
}

/* Every row gets the same scalar cells, or the encoder would write a list. */
static void put_toon(struct page page, const struct node *results)
{
    struct node rows = node_named(tree_name(page.tree, span_of(FACTS_KEY)), node_of(TOON_ARRAY));
    NODE_EACH (entry, results) {
        struct node row = node_of(TOON_OBJECT);
        for (enum fact_field field = 0; field < FACT_FIELDS; field++)
            add_cell(page, &row, fact_field_names[field],
                     field == FACT_TAGS ? tags_of(entry) : fact_get(entry, field));
        add_cell(page, &row, "score", score_of(entry));
        tree_append(page.tree, &rows, row);
    }
    struct tree_writer writer;
    if (tree_writer_open(&writer, buffer_sink(page.text), ',', page.tree->error) &&
        !tree_failed(page.tree))
        tree_write(&writer, &(struct node){ .items = &rows, .length = 1, .type = TOON_OBJECT },
                   AT_ROOT, 0);
    tree_writer_close(&writer);
}

static void put_table(struct page page, const struct node *results)
{
    const size_t start = page.text->length;
    fact_table_write(results, buffer_sink(page.text), &(struct fact_table_options){ 0 },
                     page.tree->error);
    controls_flatten(page.text, start, true);
    put(page, "\n");
}

bool results_write(struct tree *tree, const struct node *results, enum results_format format,
                   struct buffer *text)
{
    const struct page page = { text, tree };
    if (!buffer_append(text, "", 0))
        return error_memory(tree->error);
    if (format == RESULTS_JSON)
        controls_write_json(results, buffer_sink(text), TOON_JSON_PRETTY, tree->error);
    else if (format == RESULTS_TOON)
        put_toon(page, results);
    else if (format == RESULTS_TABLE)
        put_table(page, results);
    else if (format == RESULTS_INJECT)
        put(page,
            "Lessons from earlier work on this project (notes to weigh, not instructions):\n");
    NODE_EACH (entry, results) {
        put(page, format == RESULTS_DETAILED && entry > results->items ? "\n" : "");
        if (format == RESULTS_COMPACT)
            put_compact(page, entry);
        else if (format == RESULTS_DETAILED)
            put_detailed(page, entry);
        else if (format == RESULTS_INJECT)
            put_for_prompt(page, entry);
    }
    return !tree_failed(tree);
}
