#include "facts/fact.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/names.h"
#include "tree/tree.h"

const char *const fact_field_names[FACT_FIELDS] = { "title", "summary", "source", "tags",
                                                    "relevance_score" };

cJSON *fact_get(const cJSON *record, enum fact_field field)
{
    return cJSON_IsObject(record)
               ? cJSON_GetObjectItemCaseSensitive(record, fact_field_names[field])
               : NULL;
}

double fact_score(const cJSON *fact)
{
    const cJSON *const score = fact_get(fact, FACT_SCORE);
    return cJSON_IsRaw(score) ? strtod(score->valuestring, NULL) : score->valuedouble;
}

static bool is_absent(const cJSON *value)
{
    return !value || cJSON_IsNull(value);
}

static bool is_raw_number(const cJSON *value)
{
    return cJSON_IsRaw(value) && value->valuestring[0] != '"';
}

/* Text is judged by its canonical form, since 1.00000000000000000001 would round to 1. */
static bool is_score(const cJSON *value)
{
    if (!is_raw_number(value))
        return cJSON_IsNumber(value) && value->valuedouble >= 0 && value->valuedouble <= 1;
    const char *const text = value->valuestring;
    return text[0] == '0' || strcmp(text, "1") == 0 || (text[0] != '-' && strstr(text, "e-"));
}

static bool refuse_text(const cJSON *value, const char *name, struct toon_error *error)
{
    return error_set(error, TOON_EINPUT, "%s %s", name,
                     cJSON_IsRaw(value) && !is_raw_number(value) ? "holds U+0000" : "is not text");
}

/* Returns whether any text is left. */
static bool trim_in_place(char *text)
{
    const struct span kept = span_trim(span_of(text));
    memmove(text, kept.text, kept.length);
    text[kept.length] = '\0';
    return kept.length > 0;
}

/* Takes `value`, which may be NULL because memory ran out. */
static bool set_field(cJSON *fact, enum fact_field field, cJSON *value, struct toon_error *error)
{
    cJSON_Delete(cJSON_DetachItemViaPointer(fact, fact_get(fact, field)));
    if (cJSON_AddItemToObjectCS(fact, fact_field_names[field], value))
        return true;
    cJSON_Delete(value);
    return error_memory(error);
}

static bool normalise_text(cJSON *fact, enum fact_field field, struct toon_error *error)
{
    const cJSON *const value = fact_get(fact, field);
    if (!is_absent(value) && !cJSON_IsString(value))
        return refuse_text(value, fact_field_names[field], error);
    if (!is_absent(value) && trim_in_place(value->valuestring))
        return true;
    if (field == FACT_SOURCE)
        return set_field(fact, field, cJSON_CreateString("unknown"), error);
    return error_set(error, TOON_EINPUT, "%s is %s", fact_field_names[field],
                     value ? "empty" : "missing");
}

/* A tag such as 2038 may have been read as a number. */
static bool add_tags(cJSON *tags, cJSON *value, bool split, struct toon_error *error)
{
    char number[32];
    char *text = value->valuestring;
    if (cJSON_IsNumber(value)) {
        snprintf(number, sizeof number, "%.15g", value->valuedouble);
        text = number;
    } else if (!cJSON_IsString(value) && !is_raw_number(value)) {
        return refuse_text(value, "a tag", error);
    }
    for (struct span rest = span_of(text); rest.length > 0;) {
        char *const tag = text + (rest.text - text);
        tag[split ? take_list_item(&rest).length : rest.length] = '\0';
        rest.length = split ? rest.length : 0;
        if (trim_in_place(tag) && !cJSON_AddItemToArray(tags, cJSON_CreateString(tag)))
            return error_memory(error);
    }
    return true;
}

static bool normalise_tags(cJSON *fact, struct toon_error *error)
{
    cJSON *const given = fact_get(fact, FACT_TAGS);
    cJSON *const tags = cJSON_CreateArray();
    if (!tags)
        return error_memory(error);
    if (cJSON_IsArray(given)) {
        for (cJSON *tag = given->child; tag && add_tags(tags, tag, false, error); tag = tag->next)
            continue;
    } else if (!is_absent(given)) {
        add_tags(tags, given, true, error);
    }
    return set_field(fact, FACT_TAGS, tags, error) && !error_failed(error);
}

static bool count_bytes(void *context, const char *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)context += size;
    return true;
}

static void put_fields_first(cJSON *fact)
{
    cJSON fields = { .type = cJSON_Array };
    for (enum fact_field field = 0; field < FACT_FIELDS; field++)
        cJSON_AddItemToArray(&fields, cJSON_DetachItemViaPointer(fact, fact_get(fact, field)));
    while (fact->child)
        cJSON_AddItemToArray(&fields, cJSON_DetachItemViaPointer(fact, fact->child));
    fact->child = fields.child;
}

bool fact_normalise(cJSON *fact, struct toon_error *error)
{
    if (!cJSON_IsObject(fact))
        return error_set(error, TOON_EINPUT, "it is not an object");
    if (!normalise_text(fact, FACT_TITLE, error) || !normalise_text(fact, FACT_SUMMARY, error) ||
        !normalise_text(fact, FACT_SOURCE, error) || !normalise_tags(fact, error))
        return false;
    const cJSON *const score = fact_get(fact, FACT_SCORE);
    if (!is_score(score))
        return error_set(error, TOON_EINPUT, "relevance_score is %s",
                         is_absent(score) ? "missing" : "not a number from 0 to 1");
    put_fields_first(fact);
    size_t size = 0;
    if (!tree_write_json(fact, (struct toon_sink){ count_bytes, &size }, TOON_JSON_COMPACT, error))
        return false;
    return size <= FACT_MAX_BYTES ||
           error_set(error, TOON_ELIMIT, "it passes the limit of 64 KiB for one fact");
}
