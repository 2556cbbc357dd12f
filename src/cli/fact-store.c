#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/scan.h"
#include "base/source.h"
#include "cli/appending.h"
#include "cli/command.h"
#include "cli/input_file.h"
#include "cli/printing.h"
#include "cli/report.h"
#include "cli/score.h"
#include "cli/upkeep.h"
#include "facts/admit.h"
#include "facts/controls.h"
#include "facts/fact.h"
#include "facts/location.h"
#include "facts/redact.h"
#include "json/diagnosis.h"
#include "tree/tree.h"

const char command_name[] = "fact-store";
const char command_help[] =
    "usage: fact-store [OPTION]... [DIR]\n"
    "Check the JSON facts on standard input, append the new ones to the store for DIR, and print\n"
    "those as a JSON array.\n"
    "\n"
    "      --min-score S  keep scores of S and up (default FACT_MIN_SCORE, or 0.6)\n"
    "      --type TEXT    for the timeline (default: the first fact's source)\n"
    "      --focus TEXT   for the timeline (default general)\n"
    "      --origin TEXT  where the facts came from (default FACT_ORIGIN)\n"
    "      --list         only print the entries, as JSON Lines\n"
    "      --forget ID    only remove that entry, for good\n"
    "      --redact       only copy standard input, without its credentials\n"
    "      --locate       only print the store's folder\n"
    "      --check        only count the store's entries and damaged lines\n"
    "  -o, --output F     write to the file F, whole or not at all\n"
    "  -h, --help         show this help\n"
    "  -V, --version      show the version\n"
    "\n"
    "Examples:\n"
    "  toon-decode --facts reply.txt | fact-store\n"
    "  echo '{\"title\":\"Pin it\",\"summary\":\"Pin versions.\",\"relevance_score\":1}' | "
    "fact-store kb\n";

enum task { STORE, LOCATE = LONG_ONLY, LIST, FORGET, REDACT, CHECK };

struct settings {
    enum task task;
    double min_score;
    const char *type, *focus, *directory, *output;
    const char *origin, *id;
    bool redacts;
};

static struct settings read_options(int argc, char **argv)
{
    enum { MIN_SCORE = CHECK + 1, TYPE, FOCUS, ORIGIN };
    static const struct option options[] = {
        { "min-score", required_argument, NULL, MIN_SCORE },
        { "type", required_argument, NULL, TYPE },
        { "focus", required_argument, NULL, FOCUS },
        { "origin", required_argument, NULL, ORIGIN },
        { "list", no_argument, NULL, LIST },
        { "forget", required_argument, NULL, FORGET },
        { "redact", no_argument, NULL, REDACT },
        { "locate", no_argument, NULL, LOCATE },
        { "check", no_argument, NULL, CHECK },
        { "output", required_argument, NULL, 'o' },
        COMMON_OPTIONS,
    };
    struct settings settings = { .min_score = -1,
                                 .focus = "general",
                                 .origin = getenv("FACT_ORIGIN") };
    for (int option; (option = next_option(argc, argv, options)) != -1;) {
        if (option == MIN_SCORE)
            settings.min_score = option_score("--min-score", optarg);
        else if (option == TYPE)
            settings.type = optarg;
        else if (option == FOCUS)
            settings.focus = optarg;
        else if (option == ORIGIN)
            settings.origin = optarg;
        else if (option == 'o')
            settings.output = optarg;
        else
            settings.task = (enum task)option;
        settings.id = option == FORGET ? optarg : settings.id;
    }
    if (settings.id && (settings.task != FORGET || !*settings.id || settings.output))
        usage_error("--forget takes an id, and goes with no other task or -o");
    settings.origin = settings.origin && *settings.origin ? settings.origin : NULL;
    if (settings.origin &&
        scan_valid_utf8(settings.origin, strlen(settings.origin)) < strlen(settings.origin))
        usage_error("the origin is not UTF-8");
    const char *const redaction = getenv("FACT_REDACT");
    if (redaction && *redaction && strcmp(redaction, "0") != 0 && strcmp(redaction, "1") != 0)
        usage_error("FACT_REDACT is 0 or 1, not '%s'", redaction);
    settings.redacts = !redaction || strcmp(redaction, "0") != 0;
    const char *const setting = getenv("FACT_MIN_SCORE");
    if (settings.min_score < 0)
        settings.min_score = option_score("FACT_MIN_SCORE", setting && *setting ? setting : "0.6");
    if (argc - optind > 1)
        usage_error("one DIR is enough, but '%s' follows '%s'", argv[optind + 1], argv[optind]);
    settings.directory = optind < argc && *argv[optind] ? argv[optind] : NULL;
    return settings;
}

/* An array of facts, one fact, or several of either in a row. */
static cJSON *read_records(struct toon_listener listener, struct toon_error *error)
{
    struct input_file input;
    if (!input_file_open(&input, "-", error))
        return NULL;
    cJSON *const records =
        tree_read_json(input.source, true, TREE_NUMBERS_AS_TEXT, listener, error);
    if (records && !records->child)
        json_refuse_empty(error);
    input_file_finish(&input, error);
    for (int left = cJSON_GetArraySize(records); left > 0; left--) {
        cJSON *const value = cJSON_DetachItemFromArray(records, 0);
        const bool several = cJSON_IsArray(value);
        while (several && value->child)
            cJSON_AddItemToArray(records, cJSON_DetachItemFromArray(value, 0));
        if (several)
            cJSON_Delete(value);
        else
            cJSON_AddItemToArray(records, value);
    }
    return records;
}

