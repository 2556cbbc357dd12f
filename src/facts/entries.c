#include "facts/entries.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/place.h"
#include "base/utf16.h"
#include "json/walk.h"
#include "tree/io.h"

/* One reader runs until it meets damage; the next starts on a later line. */
struct scan {
    FILE *file;
    const struct entry_visitor *visitor;
    uint64_t origin, line; /* where the reader started */
    struct json_reader reader;
    struct entry entry;
    struct buffer unescaped;
};

static bool cannot_read(struct toon_error *error)
{
    return error_system(error, "read the store");
}

static bool go_to(FILE *file, uint64_t offset, struct toon_error *error)
{
    return fseeko(file, (off_t)offset, SEEK_SET) == 0 || cannot_read(error);
}

const char *const entry_text_names[ENTRY_TEXTS] = { "title",        "summary",   "tags",
                                                    "key_concepts", "keywords",  "problem_solved",
                                                    "what_worked",  "insight",   "url",
                                                    "id",           "found_date" };

/* A FIFO in its place must not make a hook wait for ever. */
FILE *entries_open(const char *path, struct toon_error *error)
{
    struct stat found;
    FILE *file = NULL;
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 && errno == ENOENT)
        return NULL;
    if (descriptor >= 0 && fstat(descriptor, &found) == 0 && !S_ISREG(found.st_mode) &&
        !S_ISDIR(found.st_mode))
        error_set(error, TOON_EIO, "cannot read the store: it is not a regular file");
    else if (descriptor < 0 || !(file = fdopen(descriptor, "rb")))
        cannot_read(error);
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

static struct buffer *text_for(struct entry *entry, const struct key *key)
{
    for (size_t i = 0; key->length > 0 && i < ENTRY_TEXTS; i++)
        if (key->text[0] == entry_text_names[i][0] &&
            span_is((struct span){ key->text, key->length }, entry_text_names[i]))
            return entry->text + i;
    return NULL;
}

static bool read_text(struct scan *scan, struct buffer *text, size_t depth)
{
    struct json_reader *const reader = &scan->reader;
    struct toon_error *const error = reader->input.error;
    const char first = json_peek(reader);
    if (text && first == '[' && depth == 1) {
        json_enter(reader);
        enum json_step step = json_next(reader, ']', true);
        for (; step == JSON_MORE; step = json_next(reader, ']', false))
            if (!read_text(scan, text, 2) || !(buffer_append(text, " ", 1) || error_memory(error)))
                return false;
        return step == JSON_DONE;
    }
    if (json_is_container(first))
        return json_skip_value(reader, depth);
    struct event event;
    if (!json_read_scalar(reader, first, &event))
        return false;
    if (!text || (event.type != TOON_STRING && event.type != TOON_NUMBER))
        return true;
    return escape_resolve(&event, &scan->unescaped, error) &&
           (buffer_append(text, event.text, event.length) || error_memory(error));
}

static bool read_entry(struct scan *scan)
{
    struct json_reader *const reader = &scan->reader;
    if (json_peek(reader) != '{')
        return place_fail(&reader->input, reader->input.at, "it is not a JSON object");
    struct key_set *const keys = key_memory_enter(&reader->keys, 1, 0);
    if (!keys)
        return error_memory(reader->input.error);
    for (size_t i = 0; i < ENTRY_TEXTS; i++)
        scan->entry.text[i].length = 0;
    json_enter(reader);
    enum json_step step = json_next(reader, '}', true);
    for (; step == JSON_MORE; step = json_next(reader, '}', false)) {
        key_set_limit(keys);
        const struct key *const key = json_read_key(reader, keys);
        struct buffer *const text = key ? text_for(&scan->entry, key) : NULL;
        if (text)
            text->length = 0;
        if (!key || !read_text(scan, text, 1))
            return false;
    }
    return step == JSON_DONE;
}

