/* The tables that the programs in generate/ write during the build. */
#ifndef TOKENS_TABLES_H
#define TOKENS_TABLES_H

#include "tokens/classes.h"
#include "tokens/tokenizer.h"
#include "tokens/vocabulary.h"

extern const struct class_table tokens_classes;
extern const struct vocabulary tokens_o200k_base, tokens_cl100k_base;

extern const struct tokenizer tokenizers[TOON_CLAUDE_4_7 + 1];

#endif
