/* The vector scans against plain loops, on seeded text at every alignment. */
#include "base/number.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "check.h"
#include "documents.h"

enum { ROUNDS = 20000, LONGEST = 300 };

/* Mostly `filler`, so that the rare pieces land anywhere in a long run. */
static size_t fill(char text[LONGEST + PADDING], uint64_t *state, const char *filler,
                   const char *const *pieces, size_t piece_count)
{
    const size_t wanted = random_below(state, LONGEST - 8);
    const size_t rarity = 1 + random_below(state, 60);
    memset(text, 0, LONGEST + PADDING);
    size_t length = 0;
    while (length < wanted)
        length += (size_t)sprintf(
            text + length, "%s",
            random_below(state, rarity) ? filler : pieces[random_below(state, piece_count)]);
    return length;
}

static bool utf8_agrees(uint64_t *state)
{
    static const char *const pieces[] = {
        "\n",
        "\xC2\x80",
        "\xDF\xBF",
        "\xE0\xA0\x80",
        "\xED\x9F\xBF",
        "\xEF\xBF\xBF",
        "\xF0\x90\x80\x80",
        "\xF4\x8F\xBF\xBF",
        /* the rest are ill-formed */ "\x80",
        "\xC1\xBF",
        "\xC2",
        "\xE0\x9F\xBF",
        "\xED\xA0\x80",
        "\xE4\xB8",
        "\xF0\x8F\xBF\xBF",
        "\xF4\x90\x80\x80",
        "\xF5\x80\x80\x80",
        "\xF0\x9F\x98",
    };
    char text[LONGEST + PADDING];
    const size_t length =
        fill(text, state, random_below(state, 2) ? "a" : "\xE4\xB8\x96", pieces, COUNT_OF(pieces));
    size_t valid = 0, characters = 0, newlines = 0;
    uint32_t code;
    for (size_t size; (size = utf8_decode(text + valid, length - valid, &code)); valid += size) {
        characters++;
        newlines += code == '\n';
    }
    return scan_valid_utf8(text, length) == valid &&
           scan_count_characters(text, valid) == characters &&
           scan_count_newlines(text, valid) == newlines;
}

static bool strings_agree(uint64_t *state)
{
    static const char *const pieces[] = { "\\\\", "\\\"", "\\n",  "\\r",  "\\t",  "\\",
                                          "\"",   "n",    "\x1F", ":",    "[",    "]",
                                          "{",    "}",    "|",    "\x7F", "\xFB", " " };
    static const char *const fillers[] = { "a", "\\\\", " " };
    char text[LONGEST + PADDING];
    const size_t length =
        fill(text, state, fillers[random_below(state, 3)], pieces, COUNT_OF(pieces));
    const char *stop = text;
    while (*stop != '"' && (uint8_t)*stop >= ' ') {
        if (*stop == '\\' && (!*++stop || !strchr("\\\"nrt", *stop)))
            break;
        stop++;
    }
    const size_t part = random_below(state, length + 1);
    return scan_shared_escapes(text) == stop &&
           scan_to_escape(text) == text + strcspn(text, "\\\"\x1F") &&
           scan_to_either(text, ':', '|') == text + strcspn(text, "\\\"\x1F:|") &&
           scan_past_spaces(text) == text + strspn(text, " ") &&
           scan_has_punctuation(text, part, '|') == (strcspn(text, ":[]{}|") < part);
}

static bool comparisons_agree(uint64_t *state)
{
    char a[LONGEST + PADDING] = { 0 };
    char b[LONGEST + PADDING] = { 0 };
    const size_t length = random_below(state, 100);
    const size_t difference = random_below(state, 100);
    b[difference] = (char)(1 + random_below(state, 255));
    return scan_equal(a, b, length) == (difference >= length);
}

/* The quick match may pass a number up, but what it takes must be canonical. */
static bool numbers_agree(uint64_t *state)
{
    char text[LONGEST + PADDING] = { 0 };
    const size_t length = 1 + random_below(state, random_below(state, 2) ? 6 : 40);
    for (size_t i = 0; i < length; i++)
        text[i] = "0000000000111999-."[random_below(state, i < 3 ? 18 : 16)];
    struct buffer canonical = { 0 };
    const bool agrees =
        number_match_canonical(text) != length ||
        (number_is_valid(text, length) && number_canonical(text, length, &canonical) &&
         strcmp(canonical.bytes, text) == 0);
    buffer_free(&canonical);
    return agrees;
}

static bool always(bool (*agrees)(uint64_t *state))
{
    uint64_t state = 1;
    for (size_t round = 0; round < ROUNDS; round++)
        if (!agrees(&state))
            return false;
    return true;
}

int main(void)
{
    check(always(utf8_agrees), "UTF-8 is validated and counted");
    check(always(strings_agree), "strings are scanned to the right stop");
    check(always(comparisons_agree), "texts are compared to their length");
    check(always(numbers_agree), "only canonical numbers take the quick way");
    static char newlines[100000];
    memset(newlines, '\n', sizeof newlines);
    check(scan_count_newlines(newlines, sizeof newlines) == sizeof newlines,
          "tallies do not overflow");
    return check_finish();
}
