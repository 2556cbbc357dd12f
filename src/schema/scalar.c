/* The readings of a scalar that are certain once its schema is known. */
#include "base/names.h"
#include "base/number.h"
#include "schema/coerce.h"

static struct node number_of(struct coercer *coercer, struct span text)
{
    struct buffer *const canonical = &coercer->scratch;
    if (!number_canonical(text.text, text.length, canonical))
        error_memory(coercer->tree->error);
    return tree_number(coercer->tree, (struct span){ canonical->bytes, canonical->length });
}

static struct node as_text(const struct node *written)
{
    struct node text = node_named(NULL, *written);
    text.written = WRITTEN_TYPED;
    return text;
}

struct node scalar_as_toon(struct coercer *coercer, const struct node *written)
{
    if (written->type == TOON_NUMBER)
        return number_of(coercer, node_text(written));
    if (!is_bare(written))
        return as_text(written);
    const enum toon_event_type literal = literal_type(written->text, written->length);
    if (literal != TOON_STRING)
        return node_of(literal);
    return number_is_valid(written->text, written->length) ? number_of(coercer, node_text(written))
                                                           : as_text(written);
}

/* A mark on one side only may have opened before the row's first cell. */
static struct span without_marks(struct span text)
{
    text = span_trim(text);
    while (text.length > 2 && byte_is_among(text.text[0], "*`\"") &&
           text.text[0] == text.text[text.length - 1])
        text = span_inside(text, 1, 1);
    return text;
}

bool number_spell(struct span text, bool percent_too, char number[NUMBER_SPELLING_SIZE])
{
    text = without_marks(text);
    const bool percent = percent_too && span_ends(text, "%");
    text = span_trim(span_inside(text, 0, percent));
    if (text.length + sizeof "0e-2" > NUMBER_SPELLING_SIZE)
        return false;
    char *at = number;
    if (span_take(&text, "-") || span_take(&text, "−"))
        *at++ = '-';
    else
        span_take(&text, "+");
    if (span_starts(text, "."))
        *at++ = '0';
    while (text.length > 1 && text.text[0] == '0' && is_digit(text.text[1]))
        text = span_inside(text, 1, 0);
    memcpy(at, text.text, text.length);
    memcpy(at + text.length, percent ? "e-2" : "\0\0\0", sizeof "e-2");
    return !span_starts(text, "-") && !span_find(text, '\0') &&
           number_is_valid(number, strlen(number));
}

/* Elsewhere `85%` could be 85 as well. */
static bool is_fraction(const struct schema *number)
{
    const struct span most = number->maximum.text ? number->maximum : number->below;
    return most.text && number_compare(most, span_of("1")) <= 0;
}

static bool read_number(struct coercer *coercer, const struct schema *schema,
                        const struct node *written, struct node *value)
{
    const struct schema *const form = schema_only_form(schema, SCHEMA_NUMBER);
    const bool fraction = form && is_fraction(form);
    char number[NUMBER_SPELLING_SIZE];
    if (!schema_names(schema, SCHEMA_NUMBER) || !number_spell(node_text(written), fraction, number))
        return false;
    *value = number_of(coercer, span_of(number));
    if (!schema_accepts(schema, value, &coercer->work))
        return false;
    if (written->written == WRITTEN_TYPED || !span_is(node_text(written), number))
        coercer->repairs |= fraction ? COERCED_FRACTION : COERCED_SPELLING;
    return true;
}

static bool read_word(struct span text, struct node *value)
{
    const bool yes = is_among_words(text, "true yes"), no = is_among_words(text, "false no");
    *value = node_of(yes ? TOON_TRUE : no ? TOON_FALSE : TOON_NULL);
    return yes || no || text.length == 0 || is_among_words(text, "null none");
}

/* A hyphen may be a sign, a grade or a range, so it may only stand for a space. */
static bool is_same_choice(struct span text, struct span choice)
{
    bool delicate = span_starts(text, "-") || span_ends(text, "-") || span_starts(choice, "-") ||
                    span_ends(choice, "-");
    for (size_t i = 0; i < text.length; i++)
        delicate |= is_digit(text.text[i]);
    return is_same_word(text, choice) && (!delicate || text.length == choice.length);
}

