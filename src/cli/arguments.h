// Arguments as a source of text. They make one line, so that [1, 2] is a list, but a number never
// runs from one into the next.

#ifndef VKSQUARE_ARGUMENTS_H
#define VKSQUARE_ARGUMENTS_H

#include "reader/text.h"

typedef struct Arguments {
    char *const *words; // those not yet read; the list ends in NULL
    size_t offset;      // into the first
} Arguments;

Source arguments_source(Arguments *arguments);

// Says so on stderr if two of them look like one number in groups of thousands, as 1 000 does.
void question_thousands(char *const *words);

#endif
