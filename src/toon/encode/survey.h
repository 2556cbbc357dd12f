/* The encoder's first pass: checks the JSON, and takes notes for the second.
 *
 * So that memory stays flat, the notes have a budget. Beyond the horizon, where it ran out, only
 * large containers have notes, and a small one is surveyed again just before it is written. */
#ifndef TOON_ENCODE_SURVEY_H
#define TOON_ENCODE_SURVEY_H

#include "json/stencil.h"
#include "toon/encode/notes.h"

struct survey {
    struct json_reader *reader;
    struct notes notes;
    struct stencil stencil;
    uint64_t horizon;
    bool budgeted;
    bool spec3;
    bool hopeful;  /* a huge object is taken to repeat no key, */
    bool in_doubt; /* and one of them may, so all is to be surveyed again */
    size_t deepest;
};

void survey_open(struct survey *survey, struct json_reader *reader, bool budgeted, bool spec3);
void survey_close(struct survey *survey);

/* Reads the whole input, and describes its values as if they were an array's. */
bool survey_sequence(struct survey *survey, struct note *sequence);

/* Replaces the notes with those of the container that comes next, and passes it. */
bool survey_container(struct survey *survey, size_t depth, uint8_t way);

#endif
