#include "pack/records/hit.h"

#include "base/number.h"

/* Objects inside a hit that hold its fields, the likeliest first. Any key that ends in Location
 * does too. */
static const char *const holders[] = { "node",        "document",
                                       "doc",         "chunk",
                                       "kwargs",      "payload",
                                       "_source",     "entity",
                                       "properties",  "fields",
                                       "content",     "text_resource",
                                       "_additional", "hybrid_search_info",
                                       "location",    "metadata",
                                       "meta",        "extra_info",
                                       "attributes",  "loc",
                                       NULL };

static const char *const texts[] = { "content",    "page_content", "pageContent", "text",
                                     "chunk_text", "chunk",        "snippet",     "passage",
                                     "document",   "body",         "Content",     "contents",
                                     NULL };

/* These count only beside a path, a URL or a score. */
static const char *const summaries[] = { "description", "summary",     "highlights", "excerpt",
                                         "markdown",    "raw_content", "rawContent", NULL };

static const char *const files[] = { "path",     "file_path", "filePath", "filepath",
                                     "filename", "file_name", "fileName", NULL };

static const char *const origins[] = { "source",      "uri",        "sourceUri", "source_uri",
                                       "DocumentURI", "source_url", "url",       "link",
                                       "file",        NULL };

static const char *const reranker_scores[] = { "@search.rerankerBoostedScore",
                                               "@search.reranker_boosted_score",
                                               "@search.rerankerScore",
                                               "@search.reranker_score",
                                               "rerank_score",
                                               "rerankScore",
                                               "_rerank_score",
                                               "reranker_score",
                                               "rerankerScore",
                                               "relevance_score",
                                               "relevanceScore",
                                               "_relevance_score",
                                               NULL };

static const char *const scores[] = {
    "score",     "_score", "@search.score", "_rankingScore", "rank_fusion_score", "similarity",
    "relevance", NULL
};

static const char *const distances[] = { "distance", "_distance", "vector_distance", NULL };

/* Only where there is no distance either. */
static const char *const lesser_scores[] = { "certainty", "text_match", NULL };

static const char *const titles[] = { "title", "name", NULL };
static const char *const urls[] = { "url", "link", "href", NULL };

/* A label is the number on the page, where an index beside it may count from 0. */
static const char *const pages[] = { "page_label",
                                     "page_number",
                                     "pageNumber",
                                     "page_num",
                                     "page_no",
                                     "page",
                                     "x-amz-bedrock-kb-document-page-number",
                                     NULL };

enum { MOST_HOLDERS = 16, LONGEST_PAGE = 16 };

/* The hit and the holders in it, nearest first. */
struct places {
    const struct node *objects[MOST_HOLDERS];
    size_t count;
};

const char *hit_part_name(enum hit_part part)
{
    static const char *const names[] = { "path",  "content", "score", "distance",
                                         "title", "url",     "page" };
    return names[part];
}

static void add_place(struct places *places, const struct node *object)
{
    if (node_is(object, TOON_OBJECT) && places->count < MOST_HOLDERS)
        places->objects[places->count++] = object;
}

static struct places places_of(const struct node *object)
{
    struct places places = { { object }, 1 };
    for (size_t i = 0; i < places.count; i++) {
        for (const char *const *name = holders; *name; name++)
            add_place(&places, node_member(places.objects[i], span_of(*name)));
        NODE_EACH (member, places.objects[i])
            if (i > 0 && span_ends(name_text(member->name), "Location"))
                add_place(&places, member);
    }
    return places;
}

/* Text may come as a list of strings, or of blocks that each have some. */
static struct node as_text(struct tree *tree, const struct node *value)
{
    if (node_is(value, TOON_STRING) && value->length > 0)
        return *value;
    struct span *const parts =
        node_is(value, TOON_ARRAY) ? tree_allocate(tree, value->length, 2 * sizeof *parts) : NULL;
    size_t count = 0;
    for (uint32_t i = 0; parts && i < value->length; i++) {
        const struct node *item = value->items + i;
        item = item->type == TOON_OBJECT ? node_member(item, span_of("text")) : item;
        if (!node_is(item, TOON_STRING))
            return node_of(TOON_NULL);
        parts[count++] = span_of(i > 0 ? "\n" : "");
        parts[count++] = node_text(item);
    }
    return count > 0 ? tree_join(tree, parts, count) : node_of(TOON_NULL);
}

static struct node as_number(struct tree *tree, const struct node *value)
{
    const bool is_number = (node_is(value, TOON_STRING) || node_is(value, TOON_NUMBER)) &&
                           number_is_valid(value->text, value->length);
    return is_number ? tree_canonical_number(tree, node_text(value)) : node_of(TOON_NULL);
}

