/* The fewest pieces that cover a marked text. */
#include "tokens/cache.h"
#include "tokens/claude/claude.h"

/* A piece has at most 128 symbols, so only that many places ahead have a cost yet. */
enum { WINDOW = 256 };

struct trie {
    const uint32_t *slots;
    uint32_t bits;
};

/* Moves along an edge, and returns its slot; or 0 if there is none. */
ALWAYS_INLINE uint32_t step(struct trie trie, uint32_t *node, uint16_t symbol)
{
    *node = edge_slot(trie.slots, trie.bits, edge_key(*node, symbol & ((1U << SYMBOL_BITS) - 1)));
    return *node == ROOT ? 0 : trie.slots[*node];
}

static uint64_t tile_any(struct trie trie, const uint16_t *symbols, size_t count)
{
    uint64_t costs[WINDOW];
    size_t known = 0;
    costs[0] = 0;
    for (size_t start = 0; start < count; start++) {
        const uint64_t so_far = costs[start % WINDOW];
        uint64_t cost = so_far + (symbols[start] >> SYMBOL_BITS);
        uint32_t node = ROOT;
        for (size_t end = start + 1;; end++) {
            const uint32_t slot = step(trie, &node, symbols[end - 1]);
            cost = slot & SLOT_ENDS ? so_far + 1 : cost;
            costs[end % WINDOW] =
                end > known || cost < costs[end % WINDOW] ? cost : costs[end % WINDOW];
            known = end > known ? end : known;
            if (!(slot & SLOT_GOES_ON) || end == count)
                break;
            cost = UINT64_MAX / 2;
        }
    }
    return costs[count % WINDOW];
}

/* For fewer than 64 symbols that each cost 1. A bit is a place that so many tokens reach. The
 * farthest is tried first, since it usually reaches the end. */
static uint64_t tile_short(struct trie trie, const uint16_t *symbols, size_t count)
{
    uint64_t tokens = 1;
    for (uint64_t reached = 1, frontier = 1;; tokens++) {
        uint64_t next = frontier << 1;
        while (frontier && !(next >> count)) {
            size_t at = (size_t)(63 - __builtin_clzll(frontier));
            frontier ^= UINT64_C(1) << at;
            for (uint32_t node = ROOT, slot = SLOT_GOES_ON; slot & SLOT_GOES_ON && at < count;) {
                slot = step(trie, &node, symbols[at++]);
                next |= (uint64_t)(slot & SLOT_ENDS) << at;
            }
        }
        if (next >> count)
            return tokens;
        frontier = next & ~reached;
        reached |= next;
    }
}

static uint64_t tile(const struct claude_vocabulary *vocabulary, const uint16_t *symbols,
                     size_t count)
{
    const struct trie trie = { (const uint32_t *)(const void *)(vocabulary->pages +
                                                                vocabulary->page_count),
                               vocabulary->slot_bits };
    unsigned costs = 0;
    for (size_t i = 0; count < 64 && i < count; i++)
        costs |= symbols[i];
    return costs >> SYMBOL_BITS == 1 ? tile_short(trie, symbols, count)
                                     : tile_any(trie, symbols, count);
}

static bool add_tiled(struct cache *cache, const uint32_t *codes, size_t count, unsigned ends,
                      uint64_t *tokens)
{
    const struct claude_vocabulary *const vocabulary = cache->tokenizer->vocabulary;
    if (!claude_mark(vocabulary, codes, ends, &cache->scratch, &count))
        return false;
    *tokens += tile(vocabulary, cache->scratch.symbols, count);
    return true;
}

/* The message's frame takes the place of one space at its start. It goes on with two newlines, and
 * pays for a token that may take in the text's last ones. */
static bool count_alone(struct cache *cache, struct span text, unsigned ends, uint64_t *tokens)
{
    enum { FRAME_NEWLINES = 2 };
    size_t count = 0, newlines = 0;
    if (!claude_normalise(cache->tokenizer->vocabulary, text, &cache->scratch, &count))
        return false;
    uint32_t *const codes = cache->scratch.codes;
    while (ends & ENDS_TEXT && newlines < count && codes[count - newlines - 1] == '\n')
        newlines++;
    count -= newlines;
    const bool absorbed =
        ends & STARTS_TEXT && text.text[0] == ' ' && (count == 1 || codes[1] != ' ');
    if (!add_tiled(cache, codes + absorbed, count - absorbed, ends, tokens))
        return false;
    if (newlines == 0)
        return true;
    for (size_t i = 0; i < newlines + FRAME_NEWLINES; i++)
        codes[i] = '\n';
    --*tokens;
    return add_tiled(cache, codes, newlines + FRAME_NEWLINES, 0, tokens);
}

static bool count_missed(struct cache *cache, const char *text, const uint32_t *bounds,
                         const uint16_t *missed, size_t count, uint64_t *tokens)
{
    for (const uint16_t *miss = missed; miss < missed + count; miss++)
        cache_prefetch(cache, text + bounds[*miss], bounds[*miss + 1] - bounds[*miss]);
    for (const uint16_t *miss = missed; miss < missed + count; miss++) {
        const struct span piece = { text + bounds[*miss], bounds[*miss + 1] - bounds[*miss] };
        uint64_t cost = cache_recall(cache, piece.text, piece.length);
        if (cost == 0) {
            if (!count_alone(cache, piece, 0, &cost))
                return false;
            if (cost <= (piece.length <= NARROW_BYTES ? MOST_NARROW_TOKENS : UINT8_MAX))
                cache_remember(cache, piece.text, piece.length, (uint8_t)cost);
        }
        *tokens += cost;
    }
    return true;
}

const struct tokenizer_kind tokens_by_tiling = { claude_split, count_missed, count_alone,
                                                 .can_cut = claude_can_cut };
