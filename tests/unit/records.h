/* Seeded records whose columns each call for a transform, and nearly break it: a row that is an
 * exception, a field that is missing, text that looks like a marker or a placeholder. */
#ifndef TESTS_RECORDS_H
#define TESTS_RECORDS_H

#include <stdarg.h>
#include <stdio.h>

#include "documents.h"

static inline size_t draw(struct generator *generator, size_t limit)
{
    return random_below(&generator->state, limit);
}

PRINTF_LIKE(2, 3)
static inline void generate_format(struct generator *generator, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    generate_text(generator, text);
}

static inline void generate_record(struct generator *generator, uint64_t shape, size_t row,
                                   unsigned depth);

static inline void generate_rows(struct generator *generator, uint64_t shape, size_t first,
                                 size_t count, unsigned depth)
{
    generate_text(generator, "[");
    for (size_t row = first; row < first + count; row++) {
        generate_text(generator, row > first ? "," : "");
        generate_record(generator, shape, row, depth);
    }
    generate_text(generator, "]");
}

/* Rows as a JSON string, spaced as Python does or not, and now and then in a spelling of its own.
 */
static inline void generate_embedded(struct generator *generator, uint64_t shape, size_t row,
                                     unsigned depth)
{
    struct generator inner = { .state = generator->state };
    const bool spaced = random_below(&shape, 2), odd = draw(generator, 9) == 0;
    generate_rows(&inner, shape, row, 1 + random_below(&shape, 12), depth);
    generate_text(generator, "\"");
    bool in_string = false, escaped = false;
    for (const char *at = inner.json.bytes; *at; at++) {
        in_string ^= *at == '"' && !escaped;
        escaped = *at == '\\' && !escaped;
        generate_text(generator, *at == '"' || *at == '\\' ? "\\" : "");
        generate_text(generator, (char[]){ *at, '\0' });
        generate_text(generator,
                      !in_string && (*at == ',' ? spaced || odd : *at == ':' && spaced) ? " " : "");
    }
    generate_text(generator, random_below(&shape, 4) ? "\"" : "\\n\"");
    buffer_free(&inner.json);
}

static inline void generate_url(struct generator *generator, uint64_t shape, size_t id)
{
    static const char *const starts[] = { "https://example.org/api/v1/things/",
                                          "arn:cloud:<region>:things/", "/var/lib/a (=json)/b;c/d/",
                                          "C:\\\\Users\\\\all\\\\things\\\\" };
    static const char *const ends[] = { "", "/comments{/number}", "/<id>", "<<", ">.json" };
    const char *const start = starts[random_below(&shape, COUNT_OF(starts))];
    generate_format(generator, "\"%s%zu%s\"", start, id,
                    ends[random_below(&shape, COUNT_OF(ends))]);
}

/* An object of many URLs, some of them alike, among other fields. */
static inline void generate_links(struct generator *generator, uint64_t shape)
{
    for (size_t i = 0; i < 16; i++) {
        const size_t kind = draw(generator, 5);
        generate_format(generator, "%s\"link%zu\":", i ? "," : "{", i);
        if (kind < 2)
            generate_format(generator, "%zu", i);
        else
            generate_url(generator, shape + kind % 2, draw(generator, 9));
    }
    generate_text(generator, "}");
}

static inline size_t id_of(size_t row)
{
    return 7000 + row * 37;
}

/* The same row and shape give the same value, which is what copies and look-ups need. */
static inline void generate_steady(struct generator *generator, uint64_t shape, size_t row,
                                   unsigned depth)
{
    struct generator steady = { .state = shape + row, .json = generator->json };
    generate_record(&steady, shape, row, depth);
    generator->json = steady.json;
}

