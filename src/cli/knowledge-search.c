#include <string.h>

#include "base/error.h"
#include "cli/command.h"
#include "cli/maintenance.h"
#include "cli/output_file.h"
#include "cli/report.h"
#include "cli/score.h"
#include "cli/tokenizer.h"
#include "facts/entries.h"
#include "facts/rank.h"
#include "facts/results.h"
#include "pack/budget.h"

const char command_name[] = "knowledge-search";
const char command_usage[] =
    "usage: knowledge-search [OPTION]... QUERY...\n"
    "Rank the stored facts by the words of QUERY, and print the best. Exit 1 if none matches.\n";
const char command_examples[] =
    "Examples:\n"
    "  knowledge-search --format compact 'retry timeout'\n"
    "  knowledge-search --format inject --max-tokens 300 -- \"$(git log -1 --format=%s)\"\n";

struct settings {
    struct search search;
    enum results_format format;
    uint64_t max_tokens; /* 0 for any number */
    const char *tokenizer;
    const char *directory, *output;
};

static void set_limit(const struct option_use *use)
{
    struct settings *const settings = use->target;
    settings->search.limit = (size_t)option_number(use->option, 1, INT32_MAX, use->error);
}

/* --json has no value. */
static void set_format(const struct option_use *use)
{
    struct settings *const settings = use->target;
    const char *const name = use->option.value ? use->option.value : "json";
    for (settings->format = 0; settings->format < RESULTS_FORMATS; settings->format++)
        if (strcmp(name, results_format_names[settings->format]) == 0)
            return;
    usage_error("--format takes json, toon, table, compact, detailed or inject, not '%s'", name);
}

#define FIELD(name) OPTION_FIELD(struct settings, name)

static const struct option_row own_options[] = {
    { "project", 'p', "DIR", "search the store for DIR (default .)", FIELD(directory) },
    { "limit", 'n', "N", "at most N results (default 5)", .set = set_limit },
    { "min-score", 0, "S", "only results whose score, from 0 to 1, is S or more", option_set_score,
      .offset = offsetof(struct settings, search.min_score) },
    { "min-match", 0, "F", "only results that match the share F of the query's weight",
      option_set_score, .offset = offsetof(struct settings, search.min_match) },
    { "prompt", 0, NULL, "QUERY is a user's message: only results on its subject",
      FIELD(search.is_prompt) },
    { "format", 'f', "F", "json (default), toon, table, compact, detailed or inject",
      .set = set_format },
    { "json", 0, NULL, "--format json", .set = set_format },
    { "max-tokens", 0, "N", "drop the last results until the output fits N tokens",
      FIELD(max_tokens), .lowest = 1, .highest = INT64_MAX },
    { 0 },
};

static struct settings read_options(int argc, char **argv)
{
    struct settings settings = { .search.limit = 5 };
    const char *tokenizer = NULL;
    const struct option_group groups[] = {
        { own_options, &settings },
        { tokenizer_options, &tokenizer },
        { output_options, &settings.output },
        { 0 },
    };
    parse_options(argc, argv, groups, OPTIONS_ANYWHERE);
    if (optind == argc)
        usage_error("a QUERY is needed");
    if (tokenizer || settings.max_tokens > 0)
        settings.tokenizer = choose_tokenizer(tokenizer);
    return settings;
}

static void search_store(struct tree *tree, const char *path, struct search search, char **words,
                         struct node *results)
{
    struct buffer query = { 0 };
    for (; *words; words++)
        if (!buffer_append(&query, *words, strlen(*words)) || !buffer_append(&query, " ", 1))
            error_memory(tree->error);
    FILE *const entries = entries_open(path, tree->error);
    if (!entries)
        error_set(tree->error, TOON_EINPUT, "no facts are stored yet");
    search.query = (struct span){ query.bytes, query.length };
    search.listener = report_listener(&path);
    if (!tree_failed(tree) && rank_entries(tree, entries, &search, results) && results->length == 0)
        error_set(tree->error, TOON_EINPUT, "no fact matches");
    if (entries)
        fclose(entries);
    buffer_free(&query);
}

struct listing {
    struct tree *tree;
    struct node results;
    enum results_format format;
    struct toon_counter *counter;
    struct buffer text;
    struct toon_error *error;
};

static bool render(struct listing *listing, size_t count)
{
    const struct tree_mark mark = tree_mark(listing->tree);
    struct node first = listing->results;
    first.length = (uint32_t)count;
    listing->text.length = 0;
    const bool written = results_write(listing->tree, &first, listing->format, &listing->text);
    tree_release(listing->tree, mark);
    return written;
}

static bool measure(void *context, size_t count, uint64_t *tokens)
{
    struct listing *const listing = context;
    return render(listing, count) &&
           toon_count_buffer(listing->counter, listing->text.length ? listing->text.bytes : "",
                             listing->text.length, tokens, listing->error) == TOON_OK;
}

static bool render_in_budget(struct listing *listing, const struct settings *settings)
{
    const uint64_t max_tokens = settings->max_tokens;
    const size_t count = listing->results.length;
    size_t kept = count;
    if (max_tokens > 0 &&
        (listing->counter = toon_counter_open(settings->tokenizer, listing->error)) &&
        budget_fit(&(struct budget){ max_tokens, count, count, measure, listing }, &kept,
                   listing->error) &&
        kept < count)
        report_note("kept %zu of %zu results, to fit --max-tokens", kept, count);
    toon_counter_free(listing->counter);
    return !error_failed(listing->error) && render(listing, kept);
}

static enum exit_status print_results(struct tree *tree, struct node results,
                                      const struct settings *settings)
{
    struct toon_error *const error = tree->error;
    struct listing listing = { tree, results, settings->format, .error = error };
    struct output_file output;
    if (output_file_open(&output, settings->output, error) && render_in_budget(&listing, settings))
        output_file_write(&output, listing.text.bytes, listing.text.length, error);
    buffer_free(&listing.text);
    if (output_file_close(&output, error))
        return EXIT_DONE;
    return report(output.failed ? output.name : NULL, error);
}

int main(int argc, char **argv)
{
    const struct settings settings = read_options(argc, argv);
    struct toon_error error = { .status = TOON_OK };
    struct store_location store;
    struct tree tree;
    struct node results = node_of(TOON_ARRAY);
    locate_store(settings.directory, settings.output, &store);
    tree_open(&tree, &error);
    search_store(&tree, store.entries, settings.search, argv + optind, &results);
    if (store.project[0])
        error_hint(&error, "this folder is empty; its project's store is %s", store.project);
    const enum exit_status status = error_failed(&error) ? report(store.entries, &error)
                                                         : print_results(&tree, results, &settings);
    tree_close(&tree);
    return (int)status;
}
