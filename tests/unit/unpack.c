/* Packed TOON as people have stored it. These samples must unpack the same for ever. */
#include "base/compiler.h"
#include "check.h"
#include "packing.h"

static const struct {
    const char *name, *packed, *json;
} samples[] = {
    { "absent, null and the empty string",
      "[3]{id,\"a (=absent if empty)\",\"n (=null if empty)\",s}:\n"
      "  1,,,\"\"\n  2,null,0,\n  3,\"\",\"\",x\n",
      "[{\"id\":1,\"n\":null,\"s\":\"\"},{\"id\":2,\"a\":null,\"n\":0,\"s\":\"\"},"
      "{\"id\":3,\"n\":null,\"s\":\"x\"}]" },
    { "JSON in cells, quoted or not",
      "[6|]{id|\"v (=json)\"}:\n  1|[1,\"a|b\"]\n  2|\"{\\\"k (=json)\\\":\\\"[]\\\"}\"\n"
      "  3|word\n  4|\"\\\"[not an array]\\\"\"\n  5|\"12\"\n  6|\n",
      "[{\"id\":1,\"v\":[1,\"a|b\"]},{\"id\":2,\"v\":{\"k (=json)\":\"[]\"}},"
      "{\"id\":3,\"v\":\"word\"},{\"id\":4,\"v\":\"[not an array]\"},{\"id\":5,\"v\":\"12\"},"
      "{\"id\":6,\"v\":\"\"}]" },
    { "JSON that may be absent or null",
      "[2]{\"a (=json; absent if empty)\",\"n (=json; null if empty)\"}:\n  ,[]\n  \"\\\"\\\"\",\n",
      "[{\"n\":[]},{\"a\":\"\",\"n\":null}]" },
    { "groups that are absent or null",
      "[2]{\"g (=absent if empty)\"{x,h{y}},\"u (=null if empty)\"{\"z (=absent if empty)\",w}}:\n"
      "  ,,,1\n  \"\",2,,\n",
      "[{\"u\":{\"w\":1}},{\"g\":{\"x\":\"\",\"h\":{\"y\":2}},\"u\":null}]" },
    { "other fields", "[2|]{id|\"(=other fields)\"}:\n  1|{\"a\":1,\"b (=json)\":\"[]\"}\n  2|\n",
      "[{\"id\":1,\"a\":1,\"b (=json)\":\"[]\"},{\"id\":2}]" },
    { "fields in every row, merged into groups",
      "t:\n  \"(=in every row)\":\n    g:\n      k: 0\n    \"j (=json)\": [[1]]\n"
      "  \"(=rows)\"[2:]{g{v}}:\n    a: 1\n    \"b (=rows) (=literal)\": 2\n",
      "{\"t\":{\"a\":{\"g\":{\"v\":1,\"k\":0},\"j\":[[1]]},"
      "\"b (=rows)\":{\"g\":{\"v\":2,\"k\":0},\"j\":[[1]]}}}" },
    { "parts",
      "\"t (=in parts)\"[3]:\n  - \"(=rows)\"[1]{a}:\n      1\n  - [2]: null,x\n"
      "  - \"(=in every row)\":\n      b: 2\n    \"(=rows)\"[1]{a}:\n      3\n",
      "{\"t\":[{\"a\":1},null,\"x\",{\"a\":3,\"b\":2}]}" },
    { "parts at the root", "\"(=in parts)\"[2]:\n  - [1]: 1\n  - \"(=json)\": [[2]]\n", "[1,[2]]" },
    { "names that are empty or look marked",
      "\" (=json)\": [1]\n\"(=json) (=literal)\": \"[1]\"\n\"a(=json)\": \"[1]\"\n"
      "\"mass (g)\": 1\n\"\\u0000 (=json)\": {}\n",
      "{\"\":[1],\"(=json)\":\"[1]\",\"a(=json)\":\"[1]\",\"mass (g)\":1,\"\\u0000\":{}}" },
    { "templates, with a doubled < and fields of the objects around",
      "\"(=in every row)\":\n"
      "  \"(=templates)\":\n"
      "    url: /a/<id>/<<b>/{c}\n"
      "  at:\n"
      "    \"(=templates; json)\": {\"ref\":\"<id>-<x>\"}\n"
      "\"(=rows)\"[2]{id,at{x}}:\n"
      "  1,p\n"
      "  2,q\n",
      "[{\"id\":1,\"at\":{\"x\":\"p\",\"ref\":\"1-p\"},\"url\":\"/a/1/<b>/{c}\"},"
      "{\"id\":2,\"at\":{\"x\":\"q\",\"ref\":\"2-q\"},\"url\":\"/a/2/<b>/{c}\"}]" },
    { "a copy by path, from the nearest object that has its first name",
      "user:\n"
      "  n: 1\n"
      "head:\n"
      "  user:\n"
      "    n: 2\n"
      "  \"by (=same as)\": user\n"
      "base:\n"
      "  \"by (=same as)\": head.user\n"
      "  \"n (=same as)\": user.n\n",
      "{\"user\":{\"n\":1},\"head\":{\"user\":{\"n\":2},\"by\":{\"n\":2}},\"base\":{\"by\":{\"n\":"
      "2},\"n\":1}}" },
    { "defaults, plain and from a template",
      "\"(=in every row)\":\n"
      "  \"(=defaults)\":\n"
      "    tags[1]: a\n"
      "  \"(=defaults; templates)\":\n"
      "    url: /<id>\n"
      "\"(=rows)\"[2|]{id|\"tags (=json; default if empty)\"|\"url (=default if empty)\"}:\n"
      "  1||null\n"
      "  2|[]|\n",
      "[{\"id\":1,\"url\":null,\"tags\":[\"a\"]},{\"id\":2,\"tags\":[],\"url\":\"/2\"}]" },
    { "look-ups, in an object that some rows lack",
      "\"(=in every row)\":\n"
      "  \"by (=where present)\":\n"
      "    kind: user\n"
      "    \"(=look up by id)\"[2:]{login}:\n"
      "      \"7\": ada\n"
      "      \"8\": bo\n"
      "\"(=rows)\"[3]{n,\"by (=null if empty)\"{id}}:\n"
      "  1,8\n"
      "  2,\n"
      "  3,7\n",
      "[{\"n\":1,\"by\":{\"id\":8,\"login\":\"bo\",\"kind\":\"user\"}},{\"n\":2,\"by\":null},{"
      "\"n\":3,\"by\":{\"id\":7,\"login\":\"ada\",\"kind\":\"user\"}}]" },
    { "prefixes of columns, arrays, parts and fields",
      "t[2]{\"u (=prefix a/; null if empty)\",n}:\n"
      "  x,1\n"
      "  ,2\n"
      "\"l (=prefix b/)\"[3]: x,1,\"\"\n"
      "\"p (=in parts)\"[2]:\n"
      "  - [1]: x\n"
      "  - \"(=prefix c/)\"[1]: y\n"
      "\"(=fields with prefix d/; json)\": {\"e\":\"x\",\"f\":\"y\"}\n",
      "{\"t\":[{\"u\":\"a/x\",\"n\":1},{\"u\":null,\"n\":2}],\"l\":[\"b/x\",1,\"b/"
      "\"],\"p\":[\"x\",\"c/y\"],\"e\":\"d/x\",\"f\":\"d/y\"}" },
    { "child rows, with groups, rows of their own and other fields",
      "\"(=in every row)\":\n"
      "  \"l (=in every item)\":\n"
      "    k: 0\n"
      "\"(=rows)\"[3|]{id|\"l (=rows of a,g{x,y},t[n],...; json)\"}:\n"
      "  1|[[\"p\",1,2,[5,6]],[\"q\",3,4,null,{\"z\":1,\"g\":{\"w\":2}}]]\n"
      "  2|[]\n"
      "  3|null\n",
      "[{\"id\":1,\"l\":[{\"a\":\"p\",\"g\":{\"x\":1,\"y\":2},\"t\":[{\"n\":5},{\"n\":6}],\"k\":0},"
      "{\"a\":\"q\",\"g\":{\"x\":3,\"y\":4,\"w\":2},\"t\":null,\"z\":1,\"k\":0}]},{\"id\":2,\"l\":["
      "]},{\"id\":3,\"l\":null}]" },
    { "JSON in strings, in each manner and in its own order",
      "\"a (=as JSON string)\":\n"
      "  \"(=in every row)\":\n"
      "    x: 0\n"
      "    \"(=field order)\"[2]: x,y\n"
      "  \"(=rows)\"[1]{y}:\n"
      "    1\n"
      "\"b (=as JSON string, spaced, ascii; json)\": {\"k\":[\"é😀\",\", \"]}\n"
      "\"c (=as JSON string, indent 2)\"[1]: 1\n"
      "\"d (=as JSON string, indent 4, final newline)\":\n"
      "  k: []\n"
      "\"e (=as JSON string)\": word\n",
      "{\"a\":\"[{\\\"x\\\":0,\\\"y\\\":1}]\",\"b\":\"{\\\"k\\\": "
      "[\\\"\\\\u00e9\\\\ud83d\\\\ude00\\\", \\\", \\\"]}\",\"c\":\"[\\n  1\\n]\",\"d\":\"{\\n    "
      "\\\"k\\\": []\\n}\\n\",\"e\":\"word\"}" },
    { "JSON, which has no markers", "{\"a (=json)\":\"[1]\"}\n", "{\"a (=json)\":\"[1]\"}" },
    { "a JSON string", "\"\\b\"\n", "\"\\b\"" },
    { "a TOON string that JSON would misread", "NaN\n", "\"NaN\"" },
    { "a string of backticks", "```\n", "\"```\"" },
    { "a fence", "````toon\n```\n````\n", "\"```\"" },
    { "an order of runs, in which a name may be absent",
      "\"(=in every row)\":\n"
      "  k: 0\n"
      "  l: 0\n"
      "  \"(=field order)\": x k b\n"
      "\"(=rows)\"[2]{a,\"x (=absent if empty)\",b,c}:\n"
      "  1,2,3,4\n"
      "  5,,6,7\n",
      "[{\"a\":1,\"x\":2,\"k\":0,\"l\":0,\"b\":3,\"c\":4},{\"a\":5,\"k\":0,\"l\":0,\"b\":6,\"c\":7}"
      "]" },
    { "the order of the keys before it",
      "a: 1\n\"b c\": 2\nd: 3\n\"(=key order)\"[3]: d,d,b c\ne: 4\n",
      "{\"a\":1,\"d\":3,\"b c\":2,\"e\":4}" },
    { "numbers as they are spelled", "[3]: 1.0,-0,1E3\n", "[1.0,-0,1E3]" },
    { "JSON before comments", "```json\n[1.10]\n# one\r\n\n# two\n```\n", "[1.10]" },
    { "a fence with CRLF", "\xEF\xBB\xBF```json\r\n[1]\r\n```\r\n\r\n", "[1]" },
    { "an empty object", "```toon\n\n```\n", "{}" },
};

