// Whether a number has a second reading: 12,345 is one number or two, and 1.000 is 1 or 1000.
// The evidence is what came before and the rest of the line. Later lines are not consulted, because
// their writer may be waiting for the answer to this one.

#ifndef VKSQUARE_AMBIGUITY_H
#define VKSQUARE_AMBIGUITY_H

#include "number.h"
#include "text.h"

typedef struct Evidence {
    // What the input has shown of its style.
    int32_t declared_separator; // by a line such as sep=; or else 0
    bool commas_separate;       // with no space after them
    bool semicolons_separate;
    bool tabs_separate;
    bool no_break_spaces_separate;
    bool points_are_decimal;
    bool pads_with_zeros;
    uint64_t table_commas; // under a header with commas, the most in any row so far; or else 0

    // Where the number stands.
    int32_t quote; // the one that is open, or 0
    bool quote_has_number;
    bool in_list; // between square brackets
    bool after_comma;
    uint64_t row_commas;
    bool row_fits_table;
    bool row_has_digit_comma;
} Evidence;

// For the number at the start of `text`: says what is ambiguous, or returns NULL and adds what the
// number shows to the evidence.
const char *find_ambiguity(Evidence *evidence, Text *text, const Number *number);

// The size of that number together with the digits that could belong to it, for a message to quote.
size_t ambiguous_size(const Evidence *evidence, Text *text, const Number *number);

#endif
