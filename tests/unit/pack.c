/* Packing and unpacking are the identity, budgets are met, and no failed allocation is missed. */
#include "pack/pack.h"

#include "check.h"
#include "documents.h"
#include "pack/budget.h"
#include "pack/marker.h"
#include "packing.h"

enum { SEEDS = 400 };

static const char *const names[] = {
    "id",      "size",        "",        "a (=json)", "(=rows)", "(=in every row)", "b (=later)",
    "\\u0000", " (=literal)", "(=json)", "x|y,z:",    "#",       "(=other fields)", "(=in parts)",
};

static size_t draw(struct generator *generator, size_t limit)
{
    return random_below(&generator->state, limit);
}

static void generate_record(struct generator *generator, uint64_t shape, size_t row,
                            unsigned depth);

/* Each kind of column calls for another marker. */
static void generate_cell(struct generator *generator, uint64_t shape, size_t row, unsigned depth)
{
    static const char *const blanks[] = { "\"\"", "null", "{}", "[]", "\"[1]\"", "\"\\\"\"" };
    static const char *const runs[] = { "\"the first of some long runs of one value\"",
                                        "[\"the second of them, which is an array\"]" };
    const size_t kind = random_below(&shape, 8);
    if (random_below(&shape, 3) == 0 && draw(generator, 2) == 0)
        generate_text(generator, blanks[random_below(&shape, 2) ? 1 : draw(generator, 6)]);
    else if (kind == 0)
        generate_text(generator, runs[random_below(&shape, 2) * (row / 20 % 2)]);
    else if (kind <= 2 && depth > 0)
        generate_record(generator, shape, row, depth - 1);
    else
        generate_value(generator, shape, kind == 3 ? 2 : 0);
}

static void generate_record(struct generator *generator, uint64_t shape, size_t row, unsigned depth)
{
    const size_t count = 1 + random_below(&shape, 5);
    const size_t first = random_below(&shape, COUNT_OF(names) - count + 1);
    const char *before = "\"";
    generate_text(generator, "{");
    for (size_t i = first; i < first + count; i++) {
        const uint64_t column = random_below(&shape, SIZE_MAX);
        if (column % 3 == 0 && draw(generator, 3) == 0)
            continue;
        char own[32] = "";
        if (column % 11 == 0)
            snprintf(own, sizeof own, "%zu", row);
        generate_text(generator, before);
        generate_text(generator, own);
        generate_text(generator, names[i]);
        generate_text(generator, "\":");
        generate_cell(generator, column, row, depth);
        before = ",\"";
    }
    generate_text(generator, "}");
}

static struct buffer generate_records(uint64_t seed)
{
    static const char *const wrappers[][2] = {
        { "", "" }, { "{\"k (=json)\":", "}" }, { "[1,", "]" }, { "[{\"\":", ",\"z\":{}},[]]" }
    };
    struct generator generator = { .state = seed };
    const uint64_t shape = draw(&generator, SIZE_MAX);
    const size_t wrapper = draw(&generator, COUNT_OF(wrappers));
    const bool keyed = draw(&generator, 5) == 0, spoiled = draw(&generator, 6) == 0;
    generate_text(&generator, wrappers[wrapper][0]);
    for (size_t row = 0, rows = 1 + draw(&generator, 60); row < rows; row++) {
        char key[64];
        snprintf(key, sizeof key, "\"%zu%s\":", row, names[row % COUNT_OF(names)]);
        generate_text(&generator, row > 0 ? "," : keyed ? "{" : "[");
        generate_text(&generator, keyed ? key : "");
        if (spoiled && row == 9)
            generate_value(&generator, shape, 1);
        else
            generate_record(&generator, shape, row, 2);
    }
    generate_text(&generator, keyed ? "}" : "]");
    generate_text(&generator, wrappers[wrapper][1]);
    return generator.json;
}

static void test_identity(struct toon_counter *counter, const char *kind,
                          struct buffer (*generate)(uint64_t seed), unsigned *markers)
{
    struct buffer text = { 0 };
    uint64_t seed = 0;
    for (bool same = true; same && seed < SEEDS; seed += same) {
        struct buffer json = generate(seed);
        cJSON *const data = parse_json(json.bytes, json.length);
        const struct form_options options = { .counter = counter,
                                              .forms = seed % 4 ? 1 << FORM_PACKED : FORMS_AUTO,
                                              .fence = seed % 3 == 0 };
        same = data && survives(data, options, &text);
        for (unsigned marker = 1; same && marker < MARKER_UNKNOWN; marker <<= 1) {
            char used[40];
            snprintf(used, sizeof used, "%s\"", marker_text(marker));
            *markers |= strstr(text.bytes, used) ? marker : 0;
        }
        cJSON_Delete(data);
        buffer_free(&json);
    }
    if (!check(seed == SEEDS, "seeded %s unpack to themselves", kind))
        printf("# seed %u\n", (unsigned)seed);
    buffer_free(&text);
}

