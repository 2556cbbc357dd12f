/* The ways in which code, settings, markup and prose tie a value to a name. */
#include "facts/secrets.h"

struct literal {
    struct span text; /* between the quotes, or the first JUDGED_BYTES of that; NULL if none */
    char quote;
    bool escaped; /* its quotes have backslashes, as in a string within a string */
};

/* Where the name alone is weak evidence, the value must look like a password too. */
static struct secret_name weakened(struct secret_name name)
{
    name.secrecy = name.secrecy == NAMES_PASSWORD ? NAMES_TOKEN : name.secrecy;
    return name;
}

static struct span quoted_text(const char *start, struct literal literal, size_t most)
{
    size_t length = 0;
    for (; length < most && start[length] && !byte_is_among(start[length], "\r\n"); length++) {
        const bool escapes = start[length] == '\\' && start[length + 1];
        if (start[length + (escapes && literal.escaped)] == literal.quote)
            break;
        length += escapes;
    }
    return (struct span){ start, length };
}

static struct literal literal_at(const char *at)
{
    at += byte_is_among(*at, "brfuLN@") && is_quote(at[1]);
    const char *const quote = skip_any(at, "\\");
    struct literal literal = { .quote = *quote, .escaped = quote > at };
    if (!is_quote(*quote))
        return literal;
    const bool tripled = quote[1] == *quote && quote[2] == *quote;
    literal.text = quoted_text(quote + (tripled ? 3 : 1), literal, JUDGED_BYTES);
    return literal;
}

/* As in `Bearer abc`. */
static const char *after_scheme(const char *at)
{
    const struct span scheme = run_of(at, "-", LONGEST_NAME);
    return *span_end(scheme) == ' ' &&
                   is_listed(scheme, " bearer basic token apikey api-key key bot ssws negotiate "
                                     "ntlm oauth ")
               ? span_end(scheme) + 1
               : at;
}

static void judge_literal(struct secret_scan *scan, struct secret_name name, struct literal literal)
{
    const char *const start = after_scheme(literal.text.text);
    const struct span value = span_between(start, span_end(literal.text));
    /* The quote may have closed a string, as in "password=" + word + "&". */
    const bool may_close = byte_is_among(*start, " ,;)]}+.%");
    if (value_is_secret(may_close ? weakened(name) : name, value))
        secret_mark(scan, quoted_text(start, literal, SIZE_MAX));
}

/* A separator ends it only before a blank or another setting, since a password may hold one. */
static bool ends_bare_value(const char *at)
{
    if (!*at || is_blank(*at) || text_starts(at, "</") ||
        (*at == '\\' && byte_is_among(at[1], "nrt\"'\n")))
        return true;
    if (is_quote(*at))
        return !is_alphanumeric(at[1]);
    if (!byte_is_among(*at, ";&,|"))
        return false;
    const struct span next = run_of(at + 1, *at == ';' ? "_ " : "_-.", LONGEST_NAME / 2);
    return !at[1] || is_blank(at[1]) || is_quote(at[1]) ||
           (*span_end(next) == '=' && next.length > 0 && value_is_wordy(next));
}

static struct span bare_value(const char *start, size_t most)
{
    struct span value = { start, 0 };
    while (value.length < most && !ends_bare_value(span_end(value)))
        value.length++;
    while (value.length > 1 && byte_is_among(*(span_end(value) - 1), ")]}.:") &&
           !byte_is_among(*start, "([{$%"))
        value.length--;
    return value;
}

static void judge_bare(struct secret_scan *scan, struct secret_name name, const char *at)
{
    if (value_is_secret(name, bare_value(at, JUDGED_BYTES)))
        secret_mark(scan, bare_value(at, SIZE_MAX));
}

void find_secret_argument(struct secret_scan *scan, struct secret_name name, const char *at)
{
    const struct literal literal = literal_at(at);
    if (literal.text.text)
        judge_literal(scan, name, literal);
    else if (*at != '-')
        judge_bare(scan, name, at);
}

/* The literals of an expression, as in SecretStr("x") or env.PASSWORD || "x". An index or a key,
 * as in config["s3cret"], is none. */
