// The ten-number demo in CUDA, to time as a whole process beside vksquare.

#include <stdint.h>

#include "cuda_check.h"

static __global__ void square(const int32_t *numbers, int32_t *squares) {
    squares[threadIdx.x] = numbers[threadIdx.x] * numbers[threadIdx.x];
}

int main(void) {
    int32_t host[2][10];
    for (int32_t i = 0; i < 10; i++)
        host[0][i] = i;
    int32_t *device;
    MUST(cudaMalloc(&device, sizeof host));
    MUST(cudaMemcpy(device, host[0], sizeof host[0], cudaMemcpyHostToDevice));
    square<<<1, 10>>>(device, device + 10);
    MUST(cudaGetLastError());
    MUST(cudaMemcpy(host[1], device + 10, sizeof host[1], cudaMemcpyDeviceToHost));
    MUST(cudaFree(device));
    for (int32_t row = 0; row < 2; row++) {
        fputs(row == 0 ? "input: " : "output:", stdout);
        for (int32_t i = 0; i < 10; i++)
            printf(i < 9 ? " %d" : " %d\n", host[row][i]);
    }
    return 0;
}
