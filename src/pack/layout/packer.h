/* What layouts and transforms share: where a value stands, and what a way of writing it costs.
 * Packing cannot fail on the way: a failure goes to the tree's error, and spoils the result. */
#ifndef PACK_LAYOUT_PACKER_H
#define PACK_LAYOUT_PACKER_H

#include "pack/layout/estimator.h"
#include "pack/transform.h"
#include "tree/write_toon.h"

/* Deeper values are written as JSON. This bounds how often a value is counted, and keeps packed
 * TOON within TOON_MAX_DEPTH. */
enum { PACK_MAX_LEVELS = 16 };

/* Up to this node_size a container is counted whole, and above it by this many of its items. */
enum { SMALL_SIZE = 32 << 10, SAMPLE_ITEMS = 48 };

struct packer {
    struct tree *tree;
    struct estimator estimator;
    struct tree_writer writer;
    bool keeps_columns;                                      /* in their order */
    const struct transform *transforms[MOST_TRANSFORMS + 1]; /* those that may be used, and NULL */
};

struct place {
    struct label label;
    uint8_t level;
    bool item;    /* of a list */
    bool partial; /* an object here gets more fields when it is unpacked */
    bool partial_items;
    bool in_string; /* in JSON that a string holds */
    bool in_loose_rows;
    bool is_part;    /* of a value that a transform has cut up already */
    bool holds_text; /* the strings here are to be added to, so they must stay strings */
    const struct column *column; /* for this object, if one around it was surveyed */
};

/* A value with its markers, named by its key. */
struct draft {
    struct node node;
    uint64_t tokens;
    uint64_t json; /* about what the value takes as JSON */
};

#define NO_DRAFT ((struct draft){ .tokens = UINT64_MAX })

/* The ways of writing one value. */
struct candidates {
    struct packer *packer;
    const struct node *value;
    struct place place;
    uint64_t size;
    struct node sample; /* the value, or some of its items */
    double scale;       /* from the sample's tokens to the value's */
    struct draft best;
    bool orders_differ; /* among its records, as a table found */
};

/* It needs closing whether or not this succeeds, and must not move meanwhile. */
bool packer_open(struct packer *packer, struct tree *tree, struct count_cache *cache,
                 const struct transform *left_out);
void packer_close(struct packer *packer);

/* The next transform that may be used, from *index on. NULL after the last, and after a failure. */
static inline const struct transform *packer_next_transform(const struct packer *packer,
                                                            size_t *index)
{
    return tree_failed(packer->tree) ? NULL : packer->transforms[(*index)++];
}

/* Gives the node the place's key, and counts it there. */
struct draft packer_draft(struct packer *packer, struct node node, struct place place);

/* Counts a node that has its key. */
struct draft packer_weigh(struct packer *packer, struct node node, struct place place);

/* A draft as a list item or the root, where a key needs an object around it. */
struct node packer_unkeyed(struct packer *packer, struct node node);

uint64_t packer_count(const struct packer *packer, struct span text);

/* About what a value takes in a cell, with its delimiter. */
uint64_t packer_cell_tokens(struct packer *packer, const struct node *cell);

/* The item that stands `index`th in a sample of `sampled` of `count` items. */
size_t sample_index(size_t index, size_t sampled, size_t count);

void candidates_open(struct candidates *candidates, struct packer *packer, const struct node *value,
                     struct place place);

/* Keeps the draft if it is the cheapest so far, else frees all that was made since the mark. */
void candidates_offer(struct candidates *candidates, struct draft draft, struct tree_mark mark);

/* The place with one more word in its marker. */
struct place place_marked(struct packer *packer, struct place place, const char *word,
                          struct span argument);

/* The place of a member of the object, or with no label of an item of the array, at `place`. */
struct place place_inside(struct place place, struct label label);

#endif
