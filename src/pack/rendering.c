/* Writing each form. forms.c chooses among them. */
#include "pack/forms.h"
#include "pack/prose.h"
#include "tree/io.h"
#include "tree/write_toon.h"

static const struct {
    const char *name, *language;
    char delimiter;
} forms[FORM_COUNT] = {
    [FORM_PRETTY_JSON] = { "pretty JSON", "json", 0 },
    [FORM_JSON] = { "compact JSON", "json", 0 },
    [FORM_TOON] = { "TOON, comma", "toon", ',' },
    [FORM_TOON_TAB] = { "TOON, tab", "toon", '\t' },
    [FORM_TOON_PIPE] = { "TOON, pipe", "toon", '|' },
    [FORM_PACKED] = { "packed TOON", "toon", 0 },
    [FORM_TEXT] = { "text", "text", 0 },
};

const char *form_name(enum form form)
{
    return forms[form].name;
}

static void write_body(const struct rendering *rendering, struct tree_writer *writer)
{
    struct output *const output = &writer->toon.output;
    const enum form form = rendering->form;
    if (form == FORM_TEXT) {
        prose_write(&rendering->root, output);
    } else if (form == FORM_JSON || form == FORM_PRETTY_JSON) {
        output_flush(output);
        tree_write_json(&rendering->root, output->sink,
                        form == FORM_JSON ? TOON_JSON_COMPACT : TOON_JSON_PRETTY, output->error);
        output_byte(output, '\n');
    } else {
        tree_write(writer, &rendering->root, AT_ROOT, 0);
    }
}

static void write_fence(struct output *output, size_t width, const char *language)
{
    output_repeat(output, '`', width);
    output_bytes(output, language, width ? strlen(language) : 0);
    output_bytes(output, "\n", width > 0);
}

bool form_write(const struct rendering *rendering, struct toon_sink sink, struct toon_error *error)
{
    struct tree_writer writer;
    if (tree_writer_open(&writer, sink, forms[rendering->form].delimiter, error)) {
        write_fence(&writer.toon.output, rendering->fence, forms[rendering->form].language);
        writer.normalises = rendering->normalises;
        write_body(rendering, &writer);
        if (rendering->comment.length > 0) {
            output_bytes(&writer.toon.output, "\n", rendering->form == FORM_TEXT);
            output_bytes(&writer.toon.output, rendering->comment.text, rendering->comment.length);
        }
        write_fence(&writer.toon.output, rendering->fence, "");
    }
    return tree_writer_close(&writer);
}