static bool read_choice(struct coercer *coercer, const struct schema *schema, struct span text,
                        struct node *value)
{
    const struct node *found = NULL;
    SCHEMA_EACH_FORM (form, schema, SCHEMA_STRING) {
        if (!form->choices || !schema_spend(&coercer->work, form->choices->length / 16))
            continue;
        NODE_EACH (choice, form->choices) {
            if (choice->type != TOON_STRING || !is_same_choice(text, node_text(choice)))
                continue;
            if (found)
                return false;
            found = choice;
        }
    }
    if (found)
        *value = tree_string(coercer->tree, node_text(found));
    return found;
}

/* A number that is out of bounds does not get in as text. */
static bool read_text(struct coercer *coercer, const struct schema *schema,
                      const struct node *written, struct node *value)
{
    const struct node typed = scalar_as_toon(coercer, written);
    *value = as_text(written);
    value->type = TOON_STRING;
    if (typed.type == TOON_NULL || typed.type == TOON_STRING ||
        schema_takes(schema, schema_type_of(&typed)) ||
        !schema_accepts(schema, value, &coercer->work))
        return false;
    coercer->repairs |= written->type == TOON_NUMBER ? COERCED_SPELLING : 0;
    return true;
}

bool scalar_coerce(struct coercer *coercer, const struct schema *schema, const struct node *written,
                   struct node *value)
{
    if (written->type != TOON_STRING)
        return written->type == TOON_NUMBER && read_text(coercer, schema, written, value);
    if (read_text(coercer, schema, written, value) || read_number(coercer, schema, written, value))
        return true;
    const struct span text = without_marks(node_text(written));
    const bool settled = (read_choice(coercer, schema, text, value) &&
                          schema_accepts(schema, value, &coercer->work)) ||
                         (read_word(text, value) && schema_names(schema, schema_type_of(value)) &&
                          schema_accepts(schema, value, &coercer->work));
    coercer->repairs |=
        settled && (text.length > 0 || written->written == WRITTEN_TYPED) ? COERCED_SPELLING : 0;
    return settled;
}

/* Without brackets, the commas may be those of a sentence or of `1,200`, or not what parts it. */
static bool has_plain_items(struct span text)
{
    if (span_find(text, ';') || span_find(text, '|') || span_search(text, span_of("，")))
        return false;
    for (size_t i = 1; span_find(text, ',') && i + 1 < text.length; i++) {
        const char *const at = text.text + i;
        if ((*at == ' ' && at[-1] != ',') ||
            (*at == ',' && is_digit(at[-1]) && is_digit(at[1]) && i + 3 < text.length &&
             is_digit(at[2]) && is_digit(at[3])))
            return false;
    }
    return true;
}

bool scalar_as_list(struct coercer *coercer, const struct schema *array, const struct node *written,
                    struct node *list, const char **fault)
{
    struct span rest = span_trim(node_text(written));
    const bool bracketed = span_is_between(rest, '[', ']');
    if (written->type != TOON_STRING || (is_bare(written) && span_is(rest, "null")) ||
        !(bracketed || array->comma_list ||
          (has_plain_items(rest) && !is_among_words(rest, "none n/a -"))))
        return false;
    coercer->repairs |= bracketed ? COERCED_LIST : array->comma_list ? 0 : COERCED_SPELLING;
    rest = span_inside(rest, bracketed, bracketed);
    *list = node_of(TOON_ARRAY);
    while (rest.length > 0) {
        const struct span text = span_trim(take_list_item(&rest));
        const bool quoted = (bracketed || written->written != WRITTEN_PLAIN) && text.length > 0 &&
                            byte_is_among(text.text[0], "\"'`");
        if (quoted &&
            (!span_is_between(text, text.text[0], text.text[0]) || span_find(text, '\\'))) {
            *fault = "a quote in a list is not closed, or holds an escape";
            return false;
        }
        if (list->length > 0 && text.length == 3 && text.text[0] == '0' && text.text[-1] == ',' &&
            is_digit(text.text[-2])) {
            *fault = "a comma in a list may part two values, or the digits of one";
            return false;
        }
        coercer->repairs |= quoted ? COERCED_LIST : 0;
        struct node item = tree_string(coercer->tree, span_inside(text, quoted, quoted));
        item.written = quoted ? WRITTEN_TYPED : array->comma_list ? WRITTEN_PLAIN : WRITTEN_BARE;
        if (item.written == WRITTEN_BARE && is_bare(written) && !bracketed &&
            span_strip(rest, ", ").length == 0)
            item.written = written->written;
        if (text.length > 0 && !tree_append(coercer->tree, list, item))
            return false;
    }
    return true;
}
