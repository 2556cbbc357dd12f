#include "facts/topic.h"

#include <math.h>
#include <stdlib.h>

#include "tokens/tables.h"

/* A rare word that one entry has weighs 1. The figures were chosen on
 * tests/data/prompts/tuning.tsv. A longer prompt and a larger store share more words by chance, and
 * so need more. */
static const double NEEDED = 0.8, FOR_PROMPT = 0.2, FOR_STORE = 0.12, SMALL_STORE = 40;
static const double REPEATED = 1.5, SHARE_OF_BEST = 0.6, PAIR_OF_CHARACTERS = 0.6;

/* A small store cannot tell `give` from `deadlock`, since one entry may have either. A tokenizer's
 * vocabulary can: it ranks words by how often they are written. From 0 to 1. */
static double rarity_in_language(struct span word)
{
    static const double COMMON_RANK = 1000, RARE_RANK = 32000;
    enum { LONGEST_WORD = 64 };
    char spaced[LONGEST_WORD + PADDING] = " ";
    if (word.length >= LONGEST_WORD)
        return 1;
    if (word.length < 3 && is_digit(word.text[0]))
        return 0;
    memcpy(spaced + 1, word.text, word.length);
    const double rank =
        vocabulary_rank(tokenizers[TOON_O200K_BASE].vocabulary, spaced, word.length + 1);
    return fmin(log(fmax(rank / COMMON_RANK, 1)) / log(RARE_RANK / COMMON_RANK), 1);
}

/* `lists` is no rarer than `list`, which it also matches. */
static double rarity_of_term(const struct query *query, uint32_t term)
{
    const struct span word = query_word(query, term);
    return word.length == 0
               ? PAIR_OF_CHARACTERS
               : fmin(rarity_in_language(word), rarity_in_language(query_stem(query, term)));
}

bool topic_open(struct topic *topic, const struct query *query, size_t entry_count)
{
    const size_t count = query_term_count(query);
    const double entries = (double)entry_count, in_one_entry = log((entries + 1) / 1.5);
    *topic = (struct topic){ .weights = calloc(count + 1, sizeof *topic->weights) };
    if (!topic->weights)
        return false;
    double total = 0;
    for (uint32_t term = 0; term < count; term++) {
        topic->weights[term] =
            rarity_of_term(query, term) * fmin(query_weight(query, term) / in_one_entry, 1);
        total += topic->weights[term];
    }
    topic->needed =
        NEEDED + FOR_PROMPT * log(1 + total) + FOR_STORE * log(fmax(entries / SMALL_STORE, 1));
    return true;
}

void topic_close(struct topic *topic)
{
    free(topic->weights);
}

bool topic_includes(struct topic *topic, const struct term_count *terms, size_t count)
{
    double shared = 0;
    for (size_t i = 0; i < count; i++)
        shared += topic->weights[terms[i].term] * (terms[i].count > 1 ? REPEATED : 1);
    topic->best = fmax(topic->best, shared);
    return shared >= topic->needed && shared >= topic->best * SHARE_OF_BEST;
}
