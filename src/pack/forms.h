/* The forms that data can take in a prompt, and the cheapest of them. */
#ifndef PACK_FORMS_H
#define PACK_FORMS_H

#include "toon_tokens.h"
#include "tree/tree.h"

/* A tie goes to the earlier. */
enum form {
    FORM_PRETTY_JSON,
    FORM_JSON,
    FORM_TOON,
    FORM_TOON_TAB,
    FORM_TOON_PIPE,
    FORM_PACKED,
    FORM_TEXT,
    FORM_COUNT,
};

/* Sets of them. */
enum {
    FORMS_TOON = 1 << FORM_TOON | 1 << FORM_TOON_TAB | 1 << FORM_TOON_PIPE,
    FORMS_PACKED = FORMS_TOON | 1 << FORM_PACKED,
    FORMS_AUTO = FORMS_PACKED | 1 << FORM_JSON,
};

struct form_options {
    struct toon_counter *counter;
    unsigned forms;      /* to choose among */
    unsigned measured;   /* to count in any case */
    struct span comment; /* whole lines, to follow the data */
    bool normalises;     /* plain TOON is as the encoder writes it, and so not exact */
    bool fence;
    bool keeps_columns; /* in their order, as they are shown */
    bool counts_chosen;
    bool counts_losers; /* unless they are hopelessly long */
    const struct transform *left_out;
};

/* The data in one form, ready to be written. It lasts as long as the tree's nodes do. */
struct rendering {
    enum form form;
    struct node root;
    size_t fence; /* backticks */
    struct span comment;
    bool normalises;
};

struct form_choice {
    struct rendering chosen;
    struct form_cost {
        uint64_t bytes, tokens; /* 0 for a form that was not counted */
    } costs[FORM_COUNT];
};

const char *form_name(enum form form);

/* Costs include the comment, the fence and the final newline. Where packed TOON may be chosen, only
 * a form that unpacks to the same data is. For FORM_TEXT the data is an array of records. */
bool form_choose(struct tree *tree, const struct node *data, const struct form_options *options,
                 struct form_choice *choice);

bool form_write(const struct rendering *rendering, struct toon_sink sink, struct toon_error *error);

#endif
