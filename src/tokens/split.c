#include "tokens/split_kernel.h"

void split(const struct tokenizer *tokenizer, const char *text, size_t length,
           struct pieces *pieces)
{
    WIDEST(split)(tokenizer->rules, text, length, pieces);
}
