#include "cli/unpacking.h"

void decode_packed(struct filter *filter, const struct toon_decode_options *options)
{
    (void)filter, (void)options;
    usage_error("not built yet");
}
