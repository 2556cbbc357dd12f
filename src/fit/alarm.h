/* Whether a field reports a failure, by its English words. */
#ifndef FIT_ALARM_H
#define FIT_ALARM_H

#include "fit/fields.h"

enum alarm_level {
    ALARM_NONE,
    ALARM_WARNING,
    ALARM_TROUBLE, /* a word that failures use, such as `missing` */
    ALARM_MENTION, /* an error word in a sentence */
    ALARM_ERROR,   /* one that labels its line */
    ALARM_EXIT,    /* a status that is not 0, whose cause lies before it */
    ALARM_LEVELS,
};

struct alarm {
    enum alarm_level level;
    bool passes;   /* it reports a test that passed */
    uint32_t kind; /* alike for messages that start alike */
};

enum { LEXICON_SLOTS = 1024 };

struct lexicon {
    uint32_t hashes[LEXICON_SLOTS];
    uint8_t senses[LEXICON_SLOTS];
};

void lexicon_fill(struct lexicon *lexicon);

struct alarm find_alarm(const struct lexicon *lexicon, const struct unit_field *field,
                        const struct words *words);

#endif
