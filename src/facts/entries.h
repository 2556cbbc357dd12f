/* Reading entries.jsonl, whatever wrote it: an entry is an object of any shape, on one line or
 * several, and a damaged one costs only itself. */
#ifndef FACTS_ENTRIES_H
#define FACTS_ENTRIES_H

#include "base/buffer.h"
#include "toon_cjson.h"

/* Those before ENTRY_ID are searched. From ENTRY_CONCEPTS on, they are fields of older entries. */
enum entry_text {
    ENTRY_TITLE,
    ENTRY_SUMMARY,
    ENTRY_TAGS,
    ENTRY_CONCEPTS,
    ENTRY_KEYWORDS,
    ENTRY_PROBLEM,
    ENTRY_SOLUTION,
    ENTRY_INSIGHT,
    ENTRY_URL,
    ENTRY_ID,
    ENTRY_TEXTS
};
extern const char *const entry_text_names[ENTRY_TEXTS];

struct entry_place {
    uint64_t start, end; /* offsets in the file */
};

struct entry {
    struct buffer text[ENTRY_TEXTS]; /* a space follows each item of an array */
    struct entry_place place;
};

struct entry_visitor {
    bool (*visit)(void *context, const struct entry *entry); /* false if memory ran out */
    void *context;
    struct toon_listener listener; /* warned of each damaged entry; may be zeroed */
};

/* NULL, with no error, if there is no such file. */
FILE *entries_open(const char *path, struct toon_error *error);

/* These take an error that is already begun, and move the position of the file. */
bool entries_scan(FILE *file, const struct entry_visitor *visitor, struct toon_error *error);
cJSON *entries_load(FILE *file, struct entry_place place, struct toon_error *error);

#endif
