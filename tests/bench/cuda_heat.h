#ifndef BENCH_CUDA_HEAT_H
#define BENCH_CUDA_HEAT_H

#include <stdint.h>

// examples/heat/heat.comp, line for line.
static __global__ void heat(const float *__restrict__ before, float *__restrict__ after,
                            uint32_t n) {
    uint32_t x = blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    uint32_t i = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        after[i] = before[i];
    else
        after[i] = 0.25F * ((before[i - 1] + before[i + 1]) + (before[i - n] + before[i + n]));
}

#endif
