// Many steps on one plate, or on several.
#include "jobs.h"

#include <math.h>

void step_plate(const float *before, float *after, size_t n) {
    for (size_t y = 1; y < n - 1; y++)
        for (size_t i = y * n + 1; i < y * n + n - 1; i++)
            after[i] = 0.25F * ((before[i - 1] + before[i + 1]) + (before[i - n] + before[i + n]));
}

Plate make_plate(uint32_t n, uint32_t steps) {
    Plate plate = {n, n * n, steps, allocate_words(n * n), allocate_words(n * n)};
    float *sides[] = {allocate_words(n * n), plate.expected};
    for (uint32_t i = 0; i < plate.cells; i++)
        plate.start[i] = sides[0][i] = sides[1][i] = random_fraction(i);
    for (uint32_t step = 0; step < steps; step++)
        step_plate(sides[step % 2], sides[1 - step % 2], n);
    free(sides[0]);
    return plate;
}

void free_plate(const Plate *plate) {
    free(plate->start);
    free(plate->expected);
}

void check_cells(const char *name, const float *cells, const float *expected, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!(fabsf(cells[i] - expected[i]) < 1e-5F))
            wrong_result(name, i);
}

Plates make_plates(uint32_t n, uint32_t steps, uint32_t count, bool are_slices) {
    const uint32_t cells = n * n;
    Plates job = {
        .plate = make_plate(n, steps), .count = count, .input = new_array(cells, ON_HOST)};
    memcpy(job.input.data, job.plate.start, cells * sizeof(float));
    Array all = new_array(are_slices ? 2 * count * cells : 1, ON_DEVICE);
    for (uint32_t i = 0; i < count; i++) {
        job.outputs[i] = new_array(cells, ON_HOST);
        for (uint32_t k = 0; k < 2; k++)
            job.sides[i][k] =
                are_slices ? slice(all, (2 * i + k) * cells, cells) : new_array(cells, ON_DEVICE);
    }
    return job;
}

void queue_plates(const Plates *job) {
    for (uint32_t i = 0; i < job->count; i++) {
        use_lane(i);
        copy_array(job->sides[i][0], job->input);
    }
    for (uint32_t step = 0; step < job->plate.steps; step++) {
        for (uint32_t i = 0; i < job->count; i++) {
            const Array *sides = job->sides[i];
            use_lane(i);
            job->heat.launch(&job->heat, sides[step % 2], sides[1 - step % 2], job->plate.n);
        }
    }
    for (uint32_t i = 0; i < job->count; i++) {
        use_lane(i);
        copy_array(job->outputs[i], job->sides[i][1]);
    }
}

void measure_plates(const Bench *bench, const char *name, const Plates *job,
                    void (*start)(const Plates *job)) {
    const Plate *plate = &job->plate;
    for (uint32_t i = 0; i < job->count; i++) { // so that an earlier row's result cannot pass
        copy_array(job->sides[i][1], job->input);
        copy_array(job->outputs[i], job->input);
    }
    wait_for_device();
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        double began = now_ms();
        start(job);
        wait_for_device();
        add_sample(&samples, now_ms() - began);
    }
    for (uint32_t i = 0; i < job->count; i++)
        check_cells(name, job->outputs[i].data, plate->expected, plate->cells);
    add_row(bench, name, job->count * plate->cells, 2 * plate->steps, &samples);
}
