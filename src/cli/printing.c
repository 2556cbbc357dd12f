#include "cli/printing.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/output_file.h"
#include "cli/report.h"

/* There is only one standard output. */
static struct output_file output;

void printing_begin(const char *path)
{
    struct toon_error error = { .status = TOON_OK };
    if (output_file_open(&output, path, &error) &&
        (!output.name || dup2(output.descriptor, STDOUT_FILENO) >= 0))
        return;
    error_system(&error, "write the output");
    output_file_close(&output, &error);
    exit((int)report(path, &error));
}

enum exit_status printing_end(enum exit_status status, enum exit_status worst_kept)
{
    status = close_stdout(status);
    struct toon_error error = { .status = status > worst_kept ? TOON_ESTOPPED : TOON_OK };
    if (output_file_close(&output, &error) || status > worst_kept)
        return status;
    return report(output.name, &error);
}
