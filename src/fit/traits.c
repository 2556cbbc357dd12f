#include "fit/traits.h"

#include <math.h>

#include "fit/rarity.h"

enum {
    KIND_WORDS = 3,
    COLUMN_SLOTS = 256,
    FEWEST_NUMBERS = 16, /* of a column whose extremes stand out */
    CHANGE_BITS = 1024,
};

struct column {
    uint32_t hash, numbers;
    struct extreme {
        double value;
        uint32_t unit;
    } least, greatest;
};

/* The words that a run of changed lines removes and adds. Those of both sides cancel out. */
struct change {
    uint32_t words[2][CHANGE_BITS / 32];
    uint32_t first; /* or 0 */
};

struct reading {
    const struct unit *unit;
    uint32_t index;
    struct traits *traits;
    size_t kind_words;
    struct rarity rarity;
    struct change change;
    struct lexicon lexicon;
    struct column columns[COLUMN_SLOTS];
    struct words words;
};

/* Only to compare, so it need not be exact. NAN if the text is no plain number. */
static double number_of(struct span text)
{
    const double sign = span_take(&text, "-") ? -1 : 1;
    double value = 0, scale = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (is_digit(text.text[i])) {
            value = value * 10 + (text.text[i] - '0');
            scale *= 10;
        } else if (text.text[i] == '.' && scale == 0) {
            scale = 1;
        } else {
            return NAN;
        }
    }
    return text.length > 0 ? sign * value / (scale > 0 ? scale : 1) : NAN;
}

static void note_number(struct reading *reading, const struct unit_field *field)
{
    const struct extreme number = { number_of(field->text), reading->index };
    struct column *column = NULL;
    for (uint32_t probe = 0; probe < 4 && !column && !isnan(number.value); probe++) {
        column = reading->columns + (field->column + probe) % COLUMN_SLOTS;
        column = column->numbers == 0 || column->hash == field->column ? column : NULL;
    }
    if (!column)
        return;
    if (column->numbers == 0 || number.value < column->least.value)
        column->least = number;
    if (column->numbers == 0 || number.value > column->greatest.value)
        column->greatest = number;
    column->hash = field->column;
    column->numbers++;
}

static void note_change(struct reading *reading)
{
    const struct unit *const line =
        reading->unit - (reading->unit->continues ? reading->index - reading->unit->parent : 0);
    uint32_t *const side = reading->change.words[span_starts(unit_text(line), "+")];
    for (size_t i = 0; i < reading->words.count; i++) {
        const uint32_t bit = mix(reading->words.at[i].hash, 0) % CHANGE_BITS;
        side[bit / 32] |= UINT32_C(1) << bit % 32;
    }
}

static void end_change(struct reading *reading)
{
    struct change *const change = &reading->change;
    uint32_t kind = 0;
    for (size_t i = 0; i < COUNT_OF(change->words[0]); i++)
        kind = mix(kind, change->words[0][i] ^ change->words[1][i]);
    for (uint32_t i = change->first; i < reading->index; i++)
        reading->traits[i].kind = kind;
    *change = (struct change){ .first = 0 };
}

static void read_field(void *context, const struct unit_field *field)
{
    struct reading *const reading = context;
    struct traits *const traits = reading->traits + reading->index;
    const struct words *const words = &reading->words;
    split_words(field->text, &reading->words);
    for (const struct unit_word *word = words->at; word < words->at + words->count; word++) {
        traits->wording = traits->wording * 31 + word->hash;
        if (reading->kind_words < KIND_WORDS && word->digits == 0) {
            reading->kind_words++;
            traits->kind = traits->alarm ? traits->kind : mix(traits->kind, word->hash);
        }
    }
    const struct alarm alarm = find_alarm(&reading->lexicon, field, words);
    if (alarm.level > traits->alarm) {
        traits->alarm = (uint8_t)alarm.level;
        traits->kind = alarm.kind;
    }
    traits->passes |= alarm.passes && field->kind == FIELD_LINE;
    rarity_add(&reading->rarity, field, words);
    if (field->kind == FIELD_CELL)
        note_number(reading, field);
    if (reading->change.first)
        note_change(reading);
}

static char sign_of(const struct unit *unit)
{
    const struct span text = span_trim(unit_text(unit));
    return (char)(span_starts(text, "- ") || span_starts(text, "+ ") ? *text.text : 0);
}

/* A test shows what it expected and what it got as a line removed and a line added. */
static void note_difference(const struct unit *unit, struct traits *traits)
{
    if (!unit->follows || unit->role != ROLE_LINE || unit[-1].role != ROLE_LINE ||
        sign_of(unit) != '+' || sign_of(unit - 1) != '-')
        return;
    for (struct traits *line = traits - 1; line <= traits; line++)
        line->alarm = line->alarm > ALARM_MENTION ? line->alarm : (uint8_t)ALARM_MENTION;
}

bool find_traits(const struct document *document, struct traits *traits)
{
    struct reading *const reading = calloc(1, sizeof *reading);
    if (!reading)
        return false;
    bool found = rarity_open(&reading->rarity, document);
    reading->traits = traits;
    lexicon_fill(&reading->lexicon);
    for (reading->index = 1; found && reading->index < document->count; reading->index++) {
        const struct unit *const unit = reading->unit = document->units + reading->index;
        const bool is_change = unit->role == ROLE_DIFF_CHANGE;
        if (reading->change.first && !is_change && !unit->continues)
            end_change(reading);
        if (is_change && !reading->change.first)
            reading->change.first = reading->index;
        reading->kind_words = 0;
        unit_fields(unit, (struct field_visitor){ read_field, reading });
        note_difference(unit, traits + reading->index);
        found = rarity_end_unit(&reading->rarity);
    }
    if (reading->change.first)
        end_change(reading);
    for (const struct column *column = reading->columns; column < reading->columns + COLUMN_SLOTS;
         column++)
        if (column->numbers >= FEWEST_NUMBERS && column->least.value < column->greatest.value)
            traits[column->least.unit].is_extreme = traits[column->greatest.unit].is_extreme = true;
    if (found)
        rarity_judge(&reading->rarity, document->count - 1);
    for (size_t unit = 1; found && unit < document->count; unit++) {
        const struct rarest rarest = rarity_take(&reading->rarity);
        traits[unit].rarest = rarest.hash;
        traits[unit].surprise = rarest.surprise;
    }
    rarity_close(&reading->rarity);
    free(reading);
    return found;
}
