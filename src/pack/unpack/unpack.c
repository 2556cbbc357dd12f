/* Telling the forms apart. restore.c undoes the markers. */
#include "pack/unpack/unpack.h"

#include <inttypes.h>

#include "base/fence.h"
#include "base/handler.h"
#include "base/source.h"
#include "base/utf8.h"
#include "pack/unpack/restore.h"
#include "toon/decode/read.h"
#include "tree/io.h"

enum { MOST_GROWTH = 1000, LEAST_LIMIT = HELD_MIB << 20 };

uint64_t unpack_limit(uint64_t bytes)
{
    return bytes > LEAST_LIMIT / MOST_GROWTH ? bytes * MOST_GROWTH : LEAST_LIMIT;
}

static const char *first_visible(const char *text)
{
    text += text_starts(text, UTF8_BOM) ? UTF8_BOM_BYTES : 0;
    return text + strspn(text, " \t\r\n");
}

/* Blanks the opening line, so that places keep their line numbers, and cuts the closing one. A
 * lone line of backticks is a string. */
static bool remove_fence(struct buffer *text, struct toon_error *error)
{
    char *const open = text->bytes + (first_visible(text->bytes) - text->bytes);
    const size_t width = strspn(open, "`");
    char *const body = open + strcspn(open, "\n");
    if (width < SHORTEST_FENCE || *first_visible(body) == '\0')
        return true;
    const char *close = text->bytes + text->length;
    while (close > body && strchr(" \t\r\n", close[-1]))
        close--;
    const char *const end = close;
    while (close > body && close[-1] == '`')
        close--;
    if ((size_t)(end - close) < width || close[-1] != '\n')
        return error_set(error, TOON_EINPUT, "the input does not end by closing its code fence");
    if (text_starts(open + width, "text"))
        return error_set(error, TOON_EINPUT, "the text format cannot be unpacked");
    memset(open, ' ', (size_t)(body - open));
    buffer_set_length(text, (size_t)(close - text->bytes));
    return true;
}

/* Scalars mean the same in both formats, but only JSON has the escapes \b and \f. */
static bool is_json(const char *text)
{
    text = first_visible(text);
    if (*text != '"')
        return *text == '{' || (*text == '[' && !decode_starts_like_header(text));
    for (text++; *text && *text != '"'; text++)
        text += *text == '\\' && text[1];
    return *text == '"' && strchr("\r\n", text[1]);
}

/* No line of JSON starts as a comment does. */
static size_t length_before_comments(struct span text)
{
    size_t length = text.length;
    for (size_t at = length; at-- > 1;) {
        if (text.text[at - 1] != '\n' || strchr("\r\n", text.text[at]))
            continue;
        if (text.text[at] != '#')
            break;
        length = at;
    }
    return length;
}

static bool read_json(struct tree *tree, struct toon_memory memory,
                      const struct unpack_options *options, struct node *root)
{
    const unsigned flags = (options->input == UNPACK_JSON_LINES ? TREE_SLURP : 0U) |
                           (options->decoding.lenient ? TREE_LENIENT : 0U);
    memory.length = length_before_comments((struct span){ memory.bytes, memory.length });
    return tree_read_json(tree, toon_memory_source(&memory), flags, options->decoding.listener,
                          root);
}

static bool refuse_unknown(void *context, const struct key *key, struct event event)
{
    (void)event;
    return !key || marker_parse((struct span){ key->text, key->length }).known ||
           restore_refuse_marker((struct span){ key->text, key->length }, context);
}

/* A tree has no places, but a second reading can give one to an unknown marker. */
static void place_unknown_marker(struct toon_memory memory, struct toon_decode_options options,
                                 struct toon_error *error)
{
    struct toon_error placed = { .status = TOON_OK };
    options.listener = (struct toon_listener){ 0 };
    decode_events(toon_memory_source(&memory), (struct consumer){ refuse_unknown, &placed },
                  &options, &placed);
    if (placed.status == TOON_EINPUT && strcmp(placed.reason, error->reason) == 0)
        *error = placed;
}

static bool read_toon(struct tree *tree, struct toon_memory memory,
                      const struct unpack_options *options, struct node *root)
{
    const uint64_t limit = options->limit ? options->limit : unpack_limit(memory.length);
    struct toon_memory reading = memory;
    struct restorer restorer = { .tree = tree, .allowance = limit };
    const uint64_t held = options->limit * (sizeof(struct node) / NODE_WEIGHT);
    if (!tree_read_toon_as_spelled(tree, toon_memory_source(&reading), &options->decoding,
                                   &restorer.allowance, held > LEAST_LIMIT ? held : LEAST_LIMIT,
                                   root) &&
        tree_failed(tree))
        return false;
    if (restorer.allowance > 0 && restore_document(&restorer, root) &&
        node_size(root, limit) <= limit)
        return true;
    if (tree->error->status == TOON_EINPUT)
        place_unknown_marker(memory, options->decoding, tree->error);
    if (tree_failed(tree))
        return false;
    return error_set(tree->error, TOON_ELIMIT,
                     "unpacked, this would take more than %" PRIu64
                     " MiB; --unpack-limit raises that",
                     limit >> 20);
}

bool unpack_read(struct tree *tree, struct toon_source source, const struct unpack_options *options,
                 struct node *root)
{
    struct buffer text = { 0 };
    bool read =
        source_read_all(source, SIZE_MAX, &text, tree->error) && remove_fence(&text, tree->error);
    if (read) {
        const struct toon_memory memory = { text.bytes, text.length, 0 };
        const bool slurp = options->input == UNPACK_JSON_LINES;
        const bool empty = options->input == UNPACK_NOT_EMPTY && *first_visible(text.bytes) == '\0';
        read = slurp || empty || (options->decoding.refuse_foreign && is_json(text.bytes))
                   ? read_json(tree, memory, options, root)
                   : read_toon(tree, memory, options, root);
    }
    buffer_free(&text);
    return read && tree_walk(root, consumer_of_nothing(), tree->error);
}

static bool stop_at_marker(void *context, const struct key *key, struct event event)
{
    bool *const found = context;
    (void)event;
    const struct marker marker =
        marker_parse(key ? (struct span){ key->text, key->length } : span_of(""));
    *found = marker.known && marker.count > 0;
    return !*found;
}

bool unpack_is_needed(struct span start, const struct toon_decode_options *options)
{
    struct toon_decode_options quiet = *options;
    struct toon_error ignored = { .status = TOON_OK };
    bool found = false;
    quiet.listener = (struct toon_listener){ 0 };
    if (span_search(start, span_of("(=")))
        decode_events(toon_memory_source(&(struct toon_memory){ start.text, start.length, 0 }),
                      (struct consumer){ stop_at_marker, &found }, &quiet, &ignored);
    return found;
}
