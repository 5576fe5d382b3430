// Heaps that are full, or too small.

#include "fixture.h"

// Where the device's own heaps are full, a host array still serves.
void device_heaps_full(void) {
    GpuArray *array = counting(1, 2);
    step(step_kernel(), array, array, 1);
    OK(gpu_wait(&stream));
    EXPECT(word(array, 0) == 7);
    EXPECT(!gpu_device_array(&stream, 4) && gpu_wait(&stream) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
}

// The one device-local heap with room has 214 MiB.
void larger_than_the_heap(void) {
    EXPECT(gpu_device_array(&stream, 4));
    EXPECT(!gpu_device_array(&stream, 215 << 20));
    EXPECT(gpu_wait(&stream) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
}
