#include "facts/controls.h"

#include <string.h>

/* The size of the control character or Unicode line break that starts the text, or 0. */
static size_t control_size(const char *text)
{
    const uint8_t first = (uint8_t)text[0];
    if (first < ' ' || first == 0x7F)
        return 1;
    if (first == 0xC2 && (uint8_t)text[1] < 0xA0)
        return 2;
    return strncmp(text, "\xE2\x80\xA8", 3) == 0 || strncmp(text, "\xE2\x80\xA9", 3) == 0 ? 3 : 0;
}

void controls_flatten(struct buffer *text, size_t start, bool keep_lines)
{
    char *const bytes = text->bytes;
    size_t kept = start;
    for (size_t i = start, control; i < text->length; i += control ? control : 1) {
        control = keep_lines && bytes[i] == '\n' ? 0 : control_size(bytes + i);
        bytes[kept++] = (char)(control ? ' ' : bytes[i]);
    }
    if (bytes)
        buffer_set_length(text, kept);
}

static bool write_escaped(void *context, const char *bytes, size_t size)
{
    struct escaping_sink *const sink = context;
    const struct toon_sink next = sink->next;
    size_t written = 0;
    for (size_t i = 0; i < size; i++) {
        const uint8_t byte = (uint8_t)bytes[i];
        if (byte != 0xC2 && byte != 0x7F && !sink->holds_lead)
            continue;
        char spelling[sizeof "\\u0000"] = { '\xC2', bytes[i] };
        if (byte < 0xA0)
            snprintf(spelling, sizeof spelling, "\\u%04x", byte);
        sink->holds_lead = byte == 0xC2;
        if (!next.write(next.context, bytes + written, i - written) ||
            (!sink->holds_lead && !next.write(next.context, spelling, strlen(spelling))))
            return false;
        written = i + 1;
    }
    return next.write(next.context, bytes + written, size - written);
}

struct toon_sink controls_escaping(struct escaping_sink *sink)
{
    return (struct toon_sink){ write_escaped, sink };
}
