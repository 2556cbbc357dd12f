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
    { "JSON, which has no markers", "{\"a (=json)\":\"[1]\"}\n", "{\"a (=json)\":\"[1]\"}" },
    { "a JSON string", "\"\\b\"\n", "\"\\b\"" },
    { "a TOON string that JSON would misread", "NaN\n", "\"NaN\"" },
    { "a string of backticks", "```\n", "\"```\"" },
    { "a fence", "````toon\n```\n````\n", "\"```\"" },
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
    { "```toon\na: 1\n", "the input does not end by closing its code fence" },
    { "```text\nwords\n```", "the text format cannot be unpacked" },
};

int main(void)
{
    struct toon_error error;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        cJSON *const expected = parse_json(samples[i].json, strlen(samples[i].json));
        cJSON *const found = unpack_text(samples[i].packed, strlen(samples[i].packed), &error);
        check(same_values(expected, found), "%s", samples[i].name);
        cJSON_Delete(expected);
        cJSON_Delete(found);
    }
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        cJSON *const found = unpack_text(refusals[i].packed, strlen(refusals[i].packed), &error);
        check(!found && error.status == TOON_EINPUT &&
                  strcmp(error.reason, refusals[i].reason) == 0,
              "refused: %s", refusals[i].reason);
        cJSON_Delete(found);
    }
    return check_finish();
}
