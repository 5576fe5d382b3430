// Heaps that are full, or too small.

#include <vulkan/vulkan.h>

// What every call that takes the device's memory returns, unless it is VK_SUCCESS.
static VkResult shortage;
#define vkAllocateMemory(...) (shortage < 0 ? shortage : vkAllocateMemory(__VA_ARGS__))
#define vkCreateQueryPool(...) (shortage < 0 ? shortage : vkCreateQueryPool(__VA_ARGS__))
#define vkCreateComputePipelines(...)                                                              \
    (shortage < 0 ? shortage : vkCreateComputePipelines(__VA_ARGS__))

#include "fixture.h"

// Every command is the first of its kind. The writes lie on both sides of the limit for staging.
void commands_on_a_full_device(void) {
    GpuKernel *kernel = step_kernel();
    GpuArray *a = gpu_device_array(&stream, 1 << 20), *b = gpu_device_array(&stream, 1 << 20);
    shortage = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    EXPECT(!gpu_host_array(&stream, 4) && gpu_wait(&stream) == shortage);
    gpu_profile(&stream, true);
    static uint32_t words[VKSQ_SMALL_WRITE / 4 + 1] = {2};
    for (size_t size = VKSQ_SMALL_WRITE; size <= sizeof words; size += 4) {
        gpu_zero(&stream, b);
        gpu_write(&stream, a, words, size);
        step(kernel, a, a, 1);
        gpu_copy(&stream, b, a, a->size);
        OK(gpu_read(&stream, words, b, size));
    }
    EXPECT(words[0] == 22);
}

void connecting_to_a_full_device(void) {
    gpu_disconnect(&stream);
    shortage = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    EXPECT(gpu_connect(&stream, NULL) == shortage);
    EXPECT(gpu_wait(&stream) == shortage && gpu_wait(&stream) == shortage);
}

void unlisted_results(void) {
    const VkResult results[] = {VK_ERROR_UNKNOWN, VK_ERROR_FRAGMENTATION};
    for (uint32_t i = 0; i < 2; i++) {
        shortage = results[i];
        EXPECT(!gpu_host_array(&stream, 4) && gpu_wait(&stream) == shortage);
    }
}

// docs/kernels.md shows this loop.
static GpuArray *largest_array(GpuStream *stream, size_t size) {
    for (; size > 0; size /= 2) {
        GpuArray *array = gpu_device_array(stream, size);
        if (array)
            return array;
        VkResult result = gpu_wait(stream); // without this, the next try would be skipped
        if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY && result != GPU_REFUSED)
            break;
    }
    return NULL;
}

// The first size is over the device's limit, and the one heap with room has 214 MiB.
void halving_until_it_fits(void) {
    GpuArray *array = largest_array(&stream, (size_t)1 << 31);
    EXPECT(array && array->size == 128 << 20);
    OK(gpu_wait(&stream));
}

// Where the device's own heaps are full, a host array still serves.
void device_heaps_full(void) {
    GpuArray *array = counting(1, 2);
    step(step_kernel(), array, array, 1);
    OK(gpu_wait(&stream));
    EXPECT(word(array, 0) == 7);
    EXPECT(!gpu_device_array(&stream, 4) && gpu_wait(&stream) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
    step(step_kernel(), array, array, 1);
    OK(gpu_wait(&stream));
    EXPECT(word(array, 0) == 22);
}

// The one device-local heap with room has 214 MiB.
void larger_than_the_heap(void) {
    EXPECT(gpu_device_array(&stream, 4));
    EXPECT(!gpu_device_array(&stream, 215 << 20));
    EXPECT(gpu_wait(&stream) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
}

// That heap has room for only one of these two arrays.
void data_outlasts_a_full_heap(void) {
    const size_t size = 110 << 20;
    const uint32_t kept = 7;
    const uint32_t skipped = 8;
    GpuArray *first = gpu_device_array(&stream, size);
    gpu_write(&stream, first, &kept, sizeof kept); // still queued at the failure
    EXPECT(!gpu_device_array(&stream, size));
    gpu_write(&stream, first, &skipped, sizeof skipped);
    EXPECT(!gpu_host_array(&stream, 4) && !step_kernel());
    EXPECT(gpu_wait(&stream) == VK_ERROR_OUT_OF_DEVICE_MEMORY);

    uint32_t value = 0;
    OK(gpu_read(&stream, &value, first, sizeof value));
    EXPECT(value == kept);
    gpu_free_array(&stream, first);
    EXPECT(gpu_device_array(&stream, size));
    OK(gpu_wait(&stream));
}
