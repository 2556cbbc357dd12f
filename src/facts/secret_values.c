/* What a value looks like: words, a placeholder, or the work of a random generator. */
#include "base/names.h"
#include "facts/secrets.h"

/* Words and names seldom have such neighbours; in random text more than half are. */
static bool is_odd_pair(char first, char second)
{
    static const char *const followers[26] = {
        "bcdfgiklmnprstuvxy",
        "aeijlorsuy",
        "acehiklorstu",
        "abdeilorsu",
        "abcdefglmnpqrstvwxy",
        "aefilortu",
        "aehilnorsu",
        "aeiortu",
        "abcdefglmnoprstvxz",
        "aeosu",
        "aeis",
        "adefilostuy",
        "abeilmopsu",
        "acdefgiklnopstuvy",
        "abcdfgiklmnoprstuvw",
        "aehiloprstuy",
        "u",
        "acdegiklmnorstuvy",
        "acehiklopstuy",
        "acehiloprstuy",
        "abcdefgilmnprst",
        "aeio",
        "aehinors",
        "cept",
        "elmnops",
        "aeio",
    };
    if (second == first + 1 || second == first) /* an alphabet, or padding */
        return false;
    if (!is_letter(first) || !is_letter(second))
        return is_letter(first) != is_letter(second);
    return (is_small_letter(first) && is_capital(second)) ||
           !byte_is_among((char)(second | ('a' ^ 'A')), followers[(first | ('a' ^ 'A')) - 'a']);
}

struct character_counts {
    size_t pairs, odd_pairs; /* of letters and digits; no pair in a hexadecimal number is odd */
    size_t digits, capitals, small_letters, blanks, joiners, symbols;
    size_t hexadecimal; /* the bytes of such numbers, if they are long */
};

static void add_run(struct character_counts *counts, struct span run)
{
    size_t odd = 0, hexadecimal = 0;
    for (size_t i = 0; i < run.length; i++) {
        counts->digits += is_digit(run.text[i]);
        counts->capitals += is_capital(run.text[i]);
        counts->small_letters += is_small_letter(run.text[i]);
        hexadecimal += is_hex_digit(run.text[i]);
        odd += i > 0 && is_odd_pair(run.text[i - 1], run.text[i]);
    }
    counts->pairs += run.length - 1;
    /* It may have a few other letters, as in 0x1fULL or git's g3f78685. */
    const size_t affixes = span_starts(run, "0x") ? strlen("xULL") : 0;
    if (run.length - hexadecimal > affixes + (run.length > 8 ? 1 + run.length / 16 : 0))
        counts->odd_pairs += odd;
    else if (run.length >= 12)
        counts->hexadecimal += run.length;
}

static struct character_counts count_characters(struct span value)
{
    struct character_counts counts = { 0 };
    value.length = value.length < JUDGED_BYTES ? value.length : JUDGED_BYTES;
    while (value.length > 0) {
        const struct span run = run_of(value.text, "", value.length);
        if (run.length > 0)
            add_run(&counts, run);
        else if (is_blank(*value.text))
            counts.blanks++;
        else if (byte_is_among(*value.text, "_-./:"))
            counts.joiners++;
        else
            counts.symbols++;
        value = span_inside(value, run.length ? run.length : 1, 0);
    }
    return counts;
}

static bool is_odd(struct character_counts counts, size_t percent)
{
    return counts.odd_pairs * 100 >= counts.pairs * percent && counts.odd_pairs > 2;
}

bool value_is_random(struct span value)
{
    enum { SHORTEST = 20, CERTAIN = 32, BYTES_A_SEPARATOR = 6 };
    if (value.length < SHORTEST)
        return false;
    const struct character_counts counts = count_characters(value);
    const size_t length = value.length < JUDGED_BYTES ? value.length : JUDGED_BYTES;
    const bool mixed = counts.capitals > 0 && counts.small_letters > 0;
    const size_t separators = counts.joiners + counts.symbols;
    return separators * BYTES_A_SEPARATOR <= length && (counts.digits > 0 || mixed) &&
           is_odd(counts,
                  length < CERTAIN || separators * 2 * BYTES_A_SEPARATOR > length ? 55 : 46);
}

bool value_is_wordy(struct span value)
{
    const struct character_counts counts = count_characters(value);
    return !is_odd(counts, 40) && counts.hexadecimal == 0;
}

static bool is_variable(struct span value)
{
    const bool sigil = span_take(&value, "$") || span_take(&value, "%");
    value = span_strip(value, "%");
    const char *const underscore = span_find(value, '_');
    if (sigil && value.length == 1)
        return true;
    return (sigil || (underscore && has_no_small_letter(value))) &&
           (span_take(&value, "env:") || is_identifier(value.text, value.length)) &&
           value_is_wordy(value) &&
           (underscore || has_no_small_letter(value) || count_characters(value).digits == 0);
}

