#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/scan.h"
#include "base/source.h"
#include "base/utf16.h"
#include "base/utf8.h"
#include "cli/appending.h"
#include "cli/command.h"
#include "cli/input_file.h"
#include "cli/maintenance.h"
#include "cli/printing.h"
#include "cli/report.h"
#include "cli/score.h"
#include "facts/admit.h"
#include "facts/controls.h"
#include "facts/fact.h"
#include "facts/location.h"
#include "facts/redact.h"
#include "json/diagnosis.h"
#include "tree/io.h"

const char command_name[] = "fact-store";
const char command_usage[] =
    "usage: fact-store [OPTION]... [DIR]\n"
    "Check the JSON facts on standard input, append the new ones to the store for DIR, and print\n"
    "those as a JSON array.\n";
const char command_examples[] =
    "Examples:\n"
    "  toon-decode --facts reply.txt | fact-store\n"
    "  echo '{\"title\":\"Pin it\",\"summary\":\"Pin versions.\",\"relevance_score\":1}' | "
    "fact-store kb\n";

enum task { STORE, LOCATE, LIST, FORGET, REDACT, CHECK };

struct settings {
    enum task task;
    double min_score;
    const char *type, *focus, *directory, *output;
    const char *origin, *id;
    bool redacts, imports;
};

static void set_task(const struct option_use *use)
{
    struct settings *const settings = use->target;
    settings->task = (enum task)use->row->constant;
    if (settings->task == FORGET)
        settings->id = use->option.value;
}

#define FIELD(name) OPTION_FIELD(struct settings, name)

static const struct option_row own_options[] = {
    { "min-score", 0, "S", "keep scores of S and up (default FACT_MIN_SCORE, or 0.6)",
      option_set_score, .offset = offsetof(struct settings, min_score) },
    { "type", 0, "TEXT", "for the timeline (default: the first fact's source)", FIELD(type) },
    { "focus", 0, "TEXT", "for the timeline (default general)", FIELD(focus) },
    { "origin", 0, "TEXT", "where the facts came from (default FACT_ORIGIN)", FIELD(origin) },
    { "import", 0, NULL, "keep the id, date and origin of entries from another store",
      FIELD(imports) },
    { "list", 0, NULL, "only print the entries, as JSON Lines", set_task, .constant = LIST },
    { "forget", 0, "ID", "only remove that entry, for good", set_task, .constant = FORGET },
    { "redact", 0, NULL, "only copy standard input, without its credentials", set_task,
      .constant = REDACT },
    { "locate", 0, NULL, "only print the store's folder", set_task, .constant = LOCATE },
    { "check", 0, NULL, "only count the store's entries and damaged lines", set_task,
      .constant = CHECK },
    { 0 },
};

static struct settings read_options(int argc, char **argv)
{
    struct settings settings = { .min_score = -1,
                                 .focus = "general",
                                 .origin = getenv("FACT_ORIGIN") };
    const struct option_group groups[] = {
        { own_options, &settings },
        { output_options, &settings.output },
        { 0 },
    };
    parse_options(argc, argv, groups, OPTIONS_ANYWHERE);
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
    const char *const setting = settings.imports ? "0" : getenv("FACT_MIN_SCORE");
    if (settings.min_score < 0)
        settings.min_score = option_score("FACT_MIN_SCORE", setting && *setting ? setting : "0.6");
    if (argc - optind > 1)
        usage_error("one DIR is enough, but '%s' follows '%s'", argv[optind + 1], argv[optind]);
    settings.directory = optind < argc && *argv[optind] ? argv[optind] : NULL;
    return settings;
}

/* An array of facts, one fact, or several of either in a row. */
static bool read_records(struct tree *tree, struct toon_listener listener, struct node *records)
{
    struct input_file input;
    struct node roots = node_of(TOON_ARRAY);
    *records = roots;
    if (!input_file_open(&input, "-", tree->error))
        return false;
    if (tree_read_json(tree, input.source, TREE_SLURP, listener, &roots) && roots.length == 0)
        json_refuse_empty(tree->error);
    if (!input_file_finish(&input, tree->error))
        return false;
    NODE_EACH (root, &roots) {
        if (root->type != TOON_ARRAY)
            tree_append(tree, records, *root);
        else
            NODE_EACH (record, root)
                tree_append(tree, records, *record);
    }
    return !tree_failed(tree);
}

static void note_redactions(size_t count)
{
    if (count > 0)
        report_note("redacted %zu credential%s; FACT_REDACT=0 would keep them", count,
                    count == 1 ? "" : "s");
}