static void judge_literals(struct secret_scan *scan, struct secret_name name, const char *start)
{
    const char *const end = span_end(run_until(start, ";#"));
    int depth = 0;
    for (const char *at = start; at < end && depth >= 0 && (depth > 0 || *at != ','); at++) {
        depth += byte_is_among(*at, "([{") - byte_is_among(*at, ")]}");
        const struct literal literal = is_quote(*at) ? literal_at(at) : (struct literal){ 0 };
        if (!literal.text.text)
            continue;
        const bool is_default = depth == 0 && at - start > 3 &&
                                (text_starts(at - 3, "|| ") || text_starts(at - 3, "?? ") ||
                                 text_starts(at - 3, "?: ") || text_starts(at - 4, " or "));
        const char *const after = skip_any(span_end(literal.text), "\"'`");
        if (!(at[-1] == '[' && is_alphanumeric(byte_before(scan, at, 2))) && *after != ':')
            judge_literal(scan, is_default ? name : weakened(name), literal);
        at = span_end(literal.text);
    }
}

/* As `read()`, `args.password`, `*token` or `row[2]`. */
static bool is_expression(struct span value)
{
    const char *const start = skip_any(value.text, "*&!@(-");
    const struct span name = run_of(start, "_", LONGEST_NAME);
    const char *const after = span_end(name);
    if (byte_is_among(*start, "[{") || *value.text == '(')
        return value_is_wordy(value) || is_quote(start[1]);
    if (name.length > 0 && *after == '(' && *span_end(value) == ',')
        return true; /* a call with several arguments, whatever its name */
    return name.length > 0 && value_is_wordy(name) &&
           (byte_is_among(*after, "([<") || text_starts(after, "->") || text_starts(after, "::") ||
            text_starts(after, "?.") || text_starts(after, "!(") ||
            (*after == '.' && (is_letter(after[1]) || after[1] == '_') &&
             value_is_wordy(run_of(after, "_.", LONGEST_NAME))) ||
            (start > value.text && after == span_end(value) && *value.text != '@'));
}

/* The blanks before a name that starts its line, or -1. A diff's mark is not counted. */
static int indentation_of(const struct secret_scan *scan, struct span name)
{
    for (size_t distance = 1; distance < LONGEST_NAME; distance++) {
        const char byte = byte_before(scan, name.text, distance);
        if (byte == '\n')
            return distance > 2 ? (int)distance - 1 : 0;
        if (!byte_is_among(byte, " \t+-\"'"))
            break;
    }
    return -1;
}

/* Without quotes, a plain word is a value in a file of settings, but a variable or a type in
 * code, and prose in a sentence. */
static bool is_setting(const struct secret_scan *scan, struct span name, struct span sign,
                       struct span value)
{
    const char *const after = span_end(value), *const rest = skip_any(after, " \t");
    const bool ends_line = !*rest || byte_is_among(*rest, "\r\n") || (*rest == '#' && rest > after);
    const int indentation = indentation_of(scan, name);
    if (span_is(sign, "=") || span_is(sign, ":-"))
        return !byte_is_among(*after, ",)") && byte_before(scan, name.text, 2) != ',' &&
               byte_before(scan, name.text, 1) != '(';
    struct span words = value;
    const bool one_word = take_name_word(&words).length == value.length;
    const bool is_variable = is_identifier(value.text, value.length) && !one_word &&
                             !is_digit(*(after - 1)) && !has_no_small_letter(name);
    return ends_line && !is_variable &&
           !is_listed(value, " str string bytes int bool boolean any text object number float "
                             "secret value ") &&
           (span_find(sign, '=') ? indentation == 0 : indentation >= 0);
}

