// Jobs whose time goes into transfers and waits. The host's bytes are in malloc's memory.
#include "jobs.h"

enum { MIDDLING_SIDE = 256, LINE = 16 }; // a cache line is 16 cells

static void measure_large(const Bench *bench) {
    Array array = new_array(bench->count, ON_DEVICE);
    uint32_t *words = allocate_words(bench->count);
    fill_random(words, bench->count);
    Samples writes = {0};
    while (wants_more(bench, &writes)) {
        double start = now_ms();
        write_array(array, words);
        wait_for_device();
        add_sample(&writes, now_ms() - start);
    }
    memset(words, 0xFF, bench->count * sizeof *words);
    Samples reads = {0};
    while (wants_more(bench, &reads)) {
        double start = now_ms();
        read_array(words, array);
        add_sample(&reads, now_ms() - start);
    }
    for (uint32_t i = 0; i < bench->count; i++)
        if (words[i] != random_word(i))
            wrong_result("upload and download", i);
    add_row(bench, "upload", bench->count, 1, &writes);
    add_row(bench, "download", bench->count, 1, &reads);
    free(words);
    free_array(array);
}

// A plate of one cell is all edge, so a step copies it.
static void measure_tiny_launch(const Bench *bench, const Kernel *heat, uint32_t launches) {
    Array from = new_array(1, ON_HOST);
    Array to = new_array(1, ON_HOST);
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        double start = now_ms();
        for (uint32_t i = 1; i <= launches; i++) {
            *(float *)from.data = (float)i;
            heat->launch(heat, from, to, 1);
            wait_for_device();
            if (*(const float *)to.data != (float)i)
                wrong_result("tiny launch", 0);
        }
        add_sample(&samples, (now_ms() - start) / launches);
    }
    add_row(bench, "tiny launch", 1, 2, &samples);
}

// Before each step, 64 bytes of the top edge get new temperatures.
static void measure_small_write(const Bench *bench, const Kernel *heat, uint32_t steps) {
    Plate plate = make_plate(SMALL_SIDE, 1);
    float *cells[] = {allocate_words(plate.cells), plate.expected};
    memcpy(cells[0], plate.start, plate.cells * sizeof(float));
    for (uint32_t step = 0; step < steps; step++) {
        memcpy(cells[0] + LINE, plate.start + step, LINE * sizeof(float));
        memcpy(cells[1] + LINE, plate.start + step, LINE * sizeof(float));
        step_plate(cells[step % 2], cells[1 - step % 2], plate.n);
    }
    const Array sides[] = {new_array(plate.cells, ON_DEVICE), new_array(plate.cells, ON_DEVICE)};
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        write_array(sides[0], plate.start);
        wait_for_device();
        double start = now_ms();
        for (uint32_t step = 0; step < steps; step++) {
            write_array(slice(sides[step % 2], LINE, LINE), plate.start + step);
            heat->launch(heat, sides[step % 2], sides[1 - step % 2], plate.n);
        }
        read_array(cells[0], sides[1]);
        add_sample(&samples, (now_ms() - start) / steps);
        check_cells("small write", cells[0], plate.expected, plate.cells);
    }
    add_row(bench, "small write", LINE, 1, &samples);
    free(cells[0]);
    free_plate(&plate);
}

// To use the result is to read one cell of each of its cache lines.
static void measure_middling_trip(const Bench *bench, const Kernel *heat, uint32_t trips) {
    Plate plate = make_plate(MIDDLING_SIDE, 1);
    Array before = new_array(plate.cells, ON_DEVICE);
    Array after = new_array(plate.cells, ON_DEVICE);
    float *result = allocate_words(plate.cells);
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        double start = now_ms();
        for (uint32_t trip = 0; trip < trips; trip++) {
            write_array(before, plate.start);
            heat->launch(heat, before, after, plate.n);
            read_array(result, after);
            for (uint32_t i = 0; i < plate.cells; i += LINE)
                (void)((volatile float *)result)[i];
        }
        add_sample(&samples, (now_ms() - start) / trips);
    }
    check_cells("middling trip", result, plate.expected, plate.cells);
    add_row(bench, "middling trip", plate.cells, 1, &samples);
    free(result);
    free_plate(&plate);
}

// After each step, the host looks at the cell in the middle.
static void measure_small_read(const Bench *bench, const Kernel *heat, uint32_t steps) {
    Plate plate = make_plate(SMALL_SIDE, steps);
    const uint32_t middle = plate.n * (plate.n + 1) / 2;
    const Array sides[] = {new_array(plate.cells, ON_DEVICE), new_array(plate.cells, ON_DEVICE)};
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        write_array(sides[0], plate.start);
        wait_for_device();
        float cell = -1;
        double start = now_ms();
        for (uint32_t step = 0; step < steps; step++) {
            heat->launch(heat, sides[step % 2], sides[1 - step % 2], plate.n);
            read_array(&cell, slice(sides[1 - step % 2], middle, 1));
        }
        add_sample(&samples, (now_ms() - start) / steps);
        check_cells("small read", &cell, &plate.expected[middle], 1);
    }
    add_row(bench, "small read", 1, 1, &samples);
    free_plate(&plate);
}

void measure_transfers(const Bench *bench, const Kernel *heat) {
    const uint32_t repeats = bench->is_modest ? 3 : 101;
    measure_large(bench);
    measure_tiny_launch(bench, heat, repeats);
    measure_small_write(bench, heat, bench->is_modest ? 3 : STEPS);
    measure_middling_trip(bench, heat, repeats);
    measure_small_read(bench, heat, repeats);
}
