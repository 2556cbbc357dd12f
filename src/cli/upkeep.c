#include "cli/upkeep.h"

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

struct census {
    const char *path;
    const char *id; /* of the entries to count, or NULL for all */
    struct entry_place *places;
    size_t entries, capacity, damaged;
};

static bool count_entry(void *context, const struct entry *entry)
{
    struct census *const census = context;
    if (census->id && !span_is(entry_text(entry, ENTRY_ID), census->id))
        return true;
    struct entry_place *const places =
        array_grow(census->places, &census->capacity, census->entries + 1, sizeof *places);
    if (places) {
        census->places = places;
        places[census->entries++] = entry->place;
    }
    return places;
}

static void count_damage(void *context, const struct toon_error *warning)
{
    struct census *const census = context;
    census->damaged++;
    report(census->path, warning);
}

/* A store that is not there has no entries. */
static bool take_census(FILE *file, struct census *census, struct toon_error *error)
{
    return file
               ? entries_scan(
                     file, &(struct entry_visitor){ count_entry, census, { count_damage, census } },
                     error)
               : !error_failed(error);
}

static enum exit_status finish(FILE *file, struct census *census, const struct toon_error *error)
{
    if (file)
        fclose(file);
    free(census->places);
    return error_failed(error) ? report(census->path, error) : EXIT_DONE;
}

enum exit_status check_entries(const char *path)
{
    struct toon_error error = { .status = TOON_OK };
    struct census census = { .path = path };
    FILE *const file = entries_open(path, &error);
    if (take_census(file, &census, &error))
        printf("{\"entries\":%zu,\"damaged\":%zu}\n", census.entries, census.damaged);
    const enum exit_status status = finish(file, &census, &error);
    return status == EXIT_DONE && census.damaged > 0 ? EXIT_REJECTED : status;
}

enum exit_status list_entries(const char *path)
{
    struct toon_error error = { .status = TOON_OK };
    struct census census = { .path = path };
    struct tape tape;
    tape_open(&tape, &error);
    FILE *const file = entries_open(path, &error);
    take_census(file, &census, &error);
    for (size_t i = 0; i < census.entries && !error_failed(&error); i++) {
        const struct tape_mark mark = tape_mark(&tape);
        struct node entry;
        if (entries_load(&tape, file, census.places[i], &entry))
            controls_write_json(&entry, toon_file_sink(stdout), TOON_JSON_COMPACT, &error);
        tape_release(&tape, mark);
    }
    tape_close(&tape);
    return finish(file, &census, &error);
}

/* Every other byte stays, damaged lines too. An entry takes its line's end with it if it starts
 * the line. */
static void copy_the_rest(FILE *file, const struct census *census, struct output *output,
                          struct toon_error *error)
{
    const struct entry_place *place = census->places, *const end = place + census->entries;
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
    struct census census = { path, .id = id };
    FILE *file = entries_open(path, &error);
    if (file) {
        fclose(file);
        file = appending_open(path, FOLLOW_LINK, &error);
    }
    struct replacement replacement;
    if (file)
        replacement_open(&replacement, path, &error);
    if (take_census(file, &census, &error) && census.entries == 0)
        error_set(&error, TOON_EINPUT, "no entry has the id '%.*s'", SPAN_QUOTED(span_of(id)));
    if (file && !error_failed(&error)) {
        struct output output;
        if (output_open(&output, replacement.sink, &error))
            copy_the_rest(file, &census, &output, &error);
        output_close(&output);
    }
    if (file)
        replacement_close(&replacement, fileno(file), &error);
    return finish(file, &census, &error);
}
