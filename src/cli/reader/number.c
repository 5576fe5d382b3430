// All in integers: a double would take 1.00000000000000000001 for a whole number.

#include "number.h"

#include <string.h>

// Beyond what a cell has digits to make up for, so an exponent may stop growing here.
enum { LARGEST_EXPONENT = 9999 };

typedef struct Cursor {
    const uint8_t *next, *end;
} Cursor;

// Stands for significand * 10^zeros, where the significand does not end in 0.
typedef struct Digits {
    int32_t significand;
    int32_t zeros;
} Digits;

static bool take(Cursor *cursor, const char *bytes) {
    size_t size = strlen(bytes);
    if ((size_t)(cursor->end - cursor->next) < size || memcmp(cursor->next, bytes, size) != 0)
        return false;
    cursor->next += size;
    return true;
}

static bool at_digit(const Cursor *cursor) {
    return cursor->next < cursor->end && *cursor->next >= '0' && *cursor->next <= '9';
}

// Returns 1 or -1.
static int32_t take_sign(Cursor *cursor) {
    if (take(cursor, "-") || take(cursor, "\xE2\x88\x92")) // the Unicode minus
        return -1;
    take(cursor, "+");
    return 1;
}

// Stops growing once it is out of range, long before it can overflow.
static int32_t times_power_of_ten(int32_t value, int32_t power) {
    for (; power > 0 && value <= LARGEST_INPUT; power--)
        value *= 10;
    return value;
}

// Returns how many it took.
static int32_t take_digits(Cursor *cursor, Digits *digits) {
    int32_t count = 0;
    for (; at_digit(cursor); count++) {
        int32_t digit = *cursor->next++ - '0';
        digits->zeros++;
        if (digit != 0) {
            digits->significand = times_power_of_ten(digits->significand, digits->zeros) + digit;
            digits->zeros = 0;
        }
    }
    return count;
}

static bool take_exponent(Cursor *cursor, int32_t *exponent) {
    int32_t sign = take_sign(cursor);
    bool has_digits = at_digit(cursor);
    int32_t value = 0;
    for (; at_digit(cursor); cursor->next++)
        if (value <= LARGEST_EXPONENT)
            value = value * 10 + (*cursor->next - '0');
    *exponent = sign * value;
    return has_digits;
}

void parse_number(const uint8_t *cell, size_t size, Number *number) {
    *number = (Number){.kind = NOT_NUMERIC, .size = size};
    Cursor cursor = {.next = cell, .end = cell + size};
    Digits digits = {.significand = 0};
    int32_t sign = take_sign(&cursor);
    number->starts_with_zero = at_digit(&cursor) && *cursor.next == '0';
    number->digits = take_digits(&cursor, &digits);
    number->has_point = take(&cursor, ".");
    number->decimals = take_digits(&cursor, &digits);
    number->has_exponent = take(&cursor, "e") || take(&cursor, "E");
    int32_t exponent = 0;
    if (number->has_exponent && !take_exponent(&cursor, &exponent))
        return;
    if (cursor.next != cursor.end || number->digits + number->decimals == 0)
        return;

    int32_t power = digits.significand == 0 ? 0 : digits.zeros - number->decimals + exponent;
    int32_t magnitude = times_power_of_ten(digits.significand, power);
    number->value = sign * magnitude;
    if (power < 0)
        number->kind = FRACTIONAL;
    else
        number->kind = magnitude > LARGEST_INPUT ? OUT_OF_RANGE : WHOLE;
}

bool parse_short_integer(const uint8_t *bytes, size_t available, Number *number) {
    if (available <= sizeof "-46340")
        return false;
    // By arithmetic, because a CPU cannot predict a branch on the signs of random numbers.
    int32_t minus = bytes[0] == '-';
    const uint8_t *digits = bytes + minus;
    int32_t count = 0;
    int32_t magnitude = 0;
    for (; count < 5 && digits[count] >= '0' && digits[count] <= '9'; count++)
        magnitude = magnitude * 10 + (digits[count] - '0');
    *number = (Number){.kind = magnitude > LARGEST_INPUT ? OUT_OF_RANGE : WHOLE,
                       .value = (1 - 2 * minus) * magnitude,
                       .size = (size_t)minus + (size_t)count,
                       .digits = count,
                       .starts_with_zero = digits[0] == '0'};
    return count > 0;
}
