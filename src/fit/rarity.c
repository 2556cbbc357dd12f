/* A word is judged among those in its place: after the same word, in the same column or under the
 * same key. It surprises by how seldom words as rare as it stand there: a rare status does, and
 * one more name does not. */
#include "fit/rarity.h"

enum {
    LONGEST_CODE = 3, /* digits; a longer number is a measure, and counts only by its length */
    BANDS = 10,       /* powers of two of a word's count */
    COMMON_SHARE = 8, /* a word in more than one unit of so many is not rare */
};

enum { AT_KEY = 1, AFTER_NUMBER };

#define END_OF_UNIT UINT32_MAX
#define IS_NUMBER (UINT32_C(1) << 31) /* in a word's place */

struct place_tally {
    uint32_t words[BANDS]; /* by their band */
};

bool rarity_open(struct rarity *rarity, const struct document *document)
{
    size_t bytes = 0;
    for (const struct unit *unit = document->units + 1; unit < document->units + document->count;
         unit++)
        bytes += unit->role != ROLE_VALUE ? unit->length
                 : unit->count == 0       ? (size_t)node_size(unit->node, UINT16_MAX)
                                          : NODE_WEIGHT;
    *rarity = (struct rarity){ .failed = false };
    if (!tally_open(&rarity->words, bytes / 8))
        return false;
    rarity->place_mask = rarity->words.mask / 4;
    rarity->word_places = calloc(rarity->words.mask + 2, sizeof *rarity->word_places);
    rarity->places = calloc(rarity->place_mask + 1, sizeof *rarity->places);
    return rarity->word_places && rarity->places;
}

void rarity_close(struct rarity *rarity)
{
    free(rarity->words.slots);
    free(rarity->word_places);
    free(rarity->places);
    buffer_free(&rarity->seen);
}

/* Room for so many more slots, or NULL. */
static uint32_t *reserve_slots(struct rarity *rarity, size_t count)
{
    struct buffer *const seen = &rarity->seen;
    if (seen->capacity < seen->length + count * sizeof(uint32_t) + 2 * PADDING)
        rarity->failed |= !buffer_reserve(seen, count * sizeof(uint32_t) + 2 * PADDING);
    return rarity->failed ? NULL : (void *)(seen->bytes + seen->length);
}

void rarity_add(struct rarity *rarity, const struct unit_field *field, const struct words *words)
{
    uint32_t *const slots = reserve_slots(rarity, words->count);
    uint32_t place = field->kind >= FIELD_KEY ? AT_KEY : field->column;
    size_t count = 0;
    for (const struct unit_word *word = words->at; slots && word < words->at + words->count;
         word++) {
        const bool is_number = word->digits == word->length;
        const uint32_t hash = word->digits == 0 || word->length <= LONGEST_CODE ? word->hash
                              : is_number                                       ? word->digits
                                                                                : 0;
        /* In JSON that stayed text. */
        const char *const after = word->text + word->length;
        place = after + 1 < span_end(field->text) && after[0] == '"' && after[1] == ':' ? AT_KEY
                                                                                        : place;
        const uint32_t slot = slots[count] = tally_add(rarity->words, mix(place, hash));
        if (rarity->words.slots[slot].count == 1)
            rarity->word_places[slot] =
                (mix(place, 0) & rarity->place_mask) | (is_number ? IS_NUMBER : 0);
        count += slot <= rarity->words.mask;
        place = word->digits > 0 ? place + AFTER_NUMBER : hash;
    }
    rarity->seen.length += count * sizeof *slots;
}

bool rarity_end_unit(struct rarity *rarity)
{
    uint32_t *const slot = reserve_slots(rarity, 1);
    if (slot) {
        *slot = END_OF_UNIT;
        rarity->seen.length += sizeof *slot;
    }
    return slot != NULL;
}

static unsigned band_of(uint32_t count)
{
    const unsigned band = 31 - (unsigned)__builtin_clz(count);
    return band < BANDS ? band : BANDS - 1;
}

static uint32_t *place_of(const struct rarity *rarity, uint32_t slot)
{
    return rarity->places[rarity->word_places[slot] & ~IS_NUMBER].words;
}

/* By the share of the words in its place that are about as rare as this one, or rarer. */
static uint32_t surprise_of(const struct rarity *rarity, uint32_t slot)
{
    const uint32_t *const words = place_of(rarity, slot);
    const unsigned band = band_of(rarity->words.slots[slot].count);
    uint32_t rare = 0, all = 0;
    for (unsigned i = 0; i < BANDS; i++) {
        all += words[i];
        rare += i <= band + 1 ? words[i] : 0;
    }
    return 31 - (uint32_t)__builtin_clz(all / rare);
}

void rarity_judge(struct rarity *rarity, size_t units)
{
    struct tally_slot *const words = rarity->words.slots;
    for (uint32_t slot = 0; slot <= rarity->words.mask; slot++)
        if (words[slot].count > 0)
            place_of(rarity, slot)[band_of(words[slot].count)] += words[slot].count;
    /* From here on, a count orders the words by surprise, and then by rarity. Rare numbers in one
     * place are of one kind.
     */
    for (uint32_t slot = 0; slot <= rarity->words.mask; slot++) {
        const bool is_rare = words[slot].count > 0 && words[slot].count <= units / COMMON_SHARE;
        words[slot].count =
            is_rare ? (surprise_of(rarity, slot) + 1) * BANDS - band_of(words[slot].count) - 1 : 0;
        if (is_rare && rarity->word_places[slot] & IS_NUMBER)
            words[slot].hash = mix(rarity->word_places[slot], 0);
    }
}

struct rarest rarity_take(struct rarity *rarity)
{
    const struct tally_slot *const words = rarity->words.slots;
    const uint32_t *const seen = (void *)rarity->seen.bytes;
    struct tally_slot rarest = { 0, 0 };
    for (uint32_t slot; (slot = seen[rarity->taken++]) != END_OF_UNIT;)
        rarest = words[slot].count > rarest.count ? words[slot] : rarest;
    return (struct rarest){ rarest.hash, (uint8_t)(rarest.count / BANDS) };
}
