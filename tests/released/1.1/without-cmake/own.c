// A program of one's own, with the GpuShader that the route without CMake fills in by position.
#define VKSQUARE_NO_MAIN
#include "main.c"

#include "square.spv.h"

int main(void) {
    GpuConfig config = {.shader = SQUARE_SHADER, .input_count = 1, .capacity = 1, .staged = true};
    Gpu gpu;
    bool ok = gpu_open(&gpu, &config) == VK_SUCCESS && *gpu.info.kind;
    if (ok)
        *(int32_t *)gpu.input[0] = -12;
    ok = ok && gpu_run(&gpu, 1, NULL) == VK_SUCCESS;
    if (ok)
        printf("%d\n", *(int32_t *)gpu.output);
    gpu_close(&gpu);
    return ok ? 0 : 1;
}
