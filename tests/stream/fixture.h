// What the cases for kernels.h share. A case is a `void name(void)` that is not static, in any
// source here. It gets the stream connected, and leaves it open.
#ifndef STREAM_FIXTURE_H
#define STREAM_FIXTURE_H

#include "spy.h"

#include "vksquare/kernels.h"

#include "step.spv.h"
#include "support/cases.h"

extern GpuStream stream;
enum { OWN_ARRAYS = 3 }; // those that a stream makes for itself

static inline GpuKernel *step_kernel(void) {
    const GpuShader shader = STEP_SHADER;
    return gpu_kernel(&stream, &shader, NULL, 0);
}

static inline void step(const GpuKernel *kernel, GpuArray *from, GpuArray *to, uint32_t add) {
    GpuArray *arrays[] = {from, to};
    gpu_launch(&stream, kernel, arrays, 2, &add, sizeof add, (uint32_t)from->size / 4, 1, 1);
}

// A host array of `count` words, from `first` upwards.
static inline GpuArray *counting(uint32_t count, uint32_t first) {
    GpuArray *array = gpu_host_array(&stream, count * sizeof(uint32_t));
    EXPECT(array);
    for (uint32_t i = 0; i < count; i++)
        ((uint32_t *)array->data)[i] = first + i;
    return array;
}

static inline size_t random_below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % limit;
}

static inline uint32_t word(const GpuArray *array, uint32_t index) {
    return ((const uint32_t *)array->data)[index];
}

#endif
