/* The records in the data, and their fields. */
#ifndef PACK_RECORDS_H
#define PACK_RECORDS_H

#include "pack/values.h"

struct field {
    const char *name;
    const char *path, *fallback; /* the fallback may be NULL */
};

struct fields {
    const struct field *items;
    size_t count;
};

struct record {
    cJSON *node;
    cJSON *list;  /* NULL for a record that is a whole input, and cannot be dropped */
    size_t place; /* in the input */
    cJSON *worth; /* its own copy of what it is ranked by, or NULL */
};

struct records {
    struct record *items;
    size_t count, capacity;
};

/* A key, or keys and array indexes between dots. NULL if the record has no such thing. */
cJSON *record_get(const cJSON *record, const char *path);
cJSON *record_field(const cJSON *record, const struct field *field);

/* Keeps only these fields. With `fills`, those that are missing become null. */
bool record_project(cJSON *record, struct fields fields, bool fills, struct toon_error *error);

/* Appends the elements of an array. An object gives those of the arrays of objects that it wraps,
 * unless it has none or suits the `wanted` fields as well as they do; then it is the record. */
bool records_find(struct records *records, cJSON *data, struct fields wanted,
                  struct toon_error *error);
void records_free(struct records *records);

bool records_have(struct records records, const struct field *field);

/* Fails, and lists the fields there are, if there are records and none has the field. */
bool records_require(struct records records, const struct field *field, struct toon_error *error);

#endif
