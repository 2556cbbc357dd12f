/* Any text is unpacked or refused. What it gives packs to a form that unpacks to the same values,
 * and a budget is kept. The first byte chooses the options, and the second repeats the records. */
#include "pack/pack.h"

#include <stdlib.h>

#include "../unit/packing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void ignore(void *context, const struct toon_error *finding)
{
    (void)context, (void)finding;
}

/* Runs of each element, since the markers for long tables need many rows. */
static void stretch(cJSON *array, unsigned copies)
{
    cJSON *const elements = array->child;
    array->child = NULL;
    for (const cJSON *element = elements; element; element = element->next)
        for (unsigned i = 0; i <= copies; i++)
            cJSON_AddItemToArray(array, cJSON_Duplicate(element, true));
    cJSON_Delete(elements);
}

static void check_budget(struct section *section, struct toon_counter *counter, uint8_t flags)
{
    static const struct field fields[] = { { "a", "a", NULL }, { "x", "b.0", NULL } };
    const struct pack_options options = {
        .choices = { .fields = { fields, flags & 8 ? 2 : 0 },
                     .cuts = &(struct cut){ "a", 3 },
                     .cut_count = flags >> 4 & 1,
                     .rounds = true,
                     .decimals = flags & 3,
                     .by.path = flags & 32 ? "a" : NULL,
                     .rag = flags & 64 },
        .form = { .counter = counter, .forms = flags & 128 ? 1 << FORM_TEXT : 0 },
        .max_tokens = 60,
        .why = { ignore, NULL },
    };
    struct toon_error error = { .status = TOON_OK };
    struct packed packed;
    uint64_t tokens;
    if (pack(section, 1, &options, &packed, &error) &&
        (toon_count_buffer(counter, packed.text.bytes, packed.text.length, &tokens, NULL) ||
         tokens > options.max_tokens))
        abort();
    buffer_free(&packed.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct toon_counter *counter;
    if (size < 2)
        return 0;
    if (!counter)
        counter = toon_counter_new(TOON_O200K_BASE, NULL);
    struct toon_error error;
    struct section section = { .data = unpack_text((const char *)bytes + 2, size - 2, &error) };
    struct buffer text = { 0 };
    if (cJSON_IsArray(section.data))
        stretch(section.data, bytes[1] % 16);
    /* JSON in a cell can take the data past the limit of nesting. */
    if (section.data &&
        tree_write_json(section.data, buffer_sink(&text), TOON_JSON_COMPACT, &error)) {
        const struct form_options options = { .counter = counter,
                                              .forms = bytes[0] & 1 ? FORMS_AUTO : 1 << FORM_PACKED,
                                              .fence = bytes[0] & 2 };
        if (!survives(section.data, options, &text))
            abort();
        check_budget(&section, counter, bytes[0]);
    }
    buffer_free(&text);
    cJSON_Delete(section.data);
    return 0;
}
