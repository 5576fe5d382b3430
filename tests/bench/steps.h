// The jobs of many launches, and the checks of their results, the same for Vulkan and CUDA.
#ifndef BENCH_STEPS_H
#define BENCH_STEPS_H

#include "data.h"
#include "table.h"

// A sum takes a fraction of a millisecond and a tiny launch less, so each timing covers several.
enum { SUMS_PER_WAIT = 50, TINY_LAUNCHES = 100, SHAPE_COUNT = 7, PLATES = 16 };

typedef struct Shape {
    uint32_t x, y;
} Shape;
static const Shape SHAPES[SHAPE_COUNT] = {{32, 4},  {16, 16}, {32, 8}, {64, 4},
                                          {256, 1}, {32, 16}, {32, 32}};

typedef struct Plate {
    uint32_t n, steps;
    size_t size;
    float *start, *expected;
} Plate;

static inline void step_plate(const float *before, float *after, size_t n) {
    for (size_t y = 1; y < n - 1; y++)
        for (size_t i = y * n + 1; i < y * n + n - 1; i++)
            after[i] = 0.25F * ((before[i - 1] + before[i + 1]) + (before[i - n] + before[i + n]));
}

// Random temperatures, and what the CPU makes of them. The number of steps is odd.
static inline Plate make_plate(uint32_t n, uint32_t steps) {
    Plate plate = {n, steps, (size_t)n * n * sizeof(float), NULL, NULL};
    plate.start = (float *)allocate(n * n);
    plate.expected = (float *)allocate(n * n);
    float *other = (float *)allocate(n * n);
    for (uint32_t i = 0; i < n * n; i++)
        plate.start[i] = plate.expected[i] = other[i] = (float)(random_word(n, i) >> 16) / 65536;
    for (uint32_t step = 0; step < steps; step++)
        step_plate(step % 2 ? plate.expected : other, step % 2 ? other : plate.expected, n);
    free(other);
    return plate;
}

static inline void free_plate(const Plate *plate) {
    free(plate->start);
    free(plate->expected);
}

static inline bool is_near(float cell, float expected) {
    return cell - expected > -1e-5F && cell - expected < 1e-5F;
}

static inline void check_plate(const char *name, const Plate *plate, const void *result) {
    for (uint32_t i = 0; i < plate->n * plate->n; i++)
        if (!is_near(((const float *)result)[i], plate->expected[i]))
            wrong_result(name, i);
}

static inline void check_sum(const char *name, uint32_t sum, uint32_t count, uint32_t seed) {
    for (uint32_t i = 0; i < count; i++)
        sum -= random_word(seed, i);
    if (sum != 0)
        wrong_result(name, 0);
}

#endif
