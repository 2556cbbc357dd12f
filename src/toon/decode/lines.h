/* Lines: their ends, their indentation, comments and blanks, and what is unquoted in them. */
#ifndef TOON_DECODE_LINES_H
#define TOON_DECODE_LINES_H

#include "base/scan.h"
#include "toon/decode/decoder.h"

/* Goes to the first line with content. */
bool line_first(struct decoder *decoder);
bool line_next_slowly(struct decoder *decoder);

/* From the end of a line to the content of the next, setting `level`. */
ALWAYS_INLINE bool line_next(struct decoder *decoder)
{
    const char *const end = decoder->input.at;
    if (LIKELY(*end == '\n' && end[-1 - (end[-1] == '\r')] != ' ')) {
        const char *const content = scan_past_spaces(end + 1);
        const size_t spaces = (size_t)(content - end - 1);
        if (LIKELY((uint8_t)*content > ' ' && *content != '#' && spaces < TABULATED_SPACES &&
                   decoder->level_of_spaces[spaces] >= 0)) {
            decoder->input.at = content;
            decoder->level = (int64_t)decoder->level_of_spaces[spaces];
            decoder->follows_blank = false;
            return true;
        }
    }
    return line_next_slowly(decoder);
}

bool line_ends_slowly(struct decoder *decoder);

/* Passes spaces, and says whether the line ends there. A failure looks like the end, and shows
 * in line_next. */
ALWAYS_INLINE bool line_ends(struct decoder *decoder)
{
    const char *const at = decoder->input.at;
    if (LIKELY(at[0] == ' ' && (uint8_t)at[1] > ' ')) {
        decoder->input.at = at + 1;
        return false;
    }
    return at[0] == '\n' || line_ends_slowly(decoder);
}

/* Moves *offset, which counts from `at` and is outside quotes, on to the first unquoted `a` or
 * `b`, or to the end of the line. All up to there is then in the window. */
bool line_find(struct decoder *decoder, char a, char b, size_t *offset);

/* Refuses the current line as indented beyond `level`. */
bool line_refuse_level(struct decoder *decoder, int64_t level);

/* After an error in a line: forgives it, and passes that line and those deeper than `level`. */
bool line_recover(struct decoder *decoder, int64_t level);

#endif
