#include "pack/packer.h"

enum { LONGEST_COUNTED_CELL = 4 << 10, SIZE_A_TOKEN = 5 };

bool packer_open(struct packer *packer, struct tape *tape, struct scale *scale,
                 const struct device *left_out)
{
    *packer = (struct packer){ .tape = tape, .gauge = { .scale = scale, .error = tape->error } };
    const struct device *device, **usable = packer->devices;
    for (size_t i = 0; (device = device_at(i)); i++)
        if (device != left_out)
            *usable++ = device;
    return tape_writer_open(&packer->writer, gauge_sink(&packer->gauge), 0, tape->error);
}

void packer_close(struct packer *packer)
{
    tape_writer_close(&packer->writer);
}

/* Each line is counted with the newline after it and not the one before, so that counts add up. */
static uint64_t weigh(struct packer *packer, const struct node *node, enum position_kind kind,
                      size_t level)
{
    packer->gauge.tokens = 0;
    if (!tape_failed(packer->tape))
        tape_write(&packer->writer, node, kind, level);
    return packer->gauge.tokens - (kind != AT_ROOT && packer->gauge.tokens > 0);
}

struct draft packer_draft(struct packer *packer, struct node node, struct place place)
{
    return packer_weigh(packer, node_named(label_key(packer->tape, place.label), node), place);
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
    if (tape_container(packer->tape, TOON_OBJECT, 1, &object))
        node_add(&object, node);
    return object;
}

uint64_t packer_count(const struct packer *packer, struct span text)
{
    return gauge_count(&packer->gauge, text.text, text.length);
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

void contest_open(struct contest *contest, struct packer *packer, const struct node *value,
                  struct place place)
{
    const uint64_t size = node_size(value, UINT64_MAX);
    *contest = (struct contest){ packer, value, place, size, *value, 1, NO_DRAFT, false };
    if (!node_is_container(value) || value->length <= SAMPLE_ITEMS || size <= SMALL_SIZE)
        return;
    size_t sampled = (size_t)(value->length * (uint64_t)SMALL_SIZE / size);
    sampled = sampled > SAMPLE_ITEMS ? sampled : SAMPLE_ITEMS;
    if (!tape_container(packer->tape, value->type, sampled, &contest->sample))
        return;
    for (size_t i = 0; i < sampled; i++)
        node_add(&contest->sample, value->items[sample_index(i, sampled, value->length)]);
    contest->scale = (double)size / (double)node_size(&contest->sample, UINT64_MAX);
}

void contest_enter(struct contest *contest, struct draft draft, struct tape_mark mark)
{
    if (draft.tokens < contest->best.tokens) {
        contest->best.node = draft.node;
        contest->best.tokens = draft.tokens;
    } else {
        tape_release(contest->packer->tape, mark);
    }
}

struct place place_marked(struct packer *packer, struct place place, const char *word,
                          struct span argument)
{
    place.label = label_add(packer->tape, place.label, word, argument);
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
