#include "pack/layout.h"

#include "pack/marker.h"
#include "pack/parts.h"
#include "pack/sheet.h"

struct layout {
    struct page page;
    bool may_reorder;
};

/* The best way so far to write a value lies between two marks, and a rival is written after it. */
struct contest {
    struct page_mark start, end;
};

static void write_value(struct layout *layout, const cJSON *node, struct spot spot);

static bool rival_has_lost(const struct page *page, const struct contest *contest)
{
    return contest->end.length > contest->start.length &&
           page->tokens - contest->end.tokens > contest->end.tokens - contest->start.tokens;
}

/* A tie goes to the rival, so the plainest way comes last. */
static void judge(struct page *page, struct contest *contest)
{
    const struct page_mark now = page_mark(page);
    if (!rival_has_lost(page, contest)) {
        const size_t length = now.length - contest->end.length;
        memmove(page->text.bytes + contest->start.length, page->text.bytes + contest->end.length,
                length);
        contest->end =
            (struct page_mark){ contest->start.length + length,
                                contest->start.tokens + now.tokens - contest->end.tokens };
    }
    page_erase(page, contest->end);
}

static void write_json(struct page *page, const cJSON *node, struct spot spot)
{
    spot.marker = MARKER_JSON;
    page_start(page, spot);
    page_bytes(page, ": ", 2);
    page_json(page, node, 0, false);
    page_byte(page, '\n');
}

static void write_inline(struct page *page, const cJSON *array, struct spot spot, char delimiter)
{
    page_start(page, spot);
    page_brackets(page, (size_t)cJSON_GetArraySize(array), false, delimiter);
    page_bytes(page, ": ", 2);
    for (const cJSON *item = array->child; item; item = item->next) {
        page_scalar(page, item, delimiter);
        page_byte(page, (char)(item->next ? delimiter : '\n'));
    }
}

/* Writes an object's key, if it has one. Returns the spot of its first field. */
static struct spot open_object(struct page *page, struct spot spot)
{
    if (!spot_has_key(spot))
        return spot;
    page_start(page, spot);
    page_bytes(page, ":\n", 2);
    return (struct spot){ .level = (uint8_t)(spot.level + 1) };
}

/* Writes an array's header. Returns the spot of its items. */
static struct spot open_list(struct page *page, const cJSON *array, struct spot spot)
{
    page_start(page, spot);
    page_brackets(page, (size_t)cJSON_GetArraySize(array), false, ',');
    page_bytes(page, ":\n", 2);
    const bool is_item = spot.hyphen && !spot_has_key(spot);
    return (struct spot){ .level = (uint8_t)(spot.level + 2 - is_item), .hyphen = true };
}

/* One member after another, as fields or as list items. */
static void write_members(struct layout *layout, const cJSON *container, struct spot spot,
                          const struct contest *contest)
{
    struct page *const page = &layout->page;
    const bool list = cJSON_IsArray(container);
    spot = list ? open_list(page, container, spot) : open_object(page, spot);
    for (const cJSON *member = container->child; member; member = member->next) {
        if (error_failed(page->error) || (contest && rival_has_lost(page, contest)))
            return;
        spot.name = list ? NULL : member->string;
        write_value(layout, member, spot);
        spot.hyphen = list;
    }
}

/* Writes what comes before rows that leave the constants out. Returns the spot of those rows. */
static struct spot write_constants(struct layout *layout, const cJSON *constants, struct spot spot)
{
    spot = open_object(&layout->page, spot);
    spot.marker = MARKER_SHARED;
    write_members(layout, constants, spot, NULL);
    return (struct spot){ .marker = MARKER_ROWS, .level = spot.level };
}

