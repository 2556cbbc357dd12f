#include "search/terms.h"

#include <libstemmer.h>

#include "base/hash.h"
#include "base/names.h"

static bool is_stop_word(const struct text_word *word)
{
    return is_among_words(
        (struct span){ word->text, word->length },
        "a about after also am an and any are as at be because been but by can could d did do does "
        "doesn don for from had has have he her his how i if in into is isn it its just ll m me my "
        "no not of on or our please re s she should so some t than that the their them then there "
        "these they this those to too us ve was we were what when where which while who why will "
        "with would you your");
}

/* What a term is known by. It lasts until the next call, and as long as the word. */
static struct span stem_of(struct terms *terms, const struct text_word *word)
{
    if (word->kind >= WORD_CHARACTER || word->length >= LONGEST_WORD)
        return (struct span){ (const char *)&word->hash, sizeof word->hash };
    if (word->length > 1 && word->text[word->length - 1] == 's' &&
        is_digit(word->text[word->length - 2])) /* as in 404s, which the stemmer leaves */
        return (struct span){ word->text, word->length - 1 };
    const sb_symbol *const stem =
        sb_stemmer_stem(terms->stemmer, (const sb_symbol *)word->text, (int)word->length);
    terms->failed |= !stem;
    return stem ? (struct span){ (const char *)stem, (size_t)sb_stemmer_length(terms->stemmer) }
                : span_of("");
}

/* In a script without spaces the terms are pairs, and the characters that are in none. The last
 * two wait here until that is known. */
struct query_reader {
    struct terms *terms;
    struct text_word character, before;
    bool paired; /* it has a neighbour of its own kind */
    size_t words;
    struct text_word last;
};

static void add_term(struct terms *terms, const struct text_word *word)
{
    const struct span stem = stem_of(terms, word);
    char text[LONGEST_WORD] = "";
    if (word->length < LONGEST_WORD)
        memcpy(text, word->text, word->length);
    terms->failed |= !key_set_add(&terms->stems, stem.text, stem.length) ||
                     (terms->words.length < terms->stems.count * LONGEST_WORD &&
                      !buffer_append(&terms->words, text, sizeof text));
    terms->first_bytes[(uint8_t)word->text[0]] = true;
}

/* Hiragana spells the endings and particles between Japanese words. */
static bool is_hiragana(const struct text_word *word)
{
    return word->character >= 0x3040 && word->character < 0x30A0;
}

static void take_query_word(void *context, const struct text_word *word)
{
    struct query_reader *const reader = context;
    if (word->kind == WORD_VERSION_START)
        return;
    if (word->kind == WORD_PAIR) {
        const bool alike = is_hiragana(&reader->before) == is_hiragana(word);
        reader->before.hash = alike || is_hiragana(&reader->before) ? 0 : reader->before.hash;
        reader->paired = alike || is_hiragana(word);
        if (alike)
            add_term(reader->terms, word);
        return;
    }
    if (reader->before.hash)
        add_term(reader->terms, &reader->before);
    reader->before = reader->character;
    reader->before.hash = reader->paired ? 0 : reader->character.hash;
    reader->character.hash = 0;
    reader->paired = false;
    reader->last = *word;
    reader->words++;
    if (word->kind == WORD_CHARACTER)
        reader->character = *word;
    else if (!is_stop_word(word))
        add_term(reader->terms, word);
}

void terms_read_query(struct terms *terms, struct word_reader *words, struct span query)
{
    struct query_reader reader = { .terms = terms };
    terms->stems.seed = hash_seed();
    terms->stemmer = sb_stemmer_new("english", "UTF_8");
    terms->failed = !terms->stemmer;
    if (terms->failed)
        return;
    words->take = take_query_word;
    words->context = &reader;
    words_read(words, query);
    words->context = NULL;
    if (reader.before.hash)
        add_term(terms, &reader.before);
    if (reader.character.hash && !reader.paired)
        add_term(terms, &reader.character);
    if (reader.words == 1 && reader.last.length == 1) /* a letter alone is meant as such */
        add_term(terms, &reader.last);
}

uint32_t terms_find(struct terms *terms, const struct text_word *word)
{
    if (!terms->first_bytes[(uint8_t)word->text[0]]) /* which stemming never changes */
        return NO_TERM;
    const size_t slot = (size_t)(word->hash >> 32) % REMEMBERED_WORDS;
    if (terms->remembered[slot].hash != word->hash) {
        const struct span stem = stem_of(terms, word);
        const struct key *const key = key_set_find(&terms->stems, stem.text, stem.length);
        terms->remembered[slot].hash = word->hash;
        terms->remembered[slot].term = key ? (uint32_t)(key - terms->stems.keys) : NO_TERM;
    }
    return terms->remembered[slot].term;
}

void terms_free(struct terms *terms)
{
    sb_stemmer_delete(terms->stemmer);
    key_set_free(&terms->stems);
    buffer_free(&terms->words);
}
