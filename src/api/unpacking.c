#include "api/unpacking.h"

#include "pack/unpack/unpack.h"
#include "tree/io.h"

uint64_t option_unpack_limit(const char *value, struct toon_error *error)
{
    return option_number((struct toon_option){ "unpack-limit", value }, 1, UINT32_MAX, error) << 20;
}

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
    error = error_begin(error, &spare);
    OPTION_EACH (option, options) {
        if (option_has_value(*option, "unpack-limit", error))
            limit = option_unpack_limit(option->value, error);
        else if (!decoding_take_option(&decoding, *option, error))
            option_refuse(*option, error);
    }
    if (!error_failed(error))
        unpack_to_json(packed, buffer_sink(&json), &decoding, limit, error);
    return buffer_release(&json, result_length, error);
}
