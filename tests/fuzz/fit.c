/* Any bytes fit their budget as UTF-8, text that fits is untouched, and all that goes is accounted
 * for. The first byte chooses the budget and a query, and the second how often the rest is
 * repeated. */
#include <stdlib.h>

#include "../unit/fitting.h"
#include "base/utf8.h"
#include "fit/segment.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static bool has(struct span text, const char *part)
{
    return span_search(text, span_of(part)) != NULL;
}

/* The checks know nothing of cleaning, nor of a run of line breaks that makes several units. */
static bool is_clean(struct span text)
{
    size_t breaks = 0;
    for (size_t i = 0; i < text.length && breaks < UINT8_MAX; i++)
        breaks = is_line_break(text.text[i]) ? breaks + 1 : 0;
    return breaks < UINT8_MAX && scan_valid_utf8(text.text, text.length) == text.length &&
           !has(text, "\x1B") && !has(text, "^[[") && !span_starts(text, UTF8_BOM);
}

static bool has_stamp(struct span text)
{
    for (size_t i = 0; i + 3 < text.length; i++)
        if (text.text[i] == ':' && text.text[i + 3] == ':')
            return true;
    return false;
}

static bool is_accounted_for(struct span input, const struct fit_options *options,
                             const struct fitted *fitted)
{
    struct toon_error error = { .status = TOON_OK };
    struct blocks blocks;
    struct tree tree;
    tree_open(&tree, &error);
    bool right = find_blocks(&tree, input, SIZE_MAX, &blocks);
    if (right && blocks.count == 0)
        right = is_untouched_if_it_fits(input, options, fitted) &&
                (has_stamp(input) || accounts_for_text(input, fitted));
    else if (right && blocks.found->text.length == input.length && !blocks.found->item_lines &&
             input.length < 100000 && !has(input, "left out") && !has(input, "\\u") &&
             !has_stamp(input))
        right = accounts_for_json(blocks.found->value, input.length, fitted);
    tree_close(&tree);
    return right;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct toon_counter *counter;
    if (size < 3)
        return 0;
    if (!counter)
        counter = toon_counter_new(TOON_O200K_BASE, NULL);
    const struct fit_options options = { counter, FIT_FEWEST_TOKENS + bytes[0],
                                         .query = bytes[0] % 4 ? NULL : "a error 1" };
    struct buffer text = { 0 };
    struct fitted fitted;
    for (unsigned copies = bytes[1] < 128 ? 1 : bytes[1] - 127U; copies > 0; copies--)
        if (!buffer_append(&text, (const char *)bytes + 2, size - 2))
            abort();
    const struct span input = { text.bytes, text.length };
    if (!fits_its_budget(input, &options, &fitted) ||
        (is_clean(input) && !span_starts(fitted_text(&fitted), "# binary data: ") &&
         !is_accounted_for(input, &options, &fitted)))
        abort();
    buffer_free(&fitted.text);
    buffer_free(&text);
    return 0;
}
