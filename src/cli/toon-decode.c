#include "api/replies.h"
#include "api/unpacking.h"
#include "cli/advice.h"
#include "cli/replies.h"

const char command_name[] = "toon-decode";
const char command_help[] =
    "usage: toon-decode [OPTION]... [FILE]\n"
    "Convert TOON to JSON, exactly. With no FILE, or -, read standard input.\n"
    "\n"
    "  -c, --compact       write one line\n"
    "  -l, --lines         write an array as JSON Lines\n"
    "      --name KEY      write only the root's field KEY\n"
    "      --indent N      spaces a level in the input (default 2)\n"
    "      --no-strict     forgive counts, duplicate keys, indentation and blank lines\n"
    "      --force         read as TOON what would be refused as JSON\n"
    "      --spec 3        read a 3.x file, where lines that start with # are data\n"
    "      --expand-paths  turn dotted keys into nested objects\n"
    "      --unpack        undo toon-pack\n"
    "      --unpack-limit N  the same, and let the data grow to N MiB\n"
    "      --reply         find the table in a model's reply, and mend what is certain\n"
    "      --schema FILE   the same, for a value that this JSON Schema accepts\n"
    "      --prompt        print instructions for a model to write such a reply\n"
    "      --json          also read a reply that is JSON, as --schema does\n"
    "      --partial       give the rows that are certain, though others were lost\n"
    "      --whole         fail if anything was dropped or cut (the default)\n"
    "      --report FILE   write what was mended and dropped, as JSON\n"
    "      --require A,B   fail unless the result is a table whose rows have these fields\n"
    "      --facts         as --reply, giving an array of typed facts\n"
    "  -o, --output FILE   write to FILE, which is replaced only on success\n"
    "  -h, --help          show this help\n"
    "  -V, --version       show the version\n"
    "\n"
    "Examples:\n"
    "  printf 'checks[2]{id,ok}:\\n  1,true\\n  2,false\\n' | toon-decode --name checks -l\n"
    "  { toon-decode --facts || jq .; } <reply.txt\n";

struct settings {
    struct reply_settings reply;
    const char *schema;
    bool prompt, unpack;
    uint64_t unpack_limit;
    const char *output;
};

static struct settings read_options(int argc, char **argv)
{
    enum {
        NAME = LONG_ONLY,
        INDENT,
        NO_STRICT,
        FORCE,
        SPEC,
        EXPAND_PATHS,
        UNPACK,
        UNPACK_LIMIT,
        REPLY,
        SCHEMA,
        PROMPT,
        JSON,
        WHOLE,
        PARTIAL,
        REPORT,
        REQUIRE,
        FACTS
    };
    static const struct option options[] = {
        { "compact", no_argument, NULL, 'c' },
        { "lines", no_argument, NULL, 'l' },
        { "name", required_argument, NULL, NAME },
        { "indent", required_argument, NULL, INDENT },
        { "no-strict", no_argument, NULL, NO_STRICT },
        { "force", no_argument, NULL, FORCE },
        { "spec", required_argument, NULL, SPEC },
        { "expand-paths", no_argument, NULL, EXPAND_PATHS },
        { "unpack", no_argument, NULL, UNPACK },
        { "unpack-limit", required_argument, NULL, UNPACK_LIMIT },
        { "reply", no_argument, NULL, REPLY },
        { "schema", required_argument, NULL, SCHEMA },
        { "prompt", no_argument, NULL, PROMPT },
        { "json", no_argument, NULL, JSON },
        { "whole", no_argument, NULL, WHOLE },
        { "partial", no_argument, NULL, PARTIAL },
        { "report", required_argument, NULL, REPORT },
        { "require", required_argument, NULL, REQUIRE },
        { "facts", no_argument, NULL, FACTS },
        { "output", required_argument, NULL, 'o' },
        COMMON_OPTIONS,
    };
    struct settings settings = { .reply.options.decoding.refuse_foreign = true };
    struct toon_error error = { .status = TOON_OK };
    for (int option; (option = next_option(argc, argv, options)) != -1; exit_if_misused(&error)) {
        switch (option) {
        case UNPACK:
            settings.unpack = true;
            break;
        case UNPACK_LIMIT:
            settings.unpack_limit = option_unpack_limit(optarg, &error);
            settings.unpack = true;
            break;
        case REPLY:
            settings.reply.mend = true;
            break;
        case SCHEMA:
            settings.schema = optarg;
            break;
        case PROMPT:
            settings.prompt = true;
            break;
        case REPORT:
            settings.reply.report = optarg;
            break;
        case FACTS:
            settings.reply.mend = settings.reply.facts = true;
            break;
        case 'o':
            settings.output = optarg;
            break;
        default:
            settings.reply.mend |= option == WHOLE || option == PARTIAL;
            reply_take_option(&settings.reply.options, &settings.reply.required,
                              option_found(options, option), &error);
        }
    }
    settings.reply.mend |= settings.schema || settings.reply.report;
    settings.reply.options.json |= settings.schema != NULL;
    return settings;
}

static void check_options(const struct settings *settings, const char *input)
{
    const struct reply_settings *const reply = &settings->reply;
    if (settings->unpack && (reply->mend || reply->required))
        usage_error("--unpack does not go with --reply, --require or --facts");
    if (settings->schema && (reply->facts || reply->options.decoding.expand_paths))
        usage_error("--schema does not go with --facts or --expand-paths");
    if (settings->prompt && !settings->schema && !reply->facts)
        usage_error("--prompt needs --schema or --facts");
    if (reply->options.json && !reply->mend)
        usage_error("--json needs --reply, --schema or --facts");
    if (settings->schema && strcmp(settings->schema, "-") == 0 && strcmp(input, "-") == 0 &&
        !settings->prompt)
        usage_error("the schema and the reply cannot both be standard input");
    if (reply->report && (names_same_file(reply->report, input) ||
                          (settings->schema && names_same_file(reply->report, settings->schema)) ||
                          (settings->output && names_same_file(reply->report, settings->output))))
        usage_error("--report needs a file of its own");
}

static void decode(struct filter *filter, const void *context)
{
    const struct settings *const settings = context;
    struct toon_decode_options options = settings->reply.options.decoding;
    options.listener = filter->listener;
    if (settings->unpack)
        unpack_to_json(filter->input.source, filter->output.sink, &options, settings->unpack_limit,
                       &filter->error);
    else
        decode_plain(filter, &options);
    if (options.layout != TOON_JSON_LINES)
        filter_end_line(filter);
}

int main(int argc, char **argv)
{
    struct settings settings = read_options(argc, argv);
    const char *const input = only_operand(argc, argv);
    check_options(&settings, input);
    if (!settings.reply.mend && !settings.reply.required)
        return (int)run_filter(input, settings.output, decode, &settings);
    struct toon_error error = { .status = TOON_OK };
    struct tree schema;
    tree_open(&schema, &error);
    if (settings.schema)
        settings.reply.options.schema = load_schema(&schema, settings.schema);
    const enum exit_status status = settings.prompt
                                        ? print_prompt(&settings.reply, settings.output)
                                        : run_reply_filter(input, settings.output, &settings.reply);
    tree_close(&schema);
    return (int)status;
}
