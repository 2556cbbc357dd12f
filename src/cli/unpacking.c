#include "cli/unpacking.h"

#include "pack/unpack.h"
#include "tree/tape_io.h"

enum { MIB = 1 << 20 };

uint64_t option_unpack_limit(void)
{
    return option_count("--unpack-limit", 1, UINT32_MAX) * MIB;
}

void decode_packed(struct filter *filter, const struct toon_decode_options *options, uint64_t limit)
{
    struct toon_error *const error = &filter->error;
    struct tape tape;
    struct node root;
    tape_open(&tape, error);
    if (unpack_read(&tape, filter->input.source,
                    &(struct unpack_options){ *options, UNPACK_ANY, limit }, &root))
        tape_write_selected(&root, filter->output.sink, options, error);
    tape_close(&tape);
}

void validate_packed(struct toon_source source, const struct toon_decode_options *options,
                     uint64_t limit, struct toon_error *error)
{
    struct tape tape;
    struct node root;
    tape_open(&tape, error);
    if (!unpack_read(&tape, source, &(struct unpack_options){ *options, UNPACK_ANY, limit },
                     &root) &&
        exit_status_of(error->status) == EXIT_REJECTED)
        listener_notify(&options->listener, error);
    tape_close(&tape);
}
