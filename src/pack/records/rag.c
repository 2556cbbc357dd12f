#include "pack/records/rag.h"

#include <math.h>

#include "base/number.h"
#include "pack/records/failure.h"
#include "pack/records/hit.h"
#include "pack/records/hits.h"
#include "pack/records/trim.h"

#define CHUNKS_NAME "contexts"
#define WEB_NAME "web_results"
#define SMALL_SCORE 0.1L

enum { RAG_DECIMALS = 2, SMALL_SCORE_DIGITS = 3 };

static const struct field web_fields[] = { { "title", "title" },
                                           { "url", "url" },
                                           { "content", "content" } };

/* The hits of one kind in one input. */
struct sorted {
    struct node records;
    uint32_t *places;
    bool scores, distances, pages;
};

static void add_hit(struct tree *tree, struct sorted *sorted, const struct hit *hit,
                    const struct node *original)
{
    struct node record;
    if (!tree_container(tree, TOON_OBJECT, (size_t)HIT_PARTS + original->length, &record))
        return;
    NODE_EACH (member, original)
        node_add(&record, *member);
    for (enum hit_part part = 0; part < HIT_PARTS; part++)
        if (hit_has(hit, part) || (part == HIT_SCORE && hit->passed_over))
            node_add(&record,
                     node_named(tree_name(tree, span_of(hit_part_name(part))), hit->parts[part]));
    node_merge_members(&record);
    tree_append(tree, &sorted->records, record);
    sorted->scores |= hit_has(hit, HIT_SCORE);
    sorted->distances |= hit_has(hit, HIT_DISTANCE) && !hit_has(hit, HIT_SCORE);
    sorted->pages |= hit_has(hit, HIT_PAGE);
}

static struct fields_named fields_of_chunks(struct tree *tree, const struct sorted *chunks)
{
    const bool shown[HIT_PARTS] = { [HIT_PATH] = true,
                                    [HIT_CONTENT] = true,
                                    [HIT_SCORE] = chunks->scores || !chunks->distances,
                                    [HIT_DISTANCE] = chunks->distances,
                                    [HIT_PAGE] = chunks->pages };
    struct field *const items = tree_allocate(tree, HIT_PARTS, sizeof *items);
    struct fields_named fields = { items, 0, false };
    for (enum hit_part part = 0; items && part < HIT_PARTS; part++)
        if (shown[part])
            items[fields.count++] = (struct field){ hit_part_name(part), hit_part_name(part) };
    return fields;
}

/* A first stage's score says nothing beside a reranker's, so a hit that the reranker passed over
 * has none. */
static struct hit *read_hits(struct tree *tree, const struct node *originals)
{
    struct hit *const hits = tree_allocate(tree, originals->length, sizeof *hits);
    bool reranked = false;
    for (uint32_t i = 0; hits && i < originals->length; i++) {
        hits[i] = hit_read(tree, originals->items + i);
        reranked |= hits[i].reranked;
    }
    for (uint32_t i = 0; hits && reranked && i < originals->length; i++)
        if (hits[i].passed_over)
            hits[i].parts[HIT_SCORE] = node_of(TOON_NULL);
    return hits;
}

static const char *joined_name(struct tree *tree, const char *name)
{
    const struct span parts[] = { span_of(name), { "_" WEB_NAME, sizeof "_" WEB_NAME } };
    return tree_join(tree, parts, COUNT_OF(parts)).text;
}

/* A hit with nothing to tell its kind by goes with the one before it. */
static size_t add_tables(struct tree *tree, const struct node *originals, const char *name,
                         struct fields_named given, struct section *tables)
{
    const struct hit *const hits = read_hits(tree, originals);
    uint32_t *const places = tree_allocate(tree, originals->length, 2 * sizeof *places);
    if (!hits || !places)
        return 0;
    struct sorted chunks = { node_of(TOON_ARRAY), places, .scores = false }, web = chunks;
    bool is_web = false, any_web = false, any_chunk = false;
    web.places += originals->length;
    for (uint32_t i = 0; i < originals->length; i++) {
        const struct node *const original = originals->items + i;
        if (original->type == TOON_NULL)
            continue;
        is_web = hits[i].is_web || (!hit_has(hits + i, HIT_PATH) &&
                                    (is_web || (hit_has(hits + i, HIT_TITLE) &&
                                                node_member(original, span_of("snippet")))));
        any_web |= is_web;
        any_chunk |= !is_web;
        struct sorted *const sorted = is_web && given.count == 0 ? &web : &chunks;
        sorted->places[sorted->records.length] = i;
        add_hit(tree, sorted, hits + i, original);
    }
    size_t count = 0;
    if (chunks.records.length > 0 || web.records.length == 0) {
        const char *const usual = any_chunk ? CHUNKS_NAME : any_web ? WEB_NAME : NULL;
        tables[count++] =
            (struct section){ name ? name : usual, chunks.records,
                              given.count > 0 ? given : fields_of_chunks(tree, &chunks),
                              chunks.places };
    }
    if (web.records.length > 0) {
        tables[count] = (struct section){ !name       ? WEB_NAME
                                          : count > 0 ? joined_name(tree, name)
                                                      : name,
                                          web.records,
                                          { web_fields, COUNT_OF(web_fields), false },
                                          web.places };
        count++;
    }
    return count;
}

