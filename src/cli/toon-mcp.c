#include <stdlib.h>

#include "agent/claude.h"
#include "agent/proxy.h"
#include "cli/tokenizer.h"
#include "cli/wrapper.h"

const char command_name[] = "toon-mcp";
const char command_help[] =
    "usage: toon-mcp [OPTION]... -- SERVER [ARG]...\n"
    "Stand between an MCP client and a stdio server, and pack the JSON in tool results.\n"
    "Without -n, nothing is lost.\n"
    "\n"
    "  -n, --max-tokens N  cut each result to N tokens, and add a tool that reads the rest\n"
    "  -t, --tokenizer T   " TOKENIZER_HELP
    "      --skip GLOB     leave the tools that match alone; may be repeated\n"
    "  -h, --help          show this help\n"
    "  -V, --version       show the version\n"
    "\n"
    "Examples:\n"
    "  toon-mcp -- npx -y @modelcontextprotocol/server-memory\n"
    "  toon-mcp -n 4000 --skip 'export_*' -- ./server\n";

struct settings {
    struct fit_settings fitting, for_claude;
    bool knows_claude;
    const char **skips;
};

static void open_fitting(struct fit_settings *fitting, const char *tokenizer)
{
    struct toon_error error = { .status = TOON_OK };
    fitting->tokenizer = choose_tokenizer(tokenizer);
    fitting->notes = report_note_listener();
    fit_settings_open(fitting, &error);
    exit_if_misused(&error);
}

static void read_options(struct settings *settings, int argc, char **argv)
{
    enum { SKIP = LONG_ONLY };
    static const struct option options[] = {
        { "max-tokens", required_argument, NULL, 'n' },
        { "tokenizer", required_argument, NULL, 't' },
        { "skip", required_argument, NULL, SKIP },
        COMMON_OPTIONS,
    };
    struct toon_error error = { .status = TOON_OK };
    const char *tokenizer = NULL;
    const char **skip = settings->skips = calloc((size_t)argc, sizeof *skip);
    if (!skip) {
        error_memory(&error);
        exit((int)report(NULL, &error));
    }
    for (int option; (option = next_own_option(argc, argv, options)) != -1;
         exit_if_misused(&error)) {
        if (option == 't')
            tokenizer = optarg;
        else if (option == SKIP)
            *skip++ = optarg;
        else
            fit_take_option(&settings->fitting, option_found(options, option), &error);
    }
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
