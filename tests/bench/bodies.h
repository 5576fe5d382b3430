// The data and the check of an n-body step, for Vulkan and CUDA.
#ifndef BENCH_BODIES_H
#define BENCH_BODIES_H

#include <math.h>

#include "data.h"

enum { BODY_COUNT = 262144, BODY_WORDS = 8, BODIES_CHECKED = 64 };
static const float BODY_DT = 0.02F;
static const float BODY_SOFTENING = 0.01F;

// Each is a position, a mass, a velocity and a spare word. They start at rest, in the unit cube.
static inline float *make_bodies(uint32_t count) {
    float *bodies = (float *)allocate(count * BODY_WORDS);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < 3; k++)
            bodies[i * BODY_WORDS + k] = (float)(random_word(k, i) >> 16) / 65536;
        bodies[i * BODY_WORDS + 3] = 1.0F / (float)count;
    }
    return bodies;
}

// The CPU would take minutes for them all, so it checks the velocities of a few, evenly spread.
static inline void check_bodies(const char *name, const float *before, const float *after,
                                uint32_t count) {
    for (size_t i = count / BODIES_CHECKED - 1; i < count; i += count / BODIES_CHECKED) {
        double velocity[3] = {0, 0, 0};
        for (size_t j = 0; j < count; j++) {
            double way[3];
            for (size_t k = 0; k < 3; k++)
                way[k] = before[j * BODY_WORDS + k] - before[i * BODY_WORDS + k];
            double square = way[0] * way[0] + way[1] * way[1] + way[2] * way[2] + BODY_SOFTENING;
            for (size_t k = 0; k < 3; k++)
                velocity[k] +=
                    BODY_DT * before[j * BODY_WORDS + 3] * way[k] / (square * sqrt(square));
        }
        for (size_t k = 0; k < 3; k++)
            if (!(fabs(after[i * BODY_WORDS + 4 + k] - velocity[k]) < 1e-5))
                wrong_result(name, (uint32_t)i);
    }
}

#endif
