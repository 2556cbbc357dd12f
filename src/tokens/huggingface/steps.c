#include "tokens/huggingface/steps.h"

#include "tokens/huggingface/pattern.h"
#include "tokens/tokenizer.h"

#define CONTRACTION "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
#define WORD_START "[^\\r\\n\\p{L}\\p{N}]?"
#define UPPER "[\\p{Lu}\\p{Lt}\\p{Lm}\\p{Lo}\\p{M}]"
#define LOWER "[\\p{Ll}\\p{Lm}\\p{Lo}\\p{M}]"
#define WHITE "|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+"
#define UNCASED(digits)                                                                            \
    CONTRACTION "|" WORD_START "\\p{L}+|" digits "| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*" WHITE
#define CASED(ending, digits)                                                                      \
    WORD_START UPPER "*" LOWER "+" ending "|" WORD_START UPPER "+" LOWER "*" ending "|" digits     \
                     "| ?[^\\s\\p{L}\\p{N}]+[\\r\\n/]*" WHITE
#define BYTE_LEVEL                                                                                 \
    "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+"
#define DIGIT "\\p{N}"
#define DIGITS "\\p{N}+"
#define THREE_DIGITS "\\p{N}{1,3}"

static const char *const patterns_of_rules[][3] = {
    [RULES_CL100K] = { UNCASED(THREE_DIGITS) },
    [RULES_O200K] = { CASED(CONTRACTION "?", THREE_DIGITS) },
    [RULES_QWEN] = { UNCASED(DIGIT) },
    [RULES_MISTRAL] = { CASED("", DIGIT) },
    [RULES_DEEPSEEK] = { THREE_DIGITS, "[\u4E00-\u9FA5\u3040-\u309F\u30A0-\u30FF]+",
                         "[!\"#$%&'()*+,\\-./:;<=>?@\\[\\\\\\]^_`{|}~][A-Za-z]+"
                         "|[^\r\n\\p{L}\\p{P}\\p{S}]?[\\p{L}\\p{M}]+| ?[\\p{P}\\p{S}]+[\r\n]*"
                         "|\\s*[\r\n]+|\\s+(?!\\S)|\\s+" },
};

/* These match every character, and end a piece wherever split_can_cut says. */
static const char *const word_patterns[] = {
    UNCASED(THREE_DIGITS),
    UNCASED(DIGIT),
    CASED(CONTRACTION "?", THREE_DIGITS),
    CASED("", DIGIT),
    BYTE_LEVEL,
    CONTRACTION "|" WORD_START "[\\p{L}\\p{M}]+|\\p{N}| ?[^\\s\\p{L}\\p{M}\\p{N}]+[\\r\\n]*" WHITE,
};

struct reading {
    struct steps *steps;
    struct toon_error *error;
    struct {
        struct span text;
        bool literal;
    } patterns[MOST_PATTERNS];
};

static bool is_word_pattern(struct span pattern)
{
    for (size_t i = 0; i < COUNT_OF(word_patterns); i++)
        if (span_is(pattern, word_patterns[i]))
            return true;
    return false;
}

static struct members_of pattern_fields(struct members_of step)
{
    return (struct members_of){ field(step, "pattern"), "a pattern", step.error };
}

static bool read_normalizer(struct steps *steps, struct members_of step)
{
    const struct span type = field_text(step, "type");
    if (span_is(type, "Sequence")) {
        const struct node *const list = field_of_type(step, "normalizers", TOON_ARRAY);
        for (size_t i = 0; list && i < list->length && !error_failed(step.error); i++)
            read_normalizer(steps, (struct members_of){ list->items + i, step.name, step.error });
        return fields_only(step, "type normalizers");
    }
    if (span_is(type, "NFC")) {
        steps->composes = true;
        return fields_only(step, "type");
    }
    if (span_is(type, "Prepend") && span_is(field_text(step, "prepend"), METASPACE) &&
        !steps->prepends) {
        steps->prepends = true;
        return fields_only(step, "type prepend");
    }
    if (span_is(type, "Replace") && span_is(field_text(pattern_fields(step), "String"), " ") &&
        span_is(field_text(step, "content"), METASPACE)) {
        steps->normalizer_has_metaspace = true;
        return fields_only(step, "type pattern content");
    }
    return unsupported(step.error, "%s normalizer '%.*s'",
                       span_is(type, "Prepend") || span_is(type, "Replace") ? "this use of the"
                                                                            : "the",
                       SPAN_QUOTED(type));
}

