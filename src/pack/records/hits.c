#include "pack/records/hits.h"

#include "pack/comment.h"
#include "pack/records/hit.h"

static const char *const web_lists[] = { "web", "webPages", "organic_results", "organic", NULL };

static const char *const usual_lists[] = { "results",
                                           "result",
                                           "hits",
                                           "matches",
                                           "points",
                                           "documents",
                                           "docs",
                                           "data",
                                           "items",
                                           "value",
                                           "nodes",
                                           "source_nodes",
                                           "sourceNodes",
                                           "source_documents",
                                           "sourceDocuments",
                                           "context",
                                           "contexts",
                                           "chunks",
                                           "passages",
                                           "records",
                                           "rows",
                                           "objects",
                                           "children",
                                           "retrievalResults",
                                           "retrievedReferences",
                                           "ResultItems",
                                           NULL };

/* What comes beside the results, and can look like them. */
static const char *const side_lists[] = { "images",
                                          "locations",
                                          "infobox",
                                          "infoboxes",
                                          "answers",
                                          "@search.answers",
                                          "aggregations",
                                          "suggest",
                                          "facets",
                                          "facet_counts",
                                          "promotions",
                                          "ads",
                                          "queries",
                                          "related_questions",
                                          "related_searches",
                                          "relatedSearches",
                                          "peopleAlsoAsk",
                                          "errors",
                                          "error",
                                          "trace",
                                          "statuses",
                                          NULL };

static const char *const totals[] = { "totalCount", "totalResults", "total_results", "numFound",
                                      NULL };

enum { ITEMS_LOOKED_AT = 32 };

/* Every list from UNUSUAL up is hits. Failing those, the lists of the highest rank are. */
enum rank { UNREADABLE, BESIDE, ONLY_TEXTS, NO_HITS, UNUSUAL, USUAL, WEB };

struct finder {
    struct tree *tree;
    struct fields_named fields;
    struct found_list {
        struct node hits;
        struct span path;
        enum rank rank;
        struct found_list *next;
    } * first, *last;
    struct records unreadable;
    bool has_unreadable_usual, has_empty_array;
};

static struct node with_member(struct tree *tree, const struct node *object, enum hit_part part,
                               const struct node *value)
{
    struct node result = node_of(TOON_OBJECT);
    if (value)
        tree_append(tree, &result,
                    node_named(tree_name(tree, span_of(hit_part_name(part))), *value));
    for (uint32_t i = 0; object && i < object->length; i++)
        tree_append(tree, &result, object->items[i]);
    return tree_failed(tree) ? node_of(TOON_OBJECT) : result;
}

void hits_append(struct tree *tree, const struct node *list, struct node *hits)
{
    NODE_EACH (item, list) {
        if (item->type == TOON_ARRAY && item->length == 2 && item->items[0].type == TOON_OBJECT &&
            item->items[1].type == TOON_NUMBER)
            tree_append(tree, hits, with_member(tree, item->items, HIT_SCORE, item->items + 1));
        else if (item->type == TOON_ARRAY)
            hits_append(tree, item, hits);
        else if (item->type == TOON_STRING)
            tree_append(tree, hits, with_member(tree, NULL, HIT_CONTENT, item));
        else
            tree_append(tree, hits,
                        item->type == TOON_OBJECT || item->type == TOON_NULL
                            ? *item
                            : node_of(TOON_OBJECT));
    }
}

static const struct node *item_at(const struct node *array, size_t index)
{
    return node_is(array, TOON_ARRAY) && index < array->length ? array->items + index : NULL;
}

/* Parallel arrays, or one of those for each query. */
static void append_columns(struct tree *tree, const struct node *texts, const struct node *metadata,
                           const struct node *distances, struct node *hits)
{
    for (size_t i = 0; i < texts->length; i++) {
        if (texts->items[i].type == TOON_ARRAY) {
            append_columns(tree, texts->items + i, item_at(metadata, i), item_at(distances, i),
                           hits);
            continue;
        }
        struct node hit = node_of(TOON_OBJECT);
        if (item_at(metadata, i))
            tree_append(tree, &hit,
                        node_named(tree_name(tree, span_of("metadata")), metadata->items[i]));
        hit = with_member(tree, &hit, HIT_DISTANCE, item_at(distances, i));
        tree_append(tree, hits,
                    with_member(tree, &hit, HIT_CONTENT,
                                texts->items[i].type == TOON_NULL ? NULL : texts->items + i));
    }
}