static void read_until_damage(struct scan *scan, struct toon_error *fault)
{
    struct json_reader *const reader = &scan->reader;
    struct entry_place *const place = &scan->entry.place;
    place->start = scan->origin;
    bool more =
        json_open(reader, toon_file_source(scan->file), false, (struct toon_listener){ 0 }, fault);
    while (more) {
        /* Files that were joined with cat each bring their own mark. */
        if (json_peek(reader) == UTF8_BOM[0] && input_skip_bom(&reader->input))
            json_peek(reader);
        place->start = scan->origin + input_offset(&reader->input);
        more = reader->input.at < reader->input.end && read_entry(scan);
        place->end = scan->origin + input_offset(&reader->input);
        more = more &&
               (scan->visitor->visit(scan->visitor->context, &scan->entry) || error_memory(fault));
    }
    json_close(reader);
}

/* The rest of an indented entry, which is not worth a warning for each line. */
static bool continues_entry(const char *line)
{
    const char *const text = line + strspn(line, " \t");
    return *line == '}' || (text > line && strncmp(text, "{\"", 2) != 0);
}

/* Goes on from the line after the damaged entry's first, since a torn line may have taken the
 * whole entries that follow for its own values. Returns the number of that first line. */
static uint64_t pass_damage(struct scan *scan, struct toon_error *error)
{
    char *line = NULL;
    size_t capacity = 0;
    uint64_t damaged = scan->line;
    ssize_t length = 0;
    for (; (length = getline(&line, &capacity, scan->file)) > 0; scan->line++) {
        if (scan->origin <= scan->entry.place.start)
            damaged = scan->line;
        else if (!continues_entry(line))
            break;
        scan->origin += (uint64_t)length;
    }
    if (length < 0 && !feof(scan->file))
        cannot_read(error);
    free(line);
    return damaged;
}

static void warn_of_damage(const struct scan *scan, const struct toon_error *fault, uint64_t line,
                           bool fault_is_on_line)
{
    struct toon_error warning = fault_is_on_line ? *fault : (struct toon_error){ .column = 1 };
    warning.status = TOON_OK;
    warning.line = line;
    snprintf(warning.reason, sizeof warning.reason, "skipped a damaged line: %.170s",
             fault_is_on_line ? fault->reason : "the entry is cut off or malformed");
    listener_notify(&scan->visitor->listener, &warning);
}

/* Offsets would mean nothing in it, and lines of UTF-8 could not be added to it. */
static bool refuse_utf16(FILE *file, struct toon_error *error)
{
    char mark[2];
    if (utf16_mark_of((struct span){ mark, fread(mark, 1, sizeof mark, file) }) == UTF16_UNMARKED)
        return true;
    error_set(error, TOON_EINPUT, "the store is UTF-16, not UTF-8");
    return error_hint(error, UTF16_HINT);
}

bool entries_scan(FILE *file, const struct entry_visitor *visitor, struct toon_error *error)
{
    struct scan scan = { .file = file, .visitor = visitor, .line = 1 };
    bool more = go_to(file, 0, error) && refuse_utf16(file, error);
    while (more && go_to(file, scan.origin, error)) {
        struct toon_error fault = { .status = TOON_OK };
        read_until_damage(&scan, &fault);
        if (fault.status != TOON_EINPUT && fault.status != TOON_ELIMIT) {
            *error = fault;
            break;
        }
        const uint64_t fault_line = scan.line + fault.line - 1;
        const uint64_t line = go_to(file, scan.origin, error) ? pass_damage(&scan, error) : 0;
        more = !error_failed(error);
        if (more)
            warn_of_damage(&scan, &fault, line, fault_line == line);
    }
    for (size_t i = 0; i < ENTRY_TEXTS; i++)
        buffer_free(scan.entry.text + i);
    buffer_free(&scan.unescaped);
    return !error_failed(error);
}

bool entries_load(struct tree *tree, FILE *file, struct entry_place place, struct node *entry)
{
    const size_t length = (size_t)(place.end - place.start);
    char *const bytes = malloc(length);
    if ((bytes || error_memory(tree->error)) && go_to(file, place.start, tree->error)) {
        struct toon_memory memory = { bytes, fread(bytes, 1, length, file), 0 };
        if (memory.length == length && bytes[0] == '{')
            tree_read_json(tree, toon_memory_source(&memory), TREE_LENIENT,
                           (struct toon_listener){ 0 }, entry);
        else
            error_set(tree->error, TOON_EIO, "the store changed while it was read");
    }
    free(bytes);
    return !tree_failed(tree);
}