static void test_depth(struct toon_counter *counter, const char *open, const char *close,
                       size_t levels)
{
    struct generator deep = { 0 };
    for (size_t i = 0; i < 2 * (TOON_MAX_DEPTH / levels); i++) {
        generate_text(&deep, i == TOON_MAX_DEPTH / levels ? "7" : "");
        generate_text(&deep, i < TOON_MAX_DEPTH / levels ? open : close);
    }
    cJSON *const data = parse_json(deep.json.bytes, deep.json.length);
    const struct form_options options = { .counter = counter, .forms = 1 << FORM_PACKED };
    check(data && survives(data, options, &deep.json), "%s nests to the limit", open);
    cJSON_Delete(data);
    buffer_free(&deep.json);
}

struct words {
    size_t heavy; /* this record is as long as a thousand others */
    unsigned renderings;
};

/* Each word is one token. */
static bool render_words(void *context, size_t count, struct buffer *text, struct toon_error *error)
{
    struct words *const words = context;
    (void)error;
    words->renderings++;
    for (size_t i = count + (count > words->heavy ? 999 : 0); i > 0; i--)
        if (!buffer_append(text, " a", 2))
            abort();
    return true;
}

static void test_budget(struct toon_counter *counter, size_t heavy, unsigned most_renderings)
{
    enum { RECORDS = 500 };
    bool right = true;
    for (size_t max = 1; max < RECORDS + 1100; max += 13) {
        struct words words = { heavy, 0 };
        struct toon_error error = { .status = TOON_OK };
        struct fit fit;
        size_t most = max <= heavy ? max : max < heavy + 1000 ? heavy : max - 999;
        most = most < RECORDS ? most : RECORDS;
        const bool fits = budget_fit(
            &(struct budget){ counter, max, RECORDS, render_words, &words }, &fit, &error);
        right &= fits == (most > 0) && fit.kept == most && fit.text.length == 2 * fit.tokens &&
                 words.renderings <= most_renderings;
        buffer_free(&fit.text);
    }
    check(right, "with record %zu heavy, the most that fit are found in %u renderings", heavy,
          most_renderings);
}

static size_t allocations_left;

static void *scarce_malloc(size_t size)
{
    return allocations_left-- == 0 ? NULL : malloc(size);
}

static void ignore(void *context, const struct toon_error *finding)
{
    (void)context, (void)finding;
}

/* Fails one allocation of a node after another, until packing and unpacking both get through. */
static void test_scarcity(const char *name, const char *json, struct pack_options options)
{
    bool right = true;
    for (size_t failing = 0, done = 0; !done; failing++) {
        struct section section = { .name = "in", .data = parse_json(json, strlen(json)) };
        struct toon_error error = { .status = TOON_OK };
        struct packed packed;
        allocations_left = failing;
        cJSON_InitHooks(&(cJSON_Hooks){ scarce_malloc, free });
        if (pack(&section, 1, &options, &packed, &error))
            cJSON_Delete(unpack_text(packed.text.bytes, packed.text.length, &error));
        cJSON_InitHooks(NULL);
        done = allocations_left <= failing;
        right &= error.status == (done ? TOON_OK : TOON_ENOMEM);
        cJSON_Delete(section.data);
        buffer_free(&packed.text);
    }
    check(right, "every failed allocation in %s is reported", name);
}

static void test_allocations(struct toon_counter *counter)
{
    struct generator rows = { 0 };
    for (int i = 0; i < 16; i++) {
        char row[200];
        snprintf(row, sizeof row,
                 "%c{\"k%d\":1,\"g\":{\"same\":\"in each of the rows, and long\",\"n\":%s},"
                 "\"run\":\"%s, for eight rows on end, and more words to make it pay\"}%s",
                 i ? ',' : '[', i, i % 4 ? "null" : "[1]", i < 8 ? "one" : "two",
                 i < 15 ? "" : "]");
        generate_text(&rows, row);
    }
    const struct form_options form = { .counter = counter };
    test_scarcity("packing", rows.json.bytes, (struct pack_options){ .form = form });
    test_scarcity(
        "the preset",
        "{\"hits\":[{\"path\":\"a\",\"content\":\"abc\",\"score\":0.125},{\"path\":\"b\"}]}",
        (struct pack_options){ .choices = { .rag = true,
                                            .by.path = "score",
                                            .cuts = &(struct cut){ "content", 1 },
                                            .cut_count = 1 },
                               .form = form,
                               .max_tokens = 30,
                               .why = { ignore, NULL } });
    buffer_free(&rows.json);
}

int main(void)
{
    struct toon_counter *const counter = toon_counter_new(TOON_O200K_BASE, NULL);
    unsigned markers = 0;
    test_identity(counter, "documents", generate_document, &markers);
    test_identity(counter, "records", generate_records, &markers);
    check(markers == MARKER_UNKNOWN - 1, "they use every marker");
    test_depth(counter, "[", "]", 1);
    test_depth(counter, "{\"(=rows)\":", "}", 1);
    test_depth(counter, "[{\"a\":1},{\"b\":", "}]", 2);
    test_budget(counter, 5000, 4);
    test_budget(counter, 0, 24);
    test_budget(counter, 250, 24);
    test_budget(counter, 499, 24);
    test_allocations(counter);
    toon_counter_free(counter);
    return check_finish();
}
