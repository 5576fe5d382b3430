// Random input and the check of its squares, the same for Vulkan and CUDA.
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static inline void wrong_result(const char *name, uint32_t index) {
    fprintf(stderr, "%s: wrong result at element %u\n", name, index);
    exit(1);
}

// Room for `count` elements of 32 bits.
static inline void *allocate(uint32_t count) {
    void *buffer = calloc(count, sizeof(uint32_t));
    if (!buffer) {
        perror("calloc");
        exit(1);
    }
    return buffer;
}

// A hash of the position, so that the check need not read the input back from slow memory.
static inline uint32_t random_word(uint32_t seed, uint32_t index) {
    uint32_t x = (index + seed * 0x9E3779B9U) * 0x85EBCA6BU;
    x = (x ^ (x >> 15)) * 0xC2B2AE35U;
    return x ^ (x >> 16);
}

// Returns the seed. It is new each time, so that an earlier measurement's output cannot pass.
static inline uint32_t fill_random(void *buffer, uint32_t count) {
    static uint32_t seed = 0;
    seed++;
    for (uint32_t i = 0; i < count; i++)
        ((uint32_t *)buffer)[i] = random_word(seed, i);
    return seed;
}

static inline void check_random(const char *name, const void *buffer, uint32_t count,
                                uint32_t seed) {
    for (uint32_t i = 0; i < count; i++)
        if (((const uint32_t *)buffer)[i] != random_word(seed, i))
            wrong_result(name, i);
}

// Unsigned, because the device's product wraps and a signed one in C may not.
static inline void check_squares(const char *name, const void *output, uint32_t count,
                                 uint32_t seed) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = random_word(seed, i);
        if (((const uint32_t *)output)[i] != x * x)
            wrong_result(name, i);
    }
}

#endif
