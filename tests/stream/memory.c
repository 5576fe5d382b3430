// Heaps that are full, or too small.

#include "fixture.h"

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
