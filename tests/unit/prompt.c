/* The calls of toon_prompt.h, as a C program uses them. */
#include <string.h>

#include "check.h"
#include "toon_prompt.h"

#define TEXT(text) toon_memory_source(&(struct toon_memory){ text, strlen(text), 0 })
#define OPTIONS(...) ((const struct toon_option[]){ __VA_ARGS__, { 0 } })

static const char users[] = "[{\"id\":1,\"name\":\"Ann\",\"x\":null},{\"id\":2,\"name\":\"Bo\"}]";
static const char schema[] =
    "{\"type\":\"array\",\"items\":{\"properties\":{\"n\":{\"type\":\"integer\"}}}}";
static const char reply[] = "Sure:\nt[2]{n}:\n  \"1\"\n  many\n";

static bool is(char *text, const char *expected)
{
    const bool same = text && strcmp(text, expected) == 0;
    if (!same)
        printf("# got: %s\n", text ? text : "NULL");
    free(text);
    return same;
}

static bool has(char *text, const char *part)
{
    const bool found = text && strstr(text, part);
    free(text);
    return found;
}

static void keep_last(void *context, const struct toon_error *finding)
{
    *(struct toon_error *)context = *finding;
}

static void check_packing(void)
{
    struct toon_error note = { .status = TOON_OK };
    size_t length = 0;
    char *const packed = toon_pack(TEXT(users), &length, NULL, NULL, NULL);
    check(packed && length == strlen(packed) &&
              is(toon_unpack(TEXT(packed), NULL, OPTIONS({ "compact", NULL }), NULL, NULL), users),
          "packed data comes back");
    free(packed);
    check(is(toon_pack(TEXT(users), NULL,
                       OPTIONS({ "fields", "who=name" }, { "fields", "id" }, { "name", "u" },
                               { "truncate", "who=all" }, { "format", "toon" }),
                       NULL, NULL),
             "u[2]{who,id}:\n  Ann,1\n  Bo,2\n"),
          "options add up, as on a command line");
    static const char hits[] =
        "[{\"path\":\"a\",\"content\":\"The worst of them, and by far the longest one, so that it "
        "costs "
        "more than the comment that says it is gone, however that is counted\",\"score\":0.1},"
        "null,{\"title\":\"T\",\"url\":\"u\",\"content\":\"Web\",\"score\":0.5},"
        "{\"path\":\"b\",\"content\":\"Best\",\"score\":0.9}]";
    char *report = NULL;
    check(has(toon_pack(TEXT(hits), NULL, OPTIONS({ "rag", NULL }, { "max-tokens", "66" }),
                        &(struct toon_listener){ keep_last, &note }, NULL),
              "Best") &&
              strstr(note.reason, "'contexts' lost 1 of 2"),
          "the listener hears what a budget drops");
    free(toon_pack_with_report(TEXT(hits), NULL, OPTIONS({ "rag", NULL }, { "max-tokens", "66" }),
                               NULL, &report, NULL));
    check(is(report, "{\"records\":3,\"kept\":[3,2],"
                     "\"comments\":[\"1 of 3 records left out: 1 from contexts\"]}"),
          "the report gives the input's index of each hit, in the order written");
    free(toon_pack_with_report(TEXT(users), NULL, NULL, NULL, &report, NULL));
    check(is(report, "{\"records\":2,\"kept\":[0,1],\"comments\":[]}"),
          "without a budget all are kept");
    check(!toon_pack_with_report(TEXT("[1,"), NULL, NULL, NULL, &report, NULL) && !report,
          "a failure has no report");
}

static void check_fitting(void)
{
    char log[8000] = "";
    for (int i = 0; i < 400; i++)
        snprintf(log + strlen(log), sizeof log - strlen(log), "test %d passed\n", i);
    check(has(toon_fit(TEXT(log), NULL, OPTIONS({ "max-tokens", "60" }, { "keep", "t 234 " }), NULL,
                       NULL),
              "test 234 passed\n"),
          "fitting keeps what it is asked to");
    char query[] = "234";
    struct toon_fitter *const fitter =
        toon_fitter_new(OPTIONS({ "max-tokens", "60" }, { "query", query }), NULL, NULL);
    query[0] = '1';
    char *const first = toon_fitter_fit(fitter, TEXT(log), NULL, NULL);
    check(first && strstr(first, "t 234 ") &&
              is(toon_fitter_fit(fitter, TEXT("234 234"), NULL, NULL), "234 234") &&
              is(toon_fitter_fit(fitter, TEXT(log), NULL, NULL), first),
          "a fitter keeps its own query, and fits a text alike each time");
    free(first);
    toon_fitter_free(fitter);
    check(!toon_fitter_new(OPTIONS({ "max-tokens", "1" }), NULL, NULL) &&
              !toon_fitter_fit(NULL, TEXT(""), NULL, NULL),
          "a bad option gives no fitter, and no fitter no text");
    check(is(toon_fit(TEXT(""), NULL, NULL, NULL, NULL), ""), "no text fits as no text");
}

static void check_replies(void)
{
    struct toon_error error, note = { .status = TOON_OK };
    char *report;
    char *json = toon_read_reply(
        TEXT(reply), NULL, OPTIONS({ "schema", schema }, { "lines", NULL }, { "partial", NULL }),
        &(struct toon_listener){ keep_last, &note }, &report, NULL);
    check(is(json, "{\"n\":1}\n") && note.line == 4 && has(report, "\"dropped\":1,"),
          "a dropped row is in the report, and the listener hears its line");
    json = toon_read_reply(TEXT(reply), NULL, OPTIONS({ "schema", schema }, { "whole", NULL }),
                           NULL, &report, &error);
    check(!json && error.status == TOON_EINPUT && has(report, "\"complete\":false"),
          "a failure has a report too");
    check(!toon_read_reply(TEXT(reply), NULL, OPTIONS({ "require", "m" }), NULL, NULL, &error) &&
              strstr(error.reason, "no field 'm'"),
          "a required field must be there");
    check(has(toon_reply_prompt(NULL, OPTIONS({ "schema", schema }), NULL), "{n}"),
          "a schema gives a prompt");
}

static void check_misuse(void)
{
    static const struct toon_option wrong[][2] = {
        { { "no-such", "1" } }, { { "name", NULL } },    { { "explain", "yes" } },
        { { "keep", "(" } },    { { "schema", "{" } },   { { "tokenizer", "claude" } },
        { { "indent", "0" } },  { { "fields", "a,," } }, { { "max-tokens", "-1" } },
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        struct toon_error errors[5];
        bool refused = !toon_pack(TEXT("1"), NULL, wrong[i], NULL, errors) &&
                       !toon_unpack(TEXT("1"), NULL, wrong[i], NULL, errors + 1) &&
                       !toon_fit(TEXT("1"), NULL, wrong[i], NULL, errors + 2) &&
                       !toon_read_reply(TEXT(reply), NULL, wrong[i], NULL, NULL, errors + 3) &&
                       !toon_reply_prompt(NULL, wrong[i], errors + 4);
        for (size_t call = 0; refused && call < sizeof errors / sizeof *errors; call++)
            refused =
                errors[call].status == TOON_EOPTION && strstr(errors[call].reason, wrong[i]->name);
        check(refused, "every call refuses a wrong '%s' by name", wrong[i]->name);
    }
}

int main(void)
{
    check_packing();
    check_fitting();
    check_replies();
    check_misuse();
    return check_finish();
}
