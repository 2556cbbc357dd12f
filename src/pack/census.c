/* A topological sort of the names, from both ends. What neither end reaches lies on a cycle. */
#include "pack/census.h"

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
struct census_edge {
    uint32_t to[2], next[2];
};

static bool add_name(struct census *census, struct name *name)
{
    struct census_name *const names =
        array_grow(census->names, &census->capacity, census->count + 1, sizeof *names);
    if (!names)
        return false;
    census->names = names;
    if (name)
        name->slot = (uint32_t)census->count;
    names[census->count++] = (struct census_name){ name, .position = UNPLACED };
    return true;
}

static bool add_edge(struct census *census, uint32_t before, uint32_t after)
{
    struct census_name *const ends[] = { census->names + before, census->names + after };
    for (uint32_t edge = ends[0]->edges[FORWARD].first, i = 0; edge && i < RECENT_EDGES;
         edge = census->edges[edge].next[FORWARD], i++)
        if (census->edges[edge].to[FORWARD] == after)
            return true;
    const size_t edge = ++census->edge_count;
    struct census_edge *const edges =
        edge < UINT32_MAX
            ? array_grow(census->edges, &census->edge_capacity, edge + 1, sizeof *edges)
            : NULL;
    if (!edges)
        return false;
    census->edges = edges;
    for (enum direction way = FORWARD; way <= BACKWARD; way++) {
        edges[edge].to[way] = way == FORWARD ? after : before;
        edges[edge].next[way] = ends[way]->edges[way].first;
        ends[way]->edges[way].first = (uint32_t)edge;
        ends[way]->edges[way].count++;
    }
    return true;
}

static bool add_object(struct census *census, const struct node *object)
{
    uint32_t before = 0;
    NODE_EACH (field, object) {
        if ((UNLIKELY(field->name->slot == 0) && !add_name(census, field->name)) ||
            !add_edge(census, before, field->name->slot))
            return false;
        before = field->name->slot;
        census->names[before].present++;
    }
    return true;
}

struct sorting {
    struct census *census;
    size_t rows;
    uint8_t header_tokens;
    /* Names whose turn has come: common ones from the start, and rare ones from the end. */
    uint32_t *ready;
    size_t common, rare;
};

/* What it saves to name the field in each object that has it. A blank cell is half a token. */
static int64_t saving(const struct sorting *sorting, uint32_t index)
{
    const struct census_name *const name = sorting->census->names + index;
    const int64_t tokens = 1 + name->name->key.length / BYTES_A_TOKEN;
    const int64_t absent = (int64_t)(sorting->rows - name->present);
    return absent / 2 + tokens + (absent > 0 ? sorting->header_tokens : 0) -
           name->present * (tokens + 2);
}

static void make_ready(struct sorting *sorting, uint32_t index)
{
    if (index > 0 && saving(sorting, index) > 0)
        sorting->ready[sorting->census->count - ++sorting->rare] = index;
    else
        sorting->ready[sorting->common++] = index;
}

static void place(struct census *census, uint32_t index, size_t position)
{
    census->names[index].position = (uint32_t)position;
    census->order[position] = index;
}

/* Places the ready names and all that they free, from one end. Rare ones wait as long as they can,
 * so that they come together. Returns how many were placed. */
static size_t place_from(struct sorting *sorting, enum direction way)
{
    struct census *const census = sorting->census;
    size_t placed = 0;
    while (sorting->common + sorting->rare > 0) {
        const uint32_t index = sorting->common > 0
                                   ? sorting->ready[--sorting->common]
                                   : sorting->ready[census->count - sorting->rare--];
        if (index > 0)
            place(census, index, way == FORWARD ? placed++ : census->count - 2 - placed++);
        for (uint32_t edge = census->names[index].edges[way].first; edge;
             edge = census->edges[edge].next[way]) {
            const uint32_t to = census->edges[edge].to[way];
            if (--census->names[to].edges[!way].count == 0 && to > 0 &&
                census->names[to].position == UNPLACED)
                make_ready(sorting, to);
        }
    }
    return placed;
}

/* Leaves the names on cycles, and between them, as the others. */
static void sort(struct sorting *sorting)
{
    struct census *const census = sorting->census;
    make_ready(sorting, 0);
    census->others_start = census->others_end = place_from(sorting, FORWARD);
    for (uint32_t i = 1; i < census->count; i++)
        if (census->names[i].position == UNPLACED && census->names[i].edges[FORWARD].count == 0)
            make_ready(sorting, i);
    place_from(sorting, BACKWARD);
    for (uint32_t i = 1; i < census->count; i++)
        if (census->names[i].position == UNPLACED)
            place(census, i, census->others_end++);
    census->orders_differ = census->others_end > census->others_start;
}

/* The stretch of the order that saves the most, of those that hold the others so far. */
static void choose_others(const struct sorting *sorting)
{
    struct census *const census = sorting->census;
    const size_t latest_start = census->orders_differ ? census->others_start : census->count;
    const size_t earliest_end = census->orders_differ ? census->others_end : 0;
    int64_t most =
        census->orders_differ ? INT64_MIN : (int64_t)sorting->rows / 2 + TOKENS_FOR_OTHERS;
    int64_t sum = 0;
    for (size_t start = 0, at = 0; at + 1 < census->count; at++) {
        if (sum <= 0 && at <= latest_start) {
            sum = 0;
            start = at;
        }
        sum += saving(sorting, census->order[at]);
        if (sum > most && at + 1 >= earliest_end) {
            most = sum;
            census->others_start = start;
            census->others_end = at + 1;
        }
    }
}

static bool is_dense_enough(const struct census *census, size_t rows)
{
    uint64_t bytes = 0;
    for (size_t i = 1; i < census->count; i++)
        bytes +=
            census->names[i].present * (census->names[i].name->key.length + (uint64_t)NODE_WEIGHT);
    const uint64_t columns = census->count - 1 - (census->others_end - census->others_start);
    return columns * rows <= bytes * MOST_CELLS_A_BYTE;
}

bool census_open(struct census *census, const struct node *const *objects, size_t rows,
                 uint8_t header_tokens, struct toon_error *error)
{
    *census = (struct census){ 0 };
    bool counted = add_name(census, NULL);
    for (size_t row = 0; counted && row < rows; row++)
        counted = !objects[row] || add_object(census, objects[row]);
    if (!counted || !(census->order = calloc(census->count, 2 * sizeof *census->order)))
        return error_memory(error);
    struct sorting sorting = { census, rows, header_tokens, census->order + census->count, 0, 0 };
    sort(&sorting);
    choose_others(&sorting);
    return is_dense_enough(census, rows);
}

void census_close(struct census *census)
{
    for (size_t i = 1; i < census->count; i++)
        census->names[i].name->slot = 0;
    free(census->names);
    free(census->edges);
    free(census->order);
}
