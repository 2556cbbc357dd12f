/* A peer: parses the JSON on standard input with cJSON, and prints it again. */
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int main(void)
{
    struct stat status;
    char *const json = fstat(0, &status) == 0 ? malloc((size_t)status.st_size) : NULL;
    if (!json)
        return 1;
    const size_t length = fread(json, 1, (size_t)status.st_size, stdin);
    const char *const printed = cJSON_PrintUnformatted(cJSON_ParseWithLength(json, length));
    free(json);
    return !printed || puts(printed) == EOF;
}
