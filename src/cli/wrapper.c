#include "cli/wrapper.h"

#include "agent/child.h"

void parse_wrapper_options(int argc, char **argv, const struct option_group *groups)
{
    parse_options(argc, argv, groups, OPTIONS_BEFORE_OPERANDS);
    if (optind == argc)
        usage_error("a command to run is needed");
}

int become_command(char *const *command)
{
    struct toon_error error = { .status = TOON_OK };
    const int status = child_become(command, &error);
    report(*command, &error);
    return status;
}
