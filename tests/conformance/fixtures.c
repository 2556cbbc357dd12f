/* Runs the specification's fixtures, and reported cases, through the library. FIXTURES names the
 * folder; cases/reported.jsonl is run too if it lies beside that. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../unit/check.h"
#include "base/handler.h"
#include "base/source.h"
#include "tree/cjson/walk.h"

static cJSON *load(const char *path)
{
    struct toon_error error = { .status = TOON_OK };
    FILE *const file = fopen(path, "rb");
    struct buffer json = { 0 };
    cJSON *const cjson = file && source_read_all(toon_file_source(file), SIZE_MAX, &json, &error)
                             ? toon_parse_json(json.bytes, json.length, &error)
                             : NULL;
    buffer_free(&json);
    if (file)
        fclose(file);
    if (!cjson)
        check(false, "%s can be read: %s", path, error.reason);
    return cjson;
}

static const cJSON *field(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

struct text {
    char bytes[1 << 14];
    size_t length;
};

static bool keep_text(void *context, const struct toon_event *event)
{
    struct text *const text = context;
    text->length = event->length < sizeof text->bytes ? event->length : 0;
    memcpy(text->bytes, event->text, text->length);
    return true;
}

/* Through the walker, since a string that holds U+0000 is a raw node. */
static struct text text_of(const cJSON *string)
{
    struct toon_error error = { .status = TOON_OK };
    struct text text = { .length = 0 };
    struct relay relay;
    cjson_walk(string, relay_open(&relay, (struct toon_handler){ keep_text, &text }, &error),
               &error);
    relay_close(&relay);
    return text;
}

static uint8_t indent_of(const cJSON *options)
{
    const cJSON *const indent = field(options, "indentSize");
    return indent ? (uint8_t)indent->valueint : 0;
}

static bool encodes_to(const char *json, const cJSON *options, const cJSON *expected)
{
    const cJSON *const delimiter = field(options, "delimiter");
    const struct toon_encode_options settings = {
        .delimiter = (char)(delimiter ? delimiter->valuestring[0] : ','),
        .indent = indent_of(options)
    };
    char *const toon = toon_encode_buffer(json, strlen(json), NULL, &settings, NULL);
    const bool right = toon && strcmp(toon, expected->valuestring) == 0;
    free(toon);
    return right;
}

/* A NULL `expected` means an error. The validator must agree. */
static bool decodes_to(const cJSON *input, const cJSON *options, const char *expected)
{
    const struct toon_decode_options settings = { .indent = indent_of(options),
                                                  .lenient =
                                                      cJSON_IsFalse(field(options, "strict")),
                                                  .layout = TOON_JSON_COMPACT };
    const struct text toon = text_of(input);
    struct toon_error error;
    char *const json = toon_decode_buffer(toon.bytes, toon.length, NULL, &settings, &error);
    const bool right = expected ? json && strcmp(json, expected) == 0 : error.status == TOON_EINPUT;
    free(json);
    struct toon_memory memory = { toon.bytes, toon.length, 0 };
    return right && toon_validate(toon_memory_source(&memory), &settings, NULL) == error.status;
}

static bool passes(const cJSON *test, bool encoding, bool now_an_error)
{
    const cJSON *const options = field(test, "options");
    const cJSON *const input = field(test, "input");
    if (now_an_error || cJSON_IsTrue(field(test, "shouldError")))
        return !encoding && decodes_to(input, options, NULL);
    char *const json =
        toon_print_json(encoding ? input : field(test, "expected"), NULL, TOON_JSON_COMPACT, NULL);
    const bool right = json && (encoding ? encodes_to(json, options, field(test, "expected"))
                                         : decodes_to(input, options, json));
    free(json);
    return right;
}

static bool lists(const cJSON *indexes, int index)
{
    for (const cJSON *item = indexes ? indexes->child : NULL; item; item = item->next)
        if (item->valueint == index)
            return true;
    return false;
}

static void run_fixtures(const char *folder)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/errors-since-4.4.json", folder);
    cJSON *const changed = access(path, F_OK) == 0 ? load(path) : NULL;
    snprintf(path, sizeof path, "%s/??code/*.json", folder);
    glob_t found = { 0 };
    if (glob(path, 0, NULL, &found) != 0)
        check(false, "%s holds fixtures", folder);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *const name = found.gl_pathv[i] + strlen(folder) + 1;
        cJSON *const file = load(found.gl_pathv[i]);
        int index = 0;
        for (const cJSON *test = file ? field(file, "tests")->child : NULL; test; test = test->next)
            check(passes(test, name[0] == 'e', lists(field(changed, name), index++)), "%s: %s",
                  name, field(test, "name")->valuestring);
        cJSON_Delete(file);
    }
    globfree(&found);
    cJSON_Delete(changed);
}

static void run_cases(const char *path)
{
    cJSON *const cases = load(path);
    for (const cJSON *item = cases ? cases->child : NULL; item; item = item->next) {
        const cJSON *const input = field(item, "input");
        const cJSON *const expected = field(item, "expected");
        check(strcmp(field(item, "direction")->valuestring, "encode") == 0
                  ? encodes_to(input->valuestring, NULL, expected)
                  : decodes_to(input, NULL, cJSON_GetStringValue(expected)),
              "reported: %s", field(item, "symptom")->valuestring);
    }
    cJSON_Delete(cases);
}

int main(void)
{
    const char *const folder = getenv("FIXTURES");
    if (!folder)
        return check_finish();
    run_fixtures(folder);
    char cases[4096];
    snprintf(cases, sizeof cases, "%s/../cases/reported.jsonl", folder);
    if (access(cases, F_OK) == 0)
        run_cases(cases);
    return check_finish();
}
