#include <inttypes.h>

#include "api/decoding.h"
#include "api/unpacking.h"
#include "base/error.h"
#include "cli/command.h"
#include "cli/fact_filters.h"
#include "cli/input_file.h"
#include "cli/print_json.h"
#include "cli/printing.h"
#include "cli/report.h"
#include "pack/unpack/unpack.h"

const char command_name[] = "toon-validate";
const char command_usage[] =
    "usage: toon-validate [OPTION]... [FILE]...\n"
    "Check TOON, and be silent if it is valid. With no FILE, or -, read standard input.\n";
const char command_examples[] = "Examples:\n"
                                "  toon-validate prompts/*.toon\n"
                                "  echo 'ids[3]: 7,8' | toon-validate --json\n";

struct settings {
    struct toon_decode_options options;
    bool quiet, json, facts, unpack;
    uint64_t unpack_limit;
    const char *file; /* the name of the one being read */
    const char *output;
};

#define FIELD(name) OPTION_FIELD(struct settings, name)

static const struct option_row own_options[] = {
    { "quiet", 'q', NULL, "print no findings; only set the exit status", FIELD(quiet) },
    { "json", 0, NULL, "print each finding as a line of JSON, on standard output", FIELD(json) },
    { "facts", 0, NULL, "check a table of facts, and mend nothing", FIELD(facts) },
    { "unpack", 0, NULL, "accept exactly what toon-decode --unpack does", FIELD(unpack) },
    { 0 },
};

static struct settings read_options(int argc, char **argv)
{
    struct settings settings = { .options.refuse_foreign = true };
    const struct option_group groups[] = {
        { own_options, &settings },
        { unpacking_options, &settings.unpack_limit },
        { syntax_options, &settings.options },
        { output_options, &settings.output },
        { 0 },
    };
    parse_options(argc, argv, groups, OPTIONS_ANYWHERE);
    settings.unpack |= settings.unpack_limit > 0;
    if (settings.unpack && settings.facts)
        usage_error("--unpack does not go with --facts");
    if (settings.output && !settings.json)
        usage_error("--output needs --json");
    return settings;
}

static void print_as_json(const char *file, const struct toon_error *finding)
{
    fputs("{\"file\":", stdout);
    print_json_string(file);
    printf(",\"line\":%" PRIu64 ",\"column\":%" PRIu64 ",\"severity\":\"%s\",\"message\":",
           finding->line, finding->column, error_failed(finding) ? "error" : "warning");
    print_json_string(finding->reason);
    if (finding->hint[0]) {
        fputs(",\"hint\":", stdout);
        print_json_string(finding->hint);
    }
    fputs("}\n", stdout);
}

static void show(void *context, const struct toon_error *finding)
{
    const struct settings *const settings = context;
    if (settings->quiet)
        return;
    if (settings->json)
        print_as_json(settings->file, finding);
    else
        report(settings->file, finding);
}

static void validate_packed(struct toon_source source, const struct settings *settings,
                            struct toon_error *error)
{
    const struct unpack_options options = { settings->options, UNPACK_ANY, settings->unpack_limit };
    struct tree tree;
    struct node root;
    tree_open(&tree, error);
    if (!unpack_read(&tree, source, &options, &root) &&
        exit_status_of(error->status) == EXIT_REJECTED)
        listener_notify(&settings->options.listener, error);
    tree_close(&tree);
}

static enum exit_status validate(struct settings *settings, const char *path)
{
    struct toon_error error = { .status = TOON_OK };
    struct input_file input;
    if (input_file_open(&input, path, &error)) {
        settings->file = input.name;
        if (settings->facts)
            validate_facts(input.source, settings->options.listener, &error);
        else if (settings->unpack)
            validate_packed(input.source, settings, &error);
        else
            toon_validate(input.source, &settings->options, &error);
        input_file_finish(&input, &error);
    }
    const enum exit_status status = exit_status_of(error.status);
    return status > EXIT_REJECTED ? report(input.name, &error) : status;
}

int main(int argc, char **argv)
{
    struct settings settings = read_options(argc, argv);
    printing_begin(settings.output);
    settings.options.listener = (struct toon_listener){ show, &settings };
    enum exit_status worst = optind == argc ? validate(&settings, "-") : EXIT_DONE;
    for (int i = optind; i < argc; i++) {
        const enum exit_status status = validate(&settings, argv[i]);
        worst = status > worst ? status : worst;
    }
    return (int)printing_end(worst, EXIT_REJECTED);
}
