/* Packing and unpacking are the identity, the guarantees about tokens hold, the tree writes what
 * the encoder does, and budgets are met. PACK_SEEDS sets how many documents are tried. */
#include "check.h"
#include "pack/budget.h"
#include "pack/transform.h"
#include "packing.h"
#include "records.h"
#include "tokens/meter.h"
#include "toon_prompt.h"

struct trial {
    struct toon_counter *counter;
    struct tree tree;
    struct node data;
    struct buffer json, text;
    uint64_t seed;
    uint64_t words; /* a bit for each number that was written */
};

static bool note_words(void *context, const struct toon_event *event)
{
    const struct marker marker = marker_parse((struct span){ event->key, event->key_length });
    for (size_t i = 0; marker.known && i < marker.count; i++)
        *(uint64_t *)context |= UINT64_C(1) << marker.steps[i].number;
    return true;
}

/* The generators write compact JSON, so no reader has a say in what is right. */
static bool unpacks_to_the_text(const struct trial *trial)
{
    struct toon_memory packed = { trial->text.bytes, trial->text.length, 0 };
    const struct toon_option options[] = { { "compact", NULL }, { NULL, NULL } };
    char *const json = toon_unpack(toon_memory_source(&packed), NULL, options, NULL, NULL);
    const bool same = json && strcmp(json, trial->json.bytes) == 0;
    free(json);
    return same;
}

static bool round_trips(struct trial *trial)
{
    const struct form_options options = { .counter = trial->counter,
                                          .forms = trial->seed % 4 ? 1 << FORM_PACKED : FORMS_AUTO,
                                          .fence = trial->seed % 7 == 0 };
    if (!survives(&trial->tree, &trial->data, options, &trial->text))
        return false;
    if (!unpacks_to_the_text(trial))
        return false;
    if (!options.fence && options.forms != FORMS_AUTO)
        toon_read(
            toon_memory_source(&(struct toon_memory){ trial->text.bytes, trial->text.length, 0 }),
            (struct toon_handler){ note_words, &trial->words }, NULL, NULL);
    return true;
}

static uint64_t cost(struct trial *trial, unsigned forms, bool normalises)
{
    const struct form_options options = { trial->counter, forms, .normalises = normalises };
    return write_chosen(&trial->tree, &trial->data, options, &trial->text)
               ? tokens_of(trial->counter, &trial->text)
               : 0;
}

/* Plain TOON does not count where it would not unpack. */
static bool is_cheapest(struct trial *trial)
{
    const uint64_t chosen = cost(trial, FORMS_AUTO, false);
    return chosen > 0 && chosen <= cost(trial, 1 << FORM_JSON, false) &&
           (chosen <= cost(trial, 1 << FORM_TOON, false) || strstr(trial->json.bytes, "(="));
}

static bool writes_as_the_encoder(struct trial *trial)
{
    const size_t choice = trial->seed % 3;
    size_t length;
    char *const toon =
        toon_encode_buffer(trial->json.bytes, trial->json.length, &length,
                           &(struct toon_encode_options){ .delimiter = ",\t|"[choice] }, NULL);
    const bool same = toon && cost(trial, 1U << (FORM_TOON + choice), true) > 0 &&
                      trial->text.length == length + 1 &&
                      memcmp(trial->text.bytes, toon, length) == 0;
    free(toon);
    return same;
}

static bool counts_as_it_is_written(struct trial *trial)
{
    struct meter meter = { .counter = trial->counter };
    bool added = true;
    for (size_t at = 0, size; at < trial->json.length; at += size) {
        size = 1 + random_below(&trial->seed, 90);
        size = size < trial->json.length - at ? size : trial->json.length - at;
        added &= meter_add(&meter, trial->json.bytes + at, size);
    }
    return meter_finish(&meter) && added && meter.tokens == tokens_of(trial->counter, &trial->json);
}

static struct buffer generate_once_wrong(uint64_t seed)
{
    return generate_records(5852 + seed);
}

static void test_seeds(struct trial *trial, struct buffer (*generate)(uint64_t seed),
                       uint64_t seeds, bool (*holds)(struct trial *), const char *name)
{
    uint64_t seed = 0;
    for (bool right = true; right && seed < seeds; seed += right) {
        struct toon_error error = { .status = TOON_OK };
        trial->json = generate(trial->seed = seed);
        tree_open(&trial->tree, &error);
        right = parse_json(&trial->tree, (struct span){ trial->json.bytes, trial->json.length },
                           &trial->data) &&
                holds(trial);
        if (!right)
            printf("# seed %u: %s\n# %s\n", (unsigned)seed, error.reason, trial->json.bytes);
        tree_close(&trial->tree);
        buffer_free(&trial->json);
    }
    check(seed == seeds, "seeded %s %s", generate == generate_document ? "documents" : "records",
          name);
}

