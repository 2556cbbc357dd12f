/* The tokenizer library. Every expected count is tiktoken's. */
#include "toon_tokens.h"

#include <errno.h>
#include <string.h>

#include "base/buffer.h"
#include "base/utf8.h"
#include "check.h"
#include "parts.h"
#include "tokens/merge.h"
#include "tokens/split.h"
#include "tokens/tables.h"

#define TEXT(literal) literal, sizeof(literal) - 1

/* Counts are for o200k_base, then cl100k_base. */
static const struct sample {
    const char *name, *text;
    size_t length;
    uint64_t tokens[2];
} samples[] = {
    { "nothing", TEXT(""), { 0, 0 } },
    { "a sentence", TEXT("The quick brown fox jumps over the lazy dog."), { 10, 10 } },
    { "contractions", TEXT("I'm sure they'LL say we've won't 'Tis o'clock it'ſ"), { 16, 20 } },
    { "changes of case", TEXT("parseHTTPResponse XMLHttpRequest ǅungla 中文ABC"), { 12, 12 } },
    { "numbers", TEXT("1234567 3.14159 -0.5e10 ٣٤٥٦ ½Ⅷ"), { 23, 27 } },
    { "spaces and line breaks", TEXT("a  b   \n\n  c\t\td \r\n \n   "), { 11, 11 } },
    { "unusual spaces", TEXT("a\u00A0\u00A0b\u3000\u2028 c\v\f\x1C d"), { 11, 12 } },
    { "slashes after line breaks", TEXT("x;\n// note\n/*\n/"), { 6, 7 } },
    { "a special token", TEXT("<|endoftext|>"), { 7, 7 } },
    { "a byte-order mark", TEXT("\uFEFFusing System;"), { 3, 3 } },
    { "U+0000", TEXT("a\0\0 \0b"), { 5, 6 } },
    { "JSON", TEXT("{\"id\":9007199254740993,\"tags\":[\"a\",\"b\"]}"), { 17, 16 } },
    { "TOON", TEXT("users[2]{id,name}:\n  1,Ada\n  2,Bo\n"), { 20, 20 } },
    { "Chinese", TEXT("今天天气很好，我们一起去公园散步然后回家吃饭吧。"), { 18, 31 } },
    { "Japanese", TEXT("これはトークンを数えるための文章です。"), { 12, 16 } },
    { "Korean", TEXT("토큰을 정확하게 세어 봅시다"), { 11, 19 } },
    { "Russian", TEXT("Достопримечательности пересчитываются"), { 9, 15 } },
    { "Arabic", TEXT("مَرْحَبًا بالعالم"), { 8, 15 } },
    { "Hindi", TEXT("नमस्ते, आप कैसे हैं?"), { 9, 20 } },
    { "Thai", TEXT("วันนี้อากาศดีมากเราไปเดินเล่นกันเถอะ"), { 14, 34 } },
    { "emoji", TEXT("👩\u200D👩\u200D👧 🇯🇵 ❤\uFE0F👍🏽"), { 16, 27 } },
    { "combining marks", TEXT("e\u0301 \u0301ABC !\u0301\u0302x"), { 9, 10 } },
    { "letters of Unicode 16", TEXT("\uA7CB's \U00010D50's"), { 10, 10 } },
    { "letters of Unicode 17 as symbols", TEXT("\uA7CE's \U000323B0's"), { 12, 12 } },
};

static const struct run {
    const char *name, *unit;
    size_t repeats;
    uint64_t tokens[2];
} runs[] = {
    { "letters", "a", 10000000, { 1250000, 1250000 } },
    { "spaces", " ", 10000000, { 78125, 78125 } },
    { "dashes", "-", 10000000, { 156250, 156250 } },
    { "capitals", "A", 100003, { 12501, 12501 } },
    { "line breaks", "\n", 100003, { 6251, 3126 } },
    { "syllables", "ha", 50001, { 25001, 50000 } },
    { "ideographs", "人", 30001, { 15001, 30001 } },
    { "dashes", "-", 63, { 2, 2 } },
    { "dashes", "-", 65, { 2, 2 } },
    { "spaces", " ", 129, { 2, 2 } },
};

