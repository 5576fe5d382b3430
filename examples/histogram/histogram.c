// Counts values into bins with atomics. It runs twice, and each run must start from zero.
#include "vksquare/kernels.h"

#include "histogram.spv.h"

enum { COUNT = 500009, BINS = 256 };

int main(void) {
    const GpuShader shader = HISTOGRAM_SHADER;
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *kernel = gpu_kernel(&stream, &shader, NULL, 0);
    // The values are read once, so a host array saves a copy. The bins are hit again and again.
    GpuArray *values = gpu_host_array(&stream, COUNT * sizeof(uint32_t));
    GpuArray *bins = gpu_device_array(&stream, BINS * sizeof(uint32_t));
    bool ok = gpu_wait(&stream) == VK_SUCCESS;

    uint32_t random = 1;
    for (uint32_t run = 0; ok && run < 2; run++) {
        uint32_t *value = values->data; // after a wait, the host may write again
        uint32_t expected[BINS] = {0};
        for (uint32_t i = 0; i < COUNT; i++) {
            random = random * 1664525U + 1013904223U;
            value[i] = (random >> 25) + (random >> 18 & 127); // like two dice
            expected[value[i]]++;
        }
        GpuArray *arrays[] = {values, bins};
        gpu_zero(&stream, bins);
        gpu_launch(&stream, kernel, arrays, 2, NULL, 0, COUNT, 1, 1);
        uint32_t counts[BINS];
        ok = gpu_read(&stream, counts, bins, sizeof counts) == VK_SUCCESS &&
             memcmp(counts, expected, sizeof counts) == 0;
    }
    gpu_disconnect(&stream);
    puts(ok ? "each of two histograms matches the CPU" : "failed");
    return ok ? 0 : 1;
}
