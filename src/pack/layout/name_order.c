/* A topological sort of the names, from both ends. What neither end reaches lies on a cycle. */
#include "pack/layout/name_order.h"

#include <stdlib.h>

enum direction { FORWARD, BACKWARD };

enum {
    UNPLACED = UINT32_MAX >> 1,
    RECENT_EDGES = 4, /* are searched for a repeat; any other is only added again */
    BYTES_A_TOKEN = 5,
    TOKENS_FOR_OTHERS = 12, /* the header of their column, and some braces */
    MOST_CELLS_A_BYTE = 2,
};

/* That one name directly followed another. The first edge is none, and ends the lists. */
struct name_order_edge {
    uint32_t to[2], next[2];
};

static bool add_name(struct name_order *name_order, struct name *name)
{
    struct name_order_name *const names =
        array_grow(name_order->names, &name_order->capacity, name_order->count + 1, sizeof *names);
    if (!names)
        return false;
    name_order->names = names;
    if (name)
        name->slot = (uint32_t)name_order->count;
    names[name_order->count++] = (struct name_order_name){ name, .position = UNPLACED };
    return true;
}

static bool add_edge(struct name_order *name_order, uint32_t before, uint32_t after)
{
    struct name_order_name *const ends[] = { name_order->names + before,
                                             name_order->names + after };
    for (uint32_t edge = ends[0]->edges[FORWARD].first, i = 0; edge && i < RECENT_EDGES;
         edge = name_order->edges[edge].next[FORWARD], i++)
        if (name_order->edges[edge].to[FORWARD] == after)
            return true;
    const size_t edge = ++name_order->edge_count;
    struct name_order_edge *const edges =
        edge < UINT32_MAX
            ? array_grow(name_order->edges, &name_order->edge_capacity, edge + 1, sizeof *edges)
            : NULL;
    if (!edges)
        return false;
    name_order->edges = edges;
    for (enum direction way = FORWARD; way <= BACKWARD; way++) {
        edges[edge].to[way] = way == FORWARD ? after : before;
        edges[edge].next[way] = ends[way]->edges[way].first;
        ends[way]->edges[way].first = (uint32_t)edge;
        ends[way]->edges[way].count++;
    }
    return true;
}

static bool add_object(struct name_order *name_order, const struct node *object)
{
    uint32_t before = 0;
    NODE_EACH (field, object) {
        if ((UNLIKELY(field->name->slot == 0) && !add_name(name_order, field->name)) ||
            !add_edge(name_order, before, field->name->slot))
            return false;
        before = field->name->slot;
        name_order->names[before].present++;
    }
    return true;
}

struct sorter {
    struct name_order *name_order;
    size_t rows;
    uint8_t header_tokens;
    /* Names whose turn has come: common ones from the start, and rare ones from the end. */
    uint32_t *ready;
    size_t common, rare;
};

/* What it saves to name the field in each object that has it. A blank cell is half a token. */
static int64_t saving(const struct sorter *sorter, uint32_t index)
{
    const struct name_order_name *const name = sorter->name_order->names + index;
    const int64_t tokens = 1 + name->name->key.length / BYTES_A_TOKEN;
    const int64_t absent = (int64_t)(sorter->rows - name->present);
    return absent / 2 + tokens + (absent > 0 ? sorter->header_tokens : 0) -
           name->present * (tokens + 2);
}

static void make_ready(struct sorter *sorter, uint32_t index)
{
    if (index > 0 && saving(sorter, index) > 0)
        sorter->ready[sorter->name_order->count - ++sorter->rare] = index;
    else
        sorter->ready[sorter->common++] = index;
}

static void place(struct name_order *name_order, uint32_t index, size_t position)
{
    name_order->names[index].position = (uint32_t)position;
    name_order->order[position] = index;
}

/* Places the ready names and all that they free, from one end. Rare ones wait as long as they can,
 * so that they come together. Returns how many were placed. */