static void append(struct buffer *buffer, const char *bytes, size_t length)
{
    if (!buffer_append(buffer, bytes, length))
        abort();
}

static uint64_t count(struct toon_counter *counter, const char *text, size_t length)
{
    uint64_t tokens;
    return toon_count_buffer(counter, text, length, &tokens, NULL) == TOON_OK ? tokens : UINT64_MAX;
}

static uint32_t random_below(uint32_t *state, size_t limit)
{
    *state = *state * 1664525 + 1013904223;
    return (uint32_t)((uint64_t)*state * limit >> 32);
}

/* Dense in the places where the splitting rules meet. */
static void append_tangle(struct buffer *text, uint32_t *seed, size_t parts)
{
    static const char *const ascii[] = { "a",  "we",      "B", "s", "l",    "'",   "'ll", "'re",
                                         "1",  "2345678", " ", " ", "  ",   "\n",  "\n",  "\r",
                                         "\t", "\v",      "/", "!", "\x1F", "@[`{" };
    static const char *const other[] = {
        "中", "文", "é", "Ж", "\u0301", "ſ", "\u00A0", "٣", "🙂"
    };
    while (parts-- > 0) {
        const char *const part = random_below(seed, 30)
                                     ? ascii[random_below(seed, COUNT_OF(ascii))]
                                     : other[random_below(seed, COUNT_OF(other))];
        append(text, part, strlen(part));
    }
}

static void test_names(void)
{
    enum toon_tokenizer found = TOON_O200K_BASE;
    check(toon_tokenizer_find("cl100k_base", &found) && found == TOON_CL100K_BASE &&
              toon_tokenizer_find("o200k_base", &found) && found == TOON_O200K_BASE,
          "tokenizers are found by name");
    check(!toon_tokenizer_find("o200k", &found) && !toon_tokenizer_find("", &found),
          "a part of a name finds nothing");
    static const struct {
        const char *name;
        enum toon_tokenizer tokenizer;
    } models[] = { { "gpt-4o-mini", TOON_O200K_BASE },
                   { "gpt-4-turbo", TOON_CL100K_BASE },
                   { "openai/gpt-4.1", TOON_O200K_BASE },
                   { "ft:gpt-4o-mini-2024-07-18:acme:claude-3/x:id", TOON_O200K_BASE },
                   { "openai:ft:gpt-3.5-turbo:acme::id", TOON_CL100K_BASE },
                   { "o200k_harmony", TOON_O200K_BASE },
                   { "gpt-4:latest", TOON_CL100K_BASE },
                   { "gpt-oss:20b", TOON_O200K_BASE },
                   { "anthropic:claude-3-opus", TOON_CLAUDE_3 },
                   { "openai:gpt-4o", TOON_O200K_BASE },
                   { "claude-mythos-preview", TOON_CLAUDE_4_7 },
                   { "claude-haiku-4-5", TOON_CLAUDE_3 },
                   { "claude-sonnet-4-20250514", TOON_CLAUDE_3 },
                   { "claude-3-7-sonnet", TOON_CLAUDE_3 },
                   { "claude-opus-4-7", TOON_CLAUDE_4_7 },
                   { "us.anthropic.claude-opus-5", TOON_CLAUDE_4_7 } };
    for (size_t i = 0; i < COUNT_OF(models); i++)
        check(toon_tokenizer_find(models[i].name, &found) && found == models[i].tokenizer,
              "%s has its tokenizer", models[i].name);
    static const char *const unknown_models[] = { "ft:davinci-002:acme:gpt-4o:id", "llama3:8b",
                                                  "openai:", "claude-mythos",
                                                  "acme/qwen3-claude-4.5-distill" };
    for (size_t i = 0; i < COUNT_OF(unknown_models); i++)
        check(!toon_tokenizer_find(unknown_models[i], &found), "%s is unknown", unknown_models[i]);
    const enum toon_tokenizer unknown = (enum toon_tokenizer)(TOON_CLAUDE_4_7 + 1);
    struct toon_error error;
    check(!toon_tokenizer_name(unknown) && !toon_counter_new(unknown, &error) &&
              error.status == TOON_EOPTION,
          "an unknown tokenizer is refused");
}

