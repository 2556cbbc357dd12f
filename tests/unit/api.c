/* The public calls, through the public headers alone. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "check.h"
#include "toon_cjson.h"
#include "trickle.h"

struct log {
    char text[200];
    int events_left;
};

static bool record(void *context, const struct toon_event *event)
{
    struct log *const log = context;
    const size_t used = strlen(log->text);
    snprintf(log->text + used, sizeof log->text - used, "%.*s%c%.*s ", (int)event->key_length,
             event->key ? event->key : "", "0FT#\"{[}]"[event->type], (int)event -> length,
             event -> text ? event -> text : "");
    return --log->events_left > 0;
}

static bool is(char *result, const char *wanted)
{
    const bool same = result && strcmp(result, wanted) == 0;
    free(result);
    return same;
}

static void check_events(void)
{
    static const char toon[] = "t[1]{a,b}:\n  \"x\\ty\",1.50\nn: null";
    static const char json[] = "{\"t\":[{\"a\":\"x\\u0009y\",\"b\":15e-1}],\"n\":null}";
    static const char events[] = "{ t[ { a\"x\ty b#1.5 } ] n0null } ";
    struct log log = { .events_left = 99 };
    const struct toon_handler handler = { record, &log };
    struct trickle pipe = { toon, strlen(toon), 1, 0 };
    check(!toon_read(trickle_source(&pipe), handler, NULL, NULL) && !strcmp(log.text, events),
          "TOON gives events");
    log = (struct log){ .events_left = 99 };
    pipe = (struct trickle){ json, strlen(json), 1, 0 };
    check(!toon_read_json(trickle_source(&pipe), handler, NULL) && !strcmp(log.text, events),
          "JSON gives the same events");
    log = (struct log){ .events_left = 2 };
    pipe = (struct trickle){ toon, strlen(toon), 99, 0 };
    check(toon_read(trickle_source(&pipe), handler, NULL, NULL) == TOON_ESTOPPED &&
              !strcmp(log.text, "{ t[ "),
          "a handler can stop the reading");
}

static void check_files(void)
{
    FILE *const json = tmpfile();
    FILE *const toon = tmpfile();
    char text[32] = "";
    if (!json || !toon)
        abort();
    fputs("skip[1,2]", json);
    fseek(json, 4, SEEK_SET);
    const enum toon_status status =
        toon_encode(toon_file_source(json), toon_file_sink(toon), NULL, NULL);
    rewind(toon);
    check(status == TOON_OK && fgets(text, sizeof text, toon) && !strcmp(text, "[2]: 1,2"),
          "a file is read from where it stands");
    fclose(json);
    fclose(toon);
}

static void check_errors(void)
{
    struct toon_error error;
    size_t length = 9;
    const char toon[] = "a: 1\n\xC3\xA9: \"x\\q\"\r\n";
    check(!toon_decode_buffer(toon, strlen(toon), &length, NULL, &error) && length == 0 &&
              error.line == 2 && error.column == 6 && error.caret == 6 &&
              error.excerpt_length == 9 && !memcmp(error.excerpt, toon + 5, 9),
          "an error has a line, a column in characters and an excerpt");
    for (int spaces = 0; spaces < 20; spaces++) {
        char json[40];
        length = (size_t)snprintf(json, sizeof json, "[,\n%*s\xFF    ", spaces, "");
        if (toon_encode_buffer(json, length, NULL, NULL, &error) || error.line != 1)
            break;
    }
    check(error.line == 1, "looking ahead does not report a later bad byte first");
    const struct toon_encode_options bad_encoding[] = { { .delimiter = ';' },
                                                        { .indent = 65 },
                                                        { .name = "\xFF" } };
    for (size_t i = 0; i < 3; i++)
        check(!toon_encode_buffer("1", 1, NULL, bad_encoding + i, &error) &&
                  error.status == TOON_EOPTION,
              "bad encoding option %zu is refused", i);
    const struct toon_decode_options bad_decoding[] = { { .indent = 65 },
                                                        { .layout = (enum toon_json_layout)4 } };
    for (size_t i = 0; i < 2; i++)
        check(!toon_decode_buffer("1", 1, NULL, bad_decoding + i, &error) &&
                  error.status == TOON_EOPTION,
              "bad decoding option %zu is refused", i);
    check(is(toon_decode_buffer(NULL, 0, NULL, NULL, NULL), "{}"), "no bytes need no pointer");
}

static void check_trees(void)
{
    static const char toon[] =
        "\"k\\u0000\": \"a\\u0000b\"\nid: 505874924095815681\nsum: 0.30000000000000004\n"
        "big: 1e+400\nmax: 1.7976931348623157e+308\nmin: 5e-324\nn: -12";
    cJSON *const tree = toon_decode_tree(toon, strlen(toon), NULL, NULL);
    check(cJSON_IsRaw(cJSON_GetObjectItem(tree, "k\xC0\x80")) &&
              cJSON_IsRaw(cJSON_GetObjectItem(tree, "id")) &&
              cJSON_IsRaw(cJSON_GetObjectItem(tree, "big")),
          "what a double or a C string cannot hold is raw");
    check(cJSON_GetNumberValue(cJSON_GetObjectItem(tree, "sum")) == 0.30000000000000004 &&
              cJSON_IsNumber(cJSON_GetObjectItem(tree, "max")) &&
              cJSON_IsNumber(cJSON_GetObjectItem(tree, "min")) &&
              cJSON_GetObjectItem(tree, "n")->valueint == -12,
          "other numbers are doubles");
    check(is(toon_encode_tree(tree, NULL, NULL, NULL), toon), "and all come back");
    cJSON_Delete(tree);

    cJSON *const own = cJSON_CreateObject();
    cJSON_AddNumberToObject(own, "nan", NAN);
    cJSON_AddNumberToObject(own, "zero", -0.0);
    cJSON_AddRawToObject(own, "raw", " [1.0, {\"a\":true}] ");
    check(is(toon_print_json(own, NULL, TOON_JSON_COMPACT, NULL),
             "{\"nan\":null,\"zero\":0,\"raw\":[1,{\"a\":true}]}"),
          "a caller's tree is normalised");
    cJSON_Delete(own);
}

static void check_bad_tree(cJSON *tree, enum toon_status status, const char *what)
{
    struct toon_error error;
    check(!toon_encode_tree(tree, NULL, NULL, &error) && error.status == status, "%s is refused",
          what);
    cJSON_Delete(tree);
}

static void check_bad_trees(void)
{
    check_bad_tree(NULL, TOON_EINPUT, "no tree");
    check_bad_tree(cJSON_CreateString("\xFF"), TOON_EINPUT, "a string that is not UTF-8");
    check_bad_tree(cJSON_CreateRaw("1,2"), TOON_EINPUT, "a raw node that is not JSON");
    check_bad_tree(cJSON_CreateRaw("1 2"), TOON_EINPUT, "a raw node of two values");
    cJSON *tree = cJSON_CreateObject();
    cJSON_AddItemToArray(tree, cJSON_CreateNull());
    check_bad_tree(tree, TOON_EINPUT, "a member without a key");
    tree = cJSON_CreateArray();
    for (int i = 0; i < TOON_MAX_DEPTH; i++) {
        cJSON *const outer = cJSON_CreateArray();
        cJSON_AddItemToArray(outer, tree);
        tree = outer;
    }
    check_bad_tree(tree, TOON_ELIMIT, "a tree that is too deep");
}

/* A file whose content is replaced when it is first rewound. */
struct changing {
    const char *text, *later;
    size_t offset;
};

