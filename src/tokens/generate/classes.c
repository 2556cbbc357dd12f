/* Writes the table that tokens/classes.h describes, from utf8proc's categories.
 *
 * tiktoken's patterns know Unicode 16.0, and utf8proc may know an earlier or a later version. The
 * ranges here and in tokens/unicode.h make every one from 14.0 to 17.0 (utf8proc 2.7 to 2.11) give
 * the same table.
 *
 * Usage: classes >classes.bin */
#include "tokens/classes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/compiler.h"
#include "tokens/unicode.h"

enum {
    CAPITAL = CLASS_LETTER | CLASS_UPPER,
    SMALL = CLASS_LETTER | CLASS_LOWER,
    CASELESS = CLASS_LETTER | CLASS_UPPER | CLASS_LOWER,
    MARK = CLASS_SYMBOL | CLASS_UPPER | CLASS_LOWER,
};

/* FNV-1a of the class of each code point in Unicode 16.0. */
#define EXPECTED_CHECKSUM UINT32_C(0xC071D230)

struct range {
    uint32_t first, last;
};

/* What 17.0 added. It also made a caseless letter of this small one. */
enum { PHARYNGEAL_FRICATIVE = 0x295 };
static const struct range added_after_16[] = {
    { 0x0088F, 0x0088F }, { 0x00C5C, 0x00C5C }, { 0x00CDC, 0x00CDC }, { 0x01ACF, 0x01AEB },
    { 0x020C1, 0x020C1 }, { 0x02B96, 0x02B96 }, { 0x0A7CE, 0x0A7CF }, { 0x0A7D2, 0x0A7D2 },
    { 0x0A7D4, 0x0A7D4 }, { 0x0A7F1, 0x0A7F1 }, { 0x0FBC3, 0x0FBD2 }, { 0x0FD90, 0x0FD91 },
    { 0x0FDC8, 0x0FDCE }, { 0x10940, 0x10959 }, { 0x10EC5, 0x10EFB }, { 0x11B60, 0x11B67 },
    { 0x11DB0, 0x11DE9 }, { 0x16EA0, 0x16ED3 }, { 0x16FF2, 0x16FF6 }, { 0x187F8, 0x187FF },
    { 0x18D09, 0x18DF2 }, { 0x1CCFA, 0x1CCFC }, { 0x1CEBA, 0x1CEF0 }, { 0x1E6C0, 0x1E6FF },
    { 0x1F6D8, 0x1F6D8 }, { 0x1F777, 0x1F77A }, { 0x1F8D0, 0x1F8D8 }, { 0x1FA54, 0x1FA57 },
    { 0x1FA8A, 0x1FA8E }, { 0x1FAC8, 0x1FACD }, { 0x1FAEA, 0x1FAEF }, { 0x1FBFA, 0x1FBFA },
    { 0x2B73A, 0x2B73F }, { 0x2CEA2, 0x2CEAD }, { 0x323B0, 0x33479 },
};

/* These hold every character from 10.0 to 16.0 that NFC acts on, and no earlier one that it does.
 */
static const struct range composing_after_9[] = {
    { 0x007FD, 0x007FD }, { 0x00897, 0x0089F }, { 0x008CA, 0x008D3 }, { 0x009FE, 0x009FE },
    { 0x00C3C, 0x00C3C }, { 0x00D3B, 0x00D3C }, { 0x00EBA, 0x00EBA }, { 0x01715, 0x01715 },
    { 0x01ABF, 0x01ACE }, { 0x01DF6, 0x01DFA }, { 0x0A82C, 0x0A82C }, { 0x105C9, 0x105E4 },
    { 0x10D24, 0x10D27 }, { 0x10D69, 0x10D6D }, { 0x10EAB, 0x10EAC }, { 0x10EFD, 0x10EFF },
    { 0x10F46, 0x10F85 }, { 0x11070, 0x11070 }, { 0x1133B, 0x1133B }, { 0x11382, 0x113D0 },
    { 0x1145E, 0x1145E }, { 0x11839, 0x1183A }, { 0x11930, 0x11943 }, { 0x119E0, 0x119E0 },
    { 0x11A34, 0x11A47 }, { 0x11A99, 0x11A99 }, { 0x11D42, 0x11D45 }, { 0x11D97, 0x11D97 },
    { 0x11F41, 0x11F42 }, { 0x1611E, 0x1612F }, { 0x16D63, 0x16D6A }, { 0x16FF0, 0x16FF1 },
    { 0x1E08F, 0x1E08F }, { 0x1E130, 0x1E136 }, { 0x1E2AE, 0x1E2EF }, { 0x1E4EC, 0x1E4EF },
    { 0x1E5EE, 0x1E5EF },
};