static bool append_text(struct buffer *text, struct span more, const struct settings *settings)
{
    return settings->redacts ? redact_text(more, buffer_sink(text), &(size_t){ 0 })
                             : buffer_append(text, more.text, more.length);
}

static bool append_label(struct buffer *line, const char *text, const struct settings *settings)
{
    const size_t start = line->length;
    const bool appended =
        buffer_append(line, " | ", 3) && append_text(line, span_of(text), settings);
    controls_flatten(line, start, false);
    return appended;
}

static void add_to_timeline(struct tree *tree, const char *path, const struct node *facts,
                            const struct settings *settings, const struct tm *now)
{
    double total = 0;
    NODE_EACH (fact, facts)
        total += fact_score(tree, fact);
    char time[16], file[64];
    strftime(time, sizeof time, "%m-%d %H:%M", now);
    snprintf(file, sizeof file, " (%zu facts, score: %.2f)\n", (size_t)facts->length,
             total / facts->length);
    const struct span source[] = { node_text(fact_get(facts->items, FACT_SOURCE)), { "", 1 } };
    const char *const type = settings->type ? settings->type : tree_join(tree, source, 2).text;
    struct buffer line = { 0 };
    if (!buffer_append(&line, time, strlen(time)) || !append_label(&line, type, settings) ||
        !append_label(&line, settings->focus, settings) ||
        !buffer_append(&line, file, strlen(file)))
        error_memory(tree->error);
    FILE *const timeline = appending_open(path, REFUSE_LINK, tree->error);
    if (timeline) {
        appending_add(timeline, &line, tree->error);
        fclose(timeline);
    }
    buffer_free(&line);
}

/* Leaves in `facts` those that were stored. Returns false if the entries failed; a failure of the
 * timeline is only recorded. */
static bool store_new(struct tree *tree, const struct store_location *store, struct node *facts,
                      const struct settings *settings)
{
    FILE *const entries = appending_open(store->entries, FOLLOW_LINK, tree->error);
    if (!entries)
        return false;
    if (store->project[0])
        report_note("warning: starting a store in %s, though its project has its own: %s",
                    store->folder, store->project);
    struct buffer lines = { 0 }, origin = { 0 };
    if (settings->origin && !append_text(&origin, span_of(settings->origin), settings))
        error_memory(tree->error);
    const time_t clock = time(NULL);
    const struct stamp stamp = { *localtime(&clock),
                                 { origin.bytes, origin.length },
                                 settings->imports };
    if (!tree_failed(tree) && admit_only_new(tree, facts, entries) && facts->length > 0 &&
        admit_stamp(tree, facts, &stamp) &&
        tree_write_json(facts, buffer_sink(&lines), TOON_JSON_LINES, tree->error))
        appending_add(entries, &lines, tree->error);
    const bool stored = !tree_failed(tree);
    if (stored && facts->length > 0)
        add_to_timeline(tree, store->timeline, facts, settings, &stamp.time);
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
    struct tree tree;
    struct node facts;
    size_t redactions = 0;
    tree_open(&tree, &error);
    if (read_records(&tree, listener, &facts) && settings->redacts)
        redact_tree(&tree, &facts, &redactions);
    note_redactions(redactions);
    if (!error_failed(&error) && admit_facts(&tree, &facts, settings->min_score, listener)) {
        file = store->entries;
        if (facts.length == 0 || store_new(&tree, store, &facts, settings)) {
            struct toon_error printing = { .status = TOON_OK };
            controls_write_json(&facts, toon_file_sink(stdout), TOON_JSON_PRETTY, &printing);
            file = error_failed(&error) ? store->timeline : NULL;
            error = error_failed(&error) ? error : printing;
        }
    }
    tree_close(&tree);
    return error_failed(&error) ? report(file, &error) : EXIT_DONE;
}

static enum exit_status redact_input(const struct settings *settings)
{
    struct toon_error error = { .status = TOON_OK };
    struct buffer bytes = { 0 };
    struct input_file input;
    struct utf16_source utf16;
    size_t count = 0;
    if (!input_file_open(&input, "-", &error))
        return report(input.name, &error);
    if (utf16_open(&utf16, &input.source, &error) &&
        source_read_all(input.source, SIZE_MAX, &bytes, &error) && bytes.length > 0) {
        struct span text = { bytes.bytes, bytes.length };
        span_take(&text, UTF8_BOM);
        if (!settings->redacts)
            fwrite(text.text, 1, text.length, stdout);
        else if (!redact_text(text, toon_file_sink(stdout), &count) && !ferror(stdout))
            error_memory(&error);
    }
    utf16_close(&utf16);
    note_redactions(count);
    buffer_free(&bytes);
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
