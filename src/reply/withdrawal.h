/* Remarks that may take the answer back, though they are no candidates themselves. */
#ifndef REPLY_WITHDRAWAL_H
#define REPLY_WITHDRAWAL_H

#include "reply/reader.h"

/* The first keys of an answer and of its rows. More would make a long reply slow. */
struct answer_keys {
    const struct name *names[64];
    uint8_t count;
};

void answer_keys_add(struct answer_keys *keys, const struct node *value);

/* As in `Oops, I meant {"n": 4}`: JSON that starts with one of the keys, or with none a list of
 * strings; or one of its fields in backticks. */
bool restates_answer(struct span text, const struct answer_keys *keys);

/* As in `So the answer is [].` Beside an answer that has a key, another key is another list. */
bool tells_of_empty_answer(const struct text_line *line, const struct candidate *answer);

#endif
