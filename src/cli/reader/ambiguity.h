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

    // What the header has shown. A width is a count of separators.
    int32_t separator;    // or 0 if there is no header
    uint64_t table_width; // with commas, that of the widest row so far
    bool is_comma_table, title_is_one_word;
    const char *doubt; // why the first row that was too wide may have been misread

    // Where the number stands.
    int32_t quote; // the one that is open, or 0
    bool quote_has_number;
    bool in_list;     // between square brackets
    int32_t previous; // the first byte of the last thing taken, or any digit for a number
    uint64_t row_width;
    bool row_fits_with_commas, row_fits_with_spaces; // as joints; each is looked into once
    bool row_has_digit_comma, may_be_group;
} Evidence;

// For the number at the start of `text`: says what is ambiguous, or returns NULL and adds what the
// number shows to the evidence.
const char *find_ambiguity(Evidence *evidence, Text *text, const Number *number);

// The size of that number together with the digits that could belong to it, for a message to quote.
size_t ambiguous_size(const Evidence *evidence, Text *text, const Number *number);

#endif
