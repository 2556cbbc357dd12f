/* The calls of toon_cjson.h. */
#include "base/selection.h"
#include "json/diagnosis.h"
#include "json/walk.h"
#include "json/writer.h"
#include "tree/cjson/builder.h"
#include "tree/cjson/walk.h"
#include "tree/io.h"

static cJSON *build(const struct node *root, const char *name, struct toon_error *error)
{
    struct builder builder = { .error = error };
    struct selection selection;
    if (builder_open(&builder) &&
        tree_walk(root, selection_open(&selection, name, builder_consumer(&builder)), error))
        selection_finish(&selection, error);
    return builder_finish_one(&builder);
}

static bool write_json(const cJSON *cjson, struct toon_sink sink, enum toon_json_layout layout,
                       struct toon_error *error)
{
    struct json_writer writer;
    if (json_writer_open(&writer, sink, layout, error))
        cjson_walk(cjson, writer.consumer, error);
    return json_writer_close(&writer);
}

cJSON *toon_decode_tree(const char *toon, size_t length, const struct toon_decode_options *options,
                        struct toon_error *error)
{
    struct toon_error spare;
    struct toon_memory memory = { toon, length, 0 };
    struct tree tree;
    struct node root;
    options = options ? options : &(const struct toon_decode_options){ 0 };
    tree_open(&tree, error_begin(error, &spare));
    cJSON *const cjson = tree_read_toon(&tree, toon_memory_source(&memory), options,
                                        &(uint64_t){ UINT64_MAX }, &root)
                             ? build(&root, options->name, tree.error)
                             : NULL;
    tree_close(&tree);
    return cjson;
}

cJSON *toon_parse_json(const char *json, size_t length, struct toon_error *error)
{
    struct toon_error spare;
    struct toon_memory memory = { json, length, 0 };
    struct builder builder = { .error = error_begin(error, &spare) };
    if (builder_open(&builder) &&
        json_walk_with((struct json_rules){ .unique_keys = true }, toon_memory_source(&memory),
                       builder_consumer(&builder), (struct toon_listener){ 0 }, builder.error) &&
        !builder.open[0]->child)
        json_refuse_empty(builder.error);
    const bool several = error_failed(builder.error) || cJSON_GetArrayItem(builder.open[0], 1);
    return several ? builder_finish(&builder) : builder_finish_one(&builder);
}

/* By way of JSON, so that there is only one encoder. */
char *toon_encode_tree(const cJSON *tree, size_t *result_length,
                       const struct toon_encode_options *options, struct toon_error *error)
{
    struct toon_error spare;
    struct buffer json = { 0 }, toon = { 0 };
    error = error_begin(error, &spare);
    if (write_json(tree, buffer_sink(&json), TOON_JSON_COMPACT, error)) {
        struct toon_memory memory = { json.bytes, json.length, 0 };
        toon_encode(toon_memory_source(&memory), buffer_sink(&toon), options, error);
    }
    buffer_free(&json);
    return buffer_release(&toon, result_length, error);
}

char *toon_print_json(const cJSON *tree, size_t *result_length, enum toon_json_layout layout,
                      struct toon_error *error)
{
    struct toon_error spare;
    struct buffer json = { 0 };
    error = error_begin(error, &spare);
    write_json(tree, buffer_sink(&json), layout, error);
    return buffer_release(&json, result_length, error);
}