static void test_known_counts(struct toon_counter *counter, enum toon_tokenizer tokenizer)
{
    for (const struct sample *s = samples; s < samples + COUNT_OF(samples); s++) {
        const uint64_t fresh = count(counter, s->text, s->length);
        const uint64_t remembered = count(counter, s->text, s->length);
        check(fresh == s->tokens[tokenizer] && remembered == fresh, "%s: %s",
              toon_tokenizer_name(tokenizer), s->name);
    }
}

static void test_runs(struct toon_counter *counter, enum toon_tokenizer tokenizer)
{
    for (const struct run *run = runs; run < runs + COUNT_OF(runs); run++) {
        struct buffer text = { 0 };
        for (size_t i = 0; i < run->repeats; i++)
            append(&text, run->unit, strlen(run->unit));
        check(count(counter, text.bytes, text.length) == run->tokens[tokenizer],
              "%s: a run of %zu %s", toon_tokenizer_name(tokenizer), run->repeats, run->name);
        buffer_free(&text);
    }
}

static void test_every_character(struct toon_counter *counter, enum toon_tokenizer tokenizer)
{
    static const uint64_t expected[] = { 7467295, 7511823 };
    struct buffer text = { 0 };
    for (uint32_t code = 0; code < CODE_POINTS; code++) {
        if (is_high_surrogate(code) || is_low_surrogate(code))
            continue;
        char bytes[UTF8_MAX_BYTES];
        append(&text, bytes, utf8_encode(code, bytes));
        append(&text, TEXT("'s."));
    }
    check(count(counter, text.bytes, text.length) == expected[tokenizer],
          "%s: every character, before a contraction", toon_tokenizer_name(tokenizer));
    buffer_free(&text);
}

/* Checks the pieces of text[0, cut), but for the last `spared`, against those of the whole. */
static bool splits_as_whole(enum split_rules rules, const struct buffer *text, size_t cut,
                            size_t spared)
{
    struct pieces pieces;
    split(&(struct tokenizer){ .rules = rules }, text->bytes, cut, &pieces);
    for (size_t i = 0; i + spared < pieces.count; i++) {
        const size_t at = pieces.bounds[i];
        if (pieces.bounds[i + 1] != at + split_first(rules, text->bytes + at, text->length - at))
            return false;
    }
    return pieces.bounds[pieces.count] == cut;
}

static void test_splitting(enum split_rules rules)
{
    bool blocks_agree = true, cuts_agree = true;
    uint32_t seed = 1;
    struct buffer text = { 0 };
    for (int round = 0; round < 3000; round++) {
        buffer_set_length(&text, 0);
        append_tangle(&text, &seed, 80);
        blocks_agree &= splits_as_whole(rules, &text, text.length, 0);
        for (size_t cut = 1; cut < 70; cut++)
            cuts_agree &=
                splits_as_whole(rules, &text, utf8_boundary(text.bytes, cut), SPLIT_UNSETTLED);
    }
    check(blocks_agree, "rules %d: blocks split as single pieces do", (int)rules);
    if (rules == RULES_CL100K || rules == RULES_O200K)
        check(cuts_agree, "rules %d: a cut changes only the last pieces", (int)rules);
    buffer_free(&text);
}

struct trickle {
    const char *at, *end;
    size_t step;
    bool fails;
};

static ptrdiff_t read_trickle(void *context, char *bytes, size_t size)
{
    struct trickle *const trickle = context;
    const size_t left = (size_t)(trickle->end - trickle->at);
    if (left == 0 && trickle->fails) {
        errno = EIO;
        return -1;
    }
    size = size < trickle->step ? size : trickle->step;
    size = size < left ? size : left;
    memcpy(bytes, trickle->at, size);
    trickle->at += size;
    return (ptrdiff_t)size;
}