static bool is_readable(const struct finder *finder, struct node *object)
{
    for (size_t i = 0; i < finder->fields.count; i++)
        if (path_walk(object, finder->fields.items[i].path, (struct path_visitor){ 0 }))
            return true;
    const struct hit hit = hit_read(finder->tree, object);
    return hit_has(&hit, HIT_CONTENT);
}

static bool passes(const struct key_path *key_path, const char *const *names)
{
    while (key_path && !name_is_among(key_path->name, names))
        key_path = key_path->before;
    return key_path != NULL;
}

static enum rank rank_of(const struct key_path *key_path)
{
    if (passes(key_path, side_lists))
        return BESIDE;
    if (passes(key_path, web_lists))
        return WEB;
    return !key_path || name_is_among(key_path->name, usual_lists) ? USUAL : UNUSUAL;
}

/* For a list whose name does not say that it is hits. */
static enum rank rank_by_item(const struct finder *finder, const struct node *item, enum rank rank)
{
    const struct hit hit = hit_read(finder->tree, item);
    if (rank == BESIDE)
        return hit_has(&hit, HIT_PATH) && !hit.is_web ? UNUSUAL : BESIDE;
    return hit_is_result(&hit) ? UNUSUAL : ONLY_TEXTS;
}

static void add_found(struct finder *finder, struct node hits, const struct key_path *key_path,
                      enum rank rank)
{
    struct found_list *const found = tree_allocate(finder->tree, 1, sizeof *found);
    if (!found)
        return;
    *found = (struct found_list){ hits, key_path_text(finder->tree, key_path), rank, NULL };
    *(finder->last ? &finder->last->next : &finder->first) = found;
    finder->last = found;
}

static const struct node *first_scalar_or_object(const struct node *array)
{
    while (node_is(array, TOON_ARRAY))
        array = item_at(array, 0);
    return array;
}

static void search_object(struct finder *finder, struct node *object,
                          const struct key_path *before);

static void search_array(struct finder *finder, struct node *array, const struct key_path *key_path)
{
    const enum rank rank = rank_of(key_path);
    const struct node *const first = first_scalar_or_object(array);
    const bool usual = rank >= USUAL || (rank == UNUSUAL && passes(key_path, usual_lists));
    if (first && first->type != TOON_OBJECT && !node_holds_objects(array) &&
        (first->type != TOON_STRING || rank != USUAL))
        return;
    struct node hits = node_of(TOON_ARRAY);
    hits_append(finder->tree, array, &hits);
    while (hits.length > 0 && hits.items[hits.length - 1].type == TOON_NULL)
        hits.length--;
    const struct node *readable = NULL;
    for (uint32_t i = 0; i < hits.length && !readable && (usual || i < ITEMS_LOOKED_AT); i++)
        readable = is_readable(finder, hits.items + i) ? hits.items + i : NULL;
    finder->has_empty_array |= hits.length == 0 && rank != BESIDE;
    if (readable || (hits.length == 0 && usual)) {
        add_found(finder, hits, key_path,
                  !readable ? NO_HITS
                  : usual   ? rank
                            : rank_by_item(finder, readable, rank));
        return;
    }
    const struct found_list *const before = finder->last;
    const bool had_unreadable = finder->has_unreadable_usual;
    NODE_EACH (item, &hits)
        search_object(finder, item, &(struct key_path){ NULL, key_path });
    /* Batches and groups hold lists of hits. Anything else is hits that cannot be read. */
    bool groups = had_unreadable != finder->has_unreadable_usual;
    for (const struct found_list *found = before ? before->next : finder->first; found;
         found = found->next)
        groups |= found->rank != NO_HITS || span_ends(found->path, "hits") ||
                  span_ends(found->path, "points");
    if (hits.length > 0 && rank != BESIDE && !groups) {
        finder->has_unreadable_usual |= usual;
        records_add(finder->tree, &finder->unreadable, array, key_path);
        if (usual)
            add_found(finder, hits, key_path, UNREADABLE);
    }
}