static void test_depth(struct toon_counter *counter, const char *open, const char *close,
                       size_t levels)
{
    struct generator deep = { 0 };
    for (size_t i = 0; i < 2 * (TOON_MAX_DEPTH / levels); i++) {
        generate_text(&deep, i == TOON_MAX_DEPTH / levels ? "7" : "");
        generate_text(&deep, i < TOON_MAX_DEPTH / levels ? open : close);
    }
    struct toon_error error = { .status = TOON_OK };
    struct tree tree;
    struct node data;
    tree_open(&tree, &error);
    check(parse_json(&tree, (struct span){ deep.json.bytes, deep.json.length }, &data) &&
              survives(&tree, &data, (struct form_options){ counter, .forms = 1 << FORM_PACKED },
                       &deep.json),
          "%s nests to the limit", open);
    tree_close(&tree);
    buffer_free(&deep.json);
}

struct words {
    size_t heavy; /* this record is as long as a thousand others */
    unsigned tries;
    uint64_t measured; /* records, in all */
};

static bool measure_words(void *context, size_t count, uint64_t *tokens)
{
    struct words *const words = context;
    words->tries++;
    words->measured += count;
    *tokens = count + (count > words->heavy ? 999 : 0);
    return true;
}

static void test_budget(size_t heavy, size_t first, unsigned most_tries)
{
    enum { RECORDS = 500 };
    bool right = true;
    for (size_t max = 1; max < RECORDS + 1100; max += 13) {
        struct words words = { .heavy = heavy };
        struct toon_error error = { .status = TOON_OK };
        size_t kept, most = max <= heavy ? max : max < heavy + 1000 ? heavy : max - 999;
        most = most < RECORDS ? most : RECORDS;
        const bool fits = budget_fit(&(struct budget){ max, RECORDS, first, measure_words, &words },
                                     &kept, &error);
        right &= fits == (most > 0) && kept == most && words.tries <= most_tries;
    }
    check(right, "from %zu, with record %zu heavy, the most that fit are found in %u tries", first,
          heavy, most_tries);
}

static void test_large_budget(uint64_t max)
{
    enum { RECORDS = 10000000 };
    struct words words = { .heavy = RECORDS };
    struct toon_error error = { .status = TOON_OK };
    size_t kept;
    const size_t most = max < RECORDS ? max : RECORDS;
    check(budget_fit(&(struct budget){ max, RECORDS, 1, measure_words, &words }, &kept, &error) &&
              kept <= most && kept >= (most < RECORDS ? most - most / 100 : most) &&
              words.measured < most + most / 4,
          "a budget of %u is filled by measuring little more than fits", (unsigned)max);
}

int main(void)
{
    const char *const wanted = getenv("PACK_SEEDS");
    const uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : 500;
    struct trial trial = { .counter = toon_counter_new(TOON_O200K_BASE, NULL) };
    for (size_t i = 0; i < 2; i++) {
        struct buffer (*const generate)(uint64_t) = i ? generate_records : generate_document;
        test_seeds(&trial, generate, seeds, round_trips, "unpack to themselves");
        test_seeds(&trial, generate, seeds / 8, is_cheapest,
                   "cost no more than JSON or plain TOON");
        test_seeds(&trial, generate, seeds, writes_as_the_encoder,
                   "are plain TOON as the encoder writes it");
        test_seeds(&trial, generate, seeds / 8, counts_as_it_is_written,
                   "count the same in pieces");
    }
    test_seeds(&trial, generate_once_wrong, 2, round_trips,
               "whose loose rows state nothing unpack");
    for (uint8_t number = 1; word_of_number(number); number++)
        check(trial.words >> number & 1, "they use (=%s)", word_of_number(number)->text);
    test_depth(trial.counter, "[", "]", 1);
    test_depth(trial.counter, "{\"(=rows)\":", "}", 1);
    test_depth(trial.counter, "[{\"a\":1},{\"b\":", "}]", 2);
    test_depth(trial.counter, "[{\"b\":1},{\"b\":", "}]", 2);
    test_budget(5000, 500, 4);
    test_budget(5000, 1, 7);
    for (size_t heavy = 0; heavy < 500; heavy += 249) {
        test_budget(heavy, 500, 24);
        test_budget(heavy, 1, 28);
    }
    for (uint64_t max = LARGE_BUDGET; max < 30000000; max *= 3)
        test_large_budget(max);
    toon_counter_free(trial.counter);
    buffer_free(&trial.text);
    return check_finish();
}
