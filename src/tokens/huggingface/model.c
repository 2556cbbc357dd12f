/* The file ranks pairs of tokens, and tokens/merge.c ranks the token that a pair makes. They agree
 * if each token has the rank of the last merge that its own text takes when it is merged alone.
 * Wherever two neighbours spell a token, no merge has crossed their ends, so they are that pair. */
#include "tokens/huggingface/model.h"

#include <stdlib.h>

#include "base/digits.h"
#include "base/utf8.h"
#include "tokens/merge.h"
#include "tokens/tokenizer.h"
#include "tokens/vocabulary_build.h"

enum { MOST_MERGES = UNMERGED_RANK - 1, MOST_ID = 1 << 24, MOST_TOKEN_TEXT = 8 << 20 };

/* The merges that make one token, the last of them first. They are numbered from 1. */
struct merge_list {
    uint32_t next;
    uint32_t first_size;
};

/* ByteLevel writes the 68 bytes that are not visible characters as U+0100 and on. */
static int byte_of(uint32_t code)
{
    if (code < 0x100)
        return code > ' ' && (code < 0x7F || code > 0xA0) && code != 0xAD ? (int)code : -1;
    code -= 0x100;
    return code <= ' ' ? (int)code : code < 67 ? (int)code - 33 + 0x7F : code == 67 ? 0xAD : -1;
}

/* Writes the text that a token stands for, which is no longer than its spelling. Returns its
 * length, or 0 if no text is spelled so. */
static size_t decode(const struct steps *steps, struct span spelling, char *text)
{
    const bool metaspace = has_metaspace(steps);
    size_t length = 0;
    while (spelling.length > 0) {
        const char *next = spelling.text;
        int byte = steps->byte_level ? byte_of(take_code(&next)) : (uint8_t)*next++;
        if (byte < 0 || (metaspace && byte == ' '))
            return 0;
        if (metaspace && span_take(&spelling, METASPACE))
            byte = ' ';
        else
            spelling = span_between(next, span_end(spelling));
        text[length++] = (char)byte;
    }
    return length;
}

bool model_check(struct members_of fields)
{
    const struct span type = field_text(fields, "type");
    const struct node *const dropout = field(fields, "dropout");
    if (type.length > 0 && !span_is(type, "BPE"))
        return unsupported(fields.error, "the model type '%.*s'", SPAN_QUOTED(type));
    if (!field_of_type(fields, "merges", TOON_ARRAY) ||
        !field_of_type(fields, "vocab", TOON_OBJECT))
        return unsupported(fields.error, "a model without the vocab and merges of BPE");
    if (dropout &&
        !(dropout->type == TOON_NUMBER && span_strip(node_text(dropout), "0.").length == 0))
        return unsupported(fields.error, "dropout");
    static const char *const affixes[] = { "continuing_subword_prefix", "end_of_word_suffix" };
    for (size_t i = 0; i < COUNT_OF(affixes); i++)
        if (field_text(fields, affixes[i]).length > 0)
            return unsupported(fields.error, "%s", affixes[i]);
    return fields_only(fields, "type vocab merges dropout continuing_subword_prefix "
                               "end_of_word_suffix unk_token fuse_unk byte_fallback ignore_merges");
}

/* The reference merges by ids, so it would take two tokens with one id for each other. */
static bool take_id(const struct node *token, uint8_t *taken, struct toon_error *error)
{
    const uint64_t id = token->type == TOON_NUMBER ? digits_value(node_text(token), 10) : MOST_ID;
    if (id >= MOST_ID || taken[id / 8] >> id % 8 & 1)
        return error_set(error, TOON_EOPTION, "the token '%.*s' has no id of its own below %d",
                         SPAN_QUOTED(name_text(token->name)), MOST_ID);
    taken[id / 8] |= (uint8_t)(1U << id % 8);
    return true;
}

static bool is_byte_token(struct span spelling)
{
    return spelling.length == strlen("<0x00>") && span_starts(spelling, "<0x") &&
           span_ends(spelling, ">");
}