static void search_object(struct finder *finder, struct node *object, const struct key_path *before)
{
    const struct node *const ids = node_member(object, span_of("ids"));
    const struct node *const texts = node_member(object, span_of("documents"));
    if (node_is(ids, TOON_ARRAY) && texts && !node_holds_objects(texts)) {
        struct node hits = node_of(TOON_ARRAY);
        if (texts->type == TOON_ARRAY)
            append_columns(finder->tree, texts, node_member(object, span_of("metadatas")),
                           node_member(object, span_of("distances")), &hits);
        finder->has_unreadable_usual |= hits.length == 0 && first_scalar_or_object(ids);
        add_found(finder, hits, before, hits.length > 0 ? USUAL : NO_HITS);
        return;
    }
    NODE_EACH (member, object) {
        const struct key_path key_path = { member->name, before };
        if (member->type == TOON_ARRAY)
            search_array(finder, member, &key_path);
        else if (member->type == TOON_OBJECT)
            search_object(finder, member, &key_path);
        else if (span_is(node_text(member), "0") && name_is_among(member->name, totals))
            add_found(finder, node_of(TOON_ARRAY), before, NO_HITS);
    }
}

static bool is_one_hit(const struct finder *finder, struct node *response, enum rank best,
                       bool failed)
{
    if (response->type != TOON_OBJECT || !is_readable(finder, response) || best >= USUAL)
        return false;
    const struct hit hit = hit_read(finder->tree, response);
    return hit_is_result(&hit) || (best <= BESIDE && !finder->has_unreadable_usual && !failed);
}

static bool refuse(struct finder *finder, struct node *response)
{
    struct toon_error *const error = finder->tree->error;
    struct records seen = { 0 };
    const struct record_list *const likely = finder->unreadable.first;
    struct record_list *const list =
        records_add(finder->tree, &seen, likely ? likely->node : response, NULL);
    if (!list)
        return false;
    list->single = !likely;
    const struct name_list names = records_fields(&seen);
    const struct span path = likely ? likely->path : span_of("PATH");
    error_set(error, TOON_EINPUT, "found no hits with a text; the fields are: %s",
              names.text[0] ? names.text : "none");
    return error_hint(error,
                      "name the records and their fields, as in: --path '%.*s' "
                      "--fields content=FIELD,path=FIELD",
                      SPAN_QUOTED(path));
}

bool hits_find(struct tree *tree, struct node *response, struct fields_named fields, bool failed,
               struct node *hits, struct comment *comment)
{
    struct finder finder = { .tree = tree, .fields = fields };
    enum rank best = UNREADABLE;
    if (node_is_container(response))
        (response->type == TOON_ARRAY ? search_array : search_object)(&finder, response, NULL);
    for (const struct found_list *found = finder.first; found; found = found->next)
        best = found->rank > best ? found->rank : best;
    *hits = node_of(TOON_ARRAY);
    if (tree_failed(tree))
        return false;
    if (is_one_hit(&finder, response, best, failed))
        return tree_append(tree, hits, *response);
    if (best <= NO_HITS && failed)
        return true;
    if ((best <= NO_HITS && finder.has_unreadable_usual) ||
        (best == UNREADABLE && (finder.unreadable.first || !finder.has_empty_array)))
        return refuse(&finder, response);
    for (const struct found_list *found = finder.first; found; found = found->next) {
        if (found->rank >= UNUSUAL || found->rank == best)
            NODE_EACH (hit, &found->hits)
                tree_append(tree, hits, *hit);
        else if (found->rank == ONLY_TEXTS || found->rank == UNREADABLE)
            comment_add(tree, comment, "'%.*s' left out, since its items have no %s",
                        SPAN_QUOTED(found->path),
                        found->rank == UNREADABLE ? "text" : "source or score");
    }
    return !tree_failed(tree);
}
