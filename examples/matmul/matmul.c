// A 500 x 500 matrix product. Each input is read 500 times, so it takes the staged path.
#define VKSQUARE_NO_MAIN
#include "vksquare/main.c"

#include "matmul.spv.h"

enum { N = 500 };

static bool row_matches(const float *a, const float *b, const float *c, size_t row) {
    float sums[N] = {0};
    for (size_t k = 0; k < N; k++)
        for (size_t column = 0; column < N; column++)
            sums[column] += a[row * N + k] * b[k * N + column];
    for (size_t column = 0; column < N; column++)
        if (sums[column] != c[row * N + column])
            return false;
    return true;
}

int main(void) {
    const uint32_t n = N;
    GpuConfig config = {
        .shader = MATMUL_SHADER,
        .input_count = 2,
        .capacity = N * N,
        .params_size = sizeof n,
        .staged = true,
    };
    Gpu gpu;
    bool ok = gpu_open(&gpu, &config) == VK_SUCCESS;
    float *a = gpu.input[0];
    float *b = gpu.input[1];
    for (uint32_t i = 0; ok && i < N * N; i++) {
        a[i] = (float)(i * 2654435761U >> 28); // from 0 to 15, so the sums are exact
        b[i] = (float)(i * 2246822519U >> 28);
    }
    ok = ok && gpu_run(&gpu, N * N, &n) == VK_SUCCESS;
    for (size_t row = 0; ok && row < N; row++)
        ok = row_matches(a, b, gpu.output, row);
    gpu_close(&gpu);
    printf(ok ? "%d results match the CPU\n" : "failed\n", N * N);
    return ok ? 0 : 1;
}
