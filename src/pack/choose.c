#include "pack/choose.h"

#include <string.h>

#include "base/error.h"
#include "pack/trim.h"

#define CHUNKS_NAME "contexts"
#define WEB_NAME "web_results"

enum { RAG_CHARACTERS = 500, RAG_DECIMALS = 2 };

static const struct field chunk_fields[] = { { "path", "path", NULL },
                                             { "content", "content", NULL },
                                             { "score", "score", "metadata.score" } };
static const struct field web_fields[] = { { "title", "title", NULL },
                                           { "url", "url", NULL },
                                           { "content", "content", "snippet" } };

struct field preset_field(const char *name, const char *path)
{
    const struct field *const known =
        strcmp(path, "score") == 0 ? &chunk_fields[2] : &web_fields[2];
    return (struct field){ name, path, strcmp(path, known->path) == 0 ? known->fallback : NULL };
}

static struct records records_from(const struct records *records, size_t first)
{
    if (first == records->count)
        return (struct records){ 0 };
    return (struct records){ records->items + first, records->count - first, 0 };
}

/* A search that found nothing, such as {"query":"q","results":[]}. */
static bool wraps_nothing(const cJSON *data)
{
    bool wraps = false;
    for (const cJSON *member = data->child; member; member = member->next)
        wraps |= cJSON_IsArray(member) && !member->child;
    for (size_t i = 0; i < COUNT_OF(web_fields); i++)
        wraps &= !record_field(data, &web_fields[i]) && !record_field(data, &chunk_fields[i]);
    return wraps;
}

/* The preset makes a table of the records alone, whatever wrapped them. */
static bool unwrap_records(struct section *section, struct records found, struct toon_error *error)
{
    cJSON *const list = cJSON_CreateArray();
    if (!list)
        return error_memory(error);
    const bool whole = found.count == 1 && !found.items[0].list;
    for (struct record *record = found.items; found.count-- > 0; record++) {
        if (record->list)
            cJSON_DetachItemViaPointer(record->list, record->node);
        cJSON_AddItemToArray(list, record->node);
        record->list = list;
    }
    if (!whole)
        cJSON_Delete(section->data);
    section->data = list;
    return true;
}

static bool apply_preset(struct section *section, struct records *records, size_t first,
                         struct toon_error *error)
{
    if (records->count == first + 1 && !records->items[first].list && wraps_nothing(section->data))
        records->count--;
    const struct records found = records_from(records, first);
    const bool web = records_have(found, &web_fields[1]) && !records_have(found, &chunk_fields[0]);
    if (!section->name && found.count > 0)
        section->name = web ? WEB_NAME : CHUNKS_NAME;
    if (section->fields.count == 0) {
        section->fields = (struct fields){ web ? web_fields : chunk_fields, COUNT_OF(web_fields) };
        for (size_t i = 0; i < section->fields.count; i++)
            if (!records_require(found, &section->fields.items[i], error))
                return false;
    }
    return unwrap_records(section, found, error);
}

/* An input without records has no kind, so it takes the name that is left. */
static void name_empty_sections(struct section *sections, size_t count)
{
    bool has_chunks = false;
    for (size_t i = 0; i < count; i++)
        has_chunks |= sections[i].name && strcmp(sections[i].name, CHUNKS_NAME) == 0;
    for (size_t i = 0; i < count; i++) {
        if (!sections[i].name) {
            sections[i].name = has_chunks ? WEB_NAME : CHUNKS_NAME;
            has_chunks = true;
        }
    }
}

static bool find_records(struct section *section, const struct choices *choices,
                         struct records *records, struct toon_error *error)
{
    const size_t first = records->count;
    struct field named = web_fields[2];
    if (!choices->rag && choices->cut_count > 0)
        named = (struct field){ .path = choices->cuts[0].field };
    const struct fields wanted =
        choices->fields.count > 0
            ? choices->fields
            : (struct fields){ &named, choices->rag || choices->cut_count > 0 };
    section->fields = choices->fields;
    const bool found = records_find(records, section->data, wanted, error) &&
                       (!choices->rag || apply_preset(section, records, first, error));
    section->end = records->count;
    return found;
}

/* `by` is a field of the output if one has that name, else a path in the input. */
static bool note_worth(struct record *record, struct fields fields, struct field by,
                       struct toon_error *error)
{
    const struct field *field = &by;
    for (size_t i = 0; i < fields.count; i++)
        if (strcmp(fields.items[i].name, by.path) == 0)
            field = &fields.items[i];
    const cJSON *const worth = record_field(record->node, field);
    return !worth || (record->worth = cJSON_Duplicate(worth, false)) || error_memory(error);
}

static bool rank_records(const struct section *section, struct field by, struct records records,
                         struct toon_error *error)
{
    bool known = false;
    for (size_t i = 0; i < records.count; i++) {
        while (i == section->end)
            section++;
        if (!note_worth(&records.items[i], section->fields, by, error))
            return false;
        known |= records.items[i].worth != NULL;
    }
    return known || records_require(records, &by, error);
}

static bool shorten(const cJSON *record, const struct choices *choices, struct toon_error *error)
{
    cJSON *content = choices->rag ? record_get(record, "content") : NULL;
    cJSON *const score = choices->rag && !choices->rounds ? record_get(record, "score") : NULL;
    for (size_t i = 0; i < choices->cut_count; i++) {
        cJSON *const value = record_get(record, choices->cuts[i].field);
        content = value == content ? NULL : content;
        if (value && !trim_strings(value, choices->cuts[i].characters, error))
            return false;
    }
    return (!content || trim_strings(content, RAG_CHARACTERS, error)) &&
           (!score || trim_numbers(score, RAG_DECIMALS, error));
}

bool choose_records(struct section *sections, size_t count, const struct choices *choices,
                    struct records *records, struct toon_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!find_records(&sections[i], choices, records, error))
            return false;
    if (choices->rag)
        name_empty_sections(sections, count);
    for (size_t i = 0; i < choices->fields.count; i++)
        if (!records_require(*records, &choices->fields.items[i], error))
            return false;
    if (choices->by.path && !rank_records(sections, choices->by, *records, error))
        return false;
    for (size_t i = 0, next = 0; i < count; next = sections[i++].end)
        for (; sections[i].fields.count > 0 && next < sections[i].end; next++)
            if (!record_project(records->items[next].node, sections[i].fields, choices->rag, error))
                return false;
    for (size_t i = 0; i < choices->cut_count; i++)
        if (!records_require(*records, &(struct field){ .path = choices->cuts[i].field }, error))
            return false;
    for (size_t i = 0; i < records->count; i++)
        if (!shorten(records->items[i].node, choices, error))
            return false;
    for (size_t i = 0; choices->rounds && i < count; i++)
        if (!trim_numbers(sections[i].data, choices->decimals, error))
            return false;
    return true;
}
