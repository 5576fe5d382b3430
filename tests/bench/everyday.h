// Everyday jobs: transfers of small and middling size, between steps of a plate. They are written
// once, for Vulkan and CUDA, and each side brings three functions. It has two plates, 0 and 1.
#ifndef BENCH_EVERYDAY_H
#define BENCH_EVERYDAY_H

#include "steps.h"

enum { SMALL_SIDE = 128, MIDDLING_SIDE = 256, LINE = 16 }; // a cache line is 16 cells

// `first` and `count` are in cells. Only a read waits.
typedef struct Side {
    const char *prefix; // of its rows' names
    void *state;
    void (*write)(void *state, uint32_t plate, uint32_t first, const float *from, uint32_t count);
    void (*step)(void *state, uint32_t from_plate, uint32_t n);
    void (*read)(void *state, float *to, uint32_t plate, uint32_t first, uint32_t count);
} Side;

static inline void add_job(const Bench *bench, const Side *side, const char *job, uint32_t count,
                           Samples *samples) {
    char name[64];
    snprintf(name, sizeof name, "%s%s", side->prefix, job);
    add_row(bench, name, count, 1, "host", samples);
}

// The untimed start of a run.
static inline void reset_plate(const Side *side, const Plate *plate) {
    float cell;
    side->write(side->state, 0, 0, plate->start, plate->n * plate->n);
    side->read(side->state, &cell, 0, 0, 1);
}

// Before each step, 64 bytes of the top edge get new temperatures.
static inline void measure_small_write(const Bench *bench, const Side *side, uint32_t steps) {
    Plate plate = make_plate(SMALL_SIDE, 1);
    float *cells[] = {(float *)allocate(plate.n * plate.n), plate.expected};
    memcpy(cells[0], plate.start, plate.size);
    for (uint32_t step = 0; step < steps; step++) {
        memcpy(cells[0] + LINE, plate.start + step, LINE * sizeof(float));
        memcpy(cells[1] + LINE, plate.start + step, LINE * sizeof(float));
        step_plate(cells[step % 2], cells[1 - step % 2], plate.n);
    }
    Samples samples = {0};
    while (wants_more(&samples, bench->runs)) {
        reset_plate(side, &plate);
        double start = now_ms();
        for (uint32_t step = 0; step < steps; step++) {
            side->write(side->state, step % 2, LINE, plate.start + step, LINE);
            side->step(side->state, step % 2, plate.n);
        }
        side->read(side->state, cells[0], 1, 0, plate.n * plate.n);
        add_sample(&samples, (now_ms() - start) / steps);
        check_plate("small write", &plate, cells[0]);
    }
    add_job(bench, side, "small write", LINE, &samples);
    free(cells[0]);
    free_plate(&plate);
}

// To use the result is to read one cell of each of its cache lines.
static inline void measure_middling_trip(const Bench *bench, const Side *side, uint32_t trips) {
    Plate plate = make_plate(MIDDLING_SIDE, 1);
    const uint32_t count = plate.n * plate.n;
    float *result = (float *)allocate(count);
    Samples samples = {0};
    while (wants_more(&samples, bench->runs)) {
        memset(result, 0, plate.size);
        double start = now_ms();
        for (uint32_t trip = 0; trip < trips; trip++) {
            side->write(side->state, 0, 0, plate.start, count);
            side->step(side->state, 0, plate.n);
            side->read(side->state, result, 1, 0, count);
            for (uint32_t i = 0; i < count; i += LINE)
                (void)((volatile float *)result)[i];
        }
        add_sample(&samples, (now_ms() - start) / trips);
        check_plate("middling trip", &plate, result);
    }
    add_job(bench, side, "middling trip", count, &samples);
    free(result);
    free_plate(&plate);
}

// After each step, the host looks at the cell in the middle.
static inline void measure_small_read(const Bench *bench, const Side *side, uint32_t steps) {
    Plate plate = make_plate(SMALL_SIDE, steps);
    const uint32_t middle = plate.n * (plate.n + 1) / 2;
    Samples samples = {0};
    while (wants_more(&samples, bench->runs)) {
        reset_plate(side, &plate);
        float cell = -1;
        double start = now_ms();
        for (uint32_t step = 0; step < steps; step++) {
            side->step(side->state, step % 2, plate.n);
            side->read(side->state, &cell, 1 - step % 2, middle, 1);
        }
        add_sample(&samples, (now_ms() - start) / steps);
        if (!is_near(cell, plate.expected[middle]))
            wrong_result("small read", middle);
    }
    add_job(bench, side, "small read", 1, &samples);
    free_plate(&plate);
}

// The counts are odd, so that a job ends in plate 1.
static inline void measure_jobs(const Bench *bench, const Side *side, bool is_modest) {
    measure_small_write(bench, side, is_modest ? 3 : 1001);
    measure_middling_trip(bench, side, is_modest ? 1 : 101);
    measure_small_read(bench, side, is_modest ? 3 : 101);
}

#endif