static void write_table(struct layout *layout, const struct grid *grid, struct spot spot)
{
    struct page *const page = &layout->page;
    struct sheet sheet = { .grid = grid, .page = page, .spot = spot, .delimiter = ',' };
    if (spot.hyphen && !spot.name) /* TOON has no table as a list item */
        sheet.spot.marker = MARKER_ROWS;
    cJSON *const constants = grid_constants(grid, page->error);
    if (constants) {
        const struct page_mark start = page_mark(page);
        struct sheet narrow = sheet;
        narrow.without_constants = true;
        narrow.spot = write_constants(layout, constants, spot);
        const uint64_t stated = page_mark(page).tokens - start.tokens;
        if (stated + sheet_estimate(&narrow) < sheet_estimate(&sheet))
            sheet = narrow;
        else
            page_erase(page, start);
    }
    cJSON_Delete(constants);
    sheet_tune(&sheet, layout->may_reorder);
    sheet_write(&sheet);
}

static void write_parts(struct layout *layout, const cJSON *parts, struct spot spot)
{
    spot.marker = MARKER_PARTS;
    spot = open_list(&layout->page, parts, spot);
    for (const cJSON *part = parts->child; part; part = part->next) {
        struct grid grid;
        if (grid_survey(&grid, part, &layout->page))
            write_table(layout, &grid, spot);
        else
            write_value(layout, part, spot);
        grid_free(&grid);
    }
}

static void try_tables(struct layout *layout, const cJSON *container, struct spot spot,
                       struct contest *contest)
{
    struct page *const page = &layout->page;
    struct grid grid;
    cJSON *parts = NULL;
    if (grid_survey(&grid, container, page)) {
        write_table(layout, &grid, spot);
        judge(page, contest);
        parts = parts_by_value(&grid, contest->end.tokens - contest->start.tokens, page);
    } else if (cJSON_IsArray(container)) {
        parts = parts_by_kind(container, page->error);
    }
    grid_free(&grid);
    if (parts) {
        write_parts(layout, parts, spot);
        judge(page, contest);
    }
    cJSON_Delete(parts);
}

/* With no keys and no quotes to save, the hyphens and headers of a list can only cost more. */
static bool is_only_arrays_of_numbers(const cJSON *node)
{
    for (const cJSON *item = cJSON_IsArray(node) ? node->child : NULL; item; item = item->next)
        if (!is_only_arrays_of_numbers(item))
            return false;
    return cJSON_IsArray(node) || value_is_number(node);
}

static void write_container(struct layout *layout, const cJSON *container, struct spot spot)
{
    struct page *const page = &layout->page;
    struct contest contest = { page_mark(page), page_mark(page) };
    bool flat = cJSON_IsArray(container), has_strings = false;
    for (const cJSON *item = container->child; flat && item; item = item->next) {
        flat = !value_is_container(item);
        has_strings |= value_is_string(item);
    }
    if (flat) {
        for (size_t i = has_strings ? strlen(PACK_DELIMITERS) : 1; i-- > 0;) {
            write_inline(page, container, spot, PACK_DELIMITERS[i]);
            judge(page, &contest);
        }
        return;
    }
    write_json(page, container, spot);
    judge(page, &contest);
    if (spot.level >= PACK_MAX_LEVELS || is_only_arrays_of_numbers(container))
        return;
    try_tables(layout, container, spot, &contest);
    write_members(layout, container, spot, &contest);
    judge(page, &contest);
}

static void write_value(struct layout *layout, const cJSON *node, struct spot spot)
{
    struct page *const page = &layout->page;
    if (node->child) {
        write_container(layout, node, spot);
        return;
    }
    page_start(page, spot);
    if (cJSON_IsObject(node)) {
        if (!spot.name && !error_failed(page->error))
            page->text.length--; /* the space after the hyphen */
        page_bytes(page, ":", spot.name != NULL);
    } else if (cJSON_IsArray(node)) {
        page_bytes(page, spot.name ? ": []" : "[0]:", 4);
    } else {
        page_bytes(page, ": ", spot.name ? 2 : 0);
        page_scalar(page, node, ',');
    }
    page_byte(page, '\n');
}

bool layout_packed(const cJSON *container, struct toon_counter *counter, bool may_reorder,
                   struct buffer *text, struct toon_error *error)
{
    struct layout layout = { .may_reorder = may_reorder };
    if (page_open(&layout.page, counter, error))
        write_container(&layout, container, (struct spot){ 0 });
    page_close(&layout.page);
    buffer_free(text);
    *text = layout.page.text;
    return !error_failed(error);
}