static void judge_assigned(struct secret_scan *scan, struct secret_name name, struct span sign)
{
    const char *at = span_end(sign);
    at += text_starts(at, "** ") ? strlen("** ") : 0; /* Markdown's **Password:** */
    /* It may be on the next line, as a literal or a block of YAML. */
    const char *const line_end = skip_any(at, "|>-(\\ \r");
    if (*line_end == '\n') {
        const char *const next = skip_any(line_end + 1, " \t+-");
        const struct literal below = literal_at(next);
        if (byte_is_among(*at, "|>"))
            judge_bare(scan, weakened(name), next);
        else if (below.text.text && *skip_any(span_end(below.text), "\"' ") != ':')
            judge_literal(scan, span_find(sign, '=') ? name : weakened(name), below);
        return;
    }
    const struct literal literal = literal_at(at);
    if (literal.text.text) {
        judge_literal(scan, name, literal);
        return;
    }
    at = after_scheme(at);
    const struct span value = bare_value(at, JUDGED_BYTES);
    if (value.length == 0)
        return;
    if (span_starts(value, "${")) { /* the default of ${NAME:value} or ${NAME:-value} */
        const char *const colon = span_end(run_of(at + 2, "_.-", LONGEST_NAME));
        const struct span fallback = run_until(skip_any(colon, ":-="), "}");
        if (*colon == ':' && colon[1] != '?' && colon[1] != '+' && value_is_secret(name, fallback))
            secret_mark(scan, fallback);
        return;
    }
    const bool is_environment = span_is(sign, "=") && has_no_small_letter(name.text) &&
                                is_blank(*span_end(value)) && !byte_is_among(*at, "([{");
    if (is_environment || !is_expression(value)) {
        const bool setting = is_setting(scan, name.text, sign, value);
        const bool is_count = span_strip(value, "0123456789").length == 0 && value.length < 6 &&
                              !span_search(name.text, span_of("ass")) &&
                              !span_search(name.text, span_of("ASS"));
        const bool is_variable = !setting && is_identifier(value.text, value.length) &&
                                 value_is_wordy(value) && secrecy_of(value) >= NAMES_HINT;
        if (!is_count && !is_variable)
            judge_bare(scan, setting ? name : weakened(name), at);
    }
    judge_literals(scan, name, at);
}

/* With the blanks around it. Empty if there is none. */
static struct span sign_at(const char *start)
{
    static const char *const signs[] = { "===", "!==", "::=", ":=", "=>", "==", "!=",
                                         "?=",  "+=",  "<-",  "：", "=",  ":" };
    const char *const at = skip_any(start, " \t" NO_BREAK_SPACE);
    if (text_starts(at, "::") && at[2] != '=')
        return (struct span){ start, 0 };
    if (at == start && text_starts(at, ":-"))
        return (struct span){ start, 2 };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!text_starts(at, signs[i]))
            continue;
        const char *const end = at + strlen(signs[i]);
        /* In `PASSWORD= make` it is empty. */
        const bool is_empty = at == start && *at == '=' && !is_quote(*skip_any(end, " "));
        return span_between(start, is_empty ? end : skip_any(end, " \t"));
    }
    return (struct span){ start, 0 };
}

/* Past a type, as in `key: Optional[str] = "x"` or `key string = "x"`. */
static struct span sign_after_type(const char *start)
{
    const char *const end = span_end(run_of(start, "_ :<>[]|&'?.*", LONGEST_NAME / 2));
    return end > start && text_starts(end - 1, " = ") ? sign_at(end - 1)
                                                      : (struct span){ start, 0 };
}

/* As in <password>x</password>, or <key>Password</key><string>x</string>. */
static void judge_element(struct secret_scan *scan, struct secret_name name, const char *at)
{
    if (text_starts(at, "</key>"))
        at = span_end(run_of(skip_any(at + strlen("</key>"), " \t\r\n+-"), "<", LONGEST_NAME));
    if (*at != '>')
        return;
    at = skip_any(at + 1, " \t\r\n");
    const bool is_data = text_starts(at, "<![CDATA[");
    const struct span value = run_until(at + is_data * strlen("<![CDATA["), is_data ? "]" : "<");
    const bool closed = is_data || text_starts(skip_any(span_end(value), " \t\r\n"), "</");
    if (closed && value_is_secret(name, span_trim(value)))
        secret_mark(scan, span_trim(value));
}

/* The name is itself a value, and a later field has the secret: as in `name: PASSWORD` and then
 * `value: x`, or an option's default. */
static void judge_pair(struct secret_scan *scan, struct secret_name name, const char *start)
{
    const char *const ends = *start == '<' ? ")}" : ")}<";
    for (const char *at = start; at - start < JUDGED_BYTES && *at && !byte_is_among(*at, ends);) {
        const struct span word = run_of(at, "_", LONGEST_NAME);
        at += word.length ? word.length : 1;
        const char *const after = word.length ? skip_any(at, "\\\"'") : at;
        const struct span sign = word.length ? sign_at(after) : word;
        if (is_listed(word, " name key ") && (sign.length > 0 || *after == '>') &&
            word.text[-1] != '/')
            return;
        if (!is_listed(word, " value default defaultvalue parametervalue "))
            continue;
        if (sign.length > 0)
            find_secret_argument(scan, name, span_end(sign));
        else
            judge_element(scan, name, after);
        return;
    }
}

