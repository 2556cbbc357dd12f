/* Secrets that show by their own shape: a service's prefix, a key's armour, or randomness. */
#include "facts/secrets.h"

#define BASE64 "+/"

static bool has_digit(struct span text)
{
    while (text.length > 0 && !is_digit(text.text[0]))
        text = span_inside(text, 1, 0);
    return text.length > 0;
}

/* Past what parts two lines of base64: also a diff's marks, a comment's, or a program's quotes. */
static const char *next_base64(const char *end)
{
    const char *at = end;
    while (*at && !is_alphanumeric(*at) && at - end < LONGEST_NAME)
        at += *at == '\\' && byte_is_among(at[1], "nr") ? 2 : 1;
    return at;
}

/* In a diff, the short last lines of an old key come before the new one. */
static const char *end_of_base64(const char *end)
{
    enum { SHORTEST_LINE = 16, FULL_LINE = 60, MOST_SHORT_LINES = 2 };
    const char *at = end;
    for (int short_lines = 0; short_lines <= MOST_SHORT_LINES;) {
        const struct span line = run_of(next_base64(at), BASE64 "=", SIZE_MAX);
        const bool is_long = line.length >= (short_lines ? FULL_LINE : SHORTEST_LINE);
        if (*span_end(line) == '(' || span_is(line, "END"))
            break;
        at = span_end(line);
        if (is_long || (short_lines == 0 && span_ends(line, "=") && line.length > 2))
            end = at;
        short_lines = is_long ? 0 : short_lines + 1;
    }
    return end;
}

/* The END line, if it is near; else empty, at `end`. */
static struct span closing_label(const struct secret_scan *scan, const char *end)
{
    const size_t left = (size_t)(span_end(scan->text) - end);
    const char *const dashes = span_search(
        (struct span){ end, left < LONGEST_NAME ? left : LONGEST_NAME }, span_of("-----END "));
    if (!dashes)
        return (struct span){ end, 0 };
    const struct span label = run_of(dashes + strlen("-----END "), " ", LONGEST_NAME);
    return span_between(dashes, skip_any(span_end(label), "-"));
}

/* A certificate or a public key is passed over, since it is random but no secret. */
const char *find_private_key(struct secret_scan *scan, const char *dashes)
{
    enum { MOST_HEADERS = 4 };
    if (!text_starts(dashes, "-----BEGIN ") && !text_starts(dashes, "---- BEGIN "))
        return dashes + 1;
    const struct span label = run_of(dashes + strlen("-----BEGIN "), " ", LONGEST_NAME);
    const char *body = skip_any(span_end(label), "-");
    for (int i = 0; i < MOST_HEADERS; i++) { /* such as Proc-Type */
        const char *const header = next_base64(body);
        if (text_starts(span_end(run_of(header, "-", LONGEST_NAME)), ": "))
            body = span_end(run_until(header, "\\"));
    }
    const char *end = end_of_base64(body);
    if (end == body || !span_search(label, span_of("PRIVATE KEY")))
        return end == body ? span_end(label) : end;
    end = span_end(closing_label(scan, end));
    secret_mark(scan, span_between(dashes, end));
    return end;
}

/* Bare lines of a key's width may be a part of one, as in a diff, unless they end as no key does.
 * Returns where they end, or NULL if `first` is no such line. */
static const char *find_key_lines(struct secret_scan *scan, struct span first)
{
    enum { PEM_WIDTH = 64, OPENSSH_WIDTH = 70 };
    if ((first.length != PEM_WIDTH && first.length != OPENSSH_WIDTH) ||
        !byte_is_among(*span_end(first), "\r\n") || !value_is_random(first))
        return NULL;
    const char *const end = end_of_base64(span_end(first));
    if (end - span_end(first) < PEM_WIDTH)
        return NULL;
    const struct span closing = closing_label(scan, end);
    if (closing.length == 0 || span_search(closing, span_of("PRIVATE KEY")))
        secret_mark(scan, span_between(first.text, span_end(closing)));
    return end;
}

