// The host's clock, and the median of repeated timings.
#ifndef BENCH_SAMPLES_H
#define BENCH_SAMPLES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>
#ifdef _WIN32
#include <windows.h>
#endif

enum { WARM_UPS = 1, MAX_RUNS = 1000 };

typedef struct Samples {
    uint32_t count; // warm-ups included
    double total_ms;
    double ms[WARM_UPS + MAX_RUNS];
} Samples;

static inline double now_ms(void) {
#ifdef _WIN32
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return 1e3 * (double)ticks.QuadPart / (double)per_second.QuadPart;
#else
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
#endif
}

// A slow measurement stops early, once it has had three runs and two seconds.
static inline bool wants_more(const Samples *samples, uint32_t runs) {
    bool had_enough = samples->count >= WARM_UPS + 3 && samples->total_ms > 2000;
    return samples->count < WARM_UPS + runs && !had_enough;
}

static inline void add_sample(Samples *samples, double ms) {
    samples->ms[samples->count++] = ms;
    samples->total_ms += ms;
}

static inline int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline double median_ms(Samples *samples) {
    double *ms = samples->ms + WARM_UPS;
    uint32_t count = samples->count - WARM_UPS;
    qsort(ms, count, sizeof *ms, compare_doubles);
    return (ms[(count - 1) / 2] + ms[count / 2]) / 2;
}

#endif
