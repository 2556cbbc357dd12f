/* Seeded, awkward JSON documents, written as the compact JSON writer would write them. Rows keep
 * one key order, so a document's round trip through TOON gives the same bytes. */
#ifndef TESTS_DOCUMENTS_H
#define TESTS_DOCUMENTS_H

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/compiler.h"

struct generator {
    uint64_t state;
    struct buffer json;
    uint64_t *scalars; /* a state of their own, or NULL */
};

static inline size_t random_below(uint64_t *state, size_t limit)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(*state >> 33) % limit;
}

static inline void generate_text(struct generator *generator, const char *text)
{
    if (!buffer_append(&generator->json, text, strlen(text)))
        abort();
}

static inline void generate_scalar(struct generator *generator)
{
    static const char *const words[] = {
        "null",
        "true",
        "false",
        "0",
        "7",
        "-42",
        "0.5",
        "-3.25",
        "0.000001",
        "1.5e-7",
        "1e+21",
        "1e+400",
        "505874924095815681",
        "0.30000000000000004",
        "123456789012345678901234567890",
    };
    static const char *const pieces[] = {
        "a",
        "word",
        " ",
        ",",
        "|",
        ":",
        "-",
        "#",
        "[",
        "]",
        "{",
        "}",
        "[2]: ",
        "true",
        "null",
        "1",
        "05",
        ".",
        "e5",
        "+",
        "?",
        "@",
        "=",
        "```",
        "\\\"",
        "\\\\",
        "\\n",
        "\\r",
        "\\t",
        "\\b",
        "\\u0000",
        "\\u001f",
        "\xC3\xA9",
        "\xC2\xA0",
        "\xEF\xBB\xBF",
        "\xE4\xB8\x96",
        "\xF0\x9F\x98\x80",
        "some text that is longer than a vector, or even than two of them",
    };
    uint64_t *const state = generator->scalars ? generator->scalars : &generator->state;
    if (random_below(state, 5) < 2) {
        generate_text(generator, words[random_below(state, COUNT_OF(words))]);
        return;
    }
    generate_text(generator, "\"");
    for (size_t count = random_below(state, 4); count > 0; count--)
        generate_text(generator, pieces[random_below(state, COUNT_OF(pieces))]);
    generate_text(generator, "\"");
}

/* Values made from the same `shape` have the same keys, and so form tables. */
static inline void generate_value(struct generator *generator, uint64_t shape, unsigned depth)
{
    static const char *const keys[] = {
        "id",
        "name",
        "a.b",
        "",
        "2",
        "x y",
        "__proto__",
        "k:",
        "[0]",
        "a,b",
        "a|b",
        "#",
        "-",
        "\\\"q\\\"",
        "\\n",
        "\\u0000",
        "\xC3\xA9",
        "}",
        "a_key_that_is_longer_than_two_whole_vectors",
    };
    enum { SCALAR, OBJECT, KEYED, ARRAY, KINDS };
    const size_t kind =
        depth == 0 || random_below(&shape, 3) == 0 ? SCALAR : 1 + random_below(&shape, KINDS - 1);
    if (kind == SCALAR) {
        generate_scalar(generator);
        return;
    }
    uint64_t *const chooser = kind == OBJECT ? &shape : &generator->state;
    const size_t count = random_below(chooser, random_below(chooser, 8) == 0 ? 13 : 5);
    const size_t first_key = random_below(chooser, COUNT_OF(keys) - count + 1);
    const bool mixed = kind == OBJECT || random_below(chooser, 3) == 0;
    generate_text(generator, kind == ARRAY ? "[" : "{");
    for (size_t i = 0; i < count; i++) {
        generate_text(generator, i > 0 ? "," : "");
        if (kind != ARRAY) {
            generate_text(generator, "\"");
            generate_text(generator, keys[first_key + i]);
            generate_text(generator, "\":");
        }
        generate_value(generator, mixed ? random_below(chooser, SIZE_MAX) : shape, depth - 1);
    }
    generate_text(generator, kind == ARRAY ? "]" : "}");
}

/* A long array whose items are of a few kinds, and within a kind differ only in their scalars. */
static inline struct buffer generate_alike_items(uint64_t seed)
{
    uint64_t scalars = seed;
    struct generator generator = { .scalars = &scalars };
    const size_t kinds = 1 + random_below(&scalars, 4);
    for (size_t i = 0, count = 10 + random_below(&scalars, 80); i < count; i++) {
        const bool odd = random_below(&scalars, 60) == 0;
        generator.state = seed * 100 + random_below(&scalars, odd ? 100 : kinds);
        generate_text(&generator, i > 0 ? "," : "[");
        generate_value(&generator, generator.state, 1 + (unsigned)(seed % 3));
    }
    generate_text(&generator, "]");
    return generator.json;
}

/* The caller frees it. */
static inline struct buffer generate_document(uint64_t seed)
{
    struct generator generator = { .state = seed };
    const uint64_t shape = random_below(&generator.state, SIZE_MAX);
    generate_value(&generator, shape, 2 + (unsigned)random_below(&generator.state, 3));
    return generator.json;
}

#endif
