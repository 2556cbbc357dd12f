#include "facts/redact.h"

#include <strings.h>

#include "base/names.h"

#define REDACTED "[redacted]"

/* Each bounds how far one place is looked past, which keeps the time linear. */
enum { LONGEST_KEY = 16 << 10, LONGEST_NAME = 80, LONGEST_VALUE = 1024 };

static const struct span nothing;

static bool is_alphanumeric(char byte)
{
    return is_letter(byte) || is_digit(byte);
}

static struct span run_of(const char *start, const char *others)
{
    const char *end = start;
    while (is_alphanumeric(*end) || byte_is_among(*end, others))
        end++;
    return span_between(start, end);
}

static struct span until(const char *start, const char *stops)
{
    const char *end = start;
    while (*end && end < start + LONGEST_VALUE && !byte_is_among(*end, stops))
        end++;
    return span_between(start, end);
}

static bool has_digit(struct span text)
{
    while (text.length > 0 && !is_digit(text.text[0]))
        text = span_inside(text, 1, 0);
    return text.length > 0;
}

/* To its last line; or if it was cut, over the lines of base64 that follow, also in a diff. */
static struct span private_key(struct span rest)
{
    enum { SHORTEST_LINE = 16 };
    const struct span label = until(rest.text, "\n");
    const char *const words =
        span_starts(rest, "-----BEGIN ")
            ? span_search((struct span){ label.text, label.length < LONGEST_NAME ? label.length
                                                                                 : LONGEST_NAME },
                          span_of("PRIVATE KEY"))
            : NULL;
    if (!words)
        return nothing;
    const char *end = span_end(run_of(words, " -"));
    const struct span body = { end, (size_t)(span_end(rest) - end) < LONGEST_KEY
                                        ? (size_t)(span_end(rest) - end)
                                        : LONGEST_KEY };
    const char *const dashes = span_search(body, span_of("-----END "));
    if (dashes)
        return span_between(rest.text, span_end(span_strip(run_of(dashes, " -"), " ")));
    for (struct span line;
         (line = run_of(end + strspn(end, "\r\n\t -\\"), "+/=")).length >= SHORTEST_LINE;)
        end = span_end(line);
    return span_between(rest.text, end);
}

static struct span known_token(struct span rest)
{
    static const struct {
        const char *prefix, *others;
        uint8_t shortest; /* after the prefix */
        bool needs_digit; /* since words may start so */
    } kinds[] = {
        { "sk-ant-", "_-", 16, false },    { "sk-proj-", "_-", 16, false },
        { "sk-", "_-", 20, true },         { "sk_live_", "", 10, false },
        { "sk_test_", "", 10, false },     { "rk_live_", "", 10, false },
        { "whsec_", "+/=", 16, false },    { "ghp_", "", 20, false },
        { "gho_", "", 20, false },         { "ghu_", "", 20, false },
        { "ghs_", "", 20, false },         { "ghr_", "", 20, false },
        { "github_pat_", "_", 20, false }, { "glpat-", "_-", 16, false },
        { "xoxb-", "-", 10, false },       { "xoxp-", "-", 10, false },
        { "xoxa-", "-", 10, false },       { "xoxr-", "-", 10, false },
        { "xoxs-", "-", 10, false },       { "xapp-", "-", 10, false },
        { "AKIA", "", 16, false },         { "ASIA", "", 16, true },
        { "AIza", "_-", 30, false },       { "ya29.", "_-.", 20, false },
        { "GOCSPX-", "_-", 20, false },    { "npm_", "", 30, false },
        { "pypi-", "_-", 40, true },       { "hf_", "", 30, false },
        { "SG.", "_-.", 40, false },       { "dop_v1_", "", 40, false },
        { "shpat_", "", 20, false },       { "gsk_", "", 30, false },
        { "eyJ", "_-.", 30, false },       { "hooks.slack.com/services/", "/", 20, false },
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (rest.text[0] != kinds[i].prefix[0] || !span_starts(rest, kinds[i].prefix))
            continue;
        const struct span body = run_of(rest.text + strlen(kinds[i].prefix), kinds[i].others);
        const bool is_web_token = rest.text[0] != 'e' || span_count(body, '.') >= 2;
        if (body.length >= kinds[i].shortest && (!kinds[i].needs_digit || has_digit(body)) &&
            is_web_token)
            return span_between(rest.text, span_end(body) - span_ends(body, "."));
    }
    return nothing;
}

static bool is_placeholder(struct span value)
{
    return value.length == 0 || byte_is_among(value.text[0], "<{[") || span_starts(value, "${") ||
           span_starts(value, "$(") || span_starts(value, "%s") ||
           span_strip(value, "*.x").length == 0 ||
           (value.text[0] == '$' && is_identifier(value.text + 1, value.length - 1) &&
            !has_digit(value));
}

/* What follows `Bearer`, or the scheme of any Authorization header. */
static struct span authorization(struct span word)
{
    enum { SHORTEST = 8, LONGEST_WORD = 20 };
    const char *at = span_end(word);
    const bool header = word.length >= strlen("authorization") &&
                        is_same_word(span_inside(word, word.length - strlen("authorization"), 0),
                                     span_of("authorization"));
    if (header) {
        const struct span scheme = run_of(at + strspn(at, "\"':= ]"), "");
        at = is_among_words(scheme, "bearer basic token apikey") ? span_end(scheme) : at;
    }
    if ((!header && !is_same_word(word, span_of("bearer"))) || *at != ' ' ||
        (header && at == span_end(word)))
        return nothing;
    const struct span token = span_strip(run_of(at + 1, "_-.~+/="), ".");
    return token.length >= SHORTEST && (header || has_digit(token) || token.length > LONGEST_WORD)
               ? token
               : nothing;
}

