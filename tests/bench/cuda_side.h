// What the CUDA side has beyond side.h: its streams, and the n-body kernels.
#ifndef BENCH_CUDA_SIDE_H
#define BENCH_CUDA_SIDE_H

#include "cuda_check.h"

extern "C" {
#include "jobs.h"
}

// The lanes take turns on the first `stream_count` streams. Until one is used, commands go to
// CUDA's default stream.
extern cudaStream_t streams[MOST_PLATES], stream;
extern uint32_t stream_count;

template <typename T> T *address(Array array) {
    return (T *)((uint32_t *)array.handle + array.first);
}

void launch_bodies(const Kernel *kernel, Array from, Array to, uint32_t n);
void launch_tiles(const Kernel *kernel, Array from, Array to, uint32_t n);

#endif
