/* Secrets that a syntax gives a place and no name: in URLs, command lines, cookies and manifests.
 */
#include "facts/secrets.h"

static const struct secret_name password = { { "password", sizeof "password" - 1 },
                                             NAMES_PASSWORD };
static const struct secret_name token = { { "token", sizeof "token" - 1 }, NAMES_TOKEN };

static void judge(struct secret_scan *scan, struct secret_name name, struct span value)
{
    if (value_is_secret(name, value))
        secret_mark(scan, value);
}

/* USER:PASSWORD, where a token may stand for the user. */
static void judge_login(struct secret_scan *scan, struct span login)
{
    enum { LONGEST_USER = 15 };
    const char *const colon = span_find(login, ':');
    const struct span user = colon ? span_between(login.text, colon) : login;
    if (user.length > LONGEST_USER && !value_is_wordy(user))
        judge(scan, token, user);
    if (colon)
        judge(scan, password, span_between(colon + 1, span_end(login)));
}

/* A password may hold a slash or an @ unescaped; a port is no password. */
static void find_in_url(struct secret_scan *scan, const char *start)
{
    const struct span rest = run_until(start, "\"'` \t");
    const char *at = span_find(rest, '@');
    if (!at)
        return;
    const struct span host = run_until(start, "/?#@"), login = span_between(start, at);
    const char *const colon = span_find(login, ':');
    if (span_end(host) < at) {
        if (!colon || colon > span_end(host) || *start == '[')
            return;
        const struct span port = span_between(colon + 1, span_end(host));
        if (port.length > 0 &&
            (span_strip(port, "0123456789").length == 0 || byte_is_among(*port.text, "${%<")))
            return;
    }
    for (const char *next;
         *(next = span_end(run_until(at + 1, "/?@\"'` \t,"))) == '@' && next < span_end(rest);)
        at = next;
    judge_login(scan, span_between(start, at));
}

static const struct {
    const char *commands, *options;
    bool takes_login;
} commands[] = {
    { " curl http https ", "-u -U --user --proxy-user -a --auth", true },
    { " mysql mysqldump mysqladmin mariadb sshpass login mongo mongosh mongodump mongorestore ",
      "-p", false },
    { " sqlcmd bcp mosquitto_pub mosquitto_sub ", "-P", false },
    { " redis-cli ", "-a", false },
    { " ldapsearch ldapadd ldapmodify ", "-w", false },
};

static size_t kind_of_command(struct span word)
{
    size_t kind = 0;
    while (kind < COUNT_OF(commands) && !is_listed(word, commands[kind].commands))
        kind++;
    return kind;
}

bool takes_password(struct span word)
{
    return is_small_letter(*word.text) && kind_of_command(word) < COUNT_OF(commands);
}

void find_command_login(struct secret_scan *scan, struct span command)
{
    const size_t kind = kind_of_command(command);
    const char *const start = span_end(command);
    for (const char *at = start; *at && at - start < 2 * JUDGED_BYTES; at++) {
        if (*at == '|' || text_starts(at, "&&") ||
            (*at == '\n' && at[-1] != '\\' && !text_starts(at - 2, "\\\r")))
            return;
        if (*at != '-' || !is_blank(at[-1]) || !at[1])
            continue;
        const struct span word = run_of(at, "-", LONGEST_NAME);
        const bool is_cluster = commands[kind].takes_login && at[1] != '-' && span_ends(word, "u");
        const struct span option = at[1] == '-' || is_cluster ? word : (struct span){ at, 2 };
        /* After mysql's -p and a blank comes the database. */
        if (!(is_cluster || span_is_among(option, commands[kind].options)) ||
            (is_blank(at[2]) && (span_starts(command, "my") || span_starts(command, "ma"))))
            continue;
        const char *const value = skip_any(span_end(option), " =");
        const char quote[] = { *value, '\0' };
        if (commands[kind].takes_login)
            judge_login(scan, is_quote(*value) ? run_until(value + 1, quote)
                                               : run_until(value, " \t\"'`"));
        else
            find_secret_argument(scan, password, value);
        return;
    }
}

