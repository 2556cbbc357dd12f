/* The budget is kept, all that goes is accounted for, and what stands out survives. */
#include "base/utf8.h"
#include "check.h"
#include "fitting.h"
#include "records.h"

enum { SEEDS = 150, HIDING_RUNS = 100, BUDGET = 1000, SMALLEST_WINDOW = 16 << 10 };

static struct fit_options seeded_options(struct toon_counter *counter, uint64_t seed)
{
    return (struct fit_options){ counter, FIT_FEWEST_TOKENS + seed * seed % 900,
                                 .max_bytes = seed % 7 == 0 ? 200 + seed * 9 : 0,
                                 .query = seed % 3 == 0 ? "word 7" : NULL };
}

static bool fits_json(struct span input, const struct fit_options *options)
{
    struct toon_error error = { .status = TOON_OK };
    struct tree tree;
    struct node whole;
    struct fitted fitted;
    tree_open(&tree, &error);
    const bool right = fits_its_budget(input, options, &fitted) &&
                       (input.length > SMALLEST_WINDOW ||
                        (parse_json(&tree, input, &whole) && node_is_container(&whole)
                             ? accounts_for_json(&whole, input.length, &fitted)
                             : accounts_for_text(input, &fitted)));
    buffer_free(&fitted.text);
    tree_close(&tree);
    return right;
}

static void test_json(struct toon_counter *counter, struct buffer (*generate)(uint64_t seed),
                      const char *kind)
{
    uint64_t seed = 0;
    for (bool right = true; right && seed < SEEDS; seed += right) {
        struct buffer json = generate(seed);
        const struct fit_options options = seeded_options(counter, seed);
        right = fits_json(
            (struct span){ json.bytes, seed % 5 > 0
                                           ? json.length
                                           : utf8_boundary(json.bytes, seed * 37 % json.length) },
            &options);
        buffer_free(&json);
    }
    if (!check(seed == SEEDS, "seeded %s, whole or cut off, fit and account for every value", kind))
        printf("# seed %u\n", (unsigned)seed);
}

/* Lines of every shape that a segmenter knows, and some that look like notices. */
static void generate_line(struct generator *generator)
{
    static const char *const starts[] = {
        "",
        "",
        "",
        "  ",
        "    ",
        "\t",
        "+",
        "-",
        "10:20:30 ",
        "==7== ",
        "## ",
        "$ ",
        "=== ",
        "@@ -1 +1 @@ ",
        "diff --git a/f b/f",
        "--- a\n+++ b\n@@",
        "commit 0123abc",
        "\n",
        "\n\n",
        "[lines 2-9 left out]",
        "# 3 lines left out",
    };
    static const char *const words[] = { "word ", "7",       ",",          "|",
                                         "  ",    "error: ", "caf\u00E9 ", "50%\r",
                                         "\\",    "a/b.c ",  "><",         "[4 bytes left out] ",
                                         "ok",    ". " };
    const size_t start = generator->json.length;
    generate_text(generator, starts[draw(generator, COUNT_OF(starts))]);
    for (size_t count = draw(generator, draw(generator, 30) ? 9 : 900); count > 0; count--)
        generate_text(generator, words[draw(generator, COUNT_OF(words))]);
    generate_text(generator, draw(generator, 9) ? "\n" : "\r\n");
    const size_t length = generator->json.length - start;
    for (size_t copies = draw(generator, 25) ? 0 : draw(generator, 40); copies > 0; copies--)
        if (!buffer_reserve(&generator->json, length) ||
            !buffer_append(&generator->json, generator->json.bytes + start, length))
            abort();
}

static void test_texts(struct toon_counter *counter)
{
    uint64_t seed = 0, cut = 0;
    for (bool right = true; right && seed < 2 * SEEDS; seed += right) {
        struct generator generator = { .state = seed };
        for (size_t lines = 1 + draw(&generator, seed % 4 ? 120 : 3000); lines > 0; lines--)
            generate_line(&generator);
        const struct span input = { generator.json.bytes, generator.json.length - seed % 2 };
        const struct fit_options options = seeded_options(counter, seed);
        struct fitted fitted;
        right = fits_its_budget(input, &options, &fitted) &&
                is_untouched_if_it_fits(input, &options, &fitted) &&
                accounts_for_text(input, &fitted);
        cut += fitted.outcome == FIT_CUT && fitted.tokens * 2 > options.max_tokens;
        buffer_free(&fitted.text);
        buffer_free(&generator.json);
    }
    if (!check(seed == 2 * SEEDS && cut > SEEDS && cut < seed,
               "seeded texts are untouched if they fit, and each line is shown or in one gap"))
        printf("# seed %u\n", (unsigned)seed);
}

