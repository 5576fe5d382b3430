// A program of one's own beside the three files. It includes main.c, which is not listed as a
// source.
#define VKSQUARE_NO_MAIN
#include "src/main.c"

#include "square.spv.h"

int main(void) {
    GpuConfig config = {
        .shader = {square_spirv, sizeof square_spirv, "main", 128, 4, NULL},
        .input_count = 1,
        .capacity = 1,
    };
    Gpu gpu;
    if (gpu_open(&gpu, &config) == VK_SUCCESS) {
        *(int32_t *)gpu.input[0] = 11;
        if (gpu_run(&gpu, 1, NULL) == VK_SUCCESS)
            printf("%d\n", *(int32_t *)gpu.output);
    }
    gpu_close(&gpu);
}
