// z = a * x + y over 50 million floats, a batch at a time.
#define VKSQUARE_NO_MAIN
#include "vksquare/main.c"

#include "saxpy.spv.h"

enum { TOTAL = 50000000, BATCH = 1 << 20 };

int main(void) {
    const float a = 2.5F;
    GpuConfig config = {
        .shader = SAXPY_SHADER,
        .input_count = 2,
        .capacity = BATCH,
        .params_size = sizeof a,
    };
    Gpu gpu;
    bool ok = gpu_open(&gpu, &config) == VK_SUCCESS;
    float *x = gpu.input[0];
    float *y = gpu.input[1];
    const float *z = gpu.output;

    for (uint32_t start = 0; ok && start < TOTAL; start += BATCH) {
        uint32_t count = TOTAL - start < BATCH ? TOTAL - start : BATCH;
        for (uint32_t i = 0; i < count; i++) {
            x[i] = (float)((start + i) % 1009); // small whole numbers, so the results are exact
            y[i] = (float)((start + i) % 9973);
        }
        ok = gpu_run(&gpu, count, &a) == VK_SUCCESS;
        for (uint32_t i = 0; ok && i < count; i++)
            ok = z[i] == a * x[i] + y[i];
    }
    gpu_close(&gpu);
    printf(ok ? "%d results match the CPU\n" : "failed\n", TOTAL);
    return ok ? 0 : 1;
}
