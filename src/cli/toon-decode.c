#include "api/decoding.h"
#include "api/unpacking.h"
#include "cli/advice.h"
#include "cli/replies.h"

const char command_name[] = "toon-decode";
const char command_usage[] =
    "usage: toon-decode [OPTION]... [FILE]\n"
    "Convert TOON to JSON, exactly. With no FILE, or -, read standard input.\n";
const char command_examples[] =
    "Examples:\n"
    "  printf 'checks[2]{id,ok}:\\n  1,true\\n  2,false\\n' | toon-decode --name checks -l\n"
    "  { toon-decode --facts || jq .; } <reply.txt\n";

struct settings {
    struct reply_job reply;
    const char *schema;
    bool prompt, unpack;
    uint64_t unpack_limit;
    const char *output;
};

#define FIELD(name) OPTION_FIELD(struct settings, name)

static const struct option_row own_unpacking_options[] = {
    { "unpack", 0, NULL, "undo toon-pack", FIELD(unpack) },
    { 0 },
};

static const struct option_row own_reply_options[] = {
    { "reply", 0, NULL, "find the table in a model's reply, and mend what is certain",
      FIELD(reply.settings.is_reply) },
    { "schema", 0, "FILE", "the same, for a value that this JSON Schema accepts", FIELD(schema) },
    { "facts", 0, NULL, "as --reply, giving an array of typed facts", FIELD(reply.facts) },
    { "prompt", 0, NULL, "print instructions for a model to write such a reply", FIELD(prompt) },
    { "report", 0, "FILE", "write what was mended and dropped, as JSON", FIELD(reply.report) },
    { 0 },
};

static struct settings read_options(int argc, char **argv)
{
    struct settings settings = { .reply.settings.options.decoding.refuse_foreign = true };
    struct reply_settings *const reply = &settings.reply.settings;
    const struct option_group groups[] = {
        { decoding_options, &reply->options.decoding },
        { syntax_options, &reply->options.decoding },
        { own_unpacking_options, &settings },
        { unpacking_options, &settings.unpack_limit },
        { own_reply_options, &settings },
        { reply_reading_options, reply },
        { output_options, &settings.output },
        { 0 },
    };
    parse_options(argc, argv, groups, OPTIONS_ANYWHERE);
    settings.unpack |= settings.unpack_limit > 0;
    reply->is_reply |= settings.schema || settings.reply.facts || settings.reply.report;
    reply->options.json |= settings.schema != NULL;
    return settings;
}

static void check_options(const struct settings *settings, const char *input)
{
    const struct reply_job *const job = &settings->reply;
    const struct reply_settings *const reply = &job->settings;
    if (settings->unpack && (reply->is_reply || reply->required))
        usage_error("--unpack does not go with --reply, --require or --facts");
    if (settings->schema && (job->facts || reply->options.decoding.expand_paths))
        usage_error("--schema does not go with --facts or --expand-paths");
    if (settings->prompt && !settings->schema && !job->facts)
        usage_error("--prompt needs --schema or --facts");
    if (reply->options.json && !reply->is_reply)
        usage_error("--json needs --reply, --schema or --facts");
    if (settings->schema && strcmp(settings->schema, "-") == 0 && strcmp(input, "-") == 0 &&
        !settings->prompt)
        usage_error("the schema and the reply cannot both be standard input");
    if (job->report && (names_same_file(job->report, input) ||
                        (settings->schema && names_same_file(job->report, settings->schema)) ||
                        (settings->output && names_same_file(job->report, settings->output))))
        usage_error("--report needs a file of its own");
}

static void decode(struct filter *filter, const void *context)
{
    const struct settings *const settings = context;
    struct toon_decode_options options = settings->reply.settings.options.decoding;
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
    if (!settings.reply.settings.is_reply && !settings.reply.settings.required)
        return (int)run_filter(input, settings.output, decode, &settings);
    struct toon_error error = { .status = TOON_OK };
    struct tree schema;
    tree_open(&schema, &error);
    if (settings.schema)
        settings.reply.settings.options.schema = load_schema(&schema, settings.schema);
    const enum exit_status status = settings.prompt
                                        ? print_prompt(&settings.reply, settings.output)
                                        : run_reply_filter(input, settings.output, &settings.reply);
    tree_close(&schema);
    return (int)status;
}
