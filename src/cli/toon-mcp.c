#include <stdlib.h>

#include "agent/claude.h"
#include "agent/proxy.h"
#include "cli/tokenizer.h"
#include "cli/wrapper.h"

const char command_name[] = "toon-mcp";
const char command_usage[] =
    "usage: toon-mcp [OPTION]... -- SERVER [ARG]...\n"
    "Stand between an MCP client and a stdio server, and pack the JSON in tool results.\n"
    "Without -n, nothing is lost. With it, each result is cut to the budget, and an added tool\n"
    "reads the rest.\n";
const char command_examples[] = "Examples:\n"
                                "  toon-mcp -- npx -y @modelcontextprotocol/server-memory\n"
                                "  toon-mcp -n 4000 --skip 'export_*' -- ./server\n";

struct settings {
    struct fit_settings fitting, for_claude;
    bool knows_claude;
    const char **skips; /* with room for every argument */
    size_t skip_count;
};

static void open_fitting(struct fit_settings *fitting, const char *tokenizer)
{
    struct toon_error error = { .status = TOON_OK };
    fitting->tokenizer = choose_tokenizer(tokenizer);
    fitting->notes = report_note_listener();
    fit_settings_open(fitting, &error);
    exit_if_misused(&error);
}

static void add_skip(const struct option_use *use)
{
    struct settings *const settings = use->target;
    settings->skips[settings->skip_count++] = use->option.value;
}

static const struct option_row own_options[] = {
    { "skip", 0, "GLOB", "leave the tools that match alone; may be repeated", .set = add_skip },
    { 0 },
};

static void read_options(struct settings *settings, int argc, char **argv)
{
    const char *tokenizer = NULL;
    const struct option_group groups[] = {
        { budget_options, &settings->fitting },
        { tokenizer_options, &tokenizer },
        { own_options, settings },
        { 0 },
    };
    if (!(settings->skips = calloc((size_t)argc, sizeof *settings->skips))) {
        struct toon_error error = { .status = TOON_OK };
        error_memory(&error);
        exit((int)report(NULL, &error));
    }
    parse_wrapper_options(argc, argv, groups);
    settings->for_claude = settings->fitting;
    open_fitting(&settings->fitting, tokenizer);
    settings->knows_claude = !tokenizer && claude_tokenizer();
    if (settings->knows_claude)
        open_fitting(&settings->for_claude, claude_tokenizer());
}

int main(int argc, char **argv)
{
    static struct settings settings = { .fitting = FIT_DEFAULTS };
    struct session session;
    struct child server;
    read_options(&settings, argc, argv);
    if (!child_start(&server, argv + optind, CHILD_SERVER))
        return become_command(argv + optind);
    session_open(&session, &settings.fitting, settings.knows_claude ? &settings.for_claude : NULL,
                 settings.skips);
    proxy_relay(&session, &server);
    session_close(&session);
    child_end_alike(&server);
}
