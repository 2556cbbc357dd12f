#include "pack/prose.h"

#include "tree/io.h"

struct prose {
    struct output *output;
    bool has_lines, follows_record;
};

static void add_line(struct prose *prose, const struct node *value)
{
    struct output *const output = prose->output;
    struct span text = value && !node_is_container(value) ? node_text(value) : span_of("");
    while (span_ends(text, "\n"))
        text.length--;
    if (!value || value->type == TOON_NULL || (text.length == 0 && !node_is_container(value)))
        return;
    output_bytes(output, "\n", prose->follows_record);
    output_bytes(output, text.text, text.length);
    if (node_is_container(value)) {
        output_flush(output);
        tree_write_json(value, output->sink, TOON_JSON_COMPACT, output->error);
    }
    output_byte(output, '\n');
    prose->has_lines = true;
    prose->follows_record = false;
}

static void add_fields(struct prose *prose, const struct node *record)
{
    const struct node *const url = node_member(record, span_of("url"));
    const struct node *content = node_member(record, span_of("content"));
    content = content ? content : node_member(record, span_of("snippet"));
    if (content && url) {
        add_line(prose, node_member(record, span_of("title")));
        add_line(prose, url);
    }
    add_line(prose, content);
    if (!content)
        NODE_EACH (field, record)
            add_line(prose, field);
}

void prose_write(const struct node *records, struct output *output)
{
    struct prose prose = { .output = output };
    NODE_EACH (record, records) {
        prose.follows_record = prose.has_lines;
        (record->type == TOON_OBJECT ? add_fields : add_line)(&prose, record);
    }
}
