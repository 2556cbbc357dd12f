#include "api/packing.h"

#include <inttypes.h>
#include <stdlib.h>

#include "api/tokenizer.h"
#include "tree/io.h"

static void explain_choice(const struct form_choice *choice, const struct toon_listener *notes)
{
    for (enum form form = 0; form < FORM_COUNT; form++)
        if (choice->costs[form].tokens > 0)
            listener_note(notes, "%-12s %8" PRIu64 " tokens", form_name(form),
                          choice->costs[form].tokens);
    const uint64_t json = choice->costs[FORM_JSON].tokens;
    const uint64_t chosen = choice->costs[choice->chosen.form].tokens;
    const uint64_t apart = chosen > json ? chosen - json : json - chosen;
    if (choice->chosen.form == FORM_JSON)
        listener_note(notes, "chose %s", form_name(choice->chosen.form));
    else
        listener_note(notes, "chose %s, which %s %" PRIu64 " tokens (%.1f%%) against compact JSON",
                      form_name(choice->chosen.form), chosen > json ? "loses" : "saves", apart,
                      100.0 * (double)apart / (double)json);
}

bool pack_sections(struct tree *tree, struct section *sections, size_t count,
                   const struct pack_settings *settings, struct toon_listener notes,
                   struct rendering *rendering)
{
    struct pack_options options = settings->options;
    struct form_choice choice;
    options.form.counter = toon_counter_open(settings->tokenizer, tree->error);
    options.notes = notes;
    options.why = settings->explain ? notes : (struct toon_listener){ 0 };
    const bool packed = options.form.counter && pack(tree, sections, count, &options, &choice);
    toon_counter_free(options.form.counter);
    if (!packed)
        return false;
    if (options.why.notice)
        explain_choice(&choice, &notes);
    *rendering = choice.chosen;
    return true;
}

static char *report_text(const struct node *report, struct toon_error *error)
{
    struct buffer text = { 0 };
    tree_write_json(report, buffer_sink(&text), TOON_JSON_COMPACT, error);
    return buffer_release(&text, NULL, error);
}

char *toon_pack_with_report(struct toon_source json, size_t *result_length,
                            const struct toon_option *options, const struct toon_listener *listener,
                            char **report, struct toon_error *error)
{
    const struct toon_listener notes = listener_or_none(listener);
    struct toon_error spare;
    struct node summary = node_of(TOON_NULL);
    struct tree tree;
    struct pack_settings settings = { &tree, .options.report = report ? &summary : NULL };
    const struct option_group groups[] = {
        { packing_options, &settings },
        { checked_tokenizer_options, &settings.tokenizer },
        { 0 },
    };
    struct rendering rendering;
    struct buffer text = { 0 };
    tree_open(&tree, error = error_begin(error, &spare));
    options_apply(groups, options, error);
    pack_check_options(&settings, error);
    struct section section = { .name = settings.name };
    if (!error_failed(error) &&
        tree_read_json(&tree, json, settings.reading, notes, &section.data) &&
        pack_sections(&tree, &section, 1, &settings, notes, &rendering))
        form_write(&rendering, buffer_sink(&text), error);
    char *const reported = report && !error_failed(error) ? report_text(&summary, error) : NULL;
    tree_close(&tree);
    char *const result = buffer_release(&text, result_length, error);
    if (!result)
        free(reported);
    if (report)
        *report = result ? reported : NULL;
    return result;
}

char *toon_pack(struct toon_source json, size_t *result_length, const struct toon_option *options,
                const struct toon_listener *listener, struct toon_error *error)
{
    return toon_pack_with_report(json, result_length, options, listener, NULL, error);
}
