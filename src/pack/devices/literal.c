/* `a (=b) (=literal)`: a name that would pass for a marked key. label_key writes it. */
#include "pack/device.h"

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    (void)restorer, (void)member, (void)step;
    return UNDO_DONE;
}

static const struct word words[] = { { WORD_LITERAL, WORD_NAMED, .undo = undo } };

const struct device device_literal = { "literal", DEVICE_WORDS(words) };
