// Jobs on device arrays that need no kernel of the user's: copying, zeroing and making them.
#include "jobs.h"

static void check_words(const char *name, Array array, bool are_zeros) {
    uint32_t *words = allocate_words(array.count);
    read_array(words, array);
    for (uint32_t i = 0; i < array.count; i++)
        if (words[i] != (are_zeros ? 0 : random_word(i)))
            wrong_result(name, i);
    free(words);
}

// With no array to copy from, it zeroes. The commands are short, so many share one wait.
static void measure_command(const Bench *bench, const char *name, Array to, const Array *from) {
    const uint32_t repeats = bench->is_modest ? 2 : 1000;
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        double start = now_ms();
        for (uint32_t i = 0; i < repeats; i++) {
            if (from)
                copy_array(to, *from);
            else
                zero_array(to);
        }
        wait_for_device();
        add_sample(&samples, (now_ms() - start) / repeats);
    }
    check_words(name, to, !from);
    add_row(bench, name, to.count, from ? 2 : 1, &samples);
}

static void measure_making(const Bench *bench) {
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        double start = now_ms();
        free_array(new_array(bench->count, ON_DEVICE));
        add_sample(&samples, now_ms() - start);
    }
    add_row(bench, "making an array", bench->count, 1, &samples);
}

void measure_arrays(const Bench *bench) {
    Array from = random_array(bench->count, ON_DEVICE), to = new_array(bench->count, ON_DEVICE);
    measure_command(bench, "large copy", to, &from);
    measure_command(bench, "large zeroing", to, NULL);
    from.count = to.count = bench->count / 64;
    measure_command(bench, "middling copy", to, &from);
    measure_command(bench, "middling zeroing", to, NULL);
    free_array(from);
    free_array(to);
    measure_making(bench);
}