static bool add_pattern(struct reading *reading, struct span text, bool literal,
                        bool drops_unmatched)
{
    struct steps *const steps = reading->steps;
    if (steps->pattern_count == MOST_PATTERNS)
        return unsupported(reading->error, "a pre_tokenizer of more than %d splits", MOST_PATTERNS);
    reading->patterns[steps->pattern_count].text = text;
    reading->patterns[steps->pattern_count].literal = literal;
    steps->drops_unmatched[steps->pattern_count++] = drops_unmatched;
    return true;
}

static bool read_split(struct reading *reading, struct members_of step)
{
    const struct members_of pattern = pattern_fields(step);
    if (!fields_only(step, "type pattern behavior invert") || !fields_only(pattern, "String Regex"))
        return false;
    const bool literal = field(pattern, "String"), inverted = field_flag(step, "invert", false);
    const struct span text = field_text(pattern, literal ? "String" : "Regex");
    const struct span behavior = field_text(step, "behavior");
    /* Gemma splits at spaces after it has replaced them all. */
    if (literal && !inverted && span_is(text, " ") && has_metaspace(reading->steps))
        return true;
    if (span_is(behavior, "Isolated"))
        return add_pattern(reading, text, literal, false);
    if (span_is(behavior, "Removed") && inverted)
        return add_pattern(reading, text, literal, literal || !is_word_pattern(text));
    return unsupported(step.error, "a Split with the behavior '%.*s'", SPAN_QUOTED(behavior));
}

static bool read_metaspace(struct steps *steps, struct members_of step)
{
    const struct span scheme = field_text(step, "prepend_scheme");
    if (steps->pre_tokenizer_has_metaspace || !span_is(field_text(step, "replacement"), METASPACE))
        return unsupported(step.error, "this use of the pre_tokenizer 'Metaspace'");
    if (!field_flag(step, "add_prefix_space", true) || span_is(scheme, "never"))
        steps->prefixing = PREFIX_NEVER;
    else if (span_is(scheme, "first"))
        steps->prefixing = PREFIX_FIRST;
    else if (scheme.length == 0 || span_is(scheme, "always"))
        steps->prefixing = PREFIX_ALWAYS;
    else
        return unsupported(step.error, "the prepend_scheme '%.*s'", SPAN_QUOTED(scheme));
    steps->pre_tokenizer_has_metaspace = true;
    steps->splits_before_spaces = field_flag(step, "split", true);
    return fields_only(step, "type replacement str_rep add_prefix_space prepend_scheme split");
}

static bool read_byte_level(struct reading *reading, struct members_of step)
{
    struct steps *const steps = reading->steps;
    steps->byte_level = true;
    if (field_flag(step, "add_prefix_space", false)) {
        if (steps->pattern_count > 0)
            return unsupported(step.error, "add_prefix_space after a split");
        steps->prefixing = PREFIX_ALWAYS;
    }
    return fields_only(step, "type add_prefix_space trim_offsets use_regex") &&
           (!field_flag(step, "use_regex", true) ||
            add_pattern(reading, span_of(BYTE_LEVEL), false, false));
}

