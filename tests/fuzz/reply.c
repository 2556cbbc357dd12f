/* Any reply gives a value or a refusal, and a report that is JSON; facts are already normal; and
 * what the encoder writes reads as itself, also in a fence. The first byte chooses --json,
 * --partial, the delimiter and the indentation. */
#include <stdlib.h>
#include <string.h>

#include "facts/fact.h"
#include "facts/reading.h"
#include "toon_cjson.h"
#include "tree/io.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void check_report(const struct reply_report *report, const struct toon_error *outcome)
{
    struct toon_error error = { .status = TOON_OK };
    struct buffer json = { 0 };
    require(report_write_json(report, outcome, buffer_sink(&json), &error));
    cJSON *const parsed = toon_parse_json(json.bytes, json.length, NULL);
    require(parsed);
    for (size_t i = 0; i < report->note_count; i++)
        require(report->notes[i].line > 0 && report->notes[i].column > 0 &&
                report->notes[i].message[0]);
    cJSON_Delete(parsed);
    buffer_free(&json);
}

/* Compact JSON, or NULL. */
static char *read_reply(struct span text, struct reply_options options, bool facts)
{
    struct toon_memory memory = { text.text, text.length, 0 };
    const struct toon_source source = toon_memory_source(&memory);
    struct toon_error error = { .status = TOON_OK };
    struct reply_report report = { 0 };
    struct buffer json = { 0 };
    struct tree tree;
    struct node value;
    tree_open(&tree, &error);
    if (facts ? facts_read_reply(&tree, source, options, &value, &report)
              : reply_read(&tree, source, &options, &value, &report))
        tree_write_json(&value, buffer_sink(&json), TOON_JSON_COMPACT, &error);
    require(error.status <= TOON_ELIMIT);
    check_report(&report, &error);
    report_free(&report);
    tree_close(&tree);
    return buffer_release(&json, NULL, &error);
}

static void check_facts(const char *json)
{
    struct toon_error error = { .status = TOON_OK }, fault;
    struct tree tree;
    struct node facts;
    tree_open(&tree, &error);
    require(tree_try_json(&tree, span_of(json), &facts, &fault) && facts.type == TOON_ARRAY);
    NODE_EACH (fact, &facts) {
        const struct node before = *fact;
        require(fact_normalise(&tree, fact, &error) && nodes_equal(&before, fact));
    }
    tree_close(&tree);
}

static void check_encoded(const char *json, uint8_t choice)
{
    struct buffer list = { 0 }, fenced = { 0 };
    buffer_append(&list, "[", 1);
    buffer_append(&list, json, strlen(json));
    buffer_append(&list, ",1]", 3);
    const struct toon_encode_options options = { .delimiter = ",|\t"[choice % 3],
                                                 .indent = choice & 4 ? 4 : 2 };
    size_t length = 0;
    char *const toon = toon_encode_buffer(list.bytes, list.length, &length, &options, NULL);
    /* Text that holds a tag of reasoning or a fence may be taken for one. */
    if (toon && !strpbrk(toon, "<`") && !strstr(toon, "◁") && !strstr(toon, "[/")) {
        const struct toon_decode_options plain = { .indent = options.indent,
                                                   .layout = TOON_JSON_COMPACT };
        char *const expected = toon_decode_buffer(toon, length, NULL, &plain, NULL);
        buffer_append(&fenced, "```\n", 4);
        buffer_append(&fenced, toon, length);
        buffer_append(&fenced, "\n```", 4);
        char *const again = read_reply((struct span){ fenced.bytes, fenced.length },
                                       (struct reply_options){ 0 }, false);
        require(expected && again && strcmp(again, expected) == 0);
        free(expected);
        free(again);
    }
    free(toon);
    buffer_free(&list);
    buffer_free(&fenced);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return 0;
    const struct span text = { (const char *)bytes + 1, size - 1 };
    const struct reply_options options = { .json = bytes[0] & 8, .partial = bytes[0] & 16 };
    char *const facts = read_reply(text, options, true);
    char *const json = read_reply(text, options, false);
    if (facts)
        check_facts(facts);
    if (json)
        check_encoded(json, bytes[0]);
    free(facts);
    free(json);
    return 0;
}
