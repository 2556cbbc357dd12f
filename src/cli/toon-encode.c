#include <string.h>

#include "cli/fact_filters.h"

const char command_name[] = "toon-encode";
const char command_help[] =
    "usage: toon-encode [OPTION]... [FILE]\n"
    "Convert JSON or JSON Lines to TOON, exactly. With no FILE, or -, read standard input.\n"
    "\n"
    "  -d, --delimiter D  comma (default), tab or pipe\n"
    "      --indent N     spaces a level (default 2)\n"
    "  -s, --slurp        always write an array, even of one value or none\n"
    "      --name KEY     put the value under KEY\n"
    "      --no-newline   leave out the final newline\n"
    "      --spec 3       write TOON that 3.0 decoders read too\n"
    "      --no-strict    keep the last value of a repeated key, which is otherwise an error\n"
    "      --facts        write facts as the fact table\n"
    "      --wrap         with --facts: align the columns and wrap long cells\n"
    "      --truncate     with --facts: cut long cells with ...\n"
    "  -o, --output FILE  write to FILE, which is replaced only on success\n"
    "  -h, --help         show this help\n"
    "  -V, --version      show the version\n"
    "\n"
    "Examples:\n"
    "  echo '[{\"id\":1,\"ok\":true},{\"id\":2,\"ok\":false}]' | toon-encode --name checks\n"
    "  toon-encode -d tab -o events.toon events.jsonl\n";

struct settings {
    struct toon_encode_options options;
    struct fact_table_options table;
    bool facts, no_newline;
    const char *output;
};

static char option_delimiter(void)
{
    if (strcmp(optarg, "comma") == 0 || strcmp(optarg, ",") == 0)
        return ',';
    if (strcmp(optarg, "pipe") == 0 || strcmp(optarg, "|") == 0)
        return '|';
    if (strcmp(optarg, "tab") == 0 || strcmp(optarg, "\t") == 0 || strcmp(optarg, "\\t") == 0)
        return '\t';
    usage_error("--delimiter takes comma, tab or pipe, not '%s'", optarg);
}

static struct settings read_options(int argc, char **argv)
{
    enum { INDENT = LONG_ONLY, NAME, NO_NEWLINE, SPEC, NO_STRICT, FACTS, WRAP, TRUNCATE };
    static const struct option options[] = {
        { "delimiter", required_argument, NULL, 'd' },
        { "indent", required_argument, NULL, INDENT },
        { "slurp", no_argument, NULL, 's' },
        { "name", required_argument, NULL, NAME },
        { "no-newline", no_argument, NULL, NO_NEWLINE },
        { "spec", required_argument, NULL, SPEC },
        { "no-strict", no_argument, NULL, NO_STRICT },
        { "facts", no_argument, NULL, FACTS },
        { "wrap", no_argument, NULL, WRAP },
        { "truncate", no_argument, NULL, TRUNCATE },
        { "output", required_argument, NULL, 'o' },
        COMMON_OPTIONS,
    };
    struct settings settings = { 0 };
    for (int option; (option = next_option(argc, argv, options)) != -1;) {
        switch (option) {
        case 'd':
            settings.options.delimiter = option_delimiter();
            break;
        case INDENT:
            settings.options.indent = option_indent();
            break;
        case 's':
            settings.options.slurp = true;
            break;
        case NAME:
            settings.options.name = optarg;
            break;
        case NO_NEWLINE:
            settings.no_newline = true;
            break;
        case SPEC:
            settings.options.spec3 = option_spec_is_3();
            break;
        case NO_STRICT:
            settings.options.lenient = true;
            break;
        case FACTS:
            settings.facts = true;
            break;
        case WRAP:
            settings.table.wrap = true;
            break;
        case TRUNCATE:
            settings.table.truncate = true;
            break;
        case 'o':
            settings.output = optarg;
            break;
        }
    }
    const struct toon_encode_options *const toon = &settings.options;
    if (!settings.facts && (settings.table.wrap || settings.table.truncate))
        usage_error("--wrap and --truncate need --facts");
    if (settings.facts &&
        (toon->delimiter || toon->indent || toon->name || toon->spec3 || toon->lenient))
        usage_error(
            "--facts does not go with --delimiter, --indent, --name, --spec or --no-strict");
    return settings;
}

static void encode(struct filter *filter, const void *context)
{
    const struct settings *const settings = context;
    struct toon_encode_options options = settings->options;
    options.listener = filter->listener;
    if (settings->facts)
        encode_facts(filter, options.slurp, settings->table);
    else
        toon_encode(filter->input.source, filter->output.sink, &options, &filter->error);
    if (!settings->no_newline)
        filter_end_line(filter);
}

int main(int argc, char **argv)
{
    struct settings settings = read_options(argc, argv);
    const char *const input = only_operand(argc, argv);
    settings.options.slurp |= names_json_lines(input);
    return (int)run_filter(input, settings.output, encode, &settings);
}
