/* The rules of split_first.c for a block of ASCII at once. Whatever this cannot settle is left to
 * split_first. It is written once, and compiled for each vector width. */
#ifndef TOKENS_SPLIT_KERNEL_H
#define TOKENS_SPLIT_KERNEL_H

#include "tokens/block.h"
#include "tokens/split.h"

void avx2_split(enum split_rules rules, const char *text, size_t length, struct pieces *pieces);

/* A run of white space is cut after its last line break, and before its last blank unless one of
 * `stops` follows. */
ALWAYS_INLINE uint64_t white_starts(uint64_t white, uint64_t newlines, uint64_t stops)
{
    const uint64_t blanks = white & ~newlines;
    uint64_t indents = blanks & newlines << 1;
    for (uint64_t inner = blanks & newlines >> 1; inner; inner = blanks & inner >> 1)
        indents &= ~inner;
    return run_starts(white) | indents | (blanks & ~((white | stops) >> 1));
}

/* The starts of pieces, other than the first, that nothing further on can change. *obstacle is
 * the first byte that only split_first can pass, or 0. */
ALWAYS_INLINE uint64_t settled_starts(enum split_rules rules, const char *text, size_t length,
                                      size_t *obstacle)
{
    const struct byte_masks block = classify(text);
    const bool cased = rules_heed_case(rules), deepseek = rules == RULES_DEEPSEEK;
    uint64_t symbols = ~(block.letters | block.digits | block.white);

    /* The carry of an addition runs from the line break after a symbol to the end of its tail. */
    const uint64_t tail_starts = block.newlines & symbols << 1;
    const uint64_t in_tail = block.newlines | (cased ? block.slashes : 0);
    const uint64_t tails = (in_tail & ~(in_tail + tail_starts)) | tail_starts;
    const uint64_t white = block.white & ~tails;
    symbols &= ~tails;

    const uint64_t symbol_starts = run_starts(symbols) & ~(block.spaces << 1);
    const uint64_t prefixes = symbol_starts | (white & ~block.newlines);
    uint64_t starts = symbol_starts |
                      (rules_group_digits(rules) ? digit_starts(block.digits) : block.digits) |
                      white_starts(white, block.newlines & ~tails, deepseek ? block.digits : 0) |
                      (run_starts(block.letters) & ~(prefixes << 1));
    if (cased)
        starts |= block.capitals & (block.letters & ~block.capitals) << 1;

    uint64_t obstacles = block.non_ascii;
    if (deepseek)
        obstacles |= block.controls & ~block.white;
    else if (rules != RULES_MISTRAL)
        obstacles |= block.apostrophes & (cased ? block.letters << 1 : symbol_starts);
    if (length < SPLIT_BLOCK)
        obstacles |= UINT64_C(1) << length;
    *obstacle = obstacles ? lowest_bit(obstacles) : 0;
    /* How white space is cut depends on what follows it. */
    const uint64_t solid = (obstacles - 1) & ~obstacles & ~white;
    return starts & UINT64_MAX >> __builtin_clzll(solid | 1) & ~UINT64_C(1);
}

static inline void kernel_split(enum split_rules rules, const char *text, size_t length,
                                struct pieces *pieces)
{
    size_t count = 0, at = 0, clear_from = 0;
    pieces->bounds[0] = 0;
    while (at < length && count < SPLIT_BATCH) {
        uint64_t starts = 0;
        if (at >= clear_from && starts_with_ascii(text + at)) {
            size_t obstacle;
            starts = settled_starts(rules, text + at, length - at, &obstacle);
            clear_from = at + obstacle + 1;
        }
        if (starts) {
            count += write_bounds(pieces->bounds + count + 1, at, starts);
            at += (size_t)(63 - __builtin_clzll(starts));
        } else {
            at += split_first(rules, text + at, length - at);
            pieces->bounds[++count] = (uint32_t)at;
        }
    }
    pieces->count = count;
}

#endif
