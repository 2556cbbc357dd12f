/* Turns a .tiktoken file, whose lines are a token in base64 and its rank, into the table that
 * tokens/vocabulary.h describes. The table has the byte order of the machine that writes it.
 *
 * Usage: vocabulary <NAME.tiktoken >NAME.bin */
#include <stdio.h>
#include <stdlib.h>

#include "tokens/vocabulary_build.h"

enum { LONGEST_LINE = 256, MOST_TEXT = 1 << 23 };

static struct span tokens[MOST_TOKENS];
static char text[MOST_TEXT + GRAM_BYTES];
static size_t text_length;

static _Noreturn void fail(const char *reason)
{
    fprintf(stderr, "vocabulary: %s\n", reason);
    exit(EXIT_FAILURE);
}

static struct span decode_token(const char *base64)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t count = strspn(base64, digits);
    const struct span token = { text + text_length, count * 6 / 8 };
    if (token.length == 0 || token.length > MOST_TEXT - text_length)
        fail("a token is empty or too long");
    uint32_t bits = 0, held = 0;
    for (size_t i = 0; i < count; i++) {
        bits = bits << 6 | (uint32_t)(strchr(digits, base64[i]) - digits);
        held += 6;
        if (held >= 8) {
            held -= 8;
            text[text_length++] = (char)(bits >> held & 0xFF);
        }
    }
    return token;
}

static uint32_t read_tokens(void)
{
    uint32_t count = 0;
    for (char line[LONGEST_LINE]; fgets(line, sizeof line, stdin); count++) {
        const char *const space = strchr(line, ' ');
        if (!space || count == MOST_TOKENS || strtoul(space, NULL, 10) != count)
            fail("the input is not a list of tokens in order of rank");
        tokens[count] = decode_token(line);
    }
    if (ferror(stdin) || count == 0)
        fail("cannot read the tokens");
    return count;
}

int main(void)
{
    const uint32_t count = read_tokens();
    const size_t size = vocabulary_size(tokens, count);
    struct vocabulary *const vocabulary = aligned_alloc(_Alignof(struct vocabulary), size);
    if (!vocabulary || vocabulary_build(memset(vocabulary, 0, size), tokens, count) != TOON_OK)
        fail("cannot make the table");
    for (uint32_t rank = 0; rank < count; rank++)
        vocabulary_set_rank(vocabulary, tokens[rank], rank);

    fwrite(vocabulary, 1, size, stdout);
    free(vocabulary);
    if (ferror(stdout) || fclose(stdout) == EOF)
        fail("cannot write the table");
    return EXIT_SUCCESS;
}
