#include "cli/print_json.h"

#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

void print_json_string(const char *text)
{
    putchar('"');
    for (const char *const end = text + strlen(text); text < end;) {
        uint32_t code = 0xFFFD;
        const size_t size = utf8_decode(text, (size_t)(end - text), &code);
        if (size == 0 || code < ' ')
            printf("\\u%04x", (unsigned)code);
        else
            printf("%s%.*s", code == '"' || code == '\\' ? "\\" : "", (int)size, text);
        text += size ? size : 1;
    }
    putchar('"');
}
