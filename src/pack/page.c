#include "pack/page.h"

#include "pack/marker.h"
#include "toon/encode/writer.h"
#include "tree/node.h"

bool page_open(struct page *page, struct toon_counter *counter, struct toon_error *error)
{
    *page = (struct page){ .counter = counter, .error = error };
    return json_writer_open(&page->json, buffer_sink(&page->scratch), TOON_JSON_COMPACT, error) &&
           ((buffer_append(&page->text, "", 0) && buffer_append(&page->scratch, "", 0)) ||
            error_memory(error));
}

void page_close(struct page *page)
{
    json_writer_close(&page->json);
    buffer_free(&page->scratch);
}

uint64_t page_count(struct page *page, const char *text, size_t length)
{
    uint64_t tokens = 0;
    if (length > 0 && !error_failed(page->error))
        toon_count_buffer(page->counter, text, length, &tokens, page->error);
    return tokens;
}

struct page_mark page_mark(struct page *page)
{
    page->tokens +=
        page_count(page, page->text.bytes + page->counted, page->text.length - page->counted);
    page->counted = page->text.length;
    return (struct page_mark){ page->counted, page->tokens };
}

uint64_t page_erase(struct page *page, struct page_mark mark)
{
    const uint64_t tokens = page_mark(page).tokens - mark.tokens;
    page->text.length = page->counted = mark.length;
    page->tokens = mark.tokens;
    return tokens;
}

void page_bytes(struct page *page, const char *bytes, size_t length)
{
    if (!buffer_append(&page->text, bytes, length))
        error_memory(page->error);
}

void page_byte(struct page *page, char byte)
{
    page_bytes(page, &byte, 1);
}

static void put_scratch(struct page *page, bool quoted)
{
    const struct buffer *const scratch = &page->scratch;
    if (!quoted) {
        page_bytes(page, scratch->bytes, scratch->length);
        return;
    }
    struct output *const output = &page->json.output;
    output->sink = buffer_sink(&page->text);
    escape_write(output, token_of(TOON_STRING, scratch->bytes, scratch->length, SPELLING_RAW),
                 DIALECT_TOON);
    output_flush(output);
    output->sink = buffer_sink(&page->scratch);
}

static void add_scratch(struct page *page, const char *bytes, size_t length)
{
    if (!buffer_append(&page->scratch, bytes, length))
        error_memory(page->error);
}

void page_key(struct page *page, const char *name, unsigned marker)
{
    if (!marker && marker_is_mimicked(name))
        marker = MARKER_LITERAL;
    page->scratch.length = 0;
    if (name && !node_append_key(&page->scratch, name))
        error_memory(page->error);
    if (marker) {
        add_scratch(page, " ", name != NULL);
        add_scratch(page, marker_text(marker), strlen(marker_text(marker)));
    }
    put_scratch(page, !is_identifier(page->scratch.bytes, page->scratch.length));
}

void page_start(struct page *page, struct spot spot)
{
    for (uint8_t level = 1; level <= spot.level; level++)
        page_bytes(page, spot.hyphen && level == spot.level ? "- " : "  ", 2);
    if (spot_has_key(spot))
        page_key(page, spot.name, spot.marker);
}

void page_brackets(struct page *page, size_t count, bool keyed, char delimiter)
{
    char text[32];
    const int length = snprintf(text, sizeof text, "[%zu%s%.*s]", count, keyed ? ":" : "",
                                delimiter != ',', &delimiter);
    page_bytes(page, text, (size_t)length);
}

void page_scalar(struct page *page, const cJSON *scalar, char delimiter)
{
    const struct buffer *const string = &page->scratch;
    if (!value_is_string(scalar)) {
        const char *const text = scalar->valuestring    ? scalar->valuestring
                                 : cJSON_IsNull(scalar) ? "null"
                                 : cJSON_IsTrue(scalar) ? "true"
                                                        : "false";
        page_bytes(page, text, strlen(text));
    } else if (value_string(scalar, &page->scratch, page->error)) {
        put_scratch(page, escape_is_needed(string->bytes, string->length) ||
                              needs_quotes(string->bytes, string->length, delimiter));
    }
}

/* Outside its own strings, which TOON passes over too, JSON holds no tab and no pipe. */
void page_json(struct page *page, const cJSON *node, char delimiter, bool starts_row)
{
    page->scratch.length = 0;
    page->json.follows_value = false;
    tree_walk(node, page->json.consumer, page->error);
    output_flush(&page->json.output);
    if (page->scratch.length > TOON_MAX_TOKEN / 2)
        page->tokens += UINT32_MAX; /* too long for a decoder, so it must lose */
    put_scratch(page, starts_row || !value_is_container(node) ||
                          (delimiter == ',' && strchr(page->scratch.bytes, ',')));
}