/* An input without hits has no kind, so it takes the name that is left. */
static void name_empty_tables(struct section *tables, size_t count)
{
    bool has_chunks = false;
    for (size_t i = 0; i < count; i++)
        has_chunks |= tables[i].name && strcmp(tables[i].name, CHUNKS_NAME) == 0;
    for (size_t i = 0; i < count; i++) {
        if (!tables[i].name) {
            tables[i].name = has_chunks ? WEB_NAME : CHUNKS_NAME;
            has_chunks = true;
        }
    }
}

/* Where there are several inputs, one may lack the --path and is then searched. */
static bool find_hits(struct tree *tree, struct node response, const struct pack_options *options,
                      bool is_alone, struct node *hits, struct comment *comment)
{
    const struct span failure = failure_of_search(tree, &response);
    struct records lists = { 0 };
    struct toon_error missing = { .status = TOON_OK };
    const bool at_path =
        options->path && records_at(tree, &lists, &response, options->path, &missing);
    if (options->path && !at_path && is_alone && failure.length == 0 && !tree_failed(tree))
        *tree->error = missing;
    LIST_EACH (list, &lists) {
        const struct node records = list_records(list);
        hits_append(tree, &records, hits);
    }
    if (tree_failed(tree) || (!at_path && !hits_find(tree, &response, options->fields,
                                                     failure.length > 0, hits, comment)))
        return false;
    if (failure.length > 0 && hits->length == 0)
        return error_set(tree->error, TOON_EINPUT, "the search failed, and has no hits: %.*s",
                         (int)failure.length, failure.text);
    if (failure.length > 0)
        comment_add(tree, comment, "the search failed in part, so hits may be missing: %.*s",
                    (int)failure.length, failure.text);
    return !tree_failed(tree);
}

size_t rag_tables(struct tree *tree, const struct section *inputs, size_t count,
                  const struct pack_options *options, struct section *tables,
                  struct comment *comment)
{
    size_t made = 0;
    for (size_t i = 0; i < count; i++) {
        struct node hits = node_of(TOON_ARRAY);
        if (!find_hits(tree, inputs[i].data, options, count == 1, &hits, comment))
            return 0;
        made += add_tables(tree, &hits, inputs[i].name, options->fields, tables + made);
    }
    name_empty_tables(tables, made);
    return made;
}

bool rag_check(struct tree *tree, const struct section *table, const struct toon_listener *notes)
{
    size_t textless = 0;
    NODE_EACH (record, &table->data) {
        bool filled = false;
        textless += node_is(node_member(record, span_of(hit_part_name(HIT_CONTENT))), TOON_NULL);
        NODE_EACH (field, record)
            filled |= field->type != TOON_NULL;
        if (filled)
            continue;
        error_set(tree->error, TOON_EINPUT, "hit %zu for '%s' has none of the table's fields",
                  (size_t)table->places[record - table->data.items] + 1, table->name);
        return error_hint(tree->error,
                          "name those that it has with --fields, or the right list with --path");
    }
    if (textless > 0)
        listener_note(notes, "found no text in %zu of the %zu hits for '%s'; --fields can name it",
                      textless, (size_t)table->data.length, table->name);
    return true;
}

static void round_column(struct tree *tree, const struct node *table, const char *name)
{
    NODE_EACH (record, table) {
        struct node *const value = node_member(record, span_of(name));
        if (node_is(value, TOON_NUMBER) && fabsl(number_value(node_text(value))) < SMALL_SCORE)
            trim_to_digits(tree, value, SMALL_SCORE_DIGITS);
        else if (value)
            trim_numbers(tree, value, RAG_DECIMALS);
    }
}

void rag_round(struct tree *tree, const struct node *table)
{
    round_column(tree, table, hit_part_name(HIT_SCORE));
    round_column(tree, table, hit_part_name(HIT_DISTANCE));
}
