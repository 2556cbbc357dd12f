#include "pack/forms.h"

#include <string.h>

#include "base/error.h"
#include "base/source.h"
#include "pack/layout.h"
#include "pack/marker.h"
#include "pack/prose.h"

enum { LONGEST_TOKEN = 128 }; /* bytes, in either vocabulary */

static const struct {
    const char *name, *language;
    char delimiter;
} forms[FORM_COUNT] = {
    [FORM_PRETTY_JSON] = { "pretty JSON", "json", 0 },
    [FORM_JSON] = { "compact JSON", "json", 0 },
    [FORM_TOON] = { "TOON, comma", "toon", ',' },
    [FORM_TOON_TAB] = { "TOON, tab", "toon", '\t' },
    [FORM_TOON_PIPE] = { "TOON, pipe", "toon", '|' },
    [FORM_PACKED] = { "packed TOON", "toon", ',' },
    [FORM_TEXT] = { "text", "text", 0 },
};

const char *form_name(enum form form)
{
    return forms[form].name;
}

static bool mimics_markers(const cJSON *node)
{
    for (const cJSON *child = node->child; child; child = child->next)
        if ((node->type & cJSON_Object && marker_is_mimicked(child->string)) ||
            mimics_markers(child))
            return true;
    return false;
}

static bool add_fence(struct buffer *text, const char *language)
{
    size_t width = 3;
    for (size_t i = 0, run = 0; i < text->length; i++) {
        run = text->bytes[i] == '`' ? run + 1 : 0;
        width = run < width ? width : run + 1;
    }
    const size_t opening = width + strlen(language) + 1;
    if (!buffer_reserve(text, opening + width + 1))
        return false;
    char *const body = memmove(text->bytes + opening, text->bytes, text->length);
    memset(text->bytes, '`', width);
    memcpy(text->bytes + width, language, opening - width);
    memset(body + text->length, '`', width);
    body[-1] = body[text->length + width] = '\n';
    buffer_set_length(text, opening + text->length + width + 1);
    return true;
}

/* Plain TOON of deep data is mostly indentation, and can be a thousand times as long as its JSON.
 * What cannot win is neither kept nor counted. */
struct draft {
    struct buffer text;
    uint64_t most_bytes;
};

static bool write_draft(void *context, const char *bytes, size_t size)
{
    struct draft *const draft = context;
    const struct toon_sink sink = buffer_sink(&draft->text);
    return draft->text.length > draft->most_bytes || sink.write(sink.context, bytes, size);
}

static bool render(const cJSON *data, const struct buffer *json, enum form form,
                   const struct form_options *options, struct draft *draft,
                   struct toon_error *error)
{
    struct buffer *const text = &draft->text;
    struct memory_source memory = { json->bytes, json->length, 0 };
    const struct toon_encode_options encoding = { .delimiter = forms[form].delimiter };
    if (form == FORM_TEXT)
        return prose_write(data, text, error);
    if (form == FORM_PACKED && data->child)
        return layout_packed(data, options->counter, !options->keeps_order, text, error);
    if (encoding.delimiter)
        toon_encode(source_from_memory(&memory), (struct toon_sink){ write_draft, draft },
                    &encoding, error);
    else if (form == FORM_PRETTY_JSON)
        tree_write_json(data, buffer_sink(text), TOON_JSON_PRETTY, error);
    else if (!buffer_append(text, json->bytes, json->length))
        error_memory(error);
    return !error_failed(error) && (buffer_append(text, "\n", 1) || error_memory(error));
}

bool form_choose(const cJSON *data, const struct form_options *options, struct buffer *text,
                 struct form_choice *choice, struct toon_error *error)
{
    unsigned rivals = options->forms;
    if (rivals & 1 << FORM_PACKED && mimics_markers(data))
        rivals &= ~(unsigned)FORMS_TOON;
    *choice = (struct form_choice){ .form = FORM_COUNT };
    struct buffer json = { 0 };
    struct draft draft = { 0 };
    struct buffer *const rival = &draft.text;
    tree_write_json(data, buffer_sink(&json), TOON_JSON_COMPACT, error);
    for (enum form form = 0; form < FORM_COUNT && !error_failed(error); form++) {
        struct form_cost *const cost = &choice->costs[form];
        const bool must_count = options->measured & 1U << form || choice->form == FORM_COUNT;
        draft.most_bytes =
            must_count ? UINT64_MAX : choice->costs[choice->form].tokens * LONGEST_TOKEN;
        rival->length = 0;
        if (!((rivals | options->measured) & 1U << form) ||
            !render(data, &json, form, options, &draft, error) || rival->length > draft.most_bytes)
            continue;
        if (options->fence && !add_fence(rival, forms[form].language)) {
            error_memory(error);
            break;
        }
        cost->bytes = rival->length;
        toon_count_buffer(options->counter, rival->bytes, rival->length, &cost->tokens, error);
        if (rivals & 1U << form &&
            (choice->form == FORM_COUNT || cost->tokens < choice->costs[choice->form].tokens)) {
            const struct buffer spare = *text;
            *text = *rival;
            *rival = spare;
            choice->form = form;
        }
    }
    buffer_free(&json);
    buffer_free(rival);
    return !error_failed(error);
}
