/* TOON to JSON. It streams, except where a later line can change what an earlier one gave:
 * repeated keys when lenient, and expanded paths. Those go through the tree. */
#include "base/buffer.h"
#include "base/selection.h"
#include "json/writer.h"
#include "toon/decode/read.h"
#include "tree/io.h"

static void stream(struct toon_source toon, struct toon_sink json,
                   const struct toon_decode_options *options, struct toon_error *error)
{
    struct json_writer writer;
    struct selection selection;
    if (json_writer_open(&writer, json, options->layout, error) &&
        decode_events(toon, selection_open(&selection, options->name, writer.consumer), options,
                      error))
        selection_finish(&selection, error);
    json_writer_close(&writer);
}

static void decode_whole(struct toon_source toon, struct toon_sink json,
                         const struct toon_decode_options *options, struct toon_error *error)
{
    struct tree tree;
    struct node root;
    tree_open(&tree, error);
    if (tree_read_toon(&tree, toon, options, &(uint64_t){ UINT64_MAX }, &root))
        tree_write_selected(&root, json, options, error);
    tree_close(&tree);
}

enum toon_status toon_decode(struct toon_source toon, struct toon_sink json,
                             const struct toon_decode_options *options, struct toon_error *error)
{
    static const struct toon_decode_options defaults;
    struct toon_error spare;
    error = error_begin(error, &spare);
    options = options ? options : &defaults;
    if (options->lenient || options->expand_paths)
        decode_whole(toon, json, options, error);
    else
        stream(toon, json, options, error);
    return error->status;
}

char *toon_decode_buffer(const char *toon, size_t length, size_t *result_length,
                         const struct toon_decode_options *options, struct toon_error *error)
{
    struct toon_error spare;
    struct toon_memory memory = { toon, length, 0 };
    struct buffer json = { 0 };
    error = error ? error : &spare;
    toon_decode(toon_memory_source(&memory), buffer_sink(&json), options, error);
    return buffer_release(&json, result_length, error);
}
