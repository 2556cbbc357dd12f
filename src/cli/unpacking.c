#include "cli/unpacking.h"

#include "base/selection.h"
#include "json/writer.h"
#include "pack/unpack.h"

void decode_packed(struct filter *filter, const struct toon_decode_options *options)
{
    struct toon_error *const error = &filter->error;
    cJSON *const tree = unpack_read(filter->input.source, options, UNPACK_ANY, error);
    if (!tree)
        return;
    struct json_writer writer;
    struct selection selection;
    if (json_writer_open(&writer, filter->output.sink, options->layout, error) &&
        tree_walk(tree, selection_open(&selection, options->name, writer.consumer), error))
        selection_finish(&selection, error);
    json_writer_close(&writer);
    cJSON_Delete(tree);
}
