/* `a (=b) (=literal)`: a name that would pass for a marked key. label_key writes it. */
#include "pack/transform.h"

static enum undone undo(struct restorer *restorer, struct node *member,
                        const struct marker_step *step)
{
    (void)restorer, (void)member, (void)step;
    return UNDO_DONE;
}

static const struct word words[] = { { WORD_LITERAL, WORD_NAMED, .undo = undo } };

const struct transform transform_literal = { "literal", TRANSFORM_WORDS(words) };
