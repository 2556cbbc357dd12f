#include "fit/alarm.h"

#include "base/names.h"

enum sense { NO_SENSE, WARNS, TROUBLES, FAILS, EXITS, PASSES, REMARKS, SENSES };

enum { KIND_WORDS = 4 };

/* Single words, and pairs. */
static const char *const phrases[SENSES] = {
    [WARNS] = "warn,warning,warnings,deprecated,deprecation",
    [TROUBLES] =
        "cannot,can t,could not,couldn t,unable,not found,no such,does not,doesn t,did not,"
        "didn t,missing,invalid,undefined,unexpected,expected,received,actual,unknown,"
        "unresolved,unsupported,illegal,mismatch,incorrect,wrong,timeout,conflict,assert,"
        "violation,violations,uninitialized,uninitialised,forbidden,unauthorized,"
        "exceeded,terminated,problem,problems,corrupt,leaked,lost,overflow,deadlock",
    [FAILS] = "error,errors,err,errored,fail,fails,failed,failure,failures,failing,fatal,panic,"
              "panicked,exception,traceback,critical,denied,refused,abort,aborted,aborting,killed,"
              "segmentation,segfault,crash,crashed,assertion,timed out,not ok,caused "
              "by,enoent,eacces,eperm,econnrefused,econnreset,etimedout,eaddrinuse,enospc,sigsegv,"
              "sigabrt,"
              "\u2715,\u2716,\u2717,\u2718,\u00D7,\u274C,\u25CF",
    [EXITS] = "exit code,exit status,exited with,return code",
    [PASSES] = "ok,pass,passed,\u2713,\u2714,\u221A,\u2705",
    [REMARKS] = "note,info,debug,trace,help",
};

static size_t slot_of(const struct lexicon *lexicon, uint32_t hash)
{
    size_t slot = (hash >> 8) % LEXICON_SLOTS;
    while (lexicon->senses[slot] != NO_SENSE && lexicon->hashes[slot] != hash)
        slot = (slot + 1) % LEXICON_SLOTS;
    return slot;
}

/* The first word of a pair is marked, so that other words need one look only. */
enum { STARTS_PAIR = 0x80 };

void lexicon_fill(struct lexicon *lexicon)
{
    struct words words;
    *lexicon = (struct lexicon){ .senses = { NO_SENSE } };
    for (uint8_t sense = WARNS; sense < (uint8_t)SENSES; sense++)
        for (struct span list = span_of(phrases[sense]); list.length > 0;) {
            split_words(take_list_item(&list), &words);
            for (size_t i = 0; i < words.count; i++) {
                const uint32_t hash =
                    i == 0 ? words.at[0].hash : mix(words.at[0].hash, words.at[i].hash);
                const size_t slot = slot_of(lexicon, hash);
                lexicon->hashes[slot] = hash;
                lexicon->senses[slot] |= i + 1 < words.count ? (uint8_t)STARTS_PAIR : sense;
            }
        }
}

static struct span word_text(const struct unit_word *word)
{
    return (struct span){ word->text, word->length };
}

/* The words of one phrase in their field. */
struct phrase {
    const struct unit_word *first, *last;
    struct span before, after;
    enum sense sense;
};

static bool is_type_name(const struct unit_word *word)
{
    const struct span text = word_text(word);
    return (span_ends(text, "Error") && text.length > strlen("Error")) ||
           (span_ends(text, "Exception") && text.length > strlen("Exception"));
}

static struct phrase phrase_at(const struct lexicon *lexicon, struct span text,
                               const struct words *words, const struct unit_word *word)
{
    const uint8_t found = lexicon->senses[slot_of(lexicon, word->hash)];
    const uint8_t paired = found & STARTS_PAIR && word + 1 < words->at + words->count
                               ? lexicon->senses[slot_of(lexicon, mix(word->hash, word[1].hash))]
                               : (uint8_t)NO_SENSE;
    const struct unit_word *const last = word + (paired != NO_SENSE);
    return (struct phrase){ word, last, span_between(text.text, word->text),
                            span_between(last->text + last->length, span_end(text)),
                            (enum sense)((paired ? paired : found) & ~STARTS_PAIR) };
}

static bool is_in_name(const struct phrase *phrase)
{
    const struct span before = phrase->before, after = phrase->after;
    if (before.length > 0 && byte_is_among(span_end(before)[-1], "_/\\.-$@"))
        return !span_ends(before, "..");
    return span_ends(before, "::") || span_starts(after, "::") ||
           (after.length > 1 && byte_is_among(*after.text, "_/\\.-(") &&
            (is_letter(after.text[1]) || after.text[1] == ')'));
}

