/* Facts come back from the fact table as they went in, with nothing to mend, unless the writer
 * warned. The first byte chooses --wrap and --truncate; each line after it is a cell. */
#include <stdlib.h>

#include "base/error.h"
#include "base/scan.h"
#include "base/span.h"
#include "facts/fact.h"
#include "facts/reading.h"
#include "facts/table.h"
#include "tree/tape_io.h"
#include "tree/tree.h"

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
static cJSON *read_back(const struct buffer *table, size_t *warnings)
{
    struct toon_memory memory = { table->bytes, table->length, 0 };
    struct toon_error error = { .status = TOON_OK };
    struct reply_report report = { 0 };
    struct tape tape;
    struct node facts;
    tape_open(&tape, &error);
    const bool read = facts_read_reply(&tape, toon_memory_source(&memory),
                                       (struct reply_options){ 0 }, &facts, &report);
    cJSON *const tree = read ? tree_from_tape(&facts, &error) : NULL;
    for (size_t i = 0; i < report.note_count; i++)
        require(*warnings > 0 || strstr(report.notes[i].message, "template"));
    *warnings += report.note_count;
    report_free(&report);
    tape_close(&tape);
    return tree;
}

static cJSON *facts_of(char *text)
{
    cJSON *const facts = cJSON_CreateArray();
    while (*text) {
        cJSON *const fact = cJSON_CreateObject();
        for (enum fact_field field = 0; field < FACT_SCORE; field++) {
            char *const end = text + strcspn(text, "\n");
            const bool last = *end == '\0';
            *end = '\0';
            cJSON_AddStringToObject(fact, fact_field_names[field], text);
            text = end + !last;
        }
        cJSON_AddRawToObject(fact, fact_field_names[FACT_SCORE], "0.5");
        struct toon_error error = { .status = TOON_OK };
        if (fact_normalise(fact, &error))
            cJSON_AddItemToArray(facts, fact);
        else
            cJSON_Delete(fact);
    }
    return facts;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0 || scan_valid_utf8((const char *)bytes + 1, size - 1) < size - 1)
        return 0;
    struct buffer text = { 0 }, table = { 0 };
    buffer_append(&text, (const char *)bytes + 1, size - 1);
    cJSON *const facts = facts_of(text.bytes);
    size_t warnings = 0;
    const struct fact_table_options options = { .wrap = bytes[0] & 1,
                                                .truncate = bytes[0] & 2,
                                                .listener = { count_warning, &warnings } };
    struct toon_error error = { .status = TOON_OK };
    require(fact_table_write(facts, buffer_sink(&table), &options, &error));
    require(scan_valid_utf8(table.bytes, table.length) == table.length);
    cJSON *const back = read_back(&table, &warnings);
    if (warnings == 0) {
        require(back && cJSON_GetArraySize(back) == cJSON_GetArraySize(facts));
        require(options.truncate || cJSON_Compare(facts, back, true));
    }
    cJSON_Delete(back);
    cJSON_Delete(facts);
    buffer_free(&text);
    buffer_free(&table);
    return 0;
}
