#include "facts/reading.h"

#include "facts/grammar.h"

bool facts_read_reply(struct tree *tree, struct toon_source reply, struct reply_options options,
                      struct node *facts, struct reply_report *report)
{
    struct fact_grammar context = { 0 };
    options.schema = &facts_schema;
    options.grammar = &(struct reply_grammar){ open_fact_table, score_is_never_whole, &context };
    options.may_be_blank = options.keeps_paths = true;
    const bool read = reply_read(tree, reply, &options, facts, report);
    fact_grammar_free(&context);
    return read;
}
