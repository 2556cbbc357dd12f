/* The assembler copies the tables in: as C initialisers they would take minutes to compile. They
 * hold no pointers, so the loader has nothing to do, and only the pages in use are ever read.
 * TOKEN_TABLES is the folder that holds them, as a string. */
#include "tokens/tables.h"

#ifdef __APPLE__
#define BEGIN_SYMBOL(name) ".pushsection __TEXT,__const\n.globl _" name "\n.balign 64\n_" name ":\n"
#define END_SYMBOL(name) ".popsection\n"
#else
#define BEGIN_SYMBOL(name)                                                                         \
    ".pushsection .rodata\n.globl " name "\n.hidden " name "\n.balign 64\n" name ":\n"
#define END_SYMBOL(name) ".size " name ", . - " name "\n.popsection\n"
#endif

#define INCLUDE_FILE(name) ".incbin \"" TOKEN_TABLES "/" name ".bin\"\n"
#define EMBED(name)                                                                                \
    __asm__(BEGIN_SYMBOL("toon__" name) INCLUDE_FILE(name) END_SYMBOL("toon__" name))

EMBED("classes");

#ifdef TOKEN_TABLES_OF_OPENAI
EMBED("o200k_base");
EMBED("cl100k_base");
extern const char toon__o200k_base[], toon__cl100k_base[];
#define OF_OPENAI(table) (table)
#else
#define OF_OPENAI(table) NULL
#endif

#ifdef TOKEN_TABLES_OF_CLAUDE
EMBED("claude_3");
EMBED("claude_4_7");
extern const char toon__claude_3[], toon__claude_4_7[];
#define OF_CLAUDE(table) (table)
#else
#define OF_CLAUDE(table) NULL
#endif

const struct tokenizer tokenizers[] = {
    [TOON_O200K_BASE] = { &tokens_by_merging, OF_OPENAI(toon__o200k_base), RULES_O200K },
    [TOON_CL100K_BASE] = { &tokens_by_merging, OF_OPENAI(toon__cl100k_base), RULES_CL100K },
    [TOON_CLAUDE_3] = { &tokens_by_tiling, .vocabulary = OF_CLAUDE(toon__claude_3) },
    [TOON_CLAUDE_4_7] = { &tokens_by_tiling, .vocabulary = OF_CLAUDE(toon__claude_4_7) },
};
