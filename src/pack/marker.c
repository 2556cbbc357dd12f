#include "pack/marker.h"

#include "base/utf8.h"

const char *marker_start(struct span key)
{
    if (key.length < sizeof "(=)" - 1 || key.text[key.length - 1] != ')')
        return NULL;
    const char *open = span_end(key) - 1;
    while (open > key.text && *open != '(')
        open--;
    return open[0] == '(' && open[1] == '=' && (open == key.text || open[-1] == ' ') ? open : NULL;
}

bool marker_is_present(struct span key)
{
    return marker_start(key) != NULL;
}

size_t marker_argument_length(struct span text)
{
    size_t length = 0;
    while (length < text.length && (uint8_t)text.text[length] >= ' ' &&
           !strchr("(;", text.text[length]))
        if (++length > MARKER_LONGEST_ARGUMENT)
            return utf8_boundary(text.text, MARKER_LONGEST_ARGUMENT);
    return length;
}

struct label label_add(struct tree *tree, struct label label, const char *word,
                       struct span argument)
{
    const struct span parts[] = { span_of(label.words ? label.words : ""),
                                  span_of(label.words ? BETWEEN_WORDS : ""),
                                  span_of(word),
                                  argument,
                                  { "", 1 } };
    label.words = tree_join(tree, parts, COUNT_OF(parts)).text;
    return label;
}

struct name *label_key(struct tree *tree, struct label label)
{
    if (!label.words && label.name && marker_is_present(name_text(label.name)))
        label.words = WORD_LITERAL;
    if (!label.words)
        return label.name;
    const struct span parts[] = { label.name ? name_text(label.name) : span_of(""),
                                  span_of(label.name ? " (=" : "(="), span_of(label.words),
                                  span_of(")") };
    const struct node key = tree_join(tree, parts, COUNT_OF(parts));
    return tree_name(tree, node_text(&key));
}
