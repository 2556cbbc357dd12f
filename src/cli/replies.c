#include "cli/replies.h"

void decode_reply(struct filter *filter, const struct toon_decode_options *options,
                  const struct reply_settings *settings)
{
    (void)filter, (void)options, (void)settings;
    usage_error("not built yet");
}
