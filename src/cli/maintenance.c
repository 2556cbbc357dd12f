#include "cli/maintenance.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/output.h"
#include "base/span.h"
#include "cli/appending.h"
#include "cli/input_file.h"
#include "cli/replacing.h"
#include "cli/report.h"
#include "facts/controls.h"
#include "facts/entries.h"

void locate_store(const char *directory, const char *output, struct store_location *store)
{
    struct toon_error error = { .status = TOON_OK };
    if (!store_locate(directory, store, &error))
        exit((int)report(directory, &error));
    if (output &&
        (names_same_file(output, store->entries) || names_same_file(output, store->timeline)))
        usage_error("-o would replace a file of the store: %s", output);
}

struct entry_search {
    const char *path;
    const char *id; /* of the entries to count, or NULL for all */
    struct entry_place *places;
    size_t entries, capacity, damaged;
};

static bool count_entry(void *context, const struct entry *entry)
{
    struct entry_search *const search = context;
    if (search->id && !span_is(entry_text(entry, ENTRY_ID), search->id))
        return true;
    struct entry_place *const places =
        array_grow(search->places, &search->capacity, search->entries + 1, sizeof *places);
    if (places) {
        search->places = places;
        places[search->entries++] = entry->place;
    }
    return places;
}

static void count_damage(void *context, const struct toon_error *warning)
{
    struct entry_search *const search = context;
    search->damaged++;
    report(search->path, warning);
}

/* A store that is not there has no entries. */
static bool find_entries(FILE *file, struct entry_search *search, struct toon_error *error)
{
    return file
               ? entries_scan(
                     file, &(struct entry_visitor){ count_entry, search, { count_damage, search } },
                     error)
               : !error_failed(error);
}

static enum exit_status finish(FILE *file, struct entry_search *search,
                               const struct toon_error *error)
{
    if (file)
        fclose(file);
    free(search->places);
    return error_failed(error) ? report(search->path, error) : EXIT_DONE;
}

enum exit_status check_entries(const char *path)
{
    struct toon_error error = { .status = TOON_OK };
    struct entry_search search = { .path = path };
    FILE *const file = entries_open(path, &error);
    if (find_entries(file, &search, &error))
        printf("{\"entries\":%zu,\"damaged\":%zu}\n", search.entries, search.damaged);
    const enum exit_status status = finish(file, &search, &error);
    return status == EXIT_DONE && search.damaged > 0 ? EXIT_REJECTED : status;
}

enum exit_status list_entries(const char *path)
{
    struct toon_error error = { .status = TOON_OK };
    struct entry_search search = { .path = path };
    struct tree tree;
    tree_open(&tree, &error);
    FILE *const file = entries_open(path, &error);
    find_entries(file, &search, &error);
    for (size_t i = 0; i < search.entries && !error_failed(&error); i++) {
        const struct tree_mark mark = tree_mark(&tree);
        struct node entry;
        if (entries_load(&tree, file, search.places[i], &entry))
            controls_write_json(&entry, toon_file_sink(stdout), TOON_JSON_COMPACT, &error);
        tree_release(&tree, mark);
    }
    tree_close(&tree);
    return finish(file, &search, &error);
}

/* Every other byte stays, damaged lines too. An entry takes its line's end with it if it starts
 * the line. */
static void copy_the_rest(FILE *file, const struct entry_search *search, struct output *output,
                          struct toon_error *error)
{
    const struct entry_place *place = search->places, *const end = place + search->entries;
    bool at_line_start = true, emptied = false;
    uint64_t offset = 0;
    rewind(file);
    for (int byte; !error_failed(error) && (byte = getc_unlocked(file)) != EOF; offset++) {
        place += place < end && offset == place->end;
        const bool inside = place < end && offset >= place->start;
        const bool skipped = inside || (emptied && (byte == '\r' || byte == '\n'));
        emptied = inside ? at_line_start : emptied && byte == '\r';
        if (!skipped) {
            at_line_start = byte == '\n';
            output_byte(output, (char)byte);
        }
    }
    if (ferror(file))
        error_system(error, "read the store");
}

/* The file is replaced under its lock. A writer that waits for the lock then finds the new one. */
enum exit_status forget_entry(const char *path, const char *id)
{
    struct toon_error error = { .status = TOON_OK };
    struct entry_search search = { path, .id = id };
    FILE *file = entries_open(path, &error);
    if (file) {
        fclose(file);
        file = appending_open(path, FOLLOW_LINK, &error);
    }
    struct replacement replacement;
    if (file)
        replacement_open(&replacement, path, &error);
    if (find_entries(file, &search, &error) && search.entries == 0)
        error_set(&error, TOON_EINPUT, "no entry has the id '%.*s'", SPAN_QUOTED(span_of(id)));
    if (file && !error_failed(&error)) {
        struct output output;
        if (output_open(&output, replacement.sink, &error))
            copy_the_rest(file, &search, &output, &error);
        output_close(&output);
    }
    if (file)
        replacement_close(&replacement, fileno(file), &error);
    return finish(file, &search, &error);
}
