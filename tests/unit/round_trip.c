/* Properties of seeded documents. */
#include "check.h"
#include "documents.h"
#include "repeats.h"
#include "toon_cjson.h"
#include "trickle.h"

enum { DOCUMENTS = 1500, CUT_DOCUMENTS = 60, LAST_CUT = 1000 };

struct sample {
    uint64_t seed;
    struct buffer json;
    struct toon_encode_options writing;
    struct toon_decode_options reading;
    char *toon;
    size_t toon_length;
};

static bool is(char *result, const char *wanted)
{
    const bool same = result && strcmp(result, wanted) == 0;
    free(result);
    return same;
}

static bool decodes_back(const struct sample *sample)
{
    struct toon_decode_options lenient = sample->reading;
    lenient.lenient = true;
    return is(toon_decode_buffer(sample->toon, sample->toon_length, NULL, &sample->reading, NULL),
              sample->json.bytes) &&
           is(toon_decode_buffer(sample->toon, sample->toon_length, NULL, &lenient, NULL),
              sample->json.bytes);
}

static bool encodes_alike_from_a_pretty_pipe(const struct sample *sample)
{
    const struct toon_decode_options pretty = { .indent = sample->reading.indent };
    struct trickle toon = { sample->toon, sample->toon_length, 1 + sample->seed % 7, 0 };
    struct buffer json = { 0 };
    struct buffer again = { 0 };
    toon_decode(trickle_source(&toon), buffer_sink(&json), &pretty, NULL);
    struct trickle pipe = { json.bytes, json.length, toon.step, 0 };
    const bool same =
        !toon_encode(trickle_source(&pipe), buffer_sink(&again), &sample->writing, NULL) &&
        strcmp(again.bytes ? again.bytes : "", sample->toon) == 0;
    buffer_free(&json);
    buffer_free(&again);
    return same;
}

static bool survives_trees(const struct sample *sample)
{
    cJSON *const parsed = toon_parse_json(sample->json.bytes, sample->json.length, NULL);
    cJSON *const decoded =
        toon_decode_tree(sample->toon, sample->toon_length, &sample->reading, NULL);
    const bool same =
        is(toon_encode_tree(parsed, NULL, &sample->writing, NULL), sample->toon) &&
        is(toon_print_json(decoded, NULL, TOON_JSON_COMPACT, NULL), sample->json.bytes);
    cJSON_Delete(parsed);
    cJSON_Delete(decoded);
    return same;
}

/* The tree resolves repeats in another way than the encoder does. */
static bool resolves_repeats_as_a_tree_does(const struct sample *sample)
{
    struct buffer json = { 0 };
    if (!buffer_append(&json, sample->json.bytes, sample->json.length))
        return false;
    for (char *at = json.bytes; (at = strstr(at, "\"a.b\":")); at++)
        at[2] = ',';
    for (char *at = json.bytes; (at = strstr(at, "\"a|b\":")); at++)
        at[2] = ',';
    for (char *at = json.bytes; (at = strstr(at, "\"#\":")); at++)
        at[1] = '-';
    struct buffer resolved = without_repeats(json.bytes, json.length);
    struct toon_error error;
    char *const wanted = toon_encode_buffer(resolved.bytes, resolved.length, NULL, NULL, NULL);
    char *const strict = toon_encode_buffer(json.bytes, json.length, NULL, NULL, &error);
    const bool same =
        wanted && (resolved.length == json.length ? strict != NULL : !strict && error.line == 1) &&
        is(toon_encode_buffer(json.bytes, json.length, NULL,
                              &(struct toon_encode_options){ .lenient = true }, NULL),
           wanted);
    free(strict);
    free(wanted);
    buffer_free(&resolved);
    buffer_free(&json);
    return same;
}

static bool is_placed_refusal(char *result, const struct toon_error *error)
{
    const bool refused = !result && error->status == TOON_EINPUT && error->line > 0 &&
                         error->column > 0 && error->reason[0];
    free(result);
    return refused;
}

/* A cut container is never JSON. Cut TOON may be valid, but decoding and validating agree. */
static bool handles_every_cut(const struct sample *sample)
{
    struct toon_error error;
    bool handled = true;
    for (size_t cut = 0;
         strchr("[{", sample->json.bytes[0]) && cut < sample->json.length && cut < LAST_CUT; cut++)
        handled &= is_placed_refusal(
            toon_encode_buffer(sample->json.bytes, cut, NULL, NULL, &error), &error);
    for (size_t cut = 0; cut < sample->toon_length && cut < LAST_CUT; cut++) {
        struct toon_memory memory = { sample->toon, cut, 0 };
        struct toon_error first;
        char *const json = toon_decode_buffer(sample->toon, cut, NULL, &sample->reading, &error);
        toon_validate(toon_memory_source(&memory), &sample->reading, &first);
        handled &= first.status == error.status && first.line == error.line &&
                   first.column == error.column && (json || is_placed_refusal(json, &error));
        free(json);
    }
    return handled;
}

static void check_property(bool (*holds)(const struct sample *), uint64_t count, const char *name)
{
    bool held = true;
    for (uint64_t seed = 0; seed < count && held; seed++) {
        const uint8_t indent = (uint8_t)(1 + seed % 4);
        struct sample sample = { .seed = seed,
                                 .json = seed % 5 == 4 ? generate_alike_items(seed)
                                                       : generate_document(seed),
                                 .writing = { .delimiter = ",\t|"[seed % 3], .indent = indent },
                                 .reading = { .indent = indent, .layout = TOON_JSON_COMPACT } };
        sample.toon = toon_encode_buffer(sample.json.bytes, sample.json.length, &sample.toon_length,
                                         &sample.writing, NULL);
        held = sample.toon && holds(&sample);
        if (!held)
            printf("# seed %u: %.2000s\n", (unsigned)seed, sample.json.bytes);
        free(sample.toon);
        buffer_free(&sample.json);
    }
    check(held, "%s", name);
}

int main(void)
{
    check_property(decodes_back, DOCUMENTS, "decoding gives back the very JSON");
    check_property(encodes_alike_from_a_pretty_pipe, DOCUMENTS,
                   "layout and chunking change nothing");
    check_property(survives_trees, DOCUMENTS, "trees lose nothing");
    check_property(resolves_repeats_as_a_tree_does, DOCUMENTS,
                   "a repeated key is refused, or on request takes its last value");
    check_property(handles_every_cut, CUT_DOCUMENTS,
                   "input cut at any byte is read or refused with a place");
    return check_finish();
}
