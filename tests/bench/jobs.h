// The jobs that both sides run, and their data. Each checks its result, and adds its rows.
#ifndef BENCH_JOBS_H
#define BENCH_JOBS_H

#include <stdlib.h>
#include <string.h>

#include "side.h"

// passes.c. A round trip starts and ends in host memory; `place` is where the kernel's arrays are.
void measure_round_trip(const Bench *bench, const char *name, const Kernel *square, Place place);
void measure_kernel(const Bench *bench, const char *name, const Kernel *square, Place place);
void measure_sum(const Bench *bench, const Kernel *sum);
Array random_array(uint32_t count, Place place);
void check_squares(const char *name, const uint32_t *squares, uint32_t count);
void check_sum(const char *name, Array parts, uint32_t count);

// transfers.c
void measure_transfers(const Bench *bench, const Kernel *heat);

// arrays.c
void measure_arrays(const Bench *bench);

// bodies.c
static const float BODY_DT = 0.02F;
static const float BODY_SOFTENING = 0.01F;
void measure_bodies(const Bench *bench, const char *name, const Kernel *step);

// plates.c. A plate is the grid of the heat example.
enum { SMALL_SIDE = 128, LARGE_SIDE = 2048, STEPS = 1001, MOST_PLATES = 16 };
static const uint32_t SHAPES[][2] = {{32, 4},  {16, 16}, {32, 8}, {64, 4},
                                     {256, 1}, {32, 16}, {32, 32}}; // of workgroups, to try each

typedef struct Plate {
    uint32_t n, cells, steps;
    float *start, *expected; // random temperatures, and what the CPU makes of them
} Plate;

// Copies of one plate, which have nothing to do with each other and are stepped in turn.
typedef struct Plates {
    Plate plate;
    uint32_t count;
    Kernel heat;
    Array input, outputs[MOST_PLATES], sides[MOST_PLATES][2];
} Plates;

Plate make_plate(uint32_t n, uint32_t steps); // the steps are odd, so that a job ends in side 1
void free_plate(const Plate *plate);
void step_plate(const float *before, float *after, size_t n);
void check_cells(const char *name, const float *cells, const float *expected, uint32_t count);
Plates make_plates(uint32_t n, uint32_t steps, uint32_t count, bool are_slices);
void queue_plates(const Plates *job); // the upload, the steps and the readback
void measure_plates(const Bench *bench, const char *name, const Plates *job,
                    void (*start)(const Plates *job));

static inline void wrong_result(const char *name, size_t index) {
    fprintf(stderr, "%s: wrong result at element %u\n", name, (uint32_t)index);
    exit(1);
}

static inline void *allocate_words(uint32_t count) {
    void *words = calloc(count, sizeof(uint32_t));
    if (!words) {
        perror("calloc");
        exit(1);
    }
    return words;
}

// A hash of the position, so that a check needs no copy of the input.
static inline uint32_t random_word(uint32_t index) {
    uint32_t x = (index + 0x9E3779B9U) * 0x85EBCA6BU;
    x = (x ^ (x >> 15)) * 0xC2B2AE35U;
    return x ^ (x >> 16);
}

static inline float random_fraction(uint32_t index) {
    return (float)(random_word(index) >> 16) / 65536;
}

static inline void fill_random(uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        words[i] = random_word(i);
}

#endif
