#include "json/diagnosis.h"

#include <string.h>

#include "base/place.h"
#include "base/span.h"

enum { LOOK_AHEAD = 200 };

/* Whether the text opens with `key: `, or with an array header. */
static bool looks_like_toon(const char *text)
{
    if (text_starts(text, UTF8_BOM))
        text += UTF8_BOM_BYTES;
    text += strspn(text, " \r\n");
    const char *const key = text;
    if (*text == '"') {
        text += 1 + strcspn(text + 1, "\"\n");
        text += *text == '"';
    }
    while (is_alphanumeric(*text) || *text == '_' || *text == '.' || *text == '-')
        text++;
    if (*text == ':')
        return text > key && (uint8_t)text[1] <= ' ';
    if (*text != '[' || !is_digit(text[1]))
        return false;
    text += 1 + strspn(text + 1, "0123456789:|\t");
    return text[0] == ']' && (text[1] == ':' || (text[1] == '{' && strstr(text, "}:")));
}

static bool follows_comma(const struct input *input)
{
    const char *at = input->at;
    while (at > input->window && (uint8_t)at[-1] <= ' ')
        at--;
    return at > input->window && at[-1] == ',';
}

struct mistake {
    const char *start, *reason, *hint;
};

static const struct mistake *known_mistake(const struct input *input)
{
    static const char comments[] = "JSON has no comments";
    static const char fence[] = "a Markdown code fence is not JSON";
    static const char curly[] = "typographic quotes are not JSON";
    static const struct mistake by_start[] = {
        { "//", comments, "remove the comment" },
        { "/*", comments, "remove the comment" },
        { "#", comments, "remove the comment; if this is TOON, use toon-decode" },
        { "```", fence, "remove the ``` lines" },
        { "~~~", fence, "remove the ~~~ lines" },
        { "'", "single quotes are not JSON", "use double quotes; in Python, json.dumps" },
        { "\xE2\x80\x9C", curly, "use straight double quotes" },
        { "\xE2\x80\x9D", curly, "use straight double quotes" },
        { "\xC2\xA0", "a no-break space is not JSON white space", "replace it with a space" },
    };
    static const struct mistake toon = { "", "this looks like TOON, not JSON",
                                         "toon-decode turns TOON into JSON" };
    static const struct mistake comma = { "", "a trailing comma is not JSON",
                                          "remove the comma before this bracket" };
    static const struct mistake nul = { "", "a NUL byte: the input is binary, or UTF-16",
                                        "convert UTF-16 with: iconv -f UTF-16LE -t UTF-8" };
    if (input->origin == 0 && looks_like_toon(input->window))
        return &toon;
    for (size_t i = 0; i < COUNT_OF(by_start); i++)
        if (text_starts(input->at, by_start[i].start))
            return by_start + i;
    if ((*input->at == ']' || *input->at == '}') && follows_comma(input))
        return &comma;
    return *input->at == '\0' && input->at < input->end ? &nul : NULL;
}

static bool refuse_known_mistake(struct input *input)
{
    if (!input_ensure(input, LOOK_AHEAD))
        return true;
    const struct mistake *const mistake = known_mistake(input);
    if (mistake) {
        place_fail(input, input->at, "%s", mistake->reason);
        error_hint(input->error, "%s", mistake->hint);
    }
    return mistake != NULL;
}

bool json_refuse(struct input *input, const char *expected)
{
    if (refuse_known_mistake(input))
        return false;
    if (input->at == input->end)
        return place_fail(input, input->at, "the input ends where %s was expected", expected);
    uint32_t ignored;
    const size_t size = utf8_decode(input->at, (size_t)(input->end - input->at), &ignored);
    return place_fail(input, input->at, "expected %s, not '%.*s'", expected, (int)size, input->at);
}

bool json_refuse_value(struct input *input, size_t word_length)
{
    if (word_length == 0)
        return json_refuse(input, "a value");
    if (refuse_known_mistake(input))
        return false;
    const bool wordy = is_letter(*input->at);
    place_fail(input, input->at, "'%.*s' is not a JSON %s", error_quotable(input->at, word_length),
               input->at, wordy ? "value" : "number");
    return wordy && error_hint(input->error,
                               "text needs double quotes; the only words are true, false and null");
}

bool json_refuse_empty(struct toon_error *error)
{
    error_set(error, TOON_EINPUT, "the input is empty");
    error->line = error->column = 1;
    return false;
}

bool json_refuse_repeat(struct input *input, const struct key *key, uint64_t start)
{
    /* The window may have moved past the key, and then its colon is the place. */
    place_fail(input, start >= input->origin ? input->window + (start - input->origin) : input->at,
               "duplicate key '%.*s'", error_quotable(key->text, key->length), key->text);
    return error_hint(input->error, "rename one of the two, or keep only the last value with "
                                    "toon-encode --no-strict or toon-pack --no-strict");
}