/* The reference would drop the byte, or count a run of them as one unknown token. */
static bool check_every_byte(const struct model *model, const struct node *vocab)
{
    bool has[256] = { false };
    for (const struct span *token = model->tokens; token < model->tokens + model->count; token++)
        has[(uint8_t)token->text[0]] |= token->length == 1;
    if (has_metaspace(model->steps) && !has[' '])
        return unsupported(model->tree->error, "a vocab without '" METASPACE "'");
    NODE_EACH (token, vocab) {
        const struct span name = name_text(token->name);
        if (model->steps->byte_level || !is_byte_token(name))
            continue;
        const struct span digits = span_inside(name, strlen("<0x"), strlen(">"));
        if (span_strip(digits, "0123456789ABCDEF").length == 0)
            has[digits_value(digits, 16)] = true;
    }
    for (unsigned byte = 0; byte <= 0xF4; byte++)
        if (!has[byte] && byte != 0xC0 && byte != 0xC1)
            return unsupported(model->tree->error, "a vocab with no token for the byte 0x%02X",
                               byte);
    return true;
}

bool model_read(struct model *model, struct members_of fields)
{
    const struct node *const vocab = field(fields, "vocab");
    struct toon_error *const error = fields.error;
    model->merges = field(fields, "merges");
    model->ignores_merges = field_flag(fields, "ignore_merges", false);
    if (!model->steps->byte_level && !field_flag(fields, "byte_fallback", false))
        return unsupported(error, "BPE with neither ByteLevel nor byte_fallback");
    if (model->ignores_merges && model->steps->splitting == SPLIT_AT_SEAMS)
        return unsupported(error, "ignore_merges without a Split");
    if (vocab->length > MOST_TOKENS || model->merges->length > MOST_MERGES)
        return unsupported(error, "a model of more than %d tokens or %d merges", MOST_TOKENS,
                           MOST_MERGES);

    uint8_t *const ids = tree_allocate(model->tree, MOST_ID / 8, 1);
    model->tokens = tree_allocate(model->tree, vocab->length + 1, sizeof *model->tokens);
    size_t total = 0;
    NODE_EACH (token, vocab) {
        const struct span spelling = name_text(token->name);
        if (error_failed(error) || !take_id(token, ids, error))
            return false;
        if (spelling.length > LONGEST_TOKEN || (total += spelling.length) > MOST_TOKEN_TEXT)
            return unsupported(error,
                               "a token of more than %d bytes, or a vocab of more than %d MiB,",
                               LONGEST_TOKEN, MOST_TOKEN_TEXT >> 20);
        char text[LONGEST_TOKEN];
        const struct node copy =
            tree_string(model->tree, (struct span){ text, decode(model->steps, spelling, text) });
        if (copy.length > 0)
            model->tokens[model->count++] = node_text(&copy);
    }
    return !error_failed(error) && check_every_byte(model, vocab);
}

/* A merge is two strings, or one with a space between them. */
static bool sides_of(const struct node *merge, struct span sides[2])
{
    if (merge->type == TOON_STRING) {
        const struct span both = node_text(merge);
        const char *const space = span_find(both, ' ');
        if (!space)
            return false;
        sides[0] = span_between(both.text, space);
        sides[1] = span_between(space + 1, span_end(both));
        return true;
    }
    if (merge->type != TOON_ARRAY || merge->length != 2 || merge->items[0].type != TOON_STRING ||
        merge->items[1].type != TOON_STRING)
        return false;
    sides[0] = node_text(merge->items);
    sides[1] = node_text(merge->items + 1);
    return true;
}

