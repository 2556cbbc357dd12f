/* Reading well-formed text by the classes of its characters. */
#ifndef TOKENS_CHARACTER_H
#define TOKENS_CHARACTER_H

#include "tokens/tables.h"

struct character {
    uint8_t class; /* 0 at the end of the text */
    const char *next;
};

ALWAYS_INLINE uint8_t class_of(uint32_t code)
{
    return toon__classes
        .pages[toon__classes.page_of[code / CLASS_PAGE_SIZE]][code % CLASS_PAGE_SIZE];
}

ALWAYS_INLINE enum composition composition_of(uint32_t code)
{
    const uint8_t page = toon__classes.composition_page_of[code / CLASS_PAGE_SIZE];
    return toon__classes.pages[page][code % CLASS_PAGE_SIZE];
}

ALWAYS_INLINE struct character character_at(const char *at, const char *end)
{
    if (at == end)
        return (struct character){ 0, at };
    if ((uint8_t)*at < 0x80)
        return (struct character){ toon__classes.pages[0][(uint8_t)*at], at + 1 };
    const uint8_t class = class_of(take_code(&at));
    return (struct character){ class, at };
}

ALWAYS_INLINE const char *skip_class(const char *at, const char *end, uint8_t class)
{
    for (struct character c; (c = character_at(at, end)).class & class;)
        at = c.next;
    return at;
}

#endif
