#include "pack/comment.h"

#include "base/scan.h"

#define START "# "

enum { LONGEST_LINE = 1024 };

void comment_add(struct tree *tree, struct comment *comment, const char *format, ...)
{
    char line[LONGEST_LINE + PADDING] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, LONGEST_LINE, format, arguments);
    va_end(arguments);
    for (char *at = line; *at; at++)
        *at = (char)((uint8_t)*at < ' ' ? ' ' : *at);
    const struct span parts[] = {
        comment->text, span_of(START), { line, scan_valid_utf8(line, strlen(line)) }, span_of("\n")
    };
    const struct node text = tree_join(tree, parts, COUNT_OF(parts));
    comment->text = node_text(&text);
}

bool comment_next(struct span *rest, struct span *words)
{
    const char *const end = rest->length > 0 ? span_find(*rest, '\n') : NULL;
    if (!end)
        return false;
    *words = span_between(rest->text + strlen(START), end);
    *rest = span_between(end + 1, span_end(*rest));
    return true;
}