/* The vocabulary's ranks are still the tokens' indexes. */
static bool list_merges(const struct model *model, const struct vocabulary *vocabulary,
                        uint32_t *heads, struct merge_list *lists)
{
    struct toon_error *const error = model->tree->error;
    char text[LONGEST_TOKEN + GRAM_BYTES] = "";
    for (uint32_t number = 1; number <= model->merges->length; number++) {
        struct span sides[2];
        if (!sides_of(model->merges->items + number - 1, sides) ||
            sides[0].length + sides[1].length > LONGEST_TOKEN)
            return error_set(error, TOON_EOPTION, "merge %u is not a pair of tokens", number);
        if (!model->steps->byte_level && (is_byte_token(sides[0]) || is_byte_token(sides[1])))
            return unsupported(error, "a merge of byte_fallback's tokens");
        const size_t left = decode(model->steps, sides[0], text);
        const size_t right = decode(model->steps, sides[1], text + left);
        if (left == 0 || right == 0)
            continue;
        const uint32_t index = vocabulary_rank(vocabulary, text, left + right);
        if (index == NO_RANK || vocabulary_rank(vocabulary, text, left) == NO_RANK ||
            vocabulary_rank(vocabulary, text + left, right) == NO_RANK)
            return error_set(error, TOON_EOPTION, "merge %u needs a token that the vocab lacks",
                             number);
        lists[number] = (struct merge_list){ heads[index], (uint32_t)left };
        heads[index] = number;
    }
    return true;
}

/* Every shorter token has its rank. NO_RANK if merging never makes this one. */
static uint32_t rank_of(const struct model *model, const struct vocabulary *vocabulary,
                        struct span token, uint32_t number, const struct merge_list *lists)
{
    if (token.length == (vocabulary->by_characters ? character_size(*token.text) : 1))
        return 0;
    /* Splitting before each space is the same as having no token across one. */
    if (number == 0 ||
        (model->steps->splits_before_spaces && span_find(span_inside(token, 1, 0), ' ')))
        return NO_RANK;
    const struct merged merged = merge_long(vocabulary, token.text, token.length);
    if (merged.parts == 0)
        error_memory(model->tree->error);
    while (number > 0 && lists[number].first_size != merged.first_size)
        number = lists[number].next;
    return merged.parts == 2 && number > 0 ? number : NO_RANK;
}

/* The tokens' indexes, shortest first. */
static uint32_t *sort_by_length(const struct model *model)
{
    uint32_t *const order = tree_allocate(model->tree, model->count, sizeof *order);
    uint32_t places[LONGEST_TOKEN + 2] = { 0 };
    for (uint32_t i = 0; i < model->count; i++)
        places[model->tokens[i].length + 1]++;
    for (size_t i = 1; i < COUNT_OF(places); i++)
        places[i] += places[i - 1];
    for (uint32_t i = 0; order && i < model->count; i++)
        order[places[model->tokens[i].length]++] = i;
    return order;
}

bool model_compile(const struct model *model, struct vocabulary *vocabulary,
                   uint8_t pairs[256][256])
{
    struct tree *const tree = model->tree;
    const enum toon_status status = vocabulary_build(vocabulary, model->tokens, model->count);
    if (status != TOON_OK)
        return status == TOON_ENOMEM ? error_memory(tree->error)
                                     : unsupported(tree->error, "a vocab whose hashes collide");
    vocabulary->by_characters = !model->steps->byte_level;
    uint32_t *const heads = tree_allocate(tree, model->count, sizeof *heads);
    struct merge_list *const lists = tree_allocate(tree, model->merges->length + 1, sizeof *lists);
    const uint32_t *const order = sort_by_length(model);
    if (!heads || !lists || !order || !list_merges(model, vocabulary, heads, lists))
        return false;

    for (uint32_t i = 0; i < model->count; i++)
        vocabulary_set_rank(vocabulary, model->tokens[i],
                            model->ignores_merges ? UNMERGED_RANK : NO_RANK);
    for (uint32_t i = 0; i < model->count; i++) {
        const struct span token = model->tokens[order[i]];
        const uint32_t rank = rank_of(model, vocabulary, token, heads[order[i]], lists);
        if (rank == NO_RANK)
            continue;
        vocabulary_set_rank(vocabulary, token, rank);
        for (size_t at = 1; at < token.length; at++)
            pairs[(uint8_t)token.text[at - 1]][(uint8_t)token.text[at]] |= PAIR_IN_TOKEN;
    }
    for (size_t i = 0; i < (size_t)256 * 256; i++)
        pairs[i / 256][i % 256] |= utf8_is_continuation((char)(i % 256)) ? PAIR_IN_TOKEN : 0;
    return !tree_failed(tree);
}
