#include "facts/reading.h"

#include "facts/grammar.h"
#include "tree/tree.h"

#define WORDS(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

/* A slot of the prompt's template, such as `<title>`. */
static bool is_placeholder(const struct node *fact, enum fact_field field)
{
    const char *const name = fact_field_names[field];
    const struct span text = node_text(node_member(fact, span_of(name)));
    return span_is_between(text, '<', '>') || span_is_between(text, '[', ']') ||
           span_is_between(text, '{', '}') || span_is(text, "...") || span_is(text, "…") ||
           span_is(text, name);
}

static bool finish_fact(struct tape *tape, struct node *fact, struct toon_error *fault)
{
    if (is_placeholder(fact, FACT_TITLE) && is_placeholder(fact, FACT_SUMMARY))
        return error_set(fault, TOON_EINPUT, "it is the prompt's template");
    cJSON *const tree = tree_from_tape(fact, fault);
    const bool normal = tree && fact_normalise(tree, fault) && tree_to_tape(tape, tree, fact);
    cJSON_Delete(tree);
    return normal;
}

static const struct schema text = { .refused = SCHEMA_ONLY(SCHEMA_STRING) };
static const struct schema title = { .refused = SCHEMA_ONLY(SCHEMA_STRING), .example = "<title>" };
static const struct schema summary = { .refused = SCHEMA_ONLY(SCHEMA_STRING),
                                       .example = "<summary>" };
static const struct schema source = { .refused = SCHEMA_ONLY(SCHEMA_STRING),
                                      .example = "<source>" };
static const struct schema tags = { .refused = SCHEMA_ONLY(SCHEMA_ARRAY),
                                    .item = &text,
                                    .comma_list = true,
                                    .example = "<tag>,<tag>" };
static const struct schema score = { .refused = SCHEMA_ONLY(SCHEMA_NUMBER),
                                     .minimum = WORDS("0"),
                                     .maximum = WORDS("1") };

static const struct schema_property properties[FACT_FIELDS] = {
    [FACT_TITLE] = { WORDS("title"), &title, true, NULL },
    [FACT_SUMMARY] = { WORDS("summary"), &summary, true, "description" },
    [FACT_SOURCE] = { WORDS("source"), &source, false, NULL },
    [FACT_TAGS] = { WORDS("tags"), &tags, false, "tag keywords key_concepts" },
    [FACT_SCORE] = { WORDS("relevance_score"), &score, true, "score relevance" },
};

const struct schema fact_schema = { .refused = SCHEMA_ONLY(SCHEMA_OBJECT),
                                    .properties = properties,
                                    .property_count = FACT_FIELDS,
                                    .finish = finish_fact };
const struct schema facts_schema = { .refused = SCHEMA_ONLY(SCHEMA_ARRAY),
                                     .item = &fact_schema,
                                     .key = FACTS_KEY };

bool facts_read_reply(struct tape *tape, struct toon_source reply, struct reply_options options,
                      struct node *facts, struct reply_report *report)
{
    struct fact_grammar context = { 0 };
    options.schema = &facts_schema;
    options.grammar = &(struct reply_grammar){ open_fact_table, score_is_never_whole, &context };
    options.may_be_blank = options.keeps_paths = true;
    const bool read = reply_read(tape, reply, &options, facts, report);
    fact_grammar_free(&context);
    return read;
}
