/* Reading entries.jsonl, whatever wrote it: an entry is an object of any shape, on one line or
 * several, and a damaged one costs only itself. */
#ifndef FACTS_ENTRIES_H
#define FACTS_ENTRIES_H

#include "tree/tree.h"

/* Those before ENTRY_ID are searched. From ENTRY_CONCEPTS to there, older entries have them. */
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
    ENTRY_DATE,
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

static inline struct span entry_text(const struct entry *entry, enum entry_text text)
{
    return (struct span){ entry->text[text].bytes, entry->text[text].length };
}

/* These move the position of the file. The error is already begun. */
bool entries_scan(FILE *file, const struct entry_visitor *visitor, struct toon_error *error);
bool entries_load(struct tree *tree, FILE *file, struct entry_place place, struct node *entry);

#endif