static void find_in_cookies(struct secret_scan *scan, const char *at)
{
    enum { MOST_COOKIES = 50 };
    const char *const others = "_-.+/=%:~|$";
    at = skip_any(at, "\"':= ");
    for (int i = 0; i < MOST_COOKIES; i++) {
        const struct span name = run_of(at, "_-.", LONGEST_NAME);
        if (*span_end(name) != '=')
            return;
        struct span value = run_of(span_end(name) + 1, others, JUDGED_BYTES);
        if (!is_listed(name, " domain path expires max-age ") && value_is_secret(token, value)) {
            value = run_of(value.text, others, SIZE_MAX);
            secret_mark(scan, value);
        }
        if (*span_end(value) != ';')
            return;
        at = skip_any(span_end(value), "; ");
    }
}

static bool is_in_secret_manifest(const struct secret_scan *scan, const char *at)
{
    enum { REACH = 2048 };
    const size_t before = (size_t)(at - scan->text.text), after = scan->text.length - before;
    const struct span near =
        span_between(at - (before < REACH ? before : REACH), at + (after < REACH ? after : REACH));
    for (const char *kind = near.text;
         (kind = span_search(span_between(kind, span_end(near)), span_of("kind: Secret")));
         kind++) {
        const struct span between = kind < at ? span_between(kind, at) : span_between(at, kind);
        if (!is_letter(kind[strlen("kind: Secret")]) && !span_search(between, span_of("---\n")) &&
            !span_search(between, span_of("---\r")))
            return true;
    }
    return false;
}

/* Every value under the data of a Kubernetes Secret, whatever its name. */
static void find_in_manifest(struct secret_scan *scan, struct span data)
{
    size_t column = 0;
    while (column < LONGEST_NAME && byte_before(scan, data.text, column + 1) != '\n')
        column++;
    const char *line = skip_any(span_end(data) + 1, " \r");
    if (*line != '\n' || !is_in_secret_manifest(scan, data.text))
        return;
    for (; line; line = strchr(line + 1, '\n')) {
        const struct span key = run_of(skip_any(line + 1, " +-"), "_-.", LONGEST_NAME);
        if ((size_t)(key.text - line) <= column + 1 || is_listed(key, " data stringdata "))
            return;
        if (text_starts(span_end(key), ": "))
            find_secret_argument(scan, password, skip_any(span_end(key), ": "));
    }
}

/* Go's user:password@tcp(host), Oracle's thin:user/password@host, and a line of .pgpass. */
static void find_in_connection(struct secret_scan *scan, struct span word)
{
    const struct span next = run_until(span_end(word) + 1, "@:\"' \t");
    const char *const slash = span_find(next, '/');
    if (text_starts(span_end(next), "@tcp("))
        judge(scan, password, next);
    if (span_is(word, "thin") && slash && *span_end(next) == '@')
        judge(scan, password, span_between(slash + 1, span_end(next)));
    if (!span_is(next, "5432"))
        return;
    struct span rest = run_until(span_end(next), "\"' \t");
    if (span_count(rest, ':') != 3 || span_find(rest, '/'))
        return;
    for (const char *colon; (colon = span_find(rest, ':'));)
        rest = span_between(colon + 1, span_end(rest));
    judge(scan, password, rest);
}

void find_login(struct secret_scan *scan, struct span word)
{
    const char *const after = span_end(word);
    if (text_starts(after, "://")) {
        find_in_url(scan, after + strlen("://"));
    } else if (*after == ' ') {
        if ((text_starts(after, " BY ") || text_starts(after, " by ")) &&
            is_listed(word, " identified ") &&
            byte_is_among(*skip_any(after + strlen(" by"), " "), "'\""))
            find_secret_argument(scan, password, skip_any(after + strlen(" by"), " "));
    } else if (byte_is_among(*after, ":\"'=") && is_listed(word, " cookie set-cookie ")) {
        find_in_cookies(scan, after);
    } else if (*after == '=' && byte_is_among(byte_before(scan, word.text, 1), "?&;") &&
               is_listed(word, " sig signature x-amz-signature x-goog-signature ")) {
        find_secret_argument(scan, token, after + 1); /* it signs a URL, and so opens it */
    } else if (*after == ':' && is_listed(word, " data stringdata ")) {
        find_in_manifest(scan, word);
    } else if (*after == ':') {
        find_in_connection(scan, word);
    } else if (*after == '$' && byte_before(scan, word.text, 1) == '$' &&
               is_listed(word, " apr1 2a 2b 2y 6 argon2id ")) { /* a password's hash */
        judge(scan, token, run_of(after + 1, "$./+=,", JUDGED_BYTES));
    }
}
