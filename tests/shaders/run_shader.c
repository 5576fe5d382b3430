// Runs one of the shaders that test_shaders.py has listed in shaders.h, through gpu_open:
//   run_shader NAME INPUT_COUNT PARAMS_SIZE CAPACITY [staged]
// Input k holds 1000 k + i, and every param is 10. Prints the output, or exits with 3 if refused.

#include "vksquare/main.c"

#include "named.h"

static VkResult fill_and_run(Gpu *gpu, const GpuConfig *config) {
    uint32_t params[32];
    for (uint32_t i = 0; i < 32; i++)
        params[i] = 10;
    for (uint32_t k = 0; k < config->input_count; k++)
        for (uint32_t i = 0; i < config->capacity; i++)
            ((uint32_t *)gpu->input[k])[i] = 1000 * k + i;
    GPU_TRY(gpu_run(gpu, config->capacity, config->params_size ? params : NULL));
    for (uint32_t i = 0; i < config->capacity; i++)
        printf("%u\n", ((const uint32_t *)gpu->output)[i]);
    return VK_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc < 5)
        return 2;
    GpuConfig config = {
        .shader = shader_named(argv[1]),
        .input_count = (uint32_t)strtoul(argv[2], NULL, 10),
        .params_size = (uint32_t)strtoul(argv[3], NULL, 10),
        .capacity = (uint32_t)strtoul(argv[4], NULL, 10),
        .staged = argc > 5,
    };
    Gpu gpu;
    VkResult result = gpu_open(&gpu, &config);
    if (result == VK_SUCCESS)
        result = fill_and_run(&gpu, &config);
    gpu_close(&gpu);
    return result == VK_SUCCESS ? 0 : result == GPU_REFUSED ? 3 : 1;
}
