// The square kernel in HLSL. The host's side does not know the difference.
#define VKSQUARE_NO_MAIN
#include "vksquare/main.c"

#include "square.spv.h"

enum { LARGEST = 46340, COUNT = 2 * LARGEST + 1 };

int main(void) {
    GpuConfig config = {.shader = SQUARE_SHADER, .input_count = 1, .capacity = COUNT};
    Gpu gpu;
    bool ok = gpu_open(&gpu, &config) == VK_SUCCESS;
    int32_t *numbers = gpu.input[0];
    const int32_t *squares = gpu.output;
    for (int32_t i = 0; ok && i < COUNT; i++)
        numbers[i] = i - LARGEST;
    ok = ok && gpu_run(&gpu, COUNT, NULL) == VK_SUCCESS;
    for (int32_t i = 0; ok && i < COUNT; i++)
        ok = squares[i] == numbers[i] * numbers[i];
    gpu_close(&gpu);
    printf(ok ? "%d results match the CPU\n" : "failed\n", COUNT);
    return ok ? 0 : 1;
}
