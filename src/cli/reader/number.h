// The value of one cell, such as -12, 1.0 or 1.00E+03.

#ifndef VKSQUARE_NUMBER_H
#define VKSQUARE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LARGEST_INPUT = 46340 };

typedef enum NumberKind { NOT_NUMERIC, FRACTIONAL, OUT_OF_RANGE, WHOLE } NumberKind;

typedef struct Number {
    NumberKind kind;
    int32_t value; // if it is WHOLE

    // How it is written.
    size_t size;    // in bytes
    int32_t digits; // before the point
    int32_t decimals;
    bool starts_with_zero;
    bool has_point;
    bool has_exponent;
} Number;

// `size` is at most a few hundred.
void parse_number(const uint8_t *cell, size_t size, Number *number);

// A short cut for the usual cell: if the bytes start with five digits at most and perhaps a minus,
// does as parse_number does for those. What follows them is the caller's to check.
bool parse_short_integer(const uint8_t *bytes, size_t available, Number *number);

#endif