/* The expected count comes from the plain rules alone: no window, block, cache, seam or batch. */
static void test_streams(struct toon_counter *counter, enum toon_tokenizer tokenizer,
                         const struct vocabulary *vocabulary)
{
    uint32_t seed = 2;
    struct buffer text = { 0 };
    append_tangle(&text, &seed, 400000);
    uint64_t expected = 0, tokens;
    for (size_t at = 0, size; at < text.length; at += size) {
        size = split_first(tokenizers[tokenizer].rules, text.bytes + at, text.length - at);
        expected += merge_long(vocabulary, text.bytes + at, size).parts;
    }

    struct trickle trickle;
    const struct toon_source source = { .read = read_trickle, .context = &trickle };
    for (size_t step = 1; step < 1000000; step *= 61) {
        trickle = (struct trickle){ text.bytes, text.bytes + text.length, step, false };
        check(toon_count(counter, source, &tokens, NULL) == TOON_OK && tokens == expected,
              "%s: a stream read %zu bytes at a time", toon_tokenizer_name(tokenizer), step);
    }

    struct toon_error error;
    trickle = (struct trickle){ text.bytes, text.bytes + text.length, SIZE_MAX, true };
    check(toon_count(counter, source, &tokens, &error) == TOON_EIO && error.system_error == EIO &&
              tokens == 0,
          "%s: a failed read gives no count", toon_tokenizer_name(tokenizer));
    buffer_free(&text);
}

/* The cache relies on this when it counts the text between seams as a piece. */
static void test_tokens_merge_whole(enum toon_tokenizer tokenizer,
                                    const struct vocabulary *vocabulary)
{
    static const size_t expected[] = { 199998, 100256 };
    const char *const long_text = (const char *)(vocabulary->slots + vocabulary->slot_count);
    size_t whole = 0;
    for (size_t i = 0; i < vocabulary->slot_count; i++) {
        const struct gram slot = vocabulary->slots[i];
        char text[UINT8_MAX + PADDING] = { 0 };
        size_t length = slot.high >> SLOT_LENGTH_SHIFT & 0xF;
        if (length == SLOT_ELSEWHERE) {
            length = slot.high & 0xFF;
            memcpy(text, long_text + slot.low, length);
        } else {
            for (size_t j = 0; j < length; j++)
                text[j] = (char)((j < 8 ? slot.low : slot.high) >> j % 8 * 8 & 0xFF);
        }
        whole += length > 0 && merge_long(vocabulary, text, length).parts == 1;
    }
    check(whole == expected[tokenizer], "%s: the bytes of every token merge into one",
          toon_tokenizer_name(tokenizer));
}

static void test_invalid_text(struct toon_counter *counter)
{
    static const struct {
        const char *name, *text;
        uint64_t line, column;
    } cases[] = {
        { "Latin-1", "one\ncaf\xE9 noir", 2, 4 },
        { "a stray continuation byte", "\x80", 1, 1 },
        { "an overlong form", "é\xC0\xAF", 1, 2 },
        { "a surrogate", "\n\n\xED\xA0\x80", 3, 1 },
        { "a code point past the last", "ab\xF4\x90\x80\x80", 1, 3 },
        { "a character cut short", "中文\xE4\xB8", 1, 3 },
    };
    struct toon_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t tokens = 1;
        const char *const text = cases[i].text;
        check(toon_count_buffer(counter, text, strlen(text), &tokens, &error) == TOON_EINPUT &&
                  error.line == cases[i].line && error.column == cases[i].column && tokens == 0,
              "%s is refused with its place", cases[i].name);
    }

    struct buffer text = { 0 };
    for (int i = 0; i < 50000; i++)
        append(&text, TEXT("a line of text\n"));
    append(&text, TEXT("ab\xFF"));
    uint64_t tokens;
    check(toon_count_buffer(counter, text.bytes, text.length, &tokens, &error) == TOON_EINPUT &&
              error.line == 50001 && error.column == 3,
          "a bad byte beyond the first window is refused with its place");
    buffer_free(&text);
    check(count(counter, TEXT("hello world")) == 2 && count(counter, NULL, 0) == 0,
          "a counter works after a failure");
}