bool value_is_placeholder(struct span value)
{
    static const char *const openings[] = { "${", "$(", "{{", "#{",   "%(",   "%{",        "<%",
                                            "<?", "<<", "%s", "ENC[", "ENC(", "[redacted]" };
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (span_starts(value, openings[i]))
            return true;
    if (span_strip(value, "*.xX-_?#=: \\").length == 0 || is_variable(value))
        return true;
    const bool bracketed =
        byte_is_among(value.text[0], "<{[(") && (byte_is_among(*(span_end(value) - 1), ">}])") ||
                                                 is_identifier(value.text + 1, value.length - 1));
    return (bracketed || span_search(value, span_of("...")) || span_ends(value, "…") ||
            span_ends(value, "***") || span_search(value, span_of("xxxx")) ||
            span_search(value, span_of("XXXX"))) &&
           value_is_wordy(value);
}

static bool has_word(struct span name, struct span word)
{
    for (struct span own; (own = take_name_word(&name)).length > 0;)
        if (is_same_word(own, word))
            return true;
    return false;
}

/* It only names a secret, as "x-api-key", "your-token-here" or "Enter your password" do. */
static bool is_label(struct span name, struct span value, struct character_counts counts)
{
    bool only_names = true, names = false;
    struct span rest = value;
    for (struct span word; counts.digits == 0 && (word = take_name_word(&rest)).length > 0;) {
        if (is_listed(word, " your example placeholder dummy here redacted todo "))
            return true;
        const bool known =
            is_listed(word, " password passwd pass pwd pw token key ") || has_word(name, word);
        names |= known;
        only_names &=
            known ||
            is_listed(
                word,
                " x api access auth user my a the some new test dev fake foo bar baz foobar ");
    }
    if (counts.blanks > 0 && (names || byte_is_among(*(span_end(value) - 1), ".:?! ")))
        return true;
    return counts.digits == 0 && only_names;
}

static bool is_location(struct span value)
{
    return span_search(value, span_of("://")) ||
           ((span_starts(value, "/") || span_starts(value, "./") || span_starts(value, "../") ||
             span_starts(value, "~/") || (span_starts(value, "$") && span_find(value, '/')) ||
             span_starts(value, "arn:")) &&
            value_is_wordy(value));
}

/* As sha256, utf-8 or RFC2617. */
static bool is_technical_term(struct span value)
{
    return is_listed(take_name_word(&value),
                     " sha md base utf oauth pbkdf argon rfc aes rsa int "
                     "uint float x pkcs hs rs es ed ipv http tls win iso v ") &&
           value_is_wordy(value);
}

static bool is_uuid(struct span value)
{
    return value.length == 36 && span_count(value, '-') == 4 && value.text[8] == '-';
}

static bool is_version(struct span value)
{
    value = span_strip(value, "^~v");
    const char *const dash = span_find(value, '-');
    const struct span number = dash ? span_between(value.text, dash) : value;
    return span_count(number, '.') == 2 && span_strip(number, ".0123456789").length == 0;
}

bool value_is_secret(struct secret_name name, struct span value)
{
    enum { SHORTEST_PASSWORD = 3, SHORTEST_TOKEN = 7, SHORTEST_KEY = 16, LONGEST_PREFIX = 9 };
    value.length = value.length < JUDGED_BYTES ? value.length : JUDGED_BYTES;
    if (name.secrecy < NAMES_HINT || value.length < SHORTEST_PASSWORD ||
        value_is_placeholder(value) || is_location(value) || is_version(value))
        return false;
    const struct character_counts counts = count_characters(value);
    const size_t letters = counts.capitals + counts.small_letters;
    if (name.secrecy == NAMES_PASSWORD)
        return !is_label(name.text, value, counts) &&
               !is_listed(value, " true false null none nil undefined yes off required optional ");
    if (counts.blanks > 0 || letters == 0 || span_find(value, '\\'))
        return false;
    const bool one_mixed_word =
        counts.digits > 0 && counts.joiners == 0 && !span_search(value, span_of("%["));
    const bool hexadecimal = counts.hexadecimal > SHORTEST_KEY && counts.digits > 0 &&
                             value.length - counts.hexadecimal <= LONGEST_PREFIX;
    if (name.secrecy == NAMES_HINT)
        return value.length >= SHORTEST_KEY && counts.symbols * 4 < value.length &&
               (hexadecimal || is_odd(counts, 45) ||
                (one_mixed_word && counts.digits >= 6 && counts.hexadecimal == 0));
    return value.length >= SHORTEST_TOKEN && counts.symbols * 3 <= value.length &&
           !is_technical_term(value) &&
           (one_mixed_word || is_uuid(value) || is_odd(counts, counts.digits ? 35 : 50) ||
            (counts.digits >= 3 && counts.digits < value.length / 2 + 1) ||
            counts.hexadecimal >= SHORTEST_KEY);
}