enum { MARGIN = 300000 }; /* of spaces, so that the start leaves the window */

static ptrdiff_t read_changing(void *context, char *bytes, size_t size)
{
    struct changing *const file = context;
    const size_t length = strlen(file->text);
    size_t count = 0;
    for (; count < size && file->offset < length + MARGIN; count++, file->offset++)
        bytes[count] = (char)(file->offset < length ? file->text[file->offset] : ' ');
    return (ptrdiff_t)count;
}

static bool seek_changing(void *context, int64_t distance)
{
    struct changing *const file = context;
    if (file->offset > MARGIN)
        file->text = file->later;
    file->offset += (size_t)distance;
    return true;
}

static bool discard(void *context, const char *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

static void check_changing_input(void)
{
    static const char *const changes[][2] = {
        { "[{\"a\":1},{\"a\":2}]", "[{\"a\":1},{\"b\":2}]" },
        { "[{\"a\":1},{\"a\":2}]", "[{\"a\":1}        ]" },
        { "[{\"a\":1},{\"a\":2}]", "[{\"a\":1},2      ]" },
        { "[{\"a\":1},{\"a\":2}]", "[{},{\"a\":2}     ]" },
        { "[{\"a\":1,\"b\":1},{\"b\":2,\"a\":2}]", "[{\"a\":1,\"b\":1},{\"b\":2,\"c\":2}]" },
        { "[1,2222222222222222222]", "[1,2,3,4,5,6,7,8,9,0,1]" },
        { "[1,2,3]", "[1,[2]]" },
        { "{\"a\":1}", "{\"a\":1" },
        { "1  ", "1 2" },
        { "1", "12" },
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        struct changing file = { changes[i][0], changes[i][1], 0 };
        struct toon_error error;
        toon_encode((struct toon_source){ read_changing, seek_changing, &file },
                    (struct toon_sink){ discard, NULL }, NULL, &error);
        check(error.status == TOON_EIO && strstr(error.reason, "changed"),
              "%s becoming %s is noticed", changes[i][0], changes[i][1]);
    }
}

int main(void)
{
    check_events();
    check_files();
    check_errors();
    check_trees();
    check_bad_trees();
    check_changing_input();
    return check_finish();
}