/* Each line of a hunk names its file and hunk, so it can be held against what stands above it. */
static bool keeps_headings(struct toon_counter *counter, uint64_t seed)
{
    struct generator generator = { .state = seed };
    const size_t files = 1 + draw(&generator, 40);
    for (size_t file = 0; file < files; file++) {
        generate_format(&generator, "diff --git a/f%zu b/f%zu\n--- a/f%zu\n+++ b/f%zu\n", file,
                        file, file, file);
        for (size_t hunk = draw(&generator, 6) + 1; hunk > 0; hunk--) {
            generate_format(&generator, "@@ %zu\n", hunk);
            for (size_t lines = draw(&generator, 40) + 1; lines > 0; lines--)
                generate_format(&generator, "%c%zu %zu %s\n", "+- "[draw(&generator, 3)], file,
                                hunk, draw(&generator, 50) ? "word" : "error: -- diff --git");
        }
    }
    const struct fit_options options = { counter, seed % 2 ? 4000 : 60 + seed * 9,
                                         .query = seed % 3 ? NULL : "error" };
    struct fitted fitted;
    bool right = fits_its_budget((struct span){ generator.json.bytes, generator.json.length },
                                 &options, &fitted);
    uint64_t file = UINT64_MAX, hunk = 0, named = 0, own_file, own_hunk;
    for (struct span rest = fitted_text(&fitted); right && rest.length > 0;) {
        struct span line = take_input_line(&rest);
        if (span_take(&line, "diff --git a/f")) {
            named += take_number(&line, &file);
            hunk = 0;
        } else if (span_take(&line, "@@ ")) {
            take_number(&line, &hunk);
        } else if (line = span_inside(line, 1, 0), take_number(&line, &own_file)) {
            right = own_file == file && span_take(&line, " ") && take_number(&line, &own_hunk) &&
                    own_hunk == hunk;
        }
    }
    buffer_free(&fitted.text);
    buffer_free(&generator.json);
    return right && (options.max_tokens < 4000 || named == files);
}

enum oddity { FAILURE, RARE_STATUS, STRAY_FIELD, LOG_ERROR, ODDITIES };

static void generate_name(struct generator *generator)
{
    for (int i = 0; i < 3; i++)
        generate_format(generator, "%c%c", "bdfgklmnprstvz"[draw(generator, 14)],
                        "aeiou"[draw(generator, 5)]);
}

static void generate_log_line(struct generator *generator, size_t row, bool odd)
{
    static const char *const events[] = { "compiled", "linked", "copied", "cached" };
    generate_format(generator, "2026-03-01T10:%02zu:%02zuZ ", row / 60 % 60, row % 60);
    generate_format(generator, odd ? "ERROR cannot open %s NEEDLE " : "INFO %s unit ",
                    events[draw(generator, 4)]);
    generate_name(generator);
    generate_format(generator, " in %zu ms\n", draw(generator, 900));
}

static void generate_job(struct generator *generator, size_t row, enum oddity oddity)
{
    static const char *const states[] = { "done", "running", "queued" };
    generate_format(generator, "{\"id\":%zu,\"name\":\"", row);
    generate_name(generator);
    generate_format(generator, "\",\"state\":\"%s\",\"ms\":%zu%s}",
                    oddity == FAILURE       ? "failed"
                    : oddity == RARE_STATUS ? "NEEDLE"
                                            : states[draw(generator, 3)],
                    draw(generator, 900),
                    oddity == FAILURE       ? ",\"why\":\"NEEDLE\""
                    : oddity == STRAY_FIELD ? ",\"NEEDLE\":true"
                                            : "");
}

static bool survives_hiding(struct toon_counter *counter, uint64_t seed)
{
    struct generator generator = { .state = seed };
    const enum oddity oddity = (enum oddity)(seed % ODDITIES);
    const size_t rows = 2000 + draw(&generator, 2000), hidden = draw(&generator, rows);
    const bool lines = draw(&generator, 2);
    for (size_t row = 0; row < rows; row++) {
        if (oddity == LOG_ERROR) {
            generate_log_line(&generator, row, row == hidden);
            continue;
        }
        generate_text(&generator, lines ? "" : row ? "," : "{\"jobs\":[");
        generate_job(&generator, row, row == hidden ? oddity : ODDITIES);
        generate_text(&generator, lines ? "\n" : row + 1 == rows ? "]}" : "");
    }
    struct fitted fitted;
    const bool found =
        fits_its_budget((struct span){ generator.json.bytes, generator.json.length },
                        &(struct fit_options){ counter, .max_tokens = BUDGET }, &fitted) &&
        fitted.outcome == FIT_CUT && fitted.tokens * 10 >= BUDGET * 7 &&
        span_search((struct span){ fitted.text.bytes, fitted.text.length }, span_of("NEEDLE"));
    buffer_free(&fitted.text);
    buffer_free(&generator.json);
    return found;
}

int main(void)
{
    struct toon_counter *const counter = toon_counter_new(TOON_O200K_BASE, NULL);
    unsigned found = 0, headed = 0;
    test_json(counter, generate_document, "documents");
    test_json(counter, generate_records, "records");
    test_texts(counter);
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        headed += keeps_headings(counter, seed);
    check(headed == SEEDS,
          "a diff's lines stay under their file and hunk, and 40 files are named: %u of %d", headed,
          SEEDS);
    for (uint64_t seed = 0; seed < HIDING_RUNS; seed++)
        found += survives_hiding(counter, seed);
    check(found * 100 >= HIDING_RUNS * 99,
          "one odd record or line among thousands survives: %u of %d", found, HIDING_RUNS);
    toon_counter_free(counter);
    return check_finish();
}
