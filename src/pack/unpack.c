/* Telling the forms apart. restore.c undoes the markers. */
#include "pack/unpack.h"

#include <string.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/source.h"
#include "base/utf8.h"
#include "pack/marker.h"
#include "pack/restore.h"
#include "toon/decode/read.h"

enum { SHORTEST_FENCE = 3 };

static const char *first_visible(const char *text)
{
    text += strncmp(text, UTF8_BOM, UTF8_BOM_BYTES) == 0 ? UTF8_BOM_BYTES : 0;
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
    if (strncmp(open + width, "text", 4) == 0)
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

static bool refuse_unknown(void *context, const struct key *key, struct token token)
{
    (void)token;
    return !key || marker_parse(key->text, key->length).marker != MARKER_UNKNOWN ||
           restore_refuse_marker(key->text, key->length, context);
}

static cJSON *read_toon(struct memory_source memory, struct toon_decode_options options,
                        struct toon_error *error)
{
    options.name = NULL;
    cJSON *const tree =
        tree_read_toon(source_from_memory(&memory), &options, TREE_NUMBERS_AS_TEXT, error);
    if (!tree || restore_tree(tree, error))
        return tree;
    cJSON_Delete(tree);
    /* A tree has no places, but a second reading can give one to an unknown marker. */
    struct toon_error placed = { .status = TOON_OK };
    memory.offset = 0;
    options.listener = (struct toon_listener){ 0 };
    decode_tokens(source_from_memory(&memory), (struct consumer){ refuse_unknown, &placed },
                  &options, &placed);
    if (placed.status == TOON_EINPUT)
        *error = placed;
    return NULL;
}

cJSON *unpack_read(struct toon_source source, const struct toon_decode_options *options,
                   enum unpack_input input, struct toon_error *error)
{
    struct buffer text = { 0 };
    cJSON *tree = NULL;
    if (source_read_all(source, SIZE_MAX, &text, error) && remove_fence(&text, error)) {
        struct memory_source memory = { text.bytes, text.length, 0 };
        const bool slurp = input == UNPACK_JSON_LINES;
        const bool empty = input == UNPACK_NOT_EMPTY && *first_visible(text.bytes) == '\0';
        tree = slurp || empty || (options->refuse_foreign && is_json(text.bytes))
                   ? tree_read_json(source_from_memory(&memory), slurp, TREE_NUMBERS_AS_TEXT,
                                    options->listener, error)
                   : read_toon(memory, *options, error);
    }
    buffer_free(&text);
    return tree;
}
