// Three shaders with no CMake project: one filled in by hand, one whose header was written by 1.2
// and kept, and one whose header is written now. The kept header may come before all else, or last.
#ifdef KEPT_FIRST
#include "kept.spv.h"
#endif
#include "vksquare/kernels.h"

#include "fresh.spv.h"
#include "kept.spv.h"
#include "square.spv.h"

static void print_run(GpuShader shader, uint32_t input_count) {
    GpuConfig config = {.shader = shader, .input_count = input_count, .capacity = 1};
    Gpu gpu;
    if (gpu_open(&gpu, &config) == VK_SUCCESS) {
        if (input_count > 0)
            *(int32_t *)gpu.input[0] = -12;
        if (gpu_run(&gpu, 1, NULL) == VK_SUCCESS)
            printf("%d\n", *(int32_t *)gpu.output);
    }
    gpu_close(&gpu);
}

static void print_launch(GpuStream *stream, GpuShader shader, uint32_t width) {
    const GpuConstant constant = {1, width};
    const uint32_t count = 1;
    uint32_t length = 0;
    GpuArray *array = gpu_device_array(stream, sizeof length);
    GpuKernel *kernel = gpu_kernel(stream, &shader, &constant, 1);
    gpu_launch(stream, kernel, &array, 1, &count, sizeof count, 1, 1, 1);
    VkResult result = gpu_read(stream, &length, array, sizeof length);
    printf(result == GPU_REFUSED ? "refused\n" : "%u\n", length);
}

int main(void) {
    const GpuShader by_hand = {
        .spirv = square_spirv,
        .spirv_size = sizeof square_spirv,
        .entry_point = "main",
        .workgroup_size = 128,
        .elements_per_invocation = 4,
    };
    const GpuShader checked[] = {KEPT_SHADER, FRESH_SHADER};
    print_run(by_hand, 1);
    GpuStream stream;
    gpu_connect(&stream, NULL);
    for (uint32_t i = 0; i < 2; i++) {
        print_run(checked[i], 0);
        print_launch(&stream, checked[i], 5);
        print_launch(&stream, checked[i], 1000000); // too much shared memory
    }
    gpu_disconnect(&stream);
    return 0;
}
