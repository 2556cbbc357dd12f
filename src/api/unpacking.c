#include "api/unpacking.h"

#include "api/decoding.h"
#include "pack/unpack/unpack.h"
#include "tree/io.h"

static void set_limit(const struct option_use *use)
{
    *(uint64_t *)use->target = option_number(use->option, 1, UINT32_MAX, use->error) << 20;
}

const struct option_row unpacking_options[] = {
    { "unpack-limit", 0, "N", "the same, and let the data grow to N MiB", .set = set_limit },
    { 0 },
};

void unpack_to_json(struct toon_source packed, struct toon_sink json,
                    const struct toon_decode_options *options, uint64_t limit,
                    struct toon_error *error)
{
    struct tree tree;
    struct node root;
    tree_open(&tree, error);
    if (unpack_read(&tree, packed, &(struct unpack_options){ *options, UNPACK_ANY, limit }, &root))
        tree_write_selected(&root, json, options, error);
    tree_close(&tree);
}

char *toon_unpack(struct toon_source packed, size_t *result_length,
                  const struct toon_option *options, const struct toon_listener *listener,
                  struct toon_error *error)
{
    struct toon_error spare;
    struct toon_decode_options decoding = { .refuse_foreign = true,
                                            .listener = listener_or_none(listener) };
    struct buffer json = { 0 };
    uint64_t limit = 0;
    const struct option_group groups[] = {
        { decoding_options, &decoding },
        { syntax_options, &decoding },
        { unpacking_options, &limit },
        { 0 },
    };
    options_apply(groups, options, error = error_begin(error, &spare));
    if (!error_failed(error))
        unpack_to_json(packed, buffer_sink(&json), &decoding, limit, error);
    return buffer_release(&json, result_length, error);
}