static uint8_t class_of_category(const char *category)
{
    switch (category[0]) {
    case 'L':
        return category[1] == 'l' ? SMALL : strchr("ut", category[1]) ? CAPITAL : CASELESS;
    case 'M':
        return MARK;
    case 'N':
        return CLASS_NUMBER;
    case 'Z':
        return CLASS_BLANK;
    case 'C':
        return CLASS_SYMBOL;
    default:
        return CLASS_SYMBOL | CLASS_PUNCTUATION;
    }
}

static void fill(uint8_t *table, const struct range *ranges, size_t count, uint8_t value)
{
    for (const struct range *range = ranges; range < ranges + count; range++)
        memset(table + range->first, value, range->last - range->first + 1);
}

static void find_classes(uint8_t *classes)
{
    for (int32_t i = 0; i < CODE_POINTS; i++)
        classes[i] = class_of_category(utf8proc_category_string(i));
    classes['\r'] = classes['\n'] = CLASS_NEWLINE;
    classes['\t'] = classes['\v'] = classes['\f'] = classes[0x85] = CLASS_BLANK;
    for (size_t i = 0; i < COUNT_OF(added_after_14); i++)
        fill(classes, &(struct range){ added_after_14[i].first, added_after_14[i].last }, 1,
             class_of_category(added_after_14[i].category));
    fill(classes, added_after_16, COUNT_OF(added_after_16), CLASS_SYMBOL);
    classes[PHARYNGEAL_FRICATIVE] = SMALL;
}

static void find_compositions(uint8_t *compositions)
{
    for (int32_t code = 0; code < CODE_POINTS; code++) {
        int32_t parts[8];
        const utf8proc_ssize_t count =
            utf8proc_decompose_char(code, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE, NULL);
        int32_t composed[COUNT_OF(parts)];
        memcpy(composed, parts, sizeof parts);
        if (utf8proc_normalize_utf32(composed, count, UTF8PROC_STABLE | UTF8PROC_COMPOSE) != 1 ||
            composed[0] != code || utf8proc_get_property(code)->combining_class > 0)
            compositions[code] = COMPOSITION_UNSTABLE;
        else if (count > 1)
            for (utf8proc_ssize_t i = 1; i < count; i++)
                compositions[parts[i]] = COMPOSITION_UNSTABLE;
    }
    fill(compositions, composing_after_9, COUNT_OF(composing_after_9), COMPOSITION_UNKNOWN);
    fill(compositions, added_after_16, COUNT_OF(added_after_16), COMPOSITION_UNKNOWN);
}

static uint32_t checksum(const uint8_t *classes)
{
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < CODE_POINTS; i++)
        hash = (hash ^ classes[i]) * 16777619;
    return hash;
}

int main(void)
{
    static uint8_t classes[CODE_POINTS], compositions[CODE_POINTS];
    find_classes(classes);
    find_compositions(compositions);
    if (checksum(classes) != EXPECTED_CHECKSUM)
        fprintf(stderr,
                "classes: warning: utf8proc %s has a Unicode version that %s does not cover; "
                "counts of recently added characters may differ from tiktoken's\n",
                utf8proc_version(), __FILE__);

    static uint8_t page_of[2 * CLASS_PAGES], pages[UINT8_MAX + 1][CLASS_PAGE_SIZE];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(page_of); i++) {
        const uint8_t *const page =
            (i < CLASS_PAGES ? classes : compositions) + i % CLASS_PAGES * CLASS_PAGE_SIZE;
        size_t found = 0;
        while (found < count && memcmp(pages[found], page, CLASS_PAGE_SIZE) != 0)
            found++;
        if (found == COUNT_OF(pages)) {
            fputs("classes: too many different pages\n", stderr);
            return EXIT_FAILURE;
        }
        if (found == count)
            memcpy(pages[count++], page, CLASS_PAGE_SIZE);
        page_of[i] = (uint8_t)found;
    }

    fwrite(page_of, 1, sizeof page_of, stdout);
    fwrite(pages, CLASS_PAGE_SIZE, count, stdout);
    if (ferror(stdout) || fclose(stdout) == EOF) {
        perror("classes: cannot write the table");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
