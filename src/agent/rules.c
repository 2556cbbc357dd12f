#include "agent/rules.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "agent/splice.h"
#include "base/utf8.h"
#include "pack/pack.h"
#include "tree/io.h"

enum {
    MOST_BYTES_A_TOKEN = 256, /* longer text is over a budget, packed or not */
    USEFUL_SHARE = 200,       /* blocks that would get fewer tokens each are cut as one text */
    MOST_COPIES = 8, /* and so are more blocks than this, or their copies would displace others */
    MOST_ROUNDS = 8,
};

void rules_open(struct rules *rules, struct fit_settings *fitting)
{
    const char *start = getenv("XDG_CACHE_HOME"), *end = "/toon-fit";
    if (fitting->folder) {
        start = fitting->folder;
        end = "";
    } else if (!start || *start != '/') {
        start = getenv("HOME");
        end = "/.cache/toon-fit";
    }
    /* MCP clients pass on few variables. */
    const struct passwd *const user = start && *start ? NULL : getpwuid(getuid());
    start = user ? user->pw_dir : start;
    *rules = (struct rules){ .fitting = fitting };
    snprintf(rules->folder, sizeof rules->folder, "%s%s", start ? start : "", end);
    fitting->folder = NULL;
}

uint64_t rules_count(const struct rules *rules, struct span text)
{
    uint64_t tokens = 0;
    return text.length == 0 || toon_count_buffer(rules->fitting->options.counter, text.text,
                                                 text.length, &tokens, NULL) == TOON_OK
               ? tokens
               : UINT32_MAX;
}

static void note_loss(void *context, const struct toon_error *finding)
{
    (void)finding;
    *(bool *)context = true;
}

/* One value, or the objects of JSON Lines. The reader warns where it changes one, such as NaN. */
static bool read_exactly(struct tree *tree, struct span text, struct node *data)
{
    struct toon_memory memory = { text.text, text.length, 0 };
    bool lost = false;
    if (!tree_read_json(tree, toon_memory_source(&memory), TREE_SLURP,
                        (struct toon_listener){ note_loss, &lost }, data) ||
        lost)
        return false;
    NODE_EACH (value, data)
        if (data->length > 1 && value->type != TOON_OBJECT)
            return false;
    *data = data->length == 1 ? data->items[0] : *data;
    return true;
}

static bool is_hopeless(const struct rules *rules, struct span text)
{
    return rules->fitting->has_budget &&
           text.length / MOST_BYTES_A_TOKEN > rules->fitting->options.max_tokens;
}

static struct span packed(struct tree *tree, const struct rules *rules, struct span text)
{
    const struct span json = span_trim(text);
    if (json.length == 0 || !byte_is_among(*json.text, "[{") ||
        !byte_is_among(span_end(json)[-1], "]}") || is_hopeless(rules, text))
        return text;
    const struct pack_options options = {
        .form = { .counter = rules->fitting->options.counter, .counts_chosen = true },
    };
    struct toon_error fault = { .status = TOON_OK };
    struct section section = { .name = NULL };
    struct form_choice choice;
    struct buffer form = { 0 };
    struct tree data;
    tree_open(&data, &fault);
    if (read_exactly(&data, text, &section.data) && pack(&data, &section, 1, &options, &choice) &&
        choice.costs[choice.chosen.form].tokens * 10 <= rules_count(rules, text) * 9 &&
        form_write(&choice.chosen, buffer_sink(&form), &fault))
        text = SPLICE_JOIN(tree, { form.bytes, form.length });
    tree_close(&data);
    buffer_free(&form);
    return text;
}

/* As JavaScript counts them. */
static size_t count_characters(struct span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += (size_t)!utf8_is_continuation(text.text[i]) + ((uint8_t)text.text[i] >= 0xF0);
    return count;
}

struct saved_copy {
    struct saving saving;
    const char *tool;
    char words[80];
};

static const char *name_copy(void *context)
{
    struct saved_copy *const saved_copy = context;
    const char *const words = saving_keep(&saved_copy->saving);
    if (!words || !saved_copy->tool)
        return words;
    snprintf(saved_copy->words, sizeof saved_copy->words, "%s reads id %s", saved_copy->tool,
             saved_copy->saving.id);
    return saved_copy->words;
}

bool rules_cut(const struct rules *rules, struct toon_source source, uint64_t tokens, size_t room,
               struct buffer *text, struct toon_error *error)
{
    struct fit_options *const options = &rules->fitting->options;
    const struct fit_options usual = *options;
    struct saved_copy saved_copy = { .tool = rules->tool };
    struct fitted fitted = { .tokens = 0 };
    source = saving_open(&saved_copy.saving, rules->folder, source);
    options->max_tokens = tokens > FIT_FEWEST_TOKENS ? tokens : FIT_FEWEST_TOKENS;
    options->max_bytes = room;
    options->save = name_copy;
    options->context = &saved_copy;
    if (!error_failed(&saved_copy.saving.error) &&
        !fit_source(source, rules->fitting, &fitted, error))
        buffer_free(&fitted.text);
    *options = usual;
    *text = fitted.text;
    saving_close(&saved_copy.saving);
    if (!error_failed(error))
        *error = saved_copy.saving.error;
    return !error_failed(error);
}

