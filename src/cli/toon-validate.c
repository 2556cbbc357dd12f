#include <inttypes.h>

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
const char command_help[] =
    "usage: toon-validate [OPTION]... [FILE]...\n"
    "Check TOON, and be silent if it is valid. With no FILE, or -, read standard input.\n"
    "\n"
    "  -q, --quiet     print no findings; only set the exit status\n"
    "      --json      print each finding as a line of JSON, on standard output\n"
    "      --indent N  spaces a level (default 2)\n"
    "      --spec 3    check a 3.x file, where lines that start with # are data\n"
    "      --force     read as TOON what would be refused as JSON\n"
    "      --facts     check a table of facts, and mend nothing\n"
    "      --unpack    accept exactly what toon-decode --unpack does\n"
    "      --unpack-limit N  the same, and let the data grow to N MiB\n"
    "  -o, --output F  write to the file F, whole or not at all\n"
    "  -h, --help      show this help\n"
    "  -V, --version   show the version\n"
    "\n"
    "Examples:\n"
    "  toon-validate prompts/*.toon\n"
    "  echo 'ids[3]: 7,8' | toon-validate --json\n";

struct settings {
    struct toon_decode_options options;
    bool quiet, json, facts, unpack;
    uint64_t unpack_limit;
    const char *file; /* the name of the one being read */
    const char *output;
};

static struct settings read_options(int argc, char **argv)
{
    enum { JSON = LONG_ONLY, INDENT, SPEC, FORCE, FACTS, UNPACK, UNPACK_LIMIT };
    static const struct option options[] = {
        { "quiet", no_argument, NULL, 'q' },
        { "json", no_argument, NULL, JSON },
        { "indent", required_argument, NULL, INDENT },
        { "spec", required_argument, NULL, SPEC },
        { "force", no_argument, NULL, FORCE },
        { "facts", no_argument, NULL, FACTS },
        { "unpack", no_argument, NULL, UNPACK },
        { "unpack-limit", required_argument, NULL, UNPACK_LIMIT },
        { "output", required_argument, NULL, 'o' },
        COMMON_OPTIONS,
    };
    struct settings settings = { .options.refuse_foreign = true };
    struct toon_error error = { .status = TOON_OK };
    for (int option; (option = next_option(argc, argv, options)) != -1; exit_if_misused(&error)) {
        switch (option) {
        case 'q':
            settings.quiet = true;
            break;
        case 'o':
            settings.output = optarg;
            break;
        case JSON:
            settings.json = true;
            break;
        case FACTS:
            settings.facts = true;
            break;
        case UNPACK_LIMIT:
            settings.unpack_limit = option_unpack_limit(optarg, &error);
            settings.unpack = true;
            break;
        case UNPACK:
            settings.unpack = true;
            break;
        default:
            decoding_take_option(&settings.options, option_found(options, option), &error);
        }
    }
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
