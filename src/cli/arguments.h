// Arguments as a source of text. They are joined with spaces, as they were typed, so that [1, 2] is
// a list and 1 000 is as ambiguous as it is in a file.

#ifndef VKSQUARE_ARGUMENTS_H
#define VKSQUARE_ARGUMENTS_H

#include "reader/text.h"

typedef struct Arguments {
    char *const *words; // those not yet read; the list ends in NULL
    size_t offset;      // into the first
} Arguments;

Source arguments_source(Arguments *arguments);

#endif
