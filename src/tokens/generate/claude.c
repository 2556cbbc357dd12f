/* Writes the table that tokens/claude/vocabulary.h describes, from one of ctok's files.
 *
 * Usage: claude <pieces.json >table.bin */
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>

#include "tokens/generate/claude_characters.h"

enum { LONGEST_FILE = 16 << 20, LONGEST_PIECE = 128, MOST_PIECES = 1 << 16, MARKS = 0x110000 };

/* A mark's code is MARKS and its symbol. */
struct piece {
    uint32_t codes[LONGEST_PIECE + 1];
    size_t length;
};

static struct piece pieces[MOST_PIECES];
static size_t piece_count;
static struct character_facts facts[CODE_POINTS];
static uint16_t symbols[CODE_POINTS];
static bool joins[CODE_POINTS], is_piece[CODE_POINTS], in_longer_piece[CODE_POINTS];
static uint8_t
    is_prefix[1 << 24]; /* by the two or three bytes of a token that is part of a character */
static uint32_t slots[1 << MOST_SLOT_BITS];

static void require(bool holds, const char *fault)
{
    if (!holds) {
        fprintf(stderr, "claude: %s\n", fault);
        exit(EXIT_FAILURE);
    }
}

/* Marks are spelled ⟨bow⟩ and so on, and the bytes of those brackets ⟨0xE2⟩. */
static struct piece *add_piece(const char *spelling)
{
    static const char *const marks[] = { [BEGIN_WORD] = "⟨bow⟩", "⟨eow⟩", "⟨shift⟩", "⟨caps⟩" };
    require(piece_count < MOST_PIECES, "too many pieces");
    struct piece *const piece = pieces + piece_count++;
    while (*spelling) {
        uint32_t mark = BEGIN_WORD;
        while (mark < COUNT_OF(marks) && strncmp(spelling, marks[mark], strlen(marks[mark])) != 0)
            mark++;
        uint8_t bytes[5] = { 0 };
        size_t escaped = 0;
        for (; escaped < 3 && strncmp(spelling, "⟨0x", strlen("⟨0x")) == 0;
             spelling += strlen("⟨0xE2⟩"))
            bytes[escaped++] = (uint8_t)strtoul(spelling + strlen("⟨0x"), NULL, 16);
        int32_t code = (int32_t)(MARKS + mark);
        const utf8proc_ssize_t size =
            mark < COUNT_OF(marks)
                ? (utf8proc_ssize_t)strlen(marks[mark])
                : utf8proc_iterate(escaped ? bytes : (const uint8_t *)spelling, -1, &code);
        require(size > 0 && piece->length < LONGEST_PIECE, "a piece is too long, or not UTF-8");
        spelling += escaped ? 0 : size;
        piece->codes[piece->length++] = (uint32_t)code;
    }
    return piece;
}

static void read_pieces(const cJSON *groups)
{
    for (const cJSON *group = groups->child; group; group = group->next) {
        for (const cJSON *entry = group->child; entry; entry = entry->next) {
            if (strcmp(group->string, "bytes_fallback") == 0) {
                is_prefix[strtoul(entry->string, NULL, 16) % COUNT_OF(is_prefix)] = true;
                continue;
            }
            add_piece(entry->string);
            if (strcmp(group->string, "contractions") == 0) {
                struct piece *const closed = add_piece(entry->string);
                closed->codes[closed->length++] = MARKS + END_WORD;
            }
        }
    }
}

/* The fewest tokens for its bytes. */
static uint16_t cost_by_bytes(uint32_t code)
{
    uint8_t bytes[4];
    const size_t length = (size_t)utf8proc_encode_char((int32_t)code, bytes);
    uint16_t costs[5] = { 0 };
    for (size_t end = 1; end <= length; end++) {
        costs[end] = costs[end - 1] + 1;
        for (size_t start = end - 1, value = bytes[start]; start > 0 && end - start < 3;) {
            start--;
            value |= (size_t)bytes[start] << 8 * (end - start - 1);
            if (is_prefix[value] && costs[start] + 1 < costs[end])
                costs[end] = costs[start] + 1;
        }
    }
    return costs[length];
}

static uint32_t symbol_of(uint32_t code)
{
    static uint16_t next = FIRST_CHARACTER_SYMBOL;
    if (code < MARKS && symbols[code] == 0) {
        require(next < 1 << SYMBOL_BITS, "too many different characters");
        symbols[code] = next++;
    }
    return code < MARKS ? symbols[code] : code - MARKS;
}

/* Returns false if the slots get crowded. */
static bool build_trie(uint32_t bits)
{
    size_t used = 0;
    memset(slots, 0, sizeof slots);
    slots[ROOT] = SLOT_GOES_ON;
    for (const struct piece *piece = pieces; piece < pieces + piece_count; piece++) {
        uint32_t node = ROOT;
        for (size_t i = 0; i < piece->length; i++) {
            const uint32_t gram = edge_key(node, symbol_of(piece->codes[i]));
            node = edge_slot(slots, bits, gram);
            used += slots[node] == 0;
            slots[node] |= gram | (i + 1 == piece->length ? SLOT_ENDS : SLOT_GOES_ON);
            if (used > (size_t)1 << bits >> 1)
                return false;
        }
    }
    return true;
}