static bool line_starts_with(const struct secret_scan *scan, struct span name, const char *words)
{
    const char *start = name.text;
    while (name.text - start < LONGEST_NAME && byte_before(scan, start, 1) != '\n')
        start--;
    return is_listed(run_of(skip_any(start, "+- "), "", LONGEST_NAME), words);
}

/* As in `--password x`, `ENV PASSWORD x`, `PASSWORD 'x'`, or a sentence. */
static void judge_following(struct secret_scan *scan, struct secret_name name, const char *at)
{
    const struct span word = run_of(at, "", LONGEST_NAME);
    if (is_listed(word, " is was to of as by ") && byte_is_among(*span_end(word), " :"))
        at = skip_any(span_end(word), ": ");
    const struct span value = bare_value(at, JUDGED_BYTES);
    const char *const rest = skip_any(span_end(value), " ");
    const bool is_option =
        byte_before(scan, name.text.text, 1) == '-' && byte_before(scan, name.text.text, 2) == '-';
    const bool is_directive = is_option || line_starts_with(scan, name.text, " env machine ");
    const bool is_last = !*rest || byte_is_among(*rest, "\r\n-\\");
    const bool is_argument =
        at == word.text && (is_quote(*at) ? is_directive || has_no_small_letter(name.text)
                                          : is_directive && is_last && !has_no_small_letter(value));
    const bool declares = text_starts(rest, "= "); /* as in `Token next2 = read()` */
    if (is_quote(*at) ? !text_starts(at + 1, "--") : !declares && !is_expression(value))
        find_secret_argument(scan, is_argument ? name : weakened(name), at);
}

void find_named_secret(struct secret_scan *scan, struct secret_name name)
{
    const char *const end = span_end(name.text);
    const char *at = skip_any(end, "\\\"'`]*");
    const bool quoted = at > end && *end != '*' && *end != ']';
    at += (*at == '?' || *at == '!') && at[1] == ':';
    const struct span typed = sign_after_type(at), sign = sign_at(at);
    if (typed.length > 0 && (is_quote(*span_end(typed)) || span_starts(sign, ":"))) {
        judge_assigned(scan, name, typed);
    } else if (sign.length > 0 && !(quoted && span_starts(sign, " :") && is_quote(*end) &&
                                    byte_before(scan, name.text.text, 3) == '?')) {
        const bool compares = span_search(sign, span_of("==")) || span_find(sign, '!');
        judge_assigned(scan, compares ? weakened(name) : name, sign);
    } else if (*at == '>' || text_starts(at, "</key>")) {
        judge_element(scan, name, at);
    } else if (*at == '(') {
        name.secrecy = span_ends(name.text, "login") ? NAMES_TOKEN : name.secrecy;
        judge_literals(scan, name, at);
    } else if (*at == ' ' && byte_is_among(byte_before(scan, name.text.text, 1), "<:") &&
               *span_end(run_until(at, "<>")) == '>') {
        judge_element(scan, name, span_end(run_until(at, "<>")));
    } else if (quoted && *at == ',') { /* as in getenv("PASSWORD", "x") */
        const struct literal literal = literal_at(skip_any(at + 1, " \t\r\n"));
        const bool is_call = byte_before(scan, name.text.text, 2) == '(';
        if (literal.text.text)
            judge_literal(scan, is_call && has_no_small_letter(name.text) ? name : weakened(name),
                          literal);
    } else if (byte_is_among(*at, " \t") && byte_before(scan, name.text.text, 1) != '$') {
        judge_following(scan, name, skip_any(at, " \t|"));
    }
    const bool is_value = quoted || byte_before(scan, name.text.text, 2) == ':' ||
                          byte_before(scan, name.text.text, 1) == '>';
    if (is_value && (sign.length == 0 || *span_end(sign) == '{'))
        judge_pair(scan, name, at);
}
