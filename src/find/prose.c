#include "find/prose.h"

#include "base/names.h"

bool text_ends_sentence(struct span text)
{
    text = span_trim(text);
    return span_ends(text, "。") ||
           (text.length > 0 && byte_is_among(text.text[text.length - 1], ".!?:"));
}

bool text_is_prose(struct span text)
{
    return text_ends_sentence(text) || span_count(text, ' ') >= 2;
}

bool text_is_pipe_row(struct span text)
{
    size_t pipes = 0;
    for (size_t i = 0; i < text.length; i++)
        pipes += text.text[i] == '|' && (i == 0 || text.text[i - 1] != '<') &&
                 (i + 1 == text.length || text.text[i + 1] != '>');
    const bool spaced = span_search(text, span_of(" | ")) && !span_ends(text, "}:");
    return pipes >= 2 &&
           (spaced || (!span_search(text, span_of("]:")) && !span_search(text, span_of("|]"))));
}

bool key_is_sentence(struct span key)
{
    enum { MOST_WORDS_OF_A_NAME = 5 };
    const size_t words = span_count(key, ' ') + 1;
    if (words == 1 || key.text[0] == '"')
        return false;
    if (words > MOST_WORDS_OF_A_NAME || byte_is_among(key.text[0], "(>_"))
        return true;
    for (struct span rest = key; rest.length > 0;) {
        const char *const space = span_find(rest, ' ');
        const struct span word = space ? span_between(rest.text, space) : rest;
        if ((space && text_ends_sentence(word) && !is_capital(key.text[0])) ||
            (rest.text == key.text && is_among_words(word, "here heres sure ok. sure! done.")) ||
            (is_capital(key.text[0]) && (rest.text == key.text || words > 2) &&
             is_among_words(word, "the are was were i we you my this these following below")) ||
            (is_capital(key.text[0]) && words > 2 && is_among_words(word, "is as it that")))
            return true;
        rest = span_inside(rest, word.length + (space != NULL), 0);
    }
    return false;
}

bool key_is_aside(struct span key)
{
    return is_among_words(key, "sure ok okay sorry certainly hint update note notes nb ps p.s. "
                               "remark caveat disclaimer explanation tip "
                               "important warning edit correction reasoning assumption assumptions "
                               "output answer finalanswer response");
}
