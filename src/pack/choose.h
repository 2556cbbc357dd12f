/* What the user wants of the records: which fields, how short, and which matter most. */
#ifndef PACK_CHOOSE_H
#define PACK_CHOOSE_H

#include "pack/records.h"

struct cut {
    const char *field;
    uint64_t characters;
};

struct choices {
    struct fields fields;
    const struct cut *cuts;
    size_t cut_count;
    bool rounds;
    uint16_t decimals;
    struct field by; /* no path: by place */
    bool rag;
};

struct section {
    const char *name; /* or NULL; the preset names those that have none */
    cJSON *data;
    struct fields fields; /* set by choose_records, as is the next */
    size_t end;           /* of its records */
};

/* The field with the fallback that the preset knows for it, if any. */
struct field preset_field(const char *name, const char *path);

/* Edits the data of the sections in place, and lists their records in order. */
bool choose_records(struct section *sections, size_t count, const struct choices *choices,
                    struct records *records, struct toon_error *error);

#endif