static enum edge edge_of(uint32_t code, bool folds_quotes)
{
    const uint32_t folded = claude_fold(code, folds_quotes);
    const bool is_jamo = code >= 0x1100 && code <= 0x11FF; /* which NFC makes into syllables */
    if (folded == REMOVED || (folded == ' ' && code != ' ') || !survives_nfc(code) || is_jamo)
        return EDGE_UNSTABLE;
    if (joins[code])
        return run_of(code) == RUN_WORD ? EDGE_VOWEL_MARK : EDGE_UNSTABLE;
    switch (run_of(folded)) {
    case RUN_WORD:
        return EDGE_LETTER;
    case RUN_SPACE:
        return code == ' ' ? EDGE_SPACE : code < ' ' ? EDGE_BREAK : EDGE_UNSTABLE;
    case RUN_DIGITS:
        return code < 0x80 ? EDGE_DIGIT : EDGE_UNSTABLE;
    case RUN_PUNCTUATION:
    case RUN_SIGNS:
        return folded == '\'' ? EDGE_APOSTROPHE : EDGE_PUNCTUATION;
    case RUN_ISOLATED:
        return in_longer_piece[code] || traits_of(code, RUN_ISOLATED) & TRAIT_SELECTOR
                   ? EDGE_UNSTABLE
                   : EDGE_INERT;
    default:
        return EDGE_UNSTABLE;
    }
}

static void describe_characters(bool folds_quotes)
{
    enum { THAI_NIKHAHIT = 0x0E4D };
    find_joiners(joins);
    for (const struct piece *piece = pieces; piece < pieces + piece_count; piece++)
        for (size_t i = 0; i < piece->length; i++)
            if (piece->codes[i] < MARKS && piece->length == 1)
                is_piece[piece->codes[i]] = true;
            else if (piece->codes[i] < MARKS)
                in_longer_piece[piece->codes[i]] = true;
    for (uint32_t code = 0; code < CODE_POINTS; code++) {
        const enum run_kind run = run_of(code);
        const bool normal = !joins[code] && survives_nfc(code) &&
                            claude_fold(code, folds_quotes) == code && code != THAI_NIKHAHIT;
        facts[code].priced = priced(symbols[code], is_piece[code] ? 1 : cost_by_bytes(code));
        facts[code].run = run & 15;
        facts[code].edge = edge_of(code, folds_quotes) & 15;
        facts[code].traits = (uint8_t)(traits_of(code, run) | (normal ? TRAIT_NORMAL : 0U));
    }
}

/* Pages that are alike are stored once. */
static void share_pages(struct claude_vocabulary *vocabulary)
{
    for (size_t i = 0; i < CLASS_PAGES; i++) {
        const struct character_facts *const page = facts + i * CLASS_PAGE_SIZE;
        uint16_t found = 0;
        while (found < vocabulary->page_count &&
               memcmp((const char *)vocabulary->pages[found], (const char *)page,
                      sizeof *vocabulary->pages) != 0)
            found++;
        if (found == vocabulary->page_count)
            memcpy(vocabulary->pages[vocabulary->page_count++], page, sizeof *vocabulary->pages);
        vocabulary->page_of[i] = found;
    }
}

int main(void)
{
    static char text[LONGEST_FILE];
    cJSON *const document = cJSON_ParseWithLength(text, fread(text, 1, sizeof text, stdin));
    const cJSON *const meta = cJSON_GetObjectItem(document, "meta");
    const cJSON *const groups = cJSON_GetObjectItem(document, "tokens");
    struct claude_vocabulary *const vocabulary = calloc(1, sizeof *vocabulary + sizeof facts);
    require(meta && groups && vocabulary, "cannot read the vocabulary");
    vocabulary->folds_quotes = cJSON_IsTrue(cJSON_GetObjectItem(meta, "fold_quotes"));
    vocabulary->marks_all_caps = cJSON_IsNumber(cJSON_GetObjectItem(meta, "allcaps_min"));
    read_pieces(groups);
    for (vocabulary->slot_bits = 8; !build_trie(vocabulary->slot_bits); vocabulary->slot_bits++)
        require(vocabulary->slot_bits < MOST_SLOT_BITS, "too many pieces");
    describe_characters(vocabulary->folds_quotes);
    share_pages(vocabulary);
    fwrite(vocabulary, 1,
           offsetof(struct claude_vocabulary, pages) +
               vocabulary->page_count * sizeof *vocabulary->pages,
           stdout);
    fwrite(slots, sizeof *slots, (size_t)1 << vocabulary->slot_bits, stdout);
    require(!ferror(stdout) && fclose(stdout) == 0, "cannot write the table");
    free(vocabulary);
    cJSON_Delete(document);
    return EXIT_SUCCESS;
}
