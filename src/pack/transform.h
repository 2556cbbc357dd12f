/* A transform is one way of saving tokens. Its file in transforms/ says when it applies, what it
 * writes and how that is undone; transform.c lists them. Any hook may be NULL. */
#ifndef PACK_TRANSFORM_H
#define PACK_TRANSFORM_H

#include "pack/marker.h"

struct candidates;
struct fields;
struct grid;
struct restorer;
struct object_scope;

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

    /* Unpacking calls these in this order. A member waits for the last three with `pending`
     * set: `close` gets the object that holds it, `share` each row that it is about, or the
     * row's field of the same name, and `resolve` runs when all else is restored. */
    enum undone (*undo)(struct restorer *, struct node *member, const struct marker_step *);
    bool (*close)(struct restorer *, struct node *object, const struct node *member);
    bool (*share)(struct restorer *, const struct node *member, struct node *target);
    bool (*resolve)(struct restorer *, struct node *member, const struct object_scope *);
};

struct transform {
    const char *name;
    const struct word *words;
    uint8_t word_count;

    void (*offer)(struct candidates *); /* another way to write a value */
    void (*columns)(struct grid *);     /* changes the columns of a table */
    void (*fields)(struct fields *);    /* writes some fields of an object, before the rest */
    void (*gather)(struct fields *);    /* rewrites them, after the rest */
};

#define TRANSFORM_WORDS(list) .words = (list), .word_count = COUNT_OF(list)

enum { MOST_TRANSFORMS = 16 };

/* In the order in which they are tried. NULL past the last. */
const struct transform *transform_at(size_t index);

/* Words count from 1. NULL past the last. */
const struct word *word_of_number(uint8_t number);

struct marker marker_parse(struct span key);

extern const struct transform transform_children, transform_copy, transform_default,
    transform_embedded, transform_empty, transform_json, transform_literal, transform_lookup,
    transform_order, transform_others, transform_parts, transform_prefix, transform_shared,
    transform_template;

#endif
