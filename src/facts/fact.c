#include "facts/fact.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/names.h"
#include "tree/io.h"

#define WORDS(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

const char *const fact_field_names[FACT_FIELDS] = { "title", "summary", "source", "tags",
                                                    "relevance_score" };

const struct node *fact_get(const struct node *record, enum fact_field field)
{
    return node_member(record, span_of(fact_field_names[field]));
}

double fact_score(struct tree *tree, const struct node *fact)
{
    const struct span terminated[] = { node_text(fact_get(fact, FACT_SCORE)), { "", 1 } };
    return strtod(tree_join(tree, terminated, COUNT_OF(terminated)).text, NULL);
}

static bool check(const struct schema *schema, const struct node *value, const char *name,
                  struct toon_error *fault)
{
    if (schema_accepts_outside(schema, value, &(struct schema_work){ UINT64_MAX, fault }))
        return !span_find(node_text(value), '\0') ||
               error_set(fault, TOON_EINPUT, "%s holds U+0000", name);
    struct buffer wanted = { 0 };
    if (schema_describe(schema, SCHEMA_ANY, false, &wanted))
        error_set(fault, TOON_EINPUT, "%s is not %s", name, wanted.bytes);
    buffer_free(&wanted);
    return error_memory(fault);
}

static bool normalise_scalar(struct tree *tree, enum fact_field field, const struct node *given,
                             struct node *value, struct toon_error *fault)
{
    const struct schema_property *const property = fact_schema.properties + field;
    const bool present = given && given->type != TOON_NULL;
    if (present && !check(property->schema, given, property->name.text, fault))
        return false;
    const struct span text = present ? span_trim(node_text(given)) : span_of("");
    if (text.length == 0 && property->required)
        return error_set(fault, TOON_EINPUT, "%s is %s", property->name.text,
                         given ? "empty" : "missing");
    if (text.length == 0)
        *value = tree_string(tree, span_of("unknown"));
    else if (given->type == TOON_NUMBER)
        *value = tree_canonical_number(tree, node_text(given));
    else
        *value = text.length == given->length ? *given : tree_string(tree, text);
    return true;
}

static bool add_tags(struct tree *tree, struct node *tags, struct node given, bool split,
                     struct toon_error *fault)
{
    if (given.type == TOON_NUMBER) /* a tag such as 2038 */
        given.type = TOON_STRING;
    if (!check(fact_schema.properties[FACT_TAGS].schema->item, &given, "a tag", fault))
        return false;
    for (struct span rest = node_text(&given); rest.length > 0;) {
        const struct span tag = span_trim(split ? take_list_item(&rest) : rest);
        rest.length = split ? rest.length : 0;
        if (tag.length > 0 && !tree_append(tree, tags, tree_string(tree, tag)))
            return error_memory(fault);
    }
    return true;
}

static bool normalise_tags(struct tree *tree, const struct node *given, struct node *tags,
                           struct toon_error *fault)
{
    *tags = node_of(TOON_ARRAY);
    if (!node_is(given, TOON_ARRAY))
        return !given || given->type == TOON_NULL || add_tags(tree, tags, *given, true, fault);
    NODE_EACH (tag, given)
        if (!add_tags(tree, tags, *tag, false, fault))
            return false;
    return true;
}

static bool count_bytes(void *context, const char *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)context += size;
    return true;
}

static bool check_size(const struct node *fact, struct toon_error *fault)
{
    size_t size = 0;
    if (node_size(fact, FACT_MAX_BYTES) <= FACT_MAX_BYTES / UNICODE_ESCAPE)
        return true;
    return tree_write_json(fact, (struct toon_sink){ count_bytes, &size }, TOON_JSON_COMPACT,
                           fault) &&
           (size <= FACT_MAX_BYTES ||
            error_set(fault, TOON_ELIMIT, "it passes the limit of 64 KiB for one fact"));
}

bool fact_normalise(struct tree *tree, struct node *fact, struct toon_error *fault)
{
    struct node normal;
    if (fact->type != TOON_OBJECT)
        return error_set(fault, TOON_EINPUT, "it is not an object");
    if (!tree_container(tree, TOON_OBJECT, (size_t)fact->length + FACT_FIELDS, &normal))
        return error_memory(fault);
    for (enum fact_field field = 0; field < FACT_FIELDS; field++) {
        const struct node *const given = fact_get(fact, field);
        struct node value = node_of(TOON_NULL);
        if (!(field == FACT_TAGS ? normalise_tags(tree, given, &value, fault)
                                 : normalise_scalar(tree, field, given, &value, fault)))
            return false;
        node_add(&normal, node_named(tree_name(tree, fact_schema.properties[field].name), value));
    }
    NODE_EACH (member, fact)
        if (!schema_property(&fact_schema, name_text(member->name), NULL))
            node_add(&normal, *member);
    if (tree_failed(tree))
        return error_memory(fault);
    *fact = node_named(fact->name, normal);
    return check_size(fact, fault);
}

/* A slot of the prompt's template, such as `<title>`. */
static bool is_placeholder(const struct node *fact, enum fact_field field)
{
    const struct span text = node_text(fact_get(fact, field));
    return span_is_between(text, '<', '>') || span_is_between(text, '[', ']') ||
           span_is_between(text, '{', '}') || span_is(text, "...") || span_is(text, "…") ||
           span_is(text, fact_field_names[field]);
}

static bool finish_written_fact(struct tree *tree, struct node *fact, struct toon_error *fault)
{
    if (is_placeholder(fact, FACT_TITLE) && is_placeholder(fact, FACT_SUMMARY))
        return error_set(fault, TOON_EINPUT, "it is the prompt's template");
    return fact_normalise(tree, fact, fault);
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
                                    .finish = finish_written_fact };
const struct schema facts_schema = { .refused = SCHEMA_ONLY(SCHEMA_ARRAY),
                                     .item = &fact_schema,
                                     .key = FACTS_KEY };