struct reading {
    struct tree *tree;
    struct places places;
    struct hit hit;
};

static struct node as_page(struct tree *tree, const struct node *value)
{
    const struct node number = as_number(tree, value);
    if (number.type == TOON_NUMBER)
        return number;
    return node_is(value, TOON_STRING) && value->length > 0 && value->length <= LONGEST_PAGE
               ? *value
               : node_of(TOON_NULL);
}

/* Unless the hit has the part already, takes it from the first of some places that has a name. */
static void look(struct reading *reading, enum hit_part part, const char *const *names,
                 size_t first, size_t end)
{
    const bool number = part == HIT_SCORE || part == HIT_DISTANCE;
    for (size_t i = first; i < end && i < reading->places.count; i++)
        for (const char *const *name = names; *name && !hit_has(&reading->hit, part); name++)
            reading->hit.parts[part] = (part == HIT_PAGE ? as_page
                                        : number         ? as_number
                                                         : as_text)(
                reading->tree, node_member(reading->places.objects[i], span_of(*name)));
}

/* A field with the preset's own name stands as it is, unless it is hollow. */
static void take_own(struct reading *reading, enum hit_part part, bool even_hollow)
{
    const struct node *const own =
        node_member(reading->places.objects[0], span_of(hit_part_name(part)));
    if (own && !hit_has(&reading->hit, part) &&
        (even_hollow || (!node_is_container(own) && own->length > 0)))
        reading->hit.parts[part] = *own;
}

static void look_for_reranker(struct reading *reading)
{
    struct hit *const hit = &reading->hit;
    look(reading, HIT_SCORE, reranker_scores, 0, MOST_HOLDERS);
    for (size_t i = 0; i < reading->places.count && !hit_has(hit, HIT_SCORE); i++) {
        const struct node *const list = node_member(reading->places.objects[i], span_of("rerank"));
        if (node_is(list, TOON_ARRAY) && list->length > 0)
            hit->parts[HIT_SCORE] =
                as_number(reading->tree, node_member(list->items, span_of("score")));
    }
    hit->reranked = hit_has(hit, HIT_SCORE);
    NODE_EACH (member, reading->places.objects[0])
        hit->passed_over |= member->type == TOON_NULL && !hit->reranked &&
                            name_is_among(member->name, reranker_scores);
}

struct hit hit_read(struct tree *tree, const struct node *object)
{
    struct reading reading = { tree, places_of(object), .hit.is_web = false };
    struct hit *const hit = &reading.hit;
    for (enum hit_part part = 0; part < HIT_PARTS; part++)
        hit->parts[part] = node_of(TOON_NULL);
    look_for_reranker(&reading);
    look(&reading, HIT_SCORE, scores, 0, MOST_HOLDERS);
    look(&reading, HIT_DISTANCE, distances, 0, MOST_HOLDERS);
    look(&reading, HIT_PAGE, pages, 0, MOST_HOLDERS);
    for (enum hit_part part = 0; part < HIT_PAGE; part++)
        take_own(&reading, part, false);
    if (!hit_has(hit, HIT_DISTANCE))
        look(&reading, HIT_SCORE, lesser_scores, 0, MOST_HOLDERS);
    look(&reading, HIT_TITLE, titles, 0, 1);
    look(&reading, HIT_URL, urls, 0, 1);
    look(&reading, HIT_PATH, files, 0, 1);
    hit->is_web = hit_has(hit, HIT_URL) && !hit_has(hit, HIT_PATH) &&
                  (hit_has(hit, HIT_TITLE) || node_member(object, span_of("title")) ||
                   !(hit_has(hit, HIT_SCORE) || hit_has(hit, HIT_DISTANCE)));
    look(&reading, HIT_PATH, files, 1, MOST_HOLDERS);
    /* A `source` beside the holders may name the engine, so theirs come first. */
    look(&reading, HIT_PATH, origins, 1, MOST_HOLDERS);
    look(&reading, HIT_PATH, origins, 0, 1);
    look(&reading, HIT_CONTENT, texts, 0, MOST_HOLDERS);
    if (hit_is_result(hit))
        look(&reading, HIT_CONTENT, summaries, 0, MOST_HOLDERS);
    for (enum hit_part part = 0; part < HIT_PAGE; part++)
        take_own(&reading, part, true);
    return *hit;
}

bool hit_is_result(const struct hit *hit)
{
    return hit->is_web || hit_has(hit, HIT_PATH) || hit_has(hit, HIT_SCORE) ||
           hit_has(hit, HIT_DISTANCE);
}