static inline void generate_cell(struct generator *generator, uint64_t shape, size_t row,
                                 unsigned depth)
{
    static const char *const blanks[] = { "\"\"", "null", "{}", "[]", "\"[1]\"", "\"\\\"\"" };
    static const char *const numbers[] = { "1.0",  "1",   "3.10", "-0",
                                           "-0.0", "1E3", "1e-6", "2.50e+07" };
    static const char *const runs[] = { "\"the first of some long runs of one value\"",
                                        "[\"the second of them, which is an array\"]" };
    enum {
        RUN,
        USUAL,
        TEMPLATE,
        URL,
        URLS,
        SPELLED,
        SCALAR,
        ANY,
        GROUP,
        AUTHOR,
        COPY,
        CHILDREN,
        EMBEDDED,
        LINKS,
        KINDS
    };
    const size_t kind = random_below(&shape, depth > 0 ? KINDS : GROUP);
    const size_t spoiling = random_below(&shape, 5);
    if (spoiling < 2 && draw(generator, spoiling ? 2 : 12) == 0) {
        generate_text(generator, blanks[random_below(&shape, 2) ? 1 : draw(generator, 6)]);
    } else if (kind == RUN || (kind == USUAL && draw(generator, 4))) {
        generate_text(generator, runs[random_below(&shape, 2) * (kind == RUN ? row / 20 % 2 : 1)]);
    } else if (kind == TEMPLATE || kind == URL) {
        generate_url(generator, shape, kind == URL ? draw(generator, 999) : id_of(row));
    } else if (kind == URLS) {
        for (size_t i = 0, count = 1 + draw(generator, 16); i < count; i++) {
            generate_text(generator, i ? "," : "[");
            generate_url(generator, shape + i / 9, draw(generator, 999));
        }
        generate_text(generator, "]");
    } else if (kind == SPELLED) {
        generate_text(generator,
                      numbers[draw(generator, 1 + random_below(&shape, COUNT_OF(numbers)))]);
    } else if (kind == LINKS) {
        generate_links(generator, shape);
    } else if (kind == GROUP) {
        generate_record(generator, shape, row, depth - 1);
    } else if (kind == AUTHOR || kind == COPY) {
        generate_steady(generator, kind == COPY ? shape % 2 : shape,
                        kind == COPY ? row : draw(generator, 3), 0);
    } else if (kind == CHILDREN) {
        generate_rows(generator, shape, row * 3, draw(generator, 4), depth - 1);
    } else if (kind == EMBEDDED) {
        generate_embedded(generator, shape, row, depth - 1);
    } else {
        generate_value(generator, shape, kind == ANY ? 2 : 0);
    }
}

static inline void generate_record(struct generator *generator, uint64_t shape, size_t row,
                                   unsigned depth)
{
    static const char *const names[] = {
        "url",
        "size",
        "owner",
        "user",
        "lines",
        "a.b",
        "<id>",
        "self",
        "two words",
        "...",
        "",
        "a (=json)",
        "(=rows)",
        "(=in every row)",
        "b (=later)",
        "\\u0000",
        " (=literal)",
        "(=json)",
        "x|y,z:",
        "#",
        "(=other fields)",
        "(=in parts)",
        "(=templates)",
        "c (=same as)",
        "7",
    };
    const size_t count = 1 + random_below(&shape, 6);
    const size_t first =
        random_below(&shape, random_below(&shape, 3) ? 4 : COUNT_OF(names) - count + 1);
    const bool has_id = random_below(&shape, 4) > 0,
               backwards =
                   random_below(&shape, 9) == 0 && row % (2 + random_below(&shape, 2) * 23) == 1;
    uint64_t columns[6];
    for (size_t i = 0; i < count; i++)
        columns[i] = random_below(&shape, SIZE_MAX);
    const char *before = "";
    const size_t id_place = has_id ? random_below(&shape, count) : count;
    generate_text(generator, "{");
    for (size_t n = 0; n < count; n++) {
        if (n == id_place) {
            generate_format(generator, "%s\"id\":%zu", before, id_of(row));
            before = ",";
        }
        const size_t i = backwards ? count - 1 - n : n;
        if (columns[i] % 5 == 0 && draw(generator, 3) == 0)
            continue;
        if (columns[i] % 23 == 0)
            generate_format(generator, "%s\"%zu%s\":", before, row, names[first + i]);
        else
            generate_format(generator, "%s\"%s\":", before, names[first + i]);
        generate_cell(generator, columns[i], row, depth);
        before = ",";
    }
    generate_text(generator, "}");
}

/* The caller frees it. */
static inline struct buffer generate_records(uint64_t seed)
{
    static const char *const wrappers[][2] = {
        { "", "" }, { "{\"k (=json)\":", "}" }, { "[1,", "]" }, { "[{\"\":", ",\"z\":{}},[]]" }
    };
    struct generator generator = { .state = seed };
    const uint64_t shape = draw(&generator, SIZE_MAX);
    const size_t wrapper = draw(&generator, COUNT_OF(wrappers)), layout = draw(&generator, 12);
    const size_t rows = 1 + draw(&generator, draw(&generator, 3) ? 60 : 6);
    const bool keyed = layout < 2, spoiled = layout == 2;
    generate_text(&generator, wrappers[wrapper][0]);
    for (size_t row = 0; layout != 3 && row < rows; row++) {
        generate_text(&generator, row > 0 ? "," : keyed ? "{" : "[");
        if (keyed)
            generate_format(&generator, row % 7 ? "\"k%zu\":" : "\"%zu (=rows)\":", row);
        if (spoiled && row == 9)
            generate_links(&generator, shape);
        else if (layout == 4 && row == 20)
            generate_text(&generator, "null");
        else
            generate_record(&generator, shape, row, 2);
    }
    if (layout == 3)
        generate_embedded(&generator, shape, 0, 2);
    else
        generate_text(&generator, keyed ? "}" : "]");
    generate_text(&generator, wrappers[wrapper][1]);
    return generator.json;
}

#endif