static size_t place_from(struct sorter *sorter, enum direction way)
{
    struct name_order *const name_order = sorter->name_order;
    size_t placed = 0;
    while (sorter->common + sorter->rare > 0) {
        const uint32_t index = sorter->common > 0
                                   ? sorter->ready[--sorter->common]
                                   : sorter->ready[name_order->count - sorter->rare--];
        if (index > 0)
            place(name_order, index, way == FORWARD ? placed++ : name_order->count - 2 - placed++);
        for (uint32_t edge = name_order->names[index].edges[way].first; edge;
             edge = name_order->edges[edge].next[way]) {
            const uint32_t to = name_order->edges[edge].to[way];
            if (--name_order->names[to].edges[!way].count == 0 && to > 0 &&
                name_order->names[to].position == UNPLACED)
                make_ready(sorter, to);
        }
    }
    return placed;
}

/* Leaves the names on cycles, and between them, as the others. */
static void sort(struct sorter *sorter)
{
    struct name_order *const name_order = sorter->name_order;
    make_ready(sorter, 0);
    name_order->others_start = name_order->others_end = place_from(sorter, FORWARD);
    for (uint32_t i = 1; i < name_order->count; i++)
        if (name_order->names[i].position == UNPLACED &&
            name_order->names[i].edges[FORWARD].count == 0)
            make_ready(sorter, i);
    place_from(sorter, BACKWARD);
    for (uint32_t i = 1; i < name_order->count; i++)
        if (name_order->names[i].position == UNPLACED)
            place(name_order, i, name_order->others_end++);
    name_order->orders_differ = name_order->others_end > name_order->others_start;
}

/* The stretch of the order that saves the most, of those that hold the others so far. */
static void choose_others(const struct sorter *sorter)
{
    struct name_order *const name_order = sorter->name_order;
    const size_t latest_start =
        name_order->orders_differ ? name_order->others_start : name_order->count;
    const size_t earliest_end = name_order->orders_differ ? name_order->others_end : 0;
    int64_t most =
        name_order->orders_differ ? INT64_MIN : (int64_t)sorter->rows / 2 + TOKENS_FOR_OTHERS;
    int64_t sum = 0;
    for (size_t start = 0, at = 0; at + 1 < name_order->count; at++) {
        if (sum <= 0 && at <= latest_start) {
            sum = 0;
            start = at;
        }
        sum += saving(sorter, name_order->order[at]);
        if (sum > most && at + 1 >= earliest_end) {
            most = sum;
            name_order->others_start = start;
            name_order->others_end = at + 1;
        }
    }
}

static bool is_dense_enough(const struct name_order *name_order, size_t rows)
{
    uint64_t bytes = 0;
    for (size_t i = 1; i < name_order->count; i++)
        bytes += name_order->names[i].present *
                 (name_order->names[i].name->key.length + (uint64_t)NODE_WEIGHT);
    const uint64_t columns =
        name_order->count - 1 - (name_order->others_end - name_order->others_start);
    return columns * rows <= bytes * MOST_CELLS_A_BYTE;
}

bool name_order_open(struct name_order *name_order, const struct node *const *objects, size_t rows,
                     uint8_t header_tokens, struct toon_error *error)
{
    *name_order = (struct name_order){ 0 };
    bool counted = add_name(name_order, NULL);
    for (size_t row = 0; counted && row < rows; row++)
        counted = !objects[row] || add_object(name_order, objects[row]);
    if (!counted || !(name_order->order = calloc(name_order->count, 2 * sizeof *name_order->order)))
        return error_memory(error);
    struct sorter sorter = { name_order, rows, header_tokens, name_order->order + name_order->count,
                             0,          0 };
    sort(&sorter);
    choose_others(&sorter);
    return is_dense_enough(name_order, rows);
}

void name_order_close(struct name_order *name_order)
{
    for (size_t i = 1; i < name_order->count; i++)
        name_order->names[i].name->slot = 0;
    free(name_order->names);
    free(name_order->edges);
    free(name_order->order);
}
