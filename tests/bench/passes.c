// One pass over a large array: to square it, or to add it up.
#include "jobs.h"

Array random_array(uint32_t count, Place place) {
    Array host = new_array(count, ON_HOST);
    fill_random(host.data, count);
    if (place == ON_HOST)
        return host;
    Array device = new_array(count, ON_DEVICE);
    copy_array(device, host);
    free_array(host);
    return device;
}

// Unsigned, because the device's product wraps and a signed one in C may not.
void check_squares(const char *name, const uint32_t *squares, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (squares[i] != random_word(i) * random_word(i))
            wrong_result(name, i);
}

void measure_round_trip(const Bench *bench, const char *name, const Kernel *square, Place place) {
    const bool copies = place == ON_DEVICE;
    Array input = random_array(bench->count, ON_HOST);
    Array output = new_array(bench->count, ON_HOST);
    Array numbers = copies ? new_array(bench->count, ON_DEVICE) : input;
    Array squares = copies ? new_array(bench->count, ON_DEVICE) : output;
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        double start = now_ms();
        if (copies)
            copy_array(numbers, input);
        square->launch(square, numbers, squares, bench->count);
        if (copies)
            copy_array(output, squares);
        wait_for_device();
        add_sample(&samples, now_ms() - start);
    }
    check_squares(name, output.data, bench->count);
    add_row(bench, name, bench->count, 2, &samples);
    const Array all[] = {input, output, numbers, squares};
    for (uint32_t i = 0; i < (copies ? 4 : 2); i++)
        free_array(all[i]);
}

// The launch alone: the upload comes before the timed runs, and the readback after them.
void measure_kernel(const Bench *bench, const char *name, const Kernel *square, Place place) {
    Array numbers = random_array(bench->count, place);
    Array squares = new_array(bench->count, place);
    Samples samples = {0};
    while (wants_more(bench, &samples))
        time_launch(square, numbers, squares, &samples);
    uint32_t *result = allocate_words(bench->count);
    read_array(result, squares);
    check_squares(name, result, bench->count);
    add_row(bench, name, bench->count, 2, &samples);
    free(result);
    free_array(numbers);
    free_array(squares);
}

// The parts must add up to the sum of a random array of `count` words.
void check_sum(const char *name, Array parts, uint32_t count) {
    uint32_t *sums = allocate_words(parts.count);
    read_array(sums, parts);
    uint32_t difference = 0;
    for (uint32_t i = 0; i < parts.count; i++)
        difference += sums[i];
    for (uint32_t i = 0; i < count; i++)
        difference -= random_word(i);
    if (difference != 0)
        wrong_result(name, 0);
    free(sums);
}

// A sum takes a fraction of a millisecond, so several share one wait.
void measure_sum(const Bench *bench, const Kernel *sum) {
    const uint32_t repeats = bench->is_modest ? 2 : 50;
    Array numbers = random_array(bench->count, ON_DEVICE);
    Array total = new_array(1, ON_DEVICE);
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        double start = now_ms();
        for (uint32_t i = 0; i < repeats; i++)
            sum->launch(sum, numbers, total, bench->count);
        wait_for_device();
        add_sample(&samples, (now_ms() - start) / repeats);
    }
    check_sum("sum", total, bench->count);
    add_row(bench, "sum", bench->count, 1, &samples);
    free_array(numbers);
}
