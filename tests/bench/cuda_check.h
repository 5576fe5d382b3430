// Ends the program if a CUDA call fails.
#ifndef BENCH_CUDA_CHECK_H
#define BENCH_CUDA_CHECK_H

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check_cuda(cudaError_t error, const char *call) {
    if (error != cudaSuccess) {
        fprintf(stderr, "%s failed: %s\n", call, cudaGetErrorString(error));
        exit(1);
    }
}
#define MUST(call) check_cuda(call, #call)

#endif
