// A short piece of the input, kept for a message to quote.

#ifndef VKSQUARE_EXCERPT_H
#define VKSQUARE_EXCERPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { EXCERPT_SIZE = 80 };

typedef struct Excerpt {
    uint64_t line;
    size_t size;
    bool is_cut_short;
    uint8_t bytes[EXCERPT_SIZE + 1]; // and then a NUL
} Excerpt;

void excerpt_append(Excerpt *excerpt, uint8_t byte);

// To stderr, in quotes. Bytes that would be invisible, or would upset a terminal, are shown in hex.
void excerpt_print(const Excerpt *excerpt);

#endif