static struct span password_in_url(struct span rest)
{
    if (!span_starts(rest, "://"))
        return nothing;
    struct span authority = until(rest.text + strlen("://"), "/\"'` \t\r\n");
    while (authority.length > 0 && !span_ends(authority, "@"))
        authority.length--;
    const char *const colon = span_find(authority, ':');
    const struct span password = colon ? span_between(colon + 1, span_end(authority) - 1) : nothing;
    return is_placeholder(password) ? nothing : password;
}

/* By its last word, as in DB_PASSWORD or apiKey, and not max_tokens or token_count. */
static bool names_secret(struct span name)
{
    static const char *const endings[] = {
        "secret",        "password",      "passwd",      "passphrase", "token",   "apikey",
        "secretkey",     "secretkeybase", "privatekey",  "accesskey",  "authkey", "signingkey",
        "encryptionkey", "accountkey",    "credentials", "dbpass",     "dbpwd",   "mysqlpwd"
    };
    char letters[LONGEST_NAME];
    size_t length = 0;
    for (size_t i = 0; i < name.length && name.length <= LONGEST_NAME; i++)
        if (is_letter(name.text[i]))
            letters[length++] = name.text[i];
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (length >= strlen(endings[i]) &&
            strncasecmp(letters + length - strlen(endings[i]), endings[i], strlen(endings[i])) == 0)
            return true;
    return span_ends(name, "_PASS");
}

static bool is_shouted(struct span name)
{
    while (name.length > 0 && !is_small_letter(name.text[0]))
        name = span_inside(name, 1, 0);
    return name.length == 0;
}

/* Without quotes it may be code, a type or prose, as in `token = next()` or `password: str`. */
static bool is_bare_secret(struct span name, struct span sign, struct span value)
{
    enum { LONGEST_COUNT = 5 };
    const char after = *span_end(value);
    const bool identifier = is_identifier(value.text, value.length);
    if (span_starts(sign, " : ") || span_find(value, '(') || span_find(value, '[') ||
        (identifier && span_find(value, '.') && !has_digit(value)) ||
        is_among_words(value,
                       "true false null none nil undefined str string bytes int any required") ||
        (value.length <= LONGEST_COUNT && span_strip(value, "0123456789").length == 0 &&
         !span_search(name, span_of("ASS")) && !span_search(name, span_of("ass"))))
        return false;
    if (is_shouted(name) || has_digit(value))
        return true;
    const bool ends_line = after == '\0' || byte_is_among(after, "\r\n");
    if (span_is(sign, "="))
        return !identifier || !byte_is_among(after, ",)");
    return span_find(sign, ':') && !span_find(sign, '=') && ends_line && !span_ends(value, ".");
}

static struct span assigned_value(struct span name)
{
    const char *at = span_end(name);
    at += strspn(at, "\\\"']") <= 3 ? strspn(at, "\\\"']") : 0;
    const struct span sign = { at, strspn(at, " \t:=>") };
    const struct span core = span_strip(sign, " \t");
    if (!(span_is(core, "=") || span_is(core, ":") || span_is(core, "=>") || span_is(core, ":=")) ||
        !names_secret(name))
        return nothing;
    at = span_end(sign);
    const bool escaped = at[0] == '\\' && at[1] == '"';
    at += escaped;
    const bool quoted = byte_is_among(*at, "\"'`");
    struct span value =
        quoted ? until(at + 1, (const char[]){ *at, '\n', '\0' }) : until(at, " \t\r\n\"'`,;&)|}");
    value.length -= escaped && span_ends(value, "\\");
    return !is_placeholder(value) && (quoted || is_bare_secret(name, sign, value)) ? value
                                                                                   : nothing;
}

static struct span credential_at(struct span rest, bool starts_name)
{
    if (!is_letter(rest.text[0]))
        return rest.text[0] == '-' ? private_key(rest) : password_in_url(rest);
    struct span found = starts_name ? known_token(rest) : nothing;
    if (!starts_name || found.text)
        return found;
    const struct span name = run_of(rest.text, "_-");
    found = authorization(name);
    return found.text ? found : assigned_value(name);
}

bool redact_text(struct span text, struct buffer *clean, size_t *count)
{
    const char *copied = text.text;
    for (const char *at = text.text; at < span_end(text); at++) {
        const size_t before = (size_t)(at - text.text);
        const bool after_escape = before >= 2 && at[-2] == '\\' && byte_is_among(at[-1], "nt");
        const bool starts_word = before == 0 || !is_alphanumeric(at[-1]) || after_escape;
        const bool in_name = before >= 2 && byte_is_among(at[-1], "_-") && is_alphanumeric(at[-2]);
        const struct span found =
            credential_at(span_between(at, span_end(text)), starts_word && !in_name);
        if (!found.text)
            continue;
        if (!buffer_append(clean, copied, (size_t)(found.text - copied)) ||
            !buffer_append(clean, REDACTED, strlen(REDACTED)))
            return false;
        ++*count;
        copied = span_end(found);
        at = copied - 1;
    }
    return buffer_append(clean, copied, (size_t)(span_end(text) - copied));
}

bool redact_tree(cJSON *tree, size_t *count)
{
    for (cJSON *child = tree->child; child; child = child->next)
        if (!redact_tree(child, count))
            return false;
    if (!cJSON_IsString(tree))
        return true;
    const struct span text = span_of(tree->valuestring);
    const bool whole = tree->string && names_secret(span_of(tree->string)) && !is_placeholder(text);
    const size_t before = *count;
    struct buffer clean = { 0 };
    *count += whole;
    const bool done =
        (whole || redact_text(text, &clean, count)) &&
        (*count == before || cJSON_SetValuestring(tree, whole ? REDACTED : clean.bytes));
    buffer_free(&clean);
    return done;
}
