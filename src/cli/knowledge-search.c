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
const char command_help[] =
    "usage: knowledge-search [OPTION]... QUERY...\n"
    "Rank the stored facts by the words of QUERY, and print the best. Exit 1 if none matches.\n"
    "\n"
    "  -p, --project DIR   search the store for DIR (default .)\n"
    "  -n, --limit N       at most N results (default 5)\n"
    "      --min-score S   only results whose score, from 0 to 1, is S or more\n"
    "      --min-match F   only results that match the share F of the query's weight\n"
    "      --prompt        QUERY is a user's message: only results on its subject\n"
    "  -f, --format F      json (default), toon, table, compact, detailed or inject\n"
    "      --json          --format json\n"
    "      --max-tokens N  drop the last results until the output fits N tokens\n"
    "  -t, --tokenizer T   " TOKENIZER_HELP
    "  -o, --output FILE   write to FILE, which is replaced only on success\n"
    "  -h, --help          show this help\n"
    "  -V, --version       show the version\n"
    "\n"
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

static enum results_format option_format(void)
{
    for (enum results_format format = 0; format < RESULTS_FORMATS; format++)
        if (strcmp(optarg, results_format_names[format]) == 0)
            return format;
    usage_error("--format takes json, toon, table, compact, detailed or inject, not '%s'", optarg);
}

static struct settings read_options(int argc, char **argv)
{
    enum { MIN_SCORE = LONG_ONLY, MIN_MATCH, PROMPT, JSON, MAX_TOKENS };
    static const struct option options[] = {
        { "project", required_argument, NULL, 'p' },
        { "limit", required_argument, NULL, 'n' },
        { "min-score", required_argument, NULL, MIN_SCORE },
        { "min-match", required_argument, NULL, MIN_MATCH },
        { "prompt", no_argument, NULL, PROMPT },
        { "format", required_argument, NULL, 'f' },
        { "json", no_argument, NULL, JSON },
        { "max-tokens", required_argument, NULL, MAX_TOKENS },
        { "tokenizer", required_argument, NULL, 't' },
        { "output", required_argument, NULL, 'o' },
        COMMON_OPTIONS,
    };
    struct settings settings = { .search.limit = 5 };
    const char *tokenizer = NULL;
    for (int option; (option = next_option(argc, argv, options)) != -1;) {
        switch (option) {
        case 'p':
            settings.directory = optarg;
            break;
        case 'n':
            settings.search.limit = (size_t)option_count("--limit", 1, INT32_MAX);
            break;
        case MIN_SCORE:
            settings.search.min_score = option_score("--min-score", optarg);
            break;
        case MIN_MATCH:
            settings.search.min_match = option_score("--min-match", optarg);
            break;
        case PROMPT:
            settings.search.is_prompt = true;
            break;
        case 'f':
            settings.format = option_format();
            break;
        case JSON:
            settings.format = RESULTS_JSON;
            break;
        case MAX_TOKENS:
            settings.max_tokens = option_count("--max-tokens", 1, INT64_MAX);
            break;
        case 't':
            tokenizer = optarg;
            break;
        case 'o':
            settings.output = optarg;
            break;
        }
    }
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
