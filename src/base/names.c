#include "base/names.h"

/* Takes the next letter or digit, in lower case; 0 at the end. */
static char take_significant(struct span *text)
{
    while (text->length > 0) {
        const char byte = text->text[0];
        *text = span_inside(*text, 1, 0);
        if (is_letter(byte))
            return lower_case(byte);
        if (!byte_is_among(byte, "_-*`\"' "))
            return byte;
    }
    return '\0';
}

bool is_same_word(struct span a, struct span b)
{
    for (;;) {
        const char letter = take_significant(&a);
        if (letter != take_significant(&b))
            return false;
        if (letter == '\0')
            return true;
    }
}

bool is_among_words(struct span text, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (is_same_word(text, (struct span){ words, length }))
            return true;
    }
    return false;
}

struct span take_list_item(struct span *list)
{
    struct span item = { list->text, 0 };
    while (list->length > 0 && !span_take(list, ",") && !span_take(list, "，") &&
           !span_take(list, "、")) {
        *list = span_inside(*list, 1, 0);
        item.length++;
    }
    return item;
}