static bool read_pre_tokenizer(struct reading *reading, struct members_of step)
{
    const struct span type = field_text(step, "type");
    if (span_is(type, "Sequence")) {
        const struct node *const list = field_of_type(step, "pretokenizers", TOON_ARRAY);
        for (size_t i = 0; list && i < list->length && !error_failed(step.error); i++)
            read_pre_tokenizer(reading,
                               (struct members_of){ list->items + i, step.name, step.error });
        return fields_only(step, "type pretokenizers");
    }
    if (reading->steps->byte_level)
        return unsupported(step.error, "the pre_tokenizer '%.*s' after ByteLevel",
                           SPAN_QUOTED(type));
    if (span_is(type, "Split"))
        return read_split(reading, step);
    if (span_is(type, "Metaspace"))
        return read_metaspace(reading->steps, step);
    if (span_is(type, "ByteLevel"))
        return read_byte_level(reading, step);
    if (span_is(type, "Digits"))
        return fields_only(step, "type individual_digits") &&
               add_pattern(reading,
                           span_of(field_flag(step, "individual_digits", false) ? DIGIT : DIGITS),
                           false, false);
    return unsupported(step.error, "the pre_tokenizer '%.*s'", SPAN_QUOTED(type));
}

/* NULL stands for no pattern. */
static bool pattern_is(const struct reading *reading, size_t i, const char *text)
{
    if (!text || i >= reading->steps->pattern_count)
        return !text && i >= reading->steps->pattern_count;
    return !reading->patterns[i].literal && !reading->steps->drops_unmatched[i] &&
           span_is(reading->patterns[i].text, text);
}

static bool find_rules(const struct reading *reading)
{
    for (size_t rules = 0; rules < COUNT_OF(patterns_of_rules); rules++) {
        const char *const *const wanted = patterns_of_rules[rules];
        if (pattern_is(reading, 0, wanted[0]) && pattern_is(reading, 1, wanted[1]) &&
            pattern_is(reading, 2, wanted[2]) && pattern_is(reading, 3, NULL)) {
            reading->steps->rules = (uint8_t)rules;
            return true;
        }
    }
    return false;
}

/* Nothing is known of where another pattern ends its pieces, or how far ahead it looks. */
static bool patterns_are_cuttable(const struct reading *reading)
{
    bool has_words = false;
    for (size_t i = 0; i < reading->steps->pattern_count; i++) {
        if (!reading->patterns[i].literal && is_word_pattern(reading->patterns[i].text))
            has_words = true;
        else if (!pattern_is(reading, i, DIGIT) && !pattern_is(reading, i, DIGITS) &&
                 !pattern_is(reading, i, THREE_DIGITS))
            return false;
    }
    return has_words;
}

bool steps_read(struct members_of root, struct compiled *compiled, struct buffer *block)
{
    struct steps *const steps = &compiled->steps;
    struct toon_error *const error = root.error;
    struct reading reading = { .steps = steps, .error = error };
    const struct node *const normalizer = field(root, "normalizer");
    const struct node *const pre_tokenizer = field(root, "pre_tokenizer");
    if (normalizer)
        read_normalizer(steps, (struct members_of){ normalizer, "the normalizer", error });
    if (pre_tokenizer)
        read_pre_tokenizer(&reading,
                           (struct members_of){ pre_tokenizer, "the pre_tokenizer", error });
    if (steps->prepends && !steps->normalizer_has_metaspace)
        return unsupported(error, "the normalizer 'Prepend' without 'Replace'");
    if (has_metaspace(steps) && (steps->byte_level || steps->pattern_count > 0))
        return unsupported(error, "%s in text whose spaces are replaced",
                           steps->byte_level ? "ByteLevel" : "a split");

    steps->splitting = steps->pattern_count == 0 ? SPLIT_AT_SEAMS
                       : find_rules(&reading)    ? SPLIT_BY_RULES
                                                 : SPLIT_BY_PATTERNS;
    steps->cuttable = steps->splitting != SPLIT_BY_PATTERNS || patterns_are_cuttable(&reading);
    if (steps->splitting != SPLIT_BY_PATTERNS)
        steps->pattern_count = 0;
    for (size_t i = 0; i < steps->pattern_count && !error_failed(error); i++) {
        compiled->patterns[i] = (uint32_t)block->length;
        pattern_translate(reading.patterns[i].text, reading.patterns[i].literal, block, error);
    }
    return !error_failed(error);
}
