/* The account of what is left out. Every notice comes from here, so the last line sums them. */
#ifndef FIT_LOSSES_H
#define FIT_LOSSES_H

#include "base/buffer.h"
#include "base/span.h"

enum loss {
    LOST_LINES,
    LOST_ITEMS,
    LOST_FIELDS,
    LOST_BYTES,
    LOST_STAMPS,
    LOST_COLOURS,
    LOST_ILL_FORMED,
    LOSSES
};

/* Zeroed, nothing is lost. */
struct losses {
    uint64_t counts[LOSSES];
};

struct notice {
    char text[112];
};

/* These count a loss and return its notice. A range is numbered from 1, and has both its ends. */
struct notice lose_range(struct losses *losses, enum loss loss, uint64_t first, uint64_t last);
struct notice lose_count(struct losses *losses, enum loss loss, uint64_t count);
struct notice lose_repeats(struct losses *losses, uint64_t first, uint64_t last);

bool has_losses(const struct losses *losses);

/* These return false if memory ran out. `saved` says where all is, or is NULL. */
bool append_summary(struct buffer *text, const struct losses *losses, const char *saved);
bool append_size(struct buffer *text, uint64_t bytes, bool is_binary, const char *saved);

/* Text of the input, with a backslash before whatever might pass for a notice. */
bool append_escaped(struct buffer *text, struct span input);
bool may_pass_for_notice(struct span input);

#endif