/* Most tokens are random enough to need no entry. These are short, hexadecimal, or in parts. */
static const struct {
    const char *prefixes; /* each followed by a space */
    const char *others;
    uint8_t shortest; /* after the prefix */
} kinds[] = {
    { "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ FLWSECK_TEST- FLWSECK- ", "-", 10 },
    { "xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxe- xoxe. xapp- ", "-.", 8 },
    { "AKIA ASIA ABIA ACCA A3T LTAI sm_aat_ sm_pat_ sm_sat_ NRAK- NRII- NRJS- ", "", 16 },
    { "glpat- gldt- glrt- glft- glsoat- glptt- glcbt- glffct- glimt- gloas- glagent- GR1348941 ",
      "_-.", 16 },
    { "sk-ant- sk-proj- sk- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ GOCSPX- sq0atp- sq0csp- ", "_-",
      16 },
    { "ya29. AGE-SECRET-KEY- A3- API- whsec_ ", "_-.+/=", 20 },
    { "AIza npm_ hf_ api_org_ gsk_ pypi- SG. hvs. hvb. dp.pt. dt0c01. EAAA HRKU- pscale_ ATATT3 "
      "pplx- "
      "sha256~ duffel_ fio-u- tfp_ ",
      "_-.=", 28 },
    { "shpat_ shpca_ shppa_ shpss_ dop_v1_ doo_v1_ dor_v1_ dapi pul- rubygems_ sntryu_ sgp_ squ_ "
      "sqp_ sqa_ PMAK- xkeysib- shippo_live_ shippo_test_ s-s4t2 v1.0- key- p8e- SK ",
      "_-", 32 },
    { "eyJrIjoi ZXlK LS0tLS1CRUdJTi ops_eyJ sntrys_ glc_ fm1a_ fm1r_ fm2_ ABSK bedrock-api-key- ",
      "_-.+/=", 28 },
    { "hooks.slack.com/ discord.com/api/webhooks/ discordapp.com/api/webhooks/ webhookb2/ ", "/_-@",
      28 },
};

static struct span known_token(const char *start, struct span run)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        for (const char *at = kinds[i].prefixes; (at = strchr(at, *start)); at++) {
            const size_t length = at[1] == start[1] ? strcspn(at, " ") : 0;
            if (length == 0 || (at > kinds[i].prefixes && at[-1] != ' ') ||
                strncmp(start, at, length) != 0)
                continue;
            const struct span body = run_of(start + length, kinds[i].others, JUDGED_BYTES);
            if (body.length >= kinds[i].shortest && !value_is_placeholder(body) &&
                (!value_is_wordy(body) ||
                 (has_digit(body) && span_count(body, '-') < 4 && span_count(body, '_') < 2) ||
                 (run_of(body.text, "", body.length).length >= kinds[i].shortest &&
                  (!is_letter(start[length - 1]) || has_no_small_letter(body)))))
                return span_between(start, span_end(run_of(body.text, kinds[i].others, SIZE_MAX)));
        }
    }
    if (text_starts(start, "eyJ") && *span_end(run) == '.' && run.length > strlen("eyJhbGciOiJ"))
        return run_of(start, "_-./", SIZE_MAX); /* a JSON Web Token */
    /* Mailchimp's, Airtable's, Azure's and Telegram's show by what follows their first part. */
    const struct span first = run_of(start, "", run.length);
    if (first.length == 32 && text_starts(span_end(first), "-us") && is_digit(start[35]))
        return run_of(start, "-", SIZE_MAX);
    if (first.length == 17 && span_starts(first, "pat") && *span_end(first) == '.' &&
        run_of(start + 18, "", 65).length == 64)
        return (struct span){ start, 18 + 64 };
    if (first.length == 5 && text_starts(start + 4, "Q~") && run_of(start, "_-.~", 37).length == 37)
        return run_of(start, "_-.~", SIZE_MAX);
    if (first.length >= 8 && is_digit(*(span_end(first) - 1)) &&
        text_starts(span_end(first), ":A") && run_of(span_end(first) + 1, "_-", 36).length == 35)
        return span_between(start, span_end(first) + 36);
    return (struct span){ start, 0 };
}

/* The word that it is part of, back to a blank or a quote. */
static struct span context_of(const struct secret_scan *scan, const char *start)
{
    const char *at = start;
    while (start - at < JUDGED_BYTES && !is_blank(byte_before(scan, at, 1)) &&
           !is_quote(byte_before(scan, at, 1)))
        at--;
    return span_between(at, start);
}