/* The text as one piece needs no rule for cuts, and no cache. */
static void test_claude_cuts(enum toon_tokenizer tokenizer)
{
    static const char *const parts[] = {
        "a",  "the", "NASA", "Hi", "s",    "'",        "’",   " ", " ",        "\n", "\r\n",
        "\r", "\t",  "\x01", "1",  "2345", ",",        "(\"", "é", "\xCC\x81", "я",  "文",
        "가", "。",  "—",    "٣",  "½",    "\xC2\xA0", "क",   "्",  "ा",        "😀",  "\xEF\xB8\x8F"
    };
    struct toon_counter *const counter = toon_counter_new(tokenizer, NULL);
    struct cache cache = { .tokenizer = tokenizers + tokenizer };
    struct buffer text = { 0 };
    bool agree = true;
    uint64_t state = 1;
    for (size_t round = 0; round < 3000 && agree; round++) {
        const size_t kinds = round % 2 ? COUNT_OF(parts) : 18;
        text.length = 0;
        for (size_t i = 0; i <= round % 90; i++) {
            state = state * UINT64_C(6364136223846793005) + 1;
            const char *const part = parts[(state >> 33) % kinds];
            buffer_append(&text, part, strlen(part));
        }
        struct trickle trickle = { .at = text.bytes,
                                   .end = text.bytes + text.length,
                                   .step = 1 + round % 97 };
        uint64_t whole = 0, streamed;
        tokens_by_tiling.count_alone(&cache, (struct span){ text.bytes, text.length },
                                     STARTS_TEXT | ENDS_TEXT, &whole);
        agree = toon_count(counter, (struct toon_source){ read_trickle, NULL, &trickle }, &streamed,
                           NULL) == TOON_OK &&
                streamed == whole;
    }
    check(agree, "%s: a text counts the same in pieces as whole", toon_tokenizer_name(tokenizer));
    buffer_free(&text);
    cache_free(&cache);
    toon_counter_free(counter);
}

static void test_parts(enum toon_tokenizer tokenizer)
{
    struct toon_counter *const counter = toon_counter_new(tokenizer, NULL);
    struct buffer text = { 0 };
    uint32_t seed = 3;
    size_t parts;
    append_tangle(&text, &seed, 50000);
    const uint64_t tokens = count_in_parts(counter, text.bytes, text.length, &parts);
    check(parts > 1000 && tokens == count(counter, text.bytes, text.length),
          "%s: the parts between cuts add up to the whole", toon_tokenizer_name(tokenizer));
    buffer_free(&text);
    toon_counter_free(counter);
}

int main(void)
{
    const struct vocabulary *const vocabularies[] = { tokenizers[TOON_O200K_BASE].vocabulary,
                                                      tokenizers[TOON_CL100K_BASE].vocabulary };
    test_names();
    for (enum split_rules rules = RULES_CL100K; rules <= RULES_DEEPSEEK; rules++)
        test_splitting(rules);
    for (enum toon_tokenizer each = TOON_O200K_BASE; toon_tokenizer_name(each); each++)
        test_parts(each);
    for (size_t i = 0; i < COUNT_OF(vocabularies); i++) {
        const enum toon_tokenizer tokenizer = (enum toon_tokenizer)i;
        struct toon_counter *const counter = toon_counter_new(tokenizer, NULL);
        if (!counter)
            abort();
        test_known_counts(counter, tokenizer);
        test_runs(counter, tokenizer);
        test_every_character(counter, tokenizer);
        test_streams(counter, tokenizer, vocabularies[i]);
        test_tokens_merge_whole(tokenizer, vocabularies[i]);
        if (tokenizer == TOON_O200K_BASE)
            test_invalid_text(counter);
        toon_counter_free(counter);
    }
    for (enum toon_tokenizer claude = TOON_CLAUDE_3; toon_tokenizer_name(claude); claude++)
        test_claude_cuts(claude);
    return check_finish();
}
