// A 500 x 500 matrix product. Each input is read 500 times, so it belongs in a device array.
#include "vksquare/kernels.h"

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
    static float a[N * N], b[N * N], c[N * N];
    for (uint32_t i = 0; i < N * N; i++) {
        a[i] = (float)(i * 2654435761U >> 28); // from 0 to 15, so the sums are exact
        b[i] = (float)(i * 2246822519U >> 28);
    }

    const GpuShader shader = MATMUL_SHADER;
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *multiply = gpu_kernel(&stream, &shader, NULL, 0);
    GpuArray *matrices[3];
    for (uint32_t i = 0; i < 3; i++)
        matrices[i] = gpu_device_array(&stream, sizeof c);

    gpu_write(&stream, matrices[0], a, sizeof a);
    gpu_write(&stream, matrices[1], b, sizeof b);
    gpu_launch(&stream, multiply, matrices, 3, &n, sizeof n, N, N, 1);
    bool ok = gpu_read(&stream, c, matrices[2], sizeof c) == VK_SUCCESS;
    gpu_disconnect(&stream);

    for (size_t row = 0; ok && row < N; row++)
        ok = row_matches(a, b, c, row);
    printf(ok ? "%d results match the CPU\n" : "failed\n", N * N);
    return ok ? 0 : 1;
}
