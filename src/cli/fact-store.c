#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cli/appending.h"
#include "cli/command.h"
#include "cli/input_file.h"
#include "cli/printing.h"
#include "cli/report.h"
#include "cli/score.h"
#include "facts/admit.h"
#include "facts/entries.h"
#include "facts/fact.h"
#include "facts/location.h"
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

enum task { STORE, LOCATE = LONG_ONLY, CHECK };

struct settings {
    enum task task;
    double min_score;
    const char *type, *focus, *directory, *output;
};

static struct settings read_options(int argc, char **argv)
{
    enum { MIN_SCORE = CHECK + 1, TYPE, FOCUS };
    static const struct option options[] = {
        { "min-score", required_argument, NULL, MIN_SCORE },
        { "type", required_argument, NULL, TYPE },
        { "focus", required_argument, NULL, FOCUS },
        { "locate", no_argument, NULL, LOCATE },
        { "check", no_argument, NULL, CHECK },
        { "output", required_argument, NULL, 'o' },
        COMMON_OPTIONS,
    };
    struct settings settings = { .min_score = -1, .focus = "general" };
    for (int option; (option = next_option(argc, argv, options)) != -1;) {
        if (option == MIN_SCORE)
            settings.min_score = option_score("--min-score", optarg);
        else if (option == TYPE)
            settings.type = optarg;
        else if (option == FOCUS)
            settings.focus = optarg;
        else if (option == 'o')
            settings.output = optarg;
        else
            settings.task = (enum task)option;
    }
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

static bool append_label(struct buffer *line, const char *text)
{
    bool appended = buffer_append(line, " | ", 3);
    for (; appended && *text; text++)
        appended = buffer_append(line, (uint8_t)*text < ' ' || *text == '\x7F' ? " " : text, 1);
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
        !append_label(&line, settings->type ? settings->type : source) ||
        !append_label(&line, settings->focus) || !buffer_append(&line, tally, strlen(tally)))
        error_memory(error);
    FILE *const timeline = appending_open(path, error);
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
    FILE *const entries = appending_open(store->entries, error);
    if (!entries)
        return false;
    struct buffer lines = { 0 };
    const time_t clock = time(NULL);
    const struct tm now = *localtime(&clock);
    if (admit_only_new(facts, entries, error) && facts->child && admit_stamp(facts, &now, error) &&
        tree_write_json(facts, buffer_sink(&lines), TOON_JSON_LINES, error))
        appending_add(entries, &lines, error);
    const bool stored = !error_failed(error);
    if (stored && facts->child)
        add_to_timeline(store->timeline, facts, settings, &now, error);
    buffer_free(&lines);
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
    if (!error_failed(&error) && admit_facts(facts, settings->min_score, listener, &error)) {
        file = store->entries;
        if (!facts->child || store_new(store, facts, settings, &error)) {
            struct toon_error printing = { .status = TOON_OK };
            if (tree_write_json(facts, toon_file_sink(stdout), TOON_JSON_PRETTY, &printing))
                putchar('\n');
            file = error_failed(&error) ? store->timeline : NULL;
            error = error_failed(&error) ? error : printing;
        }
    }
    cJSON_Delete(facts);
    return error_failed(&error) ? report(file, &error) : EXIT_DONE;
}

struct census {
    const char *path;
    size_t entries, damaged;
};

static bool count_entry(void *context, const struct entry *entry)
{
    (void)entry;
    ((struct census *)context)->entries++;
    return true;
}

static void count_damage(void *context, const struct toon_error *warning)
{
    struct census *const census = context;
    census->damaged++;
    report(census->path, warning);
}

static enum exit_status check(const struct store_location *store)
{
    struct toon_error error = { .status = TOON_OK };
    struct census census = { .path = store->entries };
    const struct entry_visitor visitor = { count_entry, &census, { count_damage, &census } };
    FILE *const entries = fopen(store->entries, "rb");
    if (entries) {
        entries_scan(entries, &visitor, &error);
        fclose(entries);
    } else if (errno != ENOENT) {
        error_system(&error, "read the store");
    }
    if (error_failed(&error))
        return report(store->entries, &error);
    printf("{\"entries\":%zu,\"damaged\":%zu}\n", census.entries, census.damaged);
    return census.damaged > 0 ? EXIT_REJECTED : EXIT_DONE;
}

int main(int argc, char **argv)
{
    const struct settings settings = read_options(argc, argv);
    struct toon_error error = { .status = TOON_OK };
    struct store_location store;
    if (!store_locate(settings.directory, &store, &error))
        return (int)report(settings.directory, &error);
    printing_begin(settings.output);
    enum exit_status status = EXIT_DONE;
    if (settings.task == STORE)
        status = store_input(&store, &settings);
    else if (settings.task == CHECK)
        status = check(&store);
    else
        puts(store.folder);
    return (int)printing_end(status, EXIT_DONE);
}