/* A block while the budget is shared out. */
struct claim {
    struct span whole; /* packed, if that pays */
    uint64_t tokens;   /* with the line break that a client puts between blocks */
    uint64_t cost;     /* its tokens, or more if its bytes take a larger part of the room */
    bool granted;
};

struct sharing {
    struct tree *tree;
    const struct rules *rules;
    struct block *blocks;
    struct claim *claims;
    size_t count, open; /* of claims, and of those not granted */
    uint64_t budget, left;
    size_t room;
};

static void count_claims(const struct sharing *sharing)
{
    for (struct claim *claim = sharing->claims; claim < sharing->claims + sharing->count; claim++) {
        const uint64_t by_bytes =
            sharing->room ? (claim->whole.length + 1) * sharing->budget / sharing->room + 1 : 0;
        claim->tokens = is_hopeless(sharing->rules, claim->whole)
                            ? UINT32_MAX
                            : rules_count(sharing->rules, claim->whole) + (claim > sharing->claims);
        claim->cost = claim->tokens > by_bytes ? claim->tokens : by_bytes;
    }
}

static bool is_over(const struct sharing *sharing, struct limit limit)
{
    uint64_t bytes = 0, characters = 0, tokens = 0;
    for (size_t i = 0; i < sharing->count; i++) {
        bytes += sharing->claims[i].whole.length;
        characters += limit.characters ? count_characters(sharing->claims[i].whole) : 0;
    }
    const bool hidden = (limit.bytes && bytes > limit.bytes) || characters > limit.characters;
    /* No token is shorter than a byte, but Claude's may have a mark or two beside them. */
    if (!hidden &&
        (!sharing->rules->fitting->has_budget || 4 * (bytes + sharing->count) <= sharing->budget))
        return false;
    count_claims(sharing);
    for (size_t i = 0; i < sharing->count; i++)
        tokens += sharing->claims[i].tokens;
    return hidden || tokens > sharing->budget;
}

/* Blocks within an equal share stay whole, which leaves more for the others. */
static void grant_short_claims(struct sharing *sharing)
{
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        const uint64_t share = sharing->left / sharing->open;
        for (size_t i = 0; i < sharing->count && sharing->open > 1; i++) {
            struct claim *const claim = sharing->claims + i;
            if (claim->granted || claim->cost > share ||
                sharing->left - claim->cost <= FIT_FEWEST_TOKENS)
                continue;
            claim->granted = true;
            sharing->left -= claim->cost;
            sharing->open--;
        }
    }
}

/* Moves the text of all open claims to the first of them. */
static void join_open_claims(struct sharing *sharing)
{
    struct span *const parts = tree_allocate(sharing->tree, sharing->open, 2 * sizeof *parts);
    size_t first = 0, count = 0;
    for (size_t i = 0; parts && i < sharing->count; i++) {
        struct block *const block = sharing->blocks + i;
        if (sharing->claims[i].granted)
            continue;
        first = count == 0 ? i : first;
        block->removed = count > 0;
        sharing->claims[first].tokens += count > 0 ? sharing->claims[i].tokens : 0;
        parts[count++] = block->text;
        parts[count++] = span_of(span_ends(block->text, "\n") ? "" : "\n");
    }
    sharing->blocks[first].text = splice_join(sharing->tree, parts, count);
    sharing->open = 1;
}

static struct span cut(const struct sharing *sharing, struct span text, uint64_t tokens)
{
    const uint64_t share = sharing->left / sharing->open - (sharing->count > 1);
    const size_t room = (size_t)(sharing->room * share / sharing->budget);
    struct toon_memory memory = { text.text, text.length, 0 };
    struct buffer fitted = { 0 };
    /* The fitter leaves alone what is within its tokens, however many bytes that is. */
    const bool too_wide = room > 0 && text.length > room && tokens <= share + 1;
    if (rules_cut(sharing->rules, toon_memory_source(&memory), too_wide ? tokens * 9 / 10 : share,
                  room, &fitted, sharing->tree->error))
        text = SPLICE_JOIN(sharing->tree, { fitted.bytes, fitted.length });
    buffer_free(&fitted);
    return text;
}

bool rules_apply(struct tree *tree, const struct rules *rules, struct limit limit,
                 struct block *blocks, size_t count)
{
    const uint64_t budget = rules->fitting->options.max_tokens;
    struct claim *const claims = count > 0 ? tree_allocate(tree, count, sizeof *claims) : NULL;
    struct sharing sharing = {
        tree, rules, blocks, claims, count, count, budget, budget, limit.room
    };
    if (!claims)
        return false;
    for (size_t i = 0; i < count; i++)
        claims[i].whole = packed(tree, rules, blocks[i].text);
    const bool over = is_over(&sharing, limit);
    if (over)
        grant_short_claims(&sharing);
    if (over && sharing.open > 1 &&
        (sharing.open > MOST_COPIES || sharing.left / sharing.open < USEFUL_SHARE))
        join_open_claims(&sharing);
    bool changed = false;
    for (size_t i = 0; i < count && !tree_failed(tree); i++) {
        struct block *const block = blocks + i;
        const bool cuts = over && !claims[i].granted && !block->removed;
        const struct span text =
            cuts ? cut(&sharing, block->text, claims[i].tokens) : claims[i].whole;
        block->changed |= text.text != block->text.text;
        block->text = text;
        changed |= block->changed || block->removed;
    }
    return changed && !tree_failed(tree);
}
