/* What toon-decode --reply and toon_read_reply share. */
#ifndef API_REPLIES_H
#define API_REPLIES_H

#include "api/option.h"
#include "reply/reply.h"

struct reply_settings {
    struct reply_options options;
    const char *required; /* field names between commas, or NULL */
    bool is_reply;        /* an option says that the text is a model's reply, to be mended */
};

/* Fills in a reply_settings. */
extern const struct option_row reply_reading_options[];

#endif
