#include "pack/layout/packer.h"

enum { LONGEST_COUNTED_CELL = 4 << 10, SIZE_A_TOKEN = 5 };

bool packer_open(struct packer *packer, struct tree *tree, struct count_cache *cache,
                 const struct transform *left_out)
{
    *packer =
        (struct packer){ .tree = tree, .estimator = { .cache = cache, .error = tree->error } };
    const struct transform *transform, **usable = packer->transforms;
    for (size_t i = 0; (transform = transform_at(i)); i++)
        if (transform != left_out)
            *usable++ = transform;
    return tree_writer_open(&packer->writer, estimator_sink(&packer->estimator), 0, tree->error);
}

void packer_close(struct packer *packer)
{
    tree_writer_close(&packer->writer);
}

/* Each line is counted with the newline after it and not the one before, so that counts add up. */
static uint64_t weigh(struct packer *packer, const struct node *node, enum position_kind kind,
                      size_t level)
{
    packer->estimator.tokens = 0;
    if (!tree_failed(packer->tree))
        tree_write(&packer->writer, node, kind, level);
    return packer->estimator.tokens - (kind != AT_ROOT && packer->estimator.tokens > 0);
}

struct draft packer_draft(struct packer *packer, struct node node, struct place place)
{
    return packer_weigh(packer, node_named(label_key(packer->tree, place.label), node), place);
}

struct draft packer_weigh(struct packer *packer, struct node node, struct place place)
{
    const enum position_kind kind = node.name ? IN_FIELD : place.item ? IN_LIST : AT_ROOT;
    const uint64_t tokens = weigh(packer, &node, kind, place.level) + (node.name && place.item);
    return (struct draft){ node, tokens, tokens };
}

struct node packer_unkeyed(struct packer *packer, struct node node)
{
    struct node object;
    if (!node.name)
        return node;
    if (tree_container(packer->tree, TOON_OBJECT, 1, &object))
        node_add(&object, node);
    return object;
}

uint64_t packer_count(const struct packer *packer, struct span text)
{
    return estimator_count(&packer->estimator, text.text, text.length);
}

uint64_t packer_cell_tokens(struct packer *packer, const struct node *cell)
{
    if (!cell)
        return 0;
    const uint64_t size = node_size(cell, UINT64_MAX);
    if (size > LONGEST_COUNTED_CELL)
        return size / SIZE_A_TOKEN;
    if (!node_is_container(cell)) /* a word takes the delimiter into its first token */
        return packer_count(packer, node_text(cell)) +
               (cell->length == 0 || !is_letter(*cell->text));
    struct node json = *cell;
    json.style = STYLE_JSON;
    return weigh(packer, &json, AT_ROOT, 0);
}

/* Uneven steps, so as not to fall in with a period in the data. */
size_t sample_index(size_t index, size_t sampled, size_t count)
{
    return (size_t)((uint64_t)index * count / sampled + index * index % 53 % (count / sampled));
}

void candidates_open(struct candidates *candidates, struct packer *packer, const struct node *value,
                     struct place place)
{
    const uint64_t size = node_size(value, UINT64_MAX);
    *candidates = (struct candidates){ packer, value, place, size, *value, 1, NO_DRAFT, false };
    if (!node_is_container(value) || value->length <= SAMPLE_ITEMS || size <= SMALL_SIZE)
        return;
    size_t sampled = (size_t)(value->length * (uint64_t)SMALL_SIZE / size);
    sampled = sampled > SAMPLE_ITEMS ? sampled : SAMPLE_ITEMS;
    if (!tree_container(packer->tree, value->type, sampled, &candidates->sample))
        return;
    for (size_t i = 0; i < sampled; i++)
        node_add(&candidates->sample, value->items[sample_index(i, sampled, value->length)]);
    candidates->scale = (double)size / (double)node_size(&candidates->sample, UINT64_MAX);
}

void candidates_offer(struct candidates *candidates, struct draft draft, struct tree_mark mark)
{
    if (draft.tokens < candidates->best.tokens) {
        candidates->best.node = draft.node;
        candidates->best.tokens = draft.tokens;
    } else {
        tree_release(candidates->packer->tree, mark);
    }
}

struct place place_marked(struct packer *packer, struct place place, const char *word,
                          struct span argument)
{
    place.label = label_add(packer->tree, place.label, word, argument);
    return place;
}

struct place place_inside(struct place place, struct label label)
{
    const bool item = !label.name && !label.words;
    const bool keyed = place.label.name || place.label.words;
    return (struct place){ .label = label,
                           .level = (uint8_t)(place.level + (item || keyed || place.item)),
                           .item = item,
                           .partial = item ? place.partial_items : place.partial,
                           .in_string = place.in_string,
                           .in_loose_rows = place.in_loose_rows,
                           .holds_text = place.holds_text };
}
