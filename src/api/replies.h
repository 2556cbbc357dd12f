/* What toon-decode --reply and toon_read_reply share. */
#ifndef API_REPLIES_H
#define API_REPLIES_H

#include "api/option.h"
#include "reply/reply.h"

/* `required` takes the value of --require. */
void reply_take_option(struct reply_options *reading, const char **required,
                       struct toon_option option, struct toon_error *error);

#endif