static const struct {
    const char *packed, *reason;
} refusals[] = {
    { "\"a (=zip)\": 1", "unknown marker (=zip)" },
    { "\"(=literal)\": 1", "unknown marker (=literal)" },
    { "\"a (=rows)\": 1", "unknown marker (=rows)" },
    { "\"a (=json)\": [1,", "'a (=json)' holds text that is not one JSON value" },
    { "\"a (=json)\": [1] [2]", "'a (=json)' holds text that is not one JSON value" },
    { "a: 1\n\"a (=literal)\": 2", "'a' gets two values when unpacked" },
    { "a: 1\n\"(=other fields)\": {\"a\":2}", "'a' gets two values when unpacked" },
    { "\"(=other fields)\": [1]", "'(=other fields)' is not an object" },
    { "\"(=in every row)\":\n  a: 1\n\"(=rows)\"[1]{a}:\n  2",
      "'a' gets two values when unpacked" },
    { "\"(=in every row)\": 1\n\"(=rows)\": []", "'(=in every row)' is not an object" },
    { "\"(=in every row)\":\n  a: 1", "'(=in every row)' has no (=rows) beside it" },
    { "\"(=rows)\": []\nb: 1", "'(=rows)' has other keys beside it" },
    { "\"(=rows)\": 1", "'(=rows)' is not a table" },
    { "\"(=rows)\"[1]: 1", "'(=rows)' is not a table" },
    { "\"(=in parts)\"[1]: 1", "'(=in parts)' is not a list of arrays" },
    { "\"a (=json; zip)\": 1", "unknown marker (=json; zip)" },
    { "\"a (=same as)\": b", "'a' is made from 'b', which is not there" },
    { "\"a (=same as)\": 1", "'a (=same as)' is not a path" },
    { "\"a (=same as)\": b\n\"b (=same as)\": a",
      "'a' is made from itself, or by too long a chain" },
    { "a:\n  \"b (=same as)\": a", "'b' is made from itself, or by too long a chain" },
    { "\"(=templates)\":\n  a: <b", "'a' has a < that is neither doubled nor closed" },
    { "b: null\n\"(=templates)\":\n  a: <b>",
      "'a' is made from what is neither a string nor a number" },
    { "\"(=templates)\":\n  a: 1", "'a' is a template, but not a string" },
    { "\"(=defaults)\":\n  a: 1", "'(=defaults)' is about rows, and stands where there are none" },
    { "\"(=in every row)\":\n  \"(=look up by id; json)\": "
      "{\"2\":{\"a\":1}}\n\"(=rows)\"[1]{id}:\n  1",
      "'(=look up by id; json)' has no entry for one of the rows" },
    { "\"(=in every row)\":\n  \"(=look up by id; json)\": {\"1\":2}\n\"(=rows)\"[1]{id}:\n  1",
      "'(=look up by id; json)' is not a table" },
    { "a: 1\n\"(=key order)\": 1", "'(=key order)' is not a list of names" },
    { "\"a (=rows of x,y; json)\": [[1]]",
      "'a (=rows of x,y; json)' has a row that does not fit its names" },
    { "\"a (=rows of x,y; json)\": [[1,2,{}]]",
      "'a (=rows of x,y; json)' has a row that does not fit its names" },
    { "\"a (=rows of x,x)\": []",
      "'a (=rows of x,x)' does not list the names of its rows properly" },
    { "\"a (=rows of x{y)\": []",
      "'a (=rows of x{y)' does not list the names of its rows properly" },
    { "\"a (=as JSON string, wide)\": []",
      "'a (=as JSON string, wide)' names no known way to print JSON" },
    { "```toon\na: 1\n", "the input does not end by closing its code fence" },
    { "```text\nwords\n```", "the text format cannot be unpacked" },
};

int main(void)
{
    struct toon_error error = { .status = TOON_OK };
    struct tree tree;
    struct node value;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        tree_open(&tree, &error);
        check(parse_json(&tree, span_of(samples[i].json), &value) &&
                  unpacks_to(span_of(samples[i].packed), &value),
              "%s", samples[i].name);
        tree_close(&tree);
    }
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        error = (struct toon_error){ .status = TOON_OK };
        tree_open(&tree, &error);
        if (!check(!unpack_text(&tree, span_of(refusals[i].packed), 0, &value) &&
                       error.status == TOON_EINPUT && strcmp(error.reason, refusals[i].reason) == 0,
                   "refused: %s", refusals[i].reason))
            printf("# %s\n", error.reason);
        tree_close(&tree);
    }
    return check_finish();
}
