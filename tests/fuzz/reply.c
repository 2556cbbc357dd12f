/* Any reply gives facts that are already normal, or a refusal; and what the encoder writes needs
 * no mending. The first byte chooses the delimiter and the indentation. */
#include <stdlib.h>
#include <string.h>

#include "base/source.h"
#include "facts/fact.h"
#include "facts/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void count_finding(void *context, enum reply_finding kind, const struct toon_error *finding)
{
    (void)kind;
    require(finding->line > 0 && finding->column > 0 && finding->reason[0]);
    ++*(size_t *)context;
}

static void check_facts(const char *text, size_t length)
{
    struct memory_source memory = { text, length, 0 };
    struct toon_error error = { .status = TOON_OK };
    size_t findings = 0;
    cJSON *const facts = facts_read_reply(
        source_from_memory(&memory), (struct reply_listener){ count_finding, &findings }, &error);
    require(error.status == (facts ? TOON_OK : TOON_EINPUT));
    for (cJSON *fact = facts ? facts->child : NULL; fact; fact = fact->next) {
        cJSON *const before = cJSON_Duplicate(fact, true);
        require(fact_normalise(fact, &error) && cJSON_Compare(before, fact, true));
        cJSON_Delete(before);
    }
    cJSON_Delete(facts);
}

static char *mend(const char *text, size_t length, size_t *findings)
{
    struct memory_source memory = { text, length, 0 };
    struct toon_error error = { .status = TOON_OK };
    struct toon_decode_options options = { .layout = TOON_JSON_COMPACT };
    struct buffer toon = { 0 };
    char *json = NULL;
    if (reply_mend(source_from_memory(&memory), &options.indent,
                   (struct reply_listener){ count_finding, findings }, &toon, &error))
        json = toon_decode_buffer(toon.bytes, toon.length, NULL, &options, &error);
    require(error.status <= TOON_ELIMIT);
    buffer_free(&toon);
    return json;
}

static void check_encoded(const char *json, uint8_t choice)
{
    struct buffer list = { 0 };
    buffer_append(&list, "[", 1);
    buffer_append(&list, json, strlen(json));
    buffer_append(&list, "]", 1);
    const struct toon_encode_options options = { .delimiter = ",|\t"[choice % 3],
                                                 .indent = choice & 4 ? 4 : 2 };
    size_t length = 0, findings = 0;
    char *const toon = toon_encode_buffer(list.bytes, list.length, &length, &options, NULL);
    if (toon) {
        const struct toon_decode_options plain = { .indent = options.indent,
                                                   .layout = TOON_JSON_COMPACT };
        char *const expected = toon_decode_buffer(toon, length, NULL, &plain, NULL);
        char *const again = mend(toon, length, &findings);
        require(expected && again && strcmp(again, expected) == 0 && findings == 0);
        free(expected);
        free(again);
    }
    free(toon);
    buffer_free(&list);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return 0;
    const char *const text = (const char *)bytes + 1;
    size_t findings = 0;
    check_facts(text, size - 1);
    char *const json = mend(text, size - 1, &findings);
    if (json)
        check_encoded(json, bytes[0]);
    free(json);
    return 0;
}
