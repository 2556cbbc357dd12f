#include "facts/redact.h"

#include <stdlib.h>

#include "base/hash.h"
#include "facts/secrets.h"

#define REDACTED "[redacted]"

void secret_mark(struct secret_scan *scan, struct span secret)
{
    const size_t start = (size_t)(secret.text - scan->text.text);
    for (size_t i = start; i < start + secret.length; i++)
        scan->marks[i / 8] |= (uint8_t)(1U << i % 8);
}

static bool is_marked(const struct secret_scan *scan, const char *at)
{
    const size_t i = (size_t)(at - scan->text.text);
    return scan->marks[i / 8] >> i % 8 & 1;
}

/* Beyond ASCII, all but a no-break space, curly quotes and signs such as a full-width colon. */
static bool is_name_byte(const char *at)
{
    return is_alphanumeric(*at) || *at == '_' ||
           ((uint8_t)*at >= 0x80 && !text_starts(at, NO_BREAK_SPACE) &&
            !text_starts(at, "\xE2\x80") && !text_starts(at, "\xEF\xBC"));
}

static struct span name_at(const char *start)
{
    const char *end = start;
    while (is_name_byte(end) || (byte_is_among(*end, "-.") && is_name_byte(end + 1)))
        end++;
    return span_between(start, end);
}

/* What a word means is remembered, since the lists are long and most words come again. */
struct meaning {
    uint64_t hash;
    enum secrecy secrecy;
    bool takes_password;
};

enum { REMEMBERED_MEANINGS = 2048 };

static struct meaning meaning_of(struct span word, struct meaning *remembered)
{
    const uint64_t hash = hash_text(1, word.text, word.length);
    struct meaning *const meaning = remembered + hash % REMEMBERED_MEANINGS;
    if (meaning->hash != hash)
        *meaning = (struct meaning){ hash, secrecy_of(word), takes_password(word) };
    return *meaning;
}

static void find_secrets(struct secret_scan *scan)
{
    enum { NEAR = 64, LONG = 20 };
    const char *at = scan->text.text, *run = at, *unshaped = at;
    struct meaning remembered[REMEMBERED_MEANINGS] = { 0 };
    struct span last = { at, 0 };
    while (at < span_end(scan->text)) {
        if (!is_name_byte(at) || is_marked(scan, at)) {
            if (*at == '-' && !is_marked(scan, at))
                at = find_private_key(scan, at);
            else
                at += *at == '\\' && byte_is_among(at[1], "nrt") ? 2 : 1;
            continue;
        }
        const struct span word = name_at(at);
        last.length = at - unshaped <= NEAR ? last.length : 0;
        for (const char *part = at; part < span_end(word); part++)
            if (part >= unshaped && is_alphanumeric(*part) && !is_marked(scan, part))
                unshaped = find_shaped_secret(scan, run = part, last);
        const struct meaning meaning = meaning_of(word, remembered);
        const bool is_public = meaning.secrecy == NAMES_HINT && is_listed(last, " public ");
        if (meaning.secrecy >= NAMES_HINT && !is_public)
            find_named_secret(scan, (struct secret_name){ word, meaning.secrecy });
        if (meaning.takes_password && *span_end(word) == ' ')
            find_command_login(scan, word);
        find_login(scan, word);
        /* The items of a list of checksums all stand under its name. */
        if (word.length > 1 &&
            (unshaped - run < LONG || value_is_wordy(span_between(run, unshaped))))
            last = word;
        at = span_end(word);
    }
}

bool redact_text(struct span text, struct toon_sink sink, size_t *count)
{
    struct secret_scan scan = { text, calloc(text.length / 8 + 1, 1) };
    bool written = scan.marks != NULL;
    if (written)
        find_secrets(&scan);
    for (size_t at = 0; written && at < text.length;) {
        const size_t start = at;
        const bool secret = is_marked(&scan, text.text + at);
        while (at < text.length && is_marked(&scan, text.text + at) == secret)
            at += scan.marks[at / 8] == 0 && text.length - at >= 8 ? 8 - at % 8 : 1;
        const struct span shown =
            secret ? span_of(REDACTED) : (struct span){ text.text + start, at - start };
        written = sink.write(sink.context, shown.text, shown.length);
        *count += secret;
    }
    free(scan.marks);
    return written;
}

static struct node redact_string(struct tree *tree, struct node string, size_t *count)
{
    struct buffer text = { 0 }, clean = { 0 };
    const size_t before = *count;
    if (!buffer_append(&text, string.text, string.length) ||
        !redact_text((struct span){ text.bytes, text.length }, buffer_sink(&clean), count))
        error_memory(tree->error);
    else if (*count > before)
        string = tree_string(tree, (struct span){ clean.bytes, clean.length });
    buffer_free(&text);
    buffer_free(&clean);
    return string;
}

/* In {"name": "PASSWORD", "value": "x"}, the one member names the other. */
static struct span name_of(const struct node *object, const struct node *member)
{
    if (!span_is(name_text(member->name), "value"))
        return name_text(member->name);
    const struct node *label = node_member(object, span_of("name"));
    label = label ? label : node_member(object, span_of("key"));
    return node_is(label, TOON_STRING) ? node_text(label) : name_text(member->name);
}

static void redact_value(struct tree *tree, struct node *value, struct secret_name name,
                         size_t *count)
{
    if (value->type == TOON_STRING || value->type == TOON_NUMBER) {
        const bool whole = value_is_secret(name, node_text(value));
        const bool stays = name.secrecy == NAMES_PUBLIC && value_is_random(node_text(value)) &&
                           !span_find(node_text(value), '_') && !span_find(node_text(value), '-') &&
                           run_of(value->text, "+/=", value->length).length == value->length;
        *count += whole;
        if (whole || !stays)
            *value = node_named(value->name, whole ? tree_string(tree, span_of(REDACTED))
                                                   : redact_string(tree, *value, count));
    }
    NODE_EACH (item, value) {
        if (value->type == TOON_OBJECT) {
            name.text = name_of(value, item);
            name.secrecy = secrecy_of(name.text);
        }
        redact_value(tree, item, name, count);
    }
}

bool redact_tree(struct tree *tree, struct node *root, size_t *count)
{
    redact_value(tree, root, (struct secret_name){ span_of(""), NAMES_OTHER }, count);
    return !tree_failed(tree);
}
