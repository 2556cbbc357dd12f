#include <string.h>

#include "cli/fact_filters.h"

const char command_name[] = "toon-encode";
const char command_usage[] =
    "usage: toon-encode [OPTION]... [FILE]\n"
    "Convert JSON or JSON Lines to TOON, exactly. With no FILE, or -, read standard input.\n";
const char command_examples[] =
    "Examples:\n"
    "  echo '[{\"id\":1,\"ok\":true},{\"id\":2,\"ok\":false}]' | toon-encode --name checks\n"
    "  toon-encode -d tab -o events.toon events.jsonl\n";

struct settings {
    struct toon_encode_options options;
    struct fact_table_options table;
    bool facts, no_newline;
    const char *output;
};

static void set_delimiter(const struct option_use *use)
{
    struct settings *const settings = use->target;
    const char *const name = use->option.value;
    if (strcmp(name, "comma") == 0 || strcmp(name, ",") == 0)
        settings->options.delimiter = ',';
    else if (strcmp(name, "pipe") == 0 || strcmp(name, "|") == 0)
        settings->options.delimiter = '|';
    else if (strcmp(name, "tab") == 0 || strcmp(name, "\t") == 0 || strcmp(name, "\\t") == 0)
        settings->options.delimiter = '\t';
    else
        usage_error("--delimiter takes comma, tab or pipe, not '%s'", name);
}

#define FIELD(name) OPTION_FIELD(struct settings, name)

static const struct option_row own_options[] = {
    { "delimiter", 'd', "D", "comma (default), tab or pipe", .set = set_delimiter },
    { "indent", 0, "N", "spaces a level (default 2)", option_set_indent,
      .offset = offsetof(struct settings, options.indent) },
    { "slurp", 's', NULL, "always write an array, even of one value or none",
      FIELD(options.slurp) },
    { "name", 0, "KEY", "put the value under KEY", FIELD(options.name) },
    { "no-newline", 0, NULL, "leave out the final newline", FIELD(no_newline) },
    { "spec", 0, "3", "write TOON that 3.0 decoders read too", option_set_spec3,
      .offset = offsetof(struct settings, options.spec3) },
    { "no-strict", 0, NULL, "keep the last value of a repeated key, which is otherwise an error",
      FIELD(options.lenient) },
    { "facts", 0, NULL, "write facts as the fact table", FIELD(facts) },
    { "wrap", 0, NULL, "with --facts: align the columns and wrap long cells", FIELD(table.wrap) },
    { "truncate", 0, NULL, "with --facts: cut long cells with ...", FIELD(table.truncate) },
    { 0 },
};

static struct settings read_options(int argc, char **argv)
{
    struct settings settings = { 0 };
    const struct option_group groups[] = {
        { own_options, &settings },
        { output_options, &settings.output },
        { 0 },
    };
    parse_options(argc, argv, groups, OPTIONS_ANYWHERE);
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
