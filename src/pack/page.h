/* Packed TOON as it is written: its spelling, and its tokens so far. No token spans two lines, so
 * the counts of lines add up, and each is counted once. Writing cannot fail: a failure goes to
 * the error, and the text is then worthless. */
#ifndef PACK_PAGE_H
#define PACK_PAGE_H

#include "json/writer.h"
#include "pack/values.h"
#include "toon_tokens.h"

struct page {
    struct buffer text;
    size_t counted; /* the bytes that `tokens` is for */
    uint64_t tokens;
    struct toon_counter *counter;
    struct toon_error *error;
    struct json_writer json;
    struct buffer scratch;
};

struct page_mark {
    size_t length;
    uint64_t tokens;
};

/* Where a value stands. */
struct spot {
    const char *name; /* NULL for the root, a list item, or a marker that stands alone */
    unsigned marker;
    uint8_t level; /* of indentation; a list item is at the level of its fields */
    bool hyphen;   /* the line starts a list item */
};

static inline bool spot_has_key(struct spot spot)
{
    return spot.name || spot.marker;
}

/* It needs closing whether or not this succeeds, and must not move meanwhile. Closing leaves
 * `text` for the caller to free. */
bool page_open(struct page *page, struct toon_counter *counter, struct toon_error *error);
void page_close(struct page *page);

/* Counts what is new. */
struct page_mark page_mark(struct page *page);

/* Takes back what follows the mark. Returns its tokens. */
uint64_t page_erase(struct page *page, struct page_mark mark);

/* The tokens of a text that is not on the page. */
uint64_t page_count(struct page *page, const char *text, size_t length);

void page_bytes(struct page *page, const char *bytes, size_t length);
void page_byte(struct page *page, char byte);
void page_key(struct page *page, const char *name, unsigned marker);

/* The indentation, and any hyphen and key. */
void page_start(struct page *page, struct spot spot);

/* `[3]`, `[3:|]`. */
void page_brackets(struct page *page, size_t count, bool keyed, char delimiter);
void page_scalar(struct page *page, const cJSON *scalar, char delimiter);

/* Compact JSON as a TOON string. It goes unquoted where every decoder must read it the same,
 * which it never is at the start of a row. `delimiter` is 0 outside tables. */
void page_json(struct page *page, const cJSON *node, char delimiter, bool starts_row);

#endif
