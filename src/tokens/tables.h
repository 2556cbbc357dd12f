/* The tables that the programs in generate/ write during the build. */
#ifndef TOKENS_TABLES_H
#define TOKENS_TABLES_H

#include "tokens/classes.h"
#include "tokens/tokenizer.h"
#include "tokens/vocabulary.h"

/* The assembler defines it, so it has the prefix that the build gives to other private names. */
extern const struct class_table toon__classes;

extern const struct tokenizer tokenizers[TOON_CLAUDE_4_7 + 1];

#endif