/* As in `0 failed`, `errors="0"` and `exit code 0`. */
static bool is_denied(const struct phrase *phrase)
{
    if (span_is(phrase->before, "0 ") || span_ends(phrase->before, " 0 ") ||
        span_ends(phrase->before, "no ") || span_ends(phrase->before, "No ") ||
        span_ends(phrase->before, "without ") || span_ends(phrase->before, "should "))
        return true;
    struct span value = phrase->after;
    while (value.length > 0 && byte_is_among(*value.text, "\"':= "))
        value = span_inside(value, 1, 0);
    if (phrase->sense == EXITS && (span_take(&value, "code ") || span_take(&value, "status ")))
        value = span_trim(value);
    if (span_take(&value, "0"))
        return value.length == 0 || (!is_digit(*value.text) && !is_letter(*value.text) &&
                                     (value.length == 1 || !is_digit(value.text[1])));
    return span_starts(value, "null") || span_starts(value, "false") || span_starts(value, "[]") ||
           span_starts(phrase->after, "\":\"\"") || span_starts(phrase->after, "\": \"\"");
}

static bool is_in_capitals(const struct unit_word *word)
{
    return word->length > 1 && is_capital(word->text[word->length - 1]);
}

static bool is_label(const struct phrase *phrase, const struct words *words)
{
    const bool leads =
        phrase->first == words->at && (!is_small_letter(*phrase->first->text) ||
                                       phrase->last != phrase->first || words->count == 1);
    return leads || is_in_capitals(phrase->first) ||
           (phrase->after.length > 0 && byte_is_among(*phrase->after.text, ":[]!")) ||
           span_ends(phrase->before, ": ") || span_ends(phrase->before, "<");
}

static enum alarm_level level_of(const struct phrase *phrase, const struct words *words)
{
    static const enum alarm_level levels[SENSES] = { [WARNS] = ALARM_WARNING,
                                                     [TROUBLES] = ALARM_TROUBLE,
                                                     [FAILS] = ALARM_MENTION,
                                                     [EXITS] = ALARM_EXIT };
    if (is_in_name(phrase) || is_denied(phrase))
        return ALARM_NONE;
    if (phrase->sense == TROUBLES && phrase->first == words->at && is_capital(*phrase->first->text))
        return ALARM_MENTION;
    return phrase->sense == FAILS && is_label(phrase, words) ? ALARM_ERROR : levels[phrase->sense];
}

/* The verdict on a test stands at an end of its line, or in capitals. */
static bool reports_pass(const struct phrase *phrase, const struct words *words)
{
    return !is_in_name(phrase) && (phrase->first == words->at ||
                                   (is_in_capitals(phrase->first) && phrase->first->length > 2) ||
                                   (phrase->after.length == 0 && span_ends(phrase->before, ". ")));
}

static uint32_t kind_from(const struct unit_word *word, const struct words *words)
{
    uint32_t kind = 0;
    for (size_t taken = 0; taken < KIND_WORDS && word < words->at + words->count; word++)
        if (word->digits == 0) {
            kind = mix(kind, word->hash);
            taken++;
        }
    return kind;
}

struct alarm find_alarm(const struct lexicon *lexicon, const struct unit_field *field,
                        const struct words *words)
{
    struct alarm alarm = { .level = ALARM_NONE };
    enum alarm_level highest = ALARM_EXIT; /* a line that calls itself a note is no error */
    for (const struct unit_word *word = words->at; word < words->at + words->count; word++) {
        const struct phrase phrase = phrase_at(lexicon, field->text, words, word);
        enum alarm_level level = ALARM_NONE;
        if (phrase.sense == PASSES && alarm.level < ALARM_ERROR && reports_pass(&phrase, words))
            return (struct alarm){ .passes = true };
        if (phrase.sense != NO_SENSE)
            level = level_of(&phrase, words);
        else if (word->length > strlen("Error") && is_type_name(word))
            level = span_starts(phrase.after, ":") || phrase.after.length == 0 ? ALARM_ERROR
                                                                               : ALARM_TROUBLE;
        level = level < highest ? level : highest;
        if (level > alarm.level)
            alarm = (struct alarm){
                level, .kind = kind_from(word + 1, words) + level +
                               (word > words->at && words->at->digits == 0 ? words->at->hash : 0)
            };
        if ((phrase.sense == WARNS || phrase.sense == REMARKS) && is_label(&phrase, words))
            highest = phrase.sense == WARNS ? ALARM_WARNING : ALARM_TROUBLE;
        word = phrase.last;
    }
    return field->kind == FIELD_KEY_OF_NOTHING ? (struct alarm){ .level = ALARM_NONE } : alarm;
}
