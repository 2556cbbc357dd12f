#include "cli/wrapper.h"

#include "agent/child.h"

int next_own_option(int argc, char **argv, const struct option *options)
{
    const bool at_operand = optind < argc && (argv[optind][0] != '-' || !argv[optind][1]);
    const int found = next_option(at_operand ? optind : argc, argv, options);
    if (found == -1 && optind == argc)
        usage_error("a command to run is needed");
    return found;
}

int become_command(char *const *command)
{
    struct toon_error error = { .status = TOON_OK };
    const int status = child_become(command, &error);
    report(*command, &error);
    return status;
}