/* An address has random ids, but only a webhook's is a credential. */
static bool is_in_address(const struct secret_scan *scan, struct span value)
{
    const struct span before = context_of(scan, value.text);
    const struct span whole = span_between(before.text, span_end(value));
    return span_search(before, span_of("://")) && !span_search(whole, span_of("hook"));
}

/* One of several like lines is data, such as a picture. */
static bool is_in_blob(const struct secret_scan *scan, struct span run)
{
    enum { SHORTEST = 40 };
    const char *const between = "\r\n\t \"'\\+,";
    const char *before = run.text;
    while (run.text - before < LONGEST_NAME && before > scan->text.text &&
           (byte_is_among(before[-1], between) ||
            (before[-1] == 'n' && byte_before(scan, before, 2) == '\\')))
        before--;
    const char *after = skip_any(span_end(run), between);
    after = after[-1] == '\\' && *after == 'n' ? skip_any(after + 1, between) : after;
    const bool follows = before - scan->text.text >= SHORTEST &&
                         run_of(before - SHORTEST, BASE64, SHORTEST).length == SHORTEST;
    const bool leads = run.length >= SHORTEST && run_of(after, BASE64, SHORTEST).length == SHORTEST;
    return (follows || leads) && !span_find(run, '_') && !span_find(run, '-');
}

static bool is_public(const struct secret_scan *scan, struct span run, struct span name)
{
    struct span rest = run;
    const struct span first = take_name_word(&rest);
    return secrecy_of(name) == NAMES_PUBLIC ||
           (is_listed(first, " sha md ") && is_digit(*rest.text)) ||
           span_starts(run, "AAAAB3Nza") || span_starts(run, "AAAAC3Nza") ||
           span_starts(run, "AAAAE2Vj") || /* SSH's public keys */
           (span_is(name, "base64") && *span_end(name) == ',') || is_in_blob(scan, run);
}

/* With the prefix and the other parts of its token. */
static void mark_token_around(struct secret_scan *scan, struct span part)
{
    const char *start = part.text;
    while (part.text - start < LONGEST_NAME &&
           (is_alphanumeric(byte_before(scan, start, 1)) ||
            byte_is_among(byte_before(scan, start, 1), "_-.~")) &&
           byte_before(scan, start, 2) != '\\')
        start--;
    const char *const end = span_end(run_of(span_end(part), "_-.~+=", JUDGED_BYTES));
    secret_mark(scan, span_strip(span_between(start, end), ".-"));
}

static void find_random(struct secret_scan *scan, struct span run, struct span name)
{
    if (run.length > JUDGED_BYTES) /* data, such as a picture */
        return;
    if (value_is_random(run)) {
        if (!is_public(scan, run, name) && !is_in_address(scan, run))
            mark_token_around(scan, run);
        return;
    }
    for (const char *at = run.text; at < span_end(run); at++) {
        const struct span part = run_of(at, "", SIZE_MAX);
        const bool is_folder = byte_before(scan, at, 1) == '/' && *span_end(part) == '/';
        if (value_is_random(part) && !is_folder && !is_public(scan, run, name) &&
            !is_in_address(scan, part))
            mark_token_around(scan, part);
        at = span_end(part);
    }
}

const char *find_shaped_secret(struct secret_scan *scan, const char *start, struct span name)
{
    enum { SHORTEST = 13 };
    const struct span run = run_of(start, BASE64 "_-", SIZE_MAX);
    if (run.length < SHORTEST && (!byte_is_among(*span_end(run), ".:~=") ||
                                  run_of(start, "_-./:~+=", SHORTEST).length < SHORTEST))
        return span_end(run);
    for (const char *at = start; at < span_end(run);) {
        const struct span token = known_token(at, span_between(at, span_end(run)));
        if (token.length > 0) {
            secret_mark(scan, span_strip(token, "."));
            return span_end(token);
        }
        /* In a path, but not in base64, a token may follow a slash. */
        const struct span step = run_of(at, "_-", SIZE_MAX);
        at = *span_end(step) == '/' && value_is_wordy(step) && at - start < LONGEST_NAME
                 ? span_end(step) + 1
                 : span_end(run);
    }
    const char *const lines_end = find_key_lines(scan, run_of(start, BASE64, JUDGED_BYTES));
    if (lines_end)
        return lines_end;
    find_random(scan, run, name);
    return span_end(run);
}
