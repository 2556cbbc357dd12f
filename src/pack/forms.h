/* The forms that data can take in a prompt, and the cheapest of them. */
#ifndef PACK_FORMS_H
#define PACK_FORMS_H

#include "pack/values.h"
#include "toon_tokens.h"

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
    unsigned forms;    /* to choose among */
    unsigned measured; /* to count besides */
    bool fence, keeps_order;
};

struct form_choice {
    enum form form;
    struct form_cost {
        uint64_t bytes, tokens; /* 0 for a form that was not counted */
    } costs[FORM_COUNT];
};

const char *form_name(enum form form);

/* Replaces `text` with the cheapest form, fence and final newline included. Where packed TOON may
 * be chosen, plain TOON is only if it unpacks to the same data. */
bool form_choose(const cJSON *data, const struct form_options *options, struct buffer *text,
                 struct form_choice *choice, struct toon_error *error);

#endif
