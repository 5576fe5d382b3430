// One step of an n-body simulation.
#include "jobs.h"

#include <math.h>

typedef struct Body {
    float position[3], mass;
    float velocity[3], unused;
} Body;

// The CPU would take minutes for them all, so it checks the velocities of 64, evenly spread.
static void check_bodies(const char *name, const Body *before, const Body *after, uint32_t count) {
    for (uint32_t i = count / 64 - 1; i < count; i += count / 64) {
        double velocity[3] = {0, 0, 0};
        for (const Body *other = before; other < before + count; other++) {
            double way[3];
            for (uint32_t k = 0; k < 3; k++)
                way[k] = other->position[k] - before[i].position[k];
            double square = way[0] * way[0] + way[1] * way[1] + way[2] * way[2] + BODY_SOFTENING;
            for (uint32_t k = 0; k < 3; k++)
                velocity[k] += BODY_DT * other->mass * way[k] / (square * sqrt(square));
        }
        for (uint32_t k = 0; k < 3; k++)
            if (!(fabs(after[i].velocity[k] - velocity[k]) < 1e-5))
                wrong_result(name, i);
    }
}

void measure_bodies(const Bench *bench, const char *name, const Kernel *step) {
    const uint32_t count = bench->is_modest ? 256 : 262144;
    const uint32_t words = count * (uint32_t)(sizeof(Body) / sizeof(float));
    Body *bodies = allocate_words(words); // at rest, in the unit cube
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < 3; k++)
            bodies[i].position[k] = random_fraction(3 * i + k);
        bodies[i].mass = 1.0F / (float)count;
    }
    Array before = new_array(words, ON_DEVICE);
    Array after = new_array(words, ON_DEVICE);
    write_array(before, bodies);
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        double start = now_ms();
        step->launch(step, before, after, count);
        wait_for_device();
        add_sample(&samples, now_ms() - start);
    }
    Body *moved = allocate_words(words);
    read_array(moved, after);
    check_bodies(name, bodies, moved, count);
    add_row(bench, name, words, 2, &samples);
    free(bodies);
    free(moved);
}