static void note_redactions(size_t count)
{
    if (count > 0)
        report_note("redacted %zu credential%s; FACT_REDACT=0 would keep them", count,
                    count == 1 ? "" : "s");
}

static bool append_text(struct buffer *text, struct span more, const struct settings *settings,
                        size_t *count)
{
    return settings->redacts ? redact_text(more, text, count)
                             : buffer_append(text, more.text, more.length);
}

static bool append_label(struct buffer *line, const char *text, const struct settings *settings)
{
    const size_t start = line->length;
    const bool appended =
        buffer_append(line, " | ", 3) && append_text(line, span_of(text), settings, &(size_t){ 0 });
    controls_flatten(line, start, false);
    return appended;
}

static void add_to_timeline(const char *path, const cJSON *facts, const struct settings *settings,
                            const struct tm *now, struct toon_error *error)
{
    const int count = cJSON_GetArraySize(facts);
    double total = 0;
    for (const cJSON *fact = facts->child; fact; fact = fact->next)
        total += fact_score(fact);
    char time[16], tally[64];
    strftime(time, sizeof time, "%m-%d %H:%M", now);
    snprintf(tally, sizeof tally, " (%d facts, score: %.2f)\n", count, total / count);
    const char *const source = fact_get(facts->child, FACT_SOURCE)->valuestring;
    struct buffer line = { 0 };
    if (!buffer_append(&line, time, strlen(time)) ||
        !append_label(&line, settings->type ? settings->type : source, settings) ||
        !append_label(&line, settings->focus, settings) ||
        !buffer_append(&line, tally, strlen(tally)))
        error_memory(error);
    FILE *const timeline = appending_open(path, REFUSE_LINK, error);
    if (timeline) {
        appending_add(timeline, &line, error);
        fclose(timeline);
    }
    buffer_free(&line);
}

/* Leaves in `facts` those that were stored. Returns false if the entries failed; a failure of the
 * timeline is only recorded. */
static bool store_new(const struct store_location *store, cJSON *facts,
                      const struct settings *settings, struct toon_error *error)
{
    FILE *const entries = appending_open(store->entries, FOLLOW_LINK, error);
    if (!entries)
        return false;
    if (store->project[0])
        report_note("warning: starting a store in %s, though its project has its own: %s",
                    store->folder, store->project);
    struct buffer lines = { 0 }, origin = { 0 };
    if (settings->origin &&
        !append_text(&origin, span_of(settings->origin), settings, &(size_t){ 0 }))
        error_memory(error);
    const time_t clock = time(NULL);
    const struct tm now = *localtime(&clock);
    if (!error_failed(error) && admit_only_new(facts, entries, error) && facts->child &&
        admit_stamp(facts, &now, origin.bytes, error) &&
        tree_write_json(facts, buffer_sink(&lines), TOON_JSON_LINES, error))
        appending_add(entries, &lines, error);
    const bool stored = !error_failed(error);
    if (stored && facts->child)
        add_to_timeline(store->timeline, facts, settings, &now, error);
    buffer_free(&lines);
    buffer_free(&origin);
    fclose(entries);
    return stored;
}

static enum exit_status store_input(const struct store_location *store,
                                    const struct settings *settings)
{
    struct toon_error error = { .status = TOON_OK };
    const char *file = "<stdin>";
    const struct toon_listener listener = report_listener(&file);
    cJSON *const facts = read_records(listener, &error);
    size_t redactions = 0;
    if (!error_failed(&error) && settings->redacts && !redact_tree(facts, &redactions))
        error_memory(&error);
    note_redactions(redactions);
    if (!error_failed(&error) && admit_facts(facts, settings->min_score, listener, &error)) {
        file = store->entries;
        if (!facts->child || store_new(store, facts, settings, &error)) {
            struct toon_error printing = { .status = TOON_OK };
            if (tree_write_json(
                    facts,
                    controls_escaping(&(struct escaping_sink){ .next = toon_file_sink(stdout) }),
                    TOON_JSON_PRETTY, &printing))
                putchar('\n');
            file = error_failed(&error) ? store->timeline : NULL;
            error = error_failed(&error) ? error : printing;
        }
    }
    cJSON_Delete(facts);
    return error_failed(&error) ? report(file, &error) : EXIT_DONE;
}

static enum exit_status redact_input(const struct settings *settings)
{
    struct toon_error error = { .status = TOON_OK };
    struct buffer text = { 0 }, clean = { 0 };
    struct input_file input;
    size_t count = 0;
    if (input_file_open(&input, "-", &error) &&
        source_read_all(input.source, SIZE_MAX, &text, &error) && text.length > 0) {
        if (append_text(&clean, (struct span){ text.bytes, text.length }, settings, &count))
            fwrite(clean.bytes, 1, clean.length, stdout);
        else
            error_memory(&error);
    }
    note_redactions(count);
    buffer_free(&text);
    buffer_free(&clean);
    return error_failed(&error) ? report(input.name, &error) : EXIT_DONE;
}

int main(int argc, char **argv)
{
    const struct settings settings = read_options(argc, argv);
    struct store_location store;
    if (settings.task != REDACT)
        locate_store(settings.directory, settings.output, &store);
    if (settings.task == FORGET)
        return (int)forget_entry(store.entries, settings.id);
    printing_begin(settings.output);
    enum exit_status status = EXIT_DONE;
    if (settings.task == REDACT)
        status = redact_input(&settings);
    else if (settings.task == STORE)
        status = store_input(&store, &settings);
    else if (settings.task == CHECK)
        status = check_entries(store.entries);
    else if (settings.task == LIST)
        status = list_entries(store.entries);
    else
        puts(store.folder);
    return (int)printing_end(status, EXIT_DONE);
}
