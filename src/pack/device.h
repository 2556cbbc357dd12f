/* A device is one way of saving tokens. Its file in devices/ says when it applies, what it writes
 * and how that is undone; devices.c lists them. Any hook may be NULL. */
#ifndef PACK_DEVICE_H
#define PACK_DEVICE_H

#include "pack/marker.h"

struct contest;
struct fields;
struct grid;
struct restorer;
struct lineage;

/* Where a word can stand. All but the last are about the first word of a marker. */
enum word_use {
    WORD_NAMED = 1 << 0,     /* after a name */
    WORD_STANDS_IN = 1 << 1, /* alone, as the only key of an object that stands for the value */
    WORD_JOINS = 1 << 2,     /* alone, over fields that join the object around them */
    WORD_STAYS = 1 << 3,     /* alone, as a rule for `close` or `share` */
    WORD_INNER = 1 << 4,     /* after another word */
    WORD_OF_VALUE = WORD_NAMED | WORD_STANDS_IN | WORD_INNER,
};

enum undone {
    UNDO_FAILED,
    UNDO_DONE,
    UNDO_PLAIN, /* the keys inside the value have no markers */
    UNDO_GONE,  /* there is no such field */
};

struct word {
    const char *text;
    uint8_t uses;
    bool takes_argument;
    bool early; /* undone before the markers inside the value */
    bool last;  /* shared after the other fields */

    /* Unpacking calls these in this order. A member waits for the last three with the step's rule
     * set: `close` gets the object that holds it, `share` each row that it is about, or the
     * row's field of the same name, and `settle` runs when all else is restored. */
    enum undone (*undo)(struct restorer *, struct node *member, const struct marker_step *);
    bool (*close)(struct restorer *, struct node *object, const struct node *member);
    bool (*share)(struct restorer *, const struct node *member, struct node *target);
    bool (*settle)(struct restorer *, struct node *member, const struct lineage *);
};

struct device {
    const char *name;
    const struct word *words;
    uint8_t word_count;

    void (*offer)(struct contest *); /* another way to write a value */
    void (*columns)(struct grid *);  /* changes the columns of a table */
    void (*fields)(struct fields *); /* writes some fields of an object, before the rest */
    void (*gather)(struct fields *); /* rewrites them, after the rest */
};

#define DEVICE_WORDS(list) .words = (list), .word_count = COUNT_OF(list)

/* In the order in which they are tried. NULL past the last. */
const struct device *device_at(size_t index);

/* Rules count from 1. NULL past the last. */
const struct word *word_of_rule(uint8_t rule);

struct marker marker_parse(struct span key);

extern const struct device device_children, device_copy, device_default, device_embedded,
    device_empty, device_json, device_literal, device_lookup, device_order, device_others,
    device_parts, device_prefix, device_shared, device_template;

#endif
