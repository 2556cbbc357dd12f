#include "tree/cjson/convert.h"

#include "base/selection.h"
#include "json/diagnosis.h"
#include "json/walk.h"
#include "json/writer.h"
#include "tree/cjson/builder.h"
#include "tree/io.h"

cJSON *cjson_read_json(struct toon_source source, bool slurp, struct toon_listener listener,
                       struct toon_error *error)
{
    struct builder builder = { .error = error };
    if (builder_open(&builder) &&
        json_walk_with((struct json_rules){ .unique_keys = true }, source,
                       builder_consumer(&builder), listener, error) &&
        !slurp && !builder.open[0]->child)
        json_refuse_empty(error);
    const bool several = error_failed(error) || slurp || cJSON_GetArrayItem(builder.open[0], 1);
    return several ? builder_finish(&builder) : builder_finish_one(&builder);
}

static cJSON *build(const struct node *root, const char *name, struct toon_error *error)
{
    struct builder builder = { .error = error };
    struct selection selection;
    if (builder_open(&builder) &&
        tree_walk(root, selection_open(&selection, name, builder_consumer(&builder)), error))
        selection_finish(&selection, error);
    return builder_finish_one(&builder);
}

bool cjson_write_json(const cJSON *cjson, struct toon_sink sink, enum toon_json_layout layout,
                      struct toon_error *error)
{
    struct json_writer writer;
    if (json_writer_open(&writer, sink, layout, error))
        cjson_walk(cjson, writer.consumer, error);
    return json_writer_close(&writer);
}

/* By way of JSON, so that there is only one encoder. */
bool cjson_write_toon(const cJSON *cjson, struct toon_sink sink,
                      const struct toon_encode_options *options, struct toon_error *error)
{
    struct buffer json = { 0 };
    if (cjson_write_json(cjson, buffer_sink(&json), TOON_JSON_COMPACT, error)) {
        struct toon_memory memory = { json.bytes, json.length, 0 };
        toon_encode(toon_memory_source(&memory), sink, options, error);
    }
    buffer_free(&json);
    return !error_failed(error);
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
    return cjson_read_json(toon_memory_source(&memory), false, (struct toon_listener){ 0 },
                           error_begin(error, &spare));
}

char *toon_encode_tree(const cJSON *cjson, size_t *result_length,
                       const struct toon_encode_options *options, struct toon_error *error)
{
    struct toon_error spare;
    struct buffer toon = { 0 };
    error = error_begin(error, &spare);
    cjson_write_toon(cjson, buffer_sink(&toon), options, error);
    return buffer_release(&toon, result_length, error);
}

char *toon_print_json(const cJSON *cjson, size_t *result_length, enum toon_json_layout layout,
                      struct toon_error *error)
{
    struct toon_error spare;
    struct buffer json = { 0 };
    error = error_begin(error, &spare);
    cjson_write_json(cjson, buffer_sink(&json), layout, error);
    return buffer_release(&json, result_length, error);
}
