/* The first line is a schema and the rest a reply. A schema that loads has a prompt or refuses
 * one, and accepts whatever is read with it. */
#include <stdlib.h>

#include "reply/reply.h"
#include "tree/io.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_reading(const struct schema *schema, struct span text)
{
    struct toon_memory memory = { text.text, text.length, 0 };
    struct toon_error error = { .status = TOON_OK };
    struct reply_report report = { 0 };
    struct buffer json = { 0 };
    struct tree tree;
    struct node value;
    struct schema_work work = { 1 << 24, &(struct toon_error){ 0 } };
    tree_open(&tree, &error);
    if (reply_read(&tree, toon_memory_source(&memory),
                   &(struct reply_options){ schema, .json = true, .partial = true }, &value,
                   &report) &&
        tree_write_json(&value, buffer_sink(&json), TOON_JSON_COMPACT, &error) &&
        !(tree_try_json(&tree, (struct span){ json.bytes, json.length }, &value,
                        &(struct toon_error){ 0 }) &&
          (schema_accepts(schema, &value, &work) || work.steps == 0)))
        abort();
    if (error.status > TOON_ELIMIT)
        abort();
    buffer_free(&json);
    report_free(&report);
    tree_close(&tree);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const struct span text = { (const char *)bytes, size };
    const char *const newline = span_find(text, '\n');
    if (!newline)
        return 0;
    struct toon_memory memory = { text.text, (size_t)(newline - text.text), 0 };
    struct toon_error error = { .status = TOON_OK };
    struct buffer prompt = { 0 };
    struct tree tree;
    tree_open(&tree, &error);
    const struct schema *const schema = schema_load(&tree, toon_memory_source(&memory));
    if (schema) {
        check_reading(schema, span_between(newline + 1, span_end(text)));
        schema_write_prompt(schema, &prompt, &error);
    }
    buffer_free(&prompt);
    tree_close(&tree);
    return 0;
}
