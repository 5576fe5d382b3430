// New arrays, gpu_write, gpu_read, gpu_slice and gpu_submit, and what waits and arrays cost.

#include "fixture.h"

// Several pieces and a ragged one, at an odd offset, with a byte on each side that must not change.
// The first is large enough for streaming stores.
void large_transfers(void) {
    const size_t sizes[] = {8 * VKSQ_STAGING_SIZE + 70001, VKSQ_STAGING_SIZE + 4099};
    uint8_t *sent = malloc(sizes[0]);
    uint8_t *back = malloc(sizes[0] + 2);
    GpuArray *arrays[] = {gpu_device_array(&stream, sizes[0] + 2),
                          gpu_host_array(&stream, sizes[1] + 2)};
    for (uint32_t k = 0; k < 2; k++) {
        const size_t size = sizes[k];
        for (size_t i = 0; i < size; i++)
            sent[i] = (uint8_t)(i % 251 + k + 1);
        GpuArray inner = gpu_slice(arrays[k], 1, size);
        gpu_write(&stream, &inner, sent, size);
        memset(sent, 0xEE, size);
        OK(gpu_read(&stream, back, arrays[k], size + 2));
        EXPECT(back[0] == 0 && back[size + 1] == 0);
        for (size_t i = 0; i < size; i++)
            EXPECT(back[i + 1] == i % 251 + k + 1);
    }
    EXPECT(stream.array_count == 2 + OWN_ARRAYS);
    gpu_write(&stream, arrays[0], NULL, 0);
    OK(gpu_read(&stream, NULL, arrays[0], 0));
    free(sent);
    free(back);
}

// The target is in the same host array: apart from the source, and then overlapping it.
void read_into_itself(void) {
    const uint32_t half = VKSQ_STAGING_SIZE / 4 + 100;
    GpuArray *array = counting(2 * half, 0);
    GpuArray first = gpu_slice(array, 0, 4);
    step(step_kernel(), &first, &first, 7);
    OK(gpu_read(&stream, (uint32_t *)array->data + half, array, half * sizeof(uint32_t)));
    OK(gpu_read(&stream, (uint32_t *)array->data + 1, array, array->size - 4));
    for (uint32_t i = 0; i < 2 * half - 1; i++)
        EXPECT(word(array, i + 1) == (i % half ? i % half : 7));
}

// The settings change between launches, and each launch sees its own. Every other write is of one
// byte, and so is staged.
void small_writes_cost_no_wait(void) {
    GpuKernel *kernel = step_kernel();
    GpuArray *setting = gpu_device_array(&stream, 4);
    GpuArray *results = gpu_device_array(&stream, (size_t)256 * VKSQ_BATCH);
    OK(gpu_wait(&stream));
    calls = (Calls){0};
    for (uint32_t i = 0; i < VKSQ_BATCH; i++) {
        GpuArray result = gpu_slice(results, (size_t)256 * i, 4);
        gpu_write(&stream, setting, &i, i % 2 ? 1 : sizeof i);
        step(kernel, setting, &result, 1);
    }
    EXPECT(calls.submits == 1 && calls.polls + calls.waits == 0);
    for (uint32_t i = 0; i < VKSQ_BATCH; i += 21) {
        uint32_t value = 0;
        GpuArray result = gpu_slice(results, (size_t)256 * i, 4);
        OK(gpu_read(&stream, &value, &result, sizeof value));
        EXPECT(value == 3 * i + 1);
    }
}

void small_writes_need_no_staging(void) {
    uint32_t words[VKSQ_SMALL_WRITE / 4 + 1];
    memset(words, 7, sizeof words);
    GpuArray *array = counting(2000, 0);
    GpuArray tail = gpu_slice(array, 4, sizeof words);
    gpu_write(&stream, &tail, words, VKSQ_SMALL_WRITE);
    memset(words, 9, sizeof words);
    EXPECT(stream.staged == 0);
    OK(gpu_wait(&stream));
    EXPECT(word(array, 0) == 0 && word(array, 1) == 0x07070707);
    EXPECT(word(array, 1024) == 0x07070707 && word(array, 1025) == 1025);
    gpu_write(&stream, &tail, words, sizeof words);
    EXPECT(stream.staged > 0);
    OK(gpu_wait(&stream));
    EXPECT(word(array, 1025) == 0x09090909 && word(array, 1026) == 1026);
}

// Prints how the wait was made.
void submit_does_not_wait(void) {
    GpuKernel *kernel = step_kernel();
    GpuArray *array = counting(1, 2);
    gpu_submit(&stream);
    EXPECT(calls.submits == 0);
    for (uint32_t i = 1; i <= 2; i++) {
        step(kernel, array, array, 1);
        gpu_submit(&stream);
        gpu_submit(&stream);
        EXPECT(calls.submits == i && calls.polls + calls.waits == 0);
    }
    OK(gpu_wait(&stream));
    EXPECT(calls.submits == 2 && word(array, 0) == 22);
    puts(calls.polls > 0 ? "polled" : "slept");
}

void slices_of_host_arrays(void) {
    GpuArray *array = counting(10, 0);
    GpuArray tail = gpu_slice(array, 8, 32);
    GpuArray inner = gpu_slice(&tail, 4, 8);
    GpuArray nothing = gpu_slice(array, 40, 0);
    EXPECT(inner.size == 8 && word(&inner, 0) == 3);
    gpu_free_array(&stream, &tail);
    gpu_zero(&stream, &nothing);
    gpu_zero(&stream, &inner);
    gpu_copy(&stream, array, &tail, 8); // these touch, and do not overlap
    OK(gpu_wait(&stream));
    EXPECT(memcmp(array->data, (uint32_t[]){2, 0, 2, 0, 0, 5, 6, 7, 8, 9}, 40) == 0);
}

// A wait pays for the arrays that were used, and arrays can be freed from anywhere in the list.
void idle_arrays_cost_nothing(void) {
    GpuArray *arrays[300];
    for (uint32_t i = 0; i < 300; i++)
        arrays[i] = counting(1, i);
    gpu_copy(&stream, arrays[7], arrays[200], 4);
    OK(gpu_wait(&stream));
    EXPECT(calls.invalidates == 2 && word(arrays[7], 0) == 200);
    for (uint32_t i = 0; i < 250; i++)
        gpu_free_array(&stream, arrays[i * 7 % 300]);
    EXPECT(calls.invalidates == 2 && calls.submits == 1 && stream.array_count == 50 + OWN_ARRAYS);
}

static void expect_zeros(GpuArray *array) {
    static const char zeros[1001];
    char bytes[sizeof zeros];
    OK(gpu_read(&stream, bytes, array, sizeof bytes));
    EXPECT(memcmp(bytes, zeros, sizeof bytes) == 0);
}

// As the host sees them, and as the device does. The second round may get the memory of the first.
void new_arrays_hold_zeros(void) {
    char ones[1001];
    memset(ones, 1, sizeof ones);
    for (uint32_t round = 0; round < 2; round++) {
        GpuArray *arrays[] = {gpu_device_array(&stream, sizeof ones),
                              gpu_host_array(&stream, sizeof ones),
                              gpu_host_array(&stream, sizeof ones)};
        expect_zeros(arrays[0]);
        expect_zeros(arrays[1]);
        gpu_copy(&stream, arrays[0], arrays[2], sizeof ones);
        expect_zeros(arrays[0]);
        for (uint32_t i = 0; i < 3; i++) {
            gpu_write(&stream, arrays[i], ones, sizeof ones);
            gpu_free_array(&stream, arrays[i]);
        }
    }
}
