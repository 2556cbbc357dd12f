/* What is to be packed, and how. */
#ifndef PACK_OPTIONS_H
#define PACK_OPTIONS_H

#include "pack/forms.h"
#include "pack/records/edit.h"

struct section {
    const char *name; /* or NULL; the preset names those that have none */
    struct node data;
    /* For the preset to set: its columns, and each record's index among the hits of its input. */
    struct fields_named fields;
    const uint32_t *places;
};

struct pack_options {
    const char *path, *by; /* or NULL */
    struct fields_named fields, drops;
    const struct cut *cuts;
    size_t cut_count;
    bool drops_empty, rounds, rag;
    uint16_t decimals;
    struct form_options form;   /* no forms: the cheapest, or with the preset, its own */
    uint64_t max_tokens;        /* 0 for no limit */
    struct toon_listener notes; /* hears what was taken for the records, and what was dropped */
    struct node *report;        /* unless NULL, gets an object that says which records were kept */
    struct toon_listener why;   /* hears why arrays are not plain tables */
};

#endif
