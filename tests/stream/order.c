// The one rule: commands take effect in order, and after the wait the host sees everything.

#include "fixture.h"

// Each kind of command after each, with the end of a batch in every place among them.
void in_order(void) {
    GpuKernel *kernel = step_kernel();
    GpuArray *input = counting(300, 1);
    GpuArray *output = gpu_host_array(&stream, input->size);
    GpuArray *a = gpu_device_array(&stream, input->size);
    GpuArray *b = gpu_device_array(&stream, input->size);
    OK(gpu_wait(&stream));
    for (uint32_t before = VKSQ_BATCH - 11; before <= VKSQ_BATCH; before++) {
        for (uint32_t i = 0; i < before; i++)
            gpu_zero(&stream, a);
        gpu_copy(&stream, a, input, a->size);
        step(kernel, a, b, before);
        gpu_zero(&stream, a);
        step(kernel, b, b, 1);
        step(kernel, a, a, 7);
        gpu_copy(&stream, b, a, 4);
        gpu_copy(&stream, a, b, a->size);
        gpu_zero(&stream, b);
        gpu_copy(&stream, output, a, a->size);
        gpu_zero(&stream, a);
        OK(gpu_wait(&stream));
        EXPECT(word(output, 0) == 7);
        for (uint32_t i = 1; i < 300; i++)
            EXPECT(word(output, i) == 3 * (3 * (i + 1) + before) + 1);
    }
}

void host_writes_again(void) {
    GpuKernel *kernel = step_kernel();
    GpuArray *array = counting(100, 0);
    uint32_t expected = 99;
    for (uint32_t round = 0; round < 3; round++) {
        step(kernel, array, array, 2);
        OK(gpu_wait(&stream));
        OK(gpu_wait(&stream));
        expected = 3 * expected + 2;
        EXPECT(word(array, 0) == 3 * round + 2 && word(array, 99) == expected);
        *(uint32_t *)array->data = round + 1;
    }
}

void untouched_array_keeps_its_writes(void) {
    GpuKernel *kernel = step_kernel();
    GpuArray *first = counting(10, 0);
    step(kernel, first, first, 0);
    GpuArray *second = counting(10, 100);
    OK(gpu_wait(&stream));
    EXPECT(word(second, 9) == 109);
    step(kernel, second, first, 0);
    OK(gpu_wait(&stream));
    EXPECT(word(first, 9) == 327);
}

void free_in_use(void) {
    GpuKernel *kernel = step_kernel();
    GpuArray *input = counting(1000, 0);
    GpuArray *output = gpu_host_array(&stream, input->size);
    step(kernel, input, output, 1);
    gpu_free_array(&stream, input);
    step(kernel, output, output, 1);
    gpu_free_kernel(&stream, kernel);
    gpu_free_array(&stream, NULL);
    gpu_free_kernel(&stream, NULL);
    OK(gpu_wait(&stream));
    EXPECT(word(output, 999) == 3 * (3 * 999 + 1) + 1);
    kernel = step_kernel();
    for (uint32_t i = 0; i < 2 * VKSQ_BATCH + 1; i++) // left running for gpu_disconnect
        step(kernel, output, output, 1);
}

// On an empty slice, on one that could not be bound, and with each axis at 0.
void empty_launches(void) {
    GpuKernel *kernel = step_kernel();
    GpuArray *array = counting(10, 1);
    GpuArray slices[] = {gpu_slice(array, 0, 0), gpu_slice(array, 3, 2)};
    GpuArray *arrays[] = {&slices[0], &slices[1]};
    const uint32_t add = 1;
    bool has_clock = gpu_profile(&stream, true);
    gpu_launch(&stream, kernel, arrays, 2, &add, sizeof add, 0, 1, 1);
    gpu_launch(&stream, kernel, arrays, 2, &add, sizeof add, UINT32_MAX, 0, 1);
    gpu_launch(&stream, kernel, arrays, 2, &add, sizeof add, 1, 1, 0);
    OK(gpu_wait(&stream));
    EXPECT(word(array, 0) == 1 && calls.submits == 0);
    EXPECT(kernel->launches == (has_clock ? 3 : 0) && kernel->seconds == 0);
}

static void launch_many_times(uint32_t count) {
    GpuKernel *kernel = step_kernel();
    GpuArray *array = counting(1, 0);
    uint32_t expected = 0;
    for (uint32_t i = 0; i < count; i++) {
        step(kernel, array, array, i);
        expected = 3 * expected + i;
    }
    EXPECT(calls.submits == (count - 1) / VKSQ_BATCH); // the device has not been left waiting
    OK(gpu_wait(&stream));
    EXPECT(word(array, 0) == expected);
}

void ten_thousand_launches(void) {
    launch_many_times(10000);
}

// Makes every kind of call, and checks nothing but the two waits.
static VkResult make_every_call(void) {
    GpuKernel *kernel = step_kernel();
    GpuArray *host = gpu_host_array(&stream, 4);
    GpuArray *arrays[] = {gpu_device_array(&stream, 4), host};
    for (uint32_t i = 0; i < 2 * VKSQ_BATCH; i++)
        gpu_zero(&stream, arrays[0]);
    const uint32_t add = 5;
    gpu_profile(&stream, true);
    gpu_launch(&stream, kernel, arrays, 2, &add, sizeof add, 1, 1, 1);
    gpu_copy(&stream, arrays[0], host, 4);
    uint32_t value = 0;
    VkResult result = gpu_read(&stream, &value, arrays[0], sizeof value);
    if (result != VK_SUCCESS)
        return result;
    gpu_write(&stream, host, &value, 1);
    gpu_write(&stream, host, &value, sizeof value);
    gpu_submit(&stream);
    gpu_free_array(&stream, arrays[0]);
    gpu_launch(&stream, kernel, (GpuArray *[]){host, host}, 2, &add, sizeof add, 1, 1, 1);
    result = gpu_wait(&stream);
    EXPECT(result != VK_SUCCESS || kernel->launches == 2);
    gpu_free_kernel(&stream, kernel);
    if (result == VK_SUCCESS)
        printf("%u\n", word(host, 0));
    return result;
}

// For the test that fails each call in turn. A second try works unless the stream has ended.
void every_call(void) {
    if (stream.failure == VK_SUCCESS)
        fputs("connected\n", stderr);
    VkResult first = make_every_call();
    if (first != VK_SUCCESS) {
        VkResult second = make_every_call();
        EXPECT(second == VK_SUCCESS || (second == first && gpu_wait(&stream) == first));
    }
    gpu_disconnect(&stream); // here, so that a mutant of this file reaches it
}
