// The digits are made by hand, because printf would take longer than everything else put together.

#include "output.h"

#include <stdio.h>

enum { NUMBERS_PER_WRITE = 4096, LONGEST_LINE = sizeof "-2147483648" };

// Writes the line so that it ends at `end`, and returns where it starts.
static char *format_line(int32_t number, char *end) {
    char *start = end;
    *--start = '\n';
    uint32_t rest = number < 0 ? 0U - (uint32_t)number : (uint32_t)number;
    for (; rest >= 100; rest /= 100) { // each division waits for the last, so halve their number
        uint32_t pair = rest % 100;
        *--start = (char)('0' + pair % 10);
        *--start = (char)('0' + pair / 10);
    }
    *--start = (char)('0' + rest % 10);
    if (rest >= 10)
        *--start = (char)('0' + rest / 10);
    if (number < 0)
        *--start = '-';
    return start;
}

// Digits come out last first. Filling the buffer from its end spares counting them beforehand.
static void print_some(const int32_t *numbers, uint32_t count) {
    char buffer[NUMBERS_PER_WRITE * LONGEST_LINE];
    char *end = buffer + sizeof buffer;
    char *start = end;
    for (uint32_t i = count; i > 0; i--)
        start = format_line(numbers[i - 1], start);
    fwrite(start, 1, (size_t)(end - start), stdout);
}

void print_numbers(const int32_t *numbers, uint32_t count) {
    for (uint32_t done = 0; done < count; done += NUMBERS_PER_WRITE) {
        uint32_t left = count - done;
        print_some(numbers + done, left < NUMBERS_PER_WRITE ? left : NUMBERS_PER_WRITE);
    }
}

Status flush_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return STATUS_OK;
    perror("vksquare: cannot write the output");
    return STATUS_FAILED;
}
