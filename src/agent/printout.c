#include "agent/printout.h"

#include "base/source.h"

/* More than a client shows, even once it is packed. */
#define HELD_BYTES BUFFER_SIZE(1 << 20, 64 << 10)

bool printout_open(struct printout *printout, struct toon_source source, struct toon_error *error)
{
    *printout = (struct printout){ .source = source };
    const bool read = source_read_all(source, HELD_BYTES, &printout->start, error);
    printout->whole = read && printout->start.length <= HELD_BYTES;
    return read;
}

void printout_close(struct printout *printout)
{
    buffer_free(&printout->start);
    buffer_free(&printout->text);
}

static ptrdiff_t read_again(void *context, char *bytes, size_t size)
{
    struct printout *const printout = context;
    const size_t held = printout->start.length - printout->offset;
    if (held == 0) {
        printout->spent = true;
        return printout->source.read(printout->source.context, bytes, size);
    }
    size = size < held ? size : held;
    memcpy(bytes, printout->start.bytes + printout->offset, size);
    printout->offset += size;
    return (ptrdiff_t)size;
}

bool printout_rework(struct printout *printout, struct tree *tree, const struct rules *rules,
                     struct limit limit)
{
    struct block block = { .text = { printout->start.bytes, printout->start.length } };
    /* Claude Code shows this as a picture. */
    if (block.text.length == 0 || span_starts(block.text, "data:image/"))
        return false;
    if (!printout->whole)
        return rules_cut(rules, (struct toon_source){ read_again, NULL, printout },
                         rules->fitting->options.max_tokens, limit.room, &printout->text,
                         tree->error);
    return rules_apply(tree, rules, limit, &block, 1) &&
           (buffer_append(&printout->text, block.text.text, block.text.length) ||
            error_memory(tree->error));
}
