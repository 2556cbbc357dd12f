/* The reply reader on cut replies, failing allocations and input made to be slow. */
#include <sys/time.h>

#include "base/error.h"
#include "base/span.h"
#include "check.h"
#include "facts/reading.h"
#include "tree/io.h"

#define HEADER "facts[N|]{title|summary|source|tags|relevance_score}:\n"

static const char facts_json[] =
    "[{\"title\":\"Café 1\",\"summary\":\"Use a | b, then \\\"c\\\".\",\"source\":\"web\","
    "\"tags\":[\"x\",\"1\"],\"relevance_score\":0.85},"
    "{\"title\":\"Two\",\"summary\":\"Wait 0.5 s.\",\"source\":\"review\",\"tags\":[],"
    "\"relevance_score\":0.15}]";

/* How many facts it gives, or -1 with an error. `right` is whether they start facts_json. */
static int read_facts(struct span text, bool *right, struct toon_error *error)
{
    struct toon_memory memory = { text.text, text.length, 0 };
    struct reply_report report = { 0 };
    struct buffer json = { 0 };
    struct tree tree;
    struct node facts;
    tree_open(&tree, error_begin(error, NULL));
    const bool read =
        facts_read_reply(&tree, toon_memory_source(&memory),
                         (struct reply_options){ .partial = true }, &facts, &report) &&
        tree_write_json(&facts, buffer_sink(&json), TOON_JSON_COMPACT, error);
    *right = read && strncmp(json.bytes, facts_json, json.length - strlen("]\n")) == 0;
    buffer_free(&json);
    report_free(&report);
    tree_close(&tree);
    return read ? (int)facts.length : -1;
}

/* Each ends with a row whose score, cut to 0.1, only the count or a closing pipe can expose. */
static const char *const replies[][2] = {
    { "pipes", "Sure:\n```toon\nfacts[3|]{title|summary|source|tags|relevance_score}:\n"
               "  Café 1|\"Use a | b, then \\\"c\\\".\"|web|x,1|0.85\n"
               "  Two|Wait\n    0.5 s.|review||0.15\n" },
    { "commas",
      "facts[3]{title,summary,source,tags,relevance_score}:\n"
      "  Café 1,Use a | b, then \"c\".,web,\"x,1\",85%\n  Two,Wait 0.5 s.,review,,0.15\n" },
    { "other columns", "facts[3|]{score|source|tags|title|summary}:\n"
                       "  0.85|web|[x, 1]|Café 1|Use a | b, then \"c\".\n"
                       "  0.15|review||Two|Wait 0.5 s.\n" },
    { "a list", "facts[3]:\n  - title: Café 1\n    summary: \"Use a | b, then \\\"c\\\".\"\n"
                "    source: web\n    tags[2]: x,1\n    relevance_score: 0.85\n  - title: Two\n"
                "    summary: Wait 0.5 s.\n    source: review\n    relevance_score: 0.15\n" },
    { "Markdown", "| title | summary | source | tags | score |\n|-|-|-|-|-|\n"
                  "| Café 1 | Use a \\| b, then \"c\". | web | x, 1 | 0.85 |\n"
                  "| Two | Wait 0.5 s. | review | | 0.15 |\n" },
};

static void test_cuts(const char *name, struct span reply)
{
    bool right = true;
    for (size_t length = 0; length <= reply.length && right; length++) {
        struct toon_error error;
        const int count = read_facts((struct span){ reply.text, length }, &right, &error);
        right = length == reply.length ? right && count == 2
                                       : right || (count < 0 && error.status == TOON_EINPUT);
        if (!right)
            printf("# cut after: %.*s\n", (int)length, reply.text);
    }
    check(right, "no cut of a reply with %s gives a wrong fact", name);
}

/* Quadratic work would take minutes, and the timer then ends the program. It is too loose to
 * measure anything. */
static void test_repetition(const char *start, const char *piece)
{
    enum { SIZE = 2 << 20, CPU_SECONDS = 20 };
    static const char good[] = "\n\n" HEADER "  T|S|web|a|1\n";
    struct buffer reply = { 0 };
    buffer_append(&reply, start, strlen(start));
    while (reply.length < SIZE)
        buffer_append(&reply, piece, strlen(piece));
    buffer_append(&reply, good, strlen(good));
    struct toon_error error;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_sec = CPU_SECONDS }, NULL);
    const int count = read_facts((struct span){ reply.bytes, reply.length }, &(bool){ 0 }, &error);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){ 0 }, NULL);
    check(count == 1, "a table is found after 2 MiB of '%.*s'", (int)strcspn(piece, "\n"), piece);
    buffer_free(&reply);
}

int main(void)
{
    static const char *const repetitions[][2] = {
        { HEADER, "\"a \"|" },
        { HEADER, "  a|b\n" },
        { "", HEADER },
        { "", "a[1]{b}:\n" },
        { "", "T|S|web|a|1\nProse.\n" },
        { "", "[{" },
        { "", "# extracted_facts\n```\n" },
        { "facts[1]:\n", "  - title: a\n" },
        { "# extracted_facts\nT|S|web|a|1\n", "|more|||\n" },
    };
    for (size_t i = 0; i < sizeof replies / sizeof *replies; i++)
        test_cuts(replies[i][0], span_of(replies[i][1]));
    for (size_t i = 0; i < sizeof repetitions / sizeof *repetitions; i++)
        test_repetition(repetitions[i][0], repetitions[i][1]);
    return check_finish();
}
