// The gpu_* functions as a program uses them. test_gpu.py runs each case and checks its messages.

#include <stdbool.h>
#include <vulkan/vulkan.h>

// A loader from before VK_KHR_portability_enumeration, for the case that asks for one.
static bool loader_is_old;
static VkResult create_instance_on_loader(const VkInstanceCreateInfo *info,
                                          const VkAllocationCallbacks *allocator,
                                          VkInstance *instance) {
    if (loader_is_old && (info->enabledExtensionCount > 0 || info->flags != 0))
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    return vkCreateInstance(info, allocator, instance);
}
#define vkCreateInstance create_instance_on_loader
#include "vksquare/main.c"

#include "bench/data.h"
#include "iota.spv.h"
#include "mix.spv.h"
#include "square.spv.h"
#include "support/cases.h"

static const GpuConfig SQUARES = {.shader = SQUARE_SHADER, .input_count = 1, .capacity = 1000};

// Over all of int32, where the product wraps.
static void square_random(Gpu *gpu, uint32_t count) {
    uint32_t seed = fill_random(gpu->input[0], count);
    OK(gpu_run(gpu, count, NULL));
    check_squares("square", gpu->output, count, seed);
}

static void square_once(const GpuConfig *config) {
    Gpu gpu;
    OK(gpu_open(&gpu, config));
    square_random(&gpu, config->capacity);
    gpu_close(&gpu);
}

static void ragged_capacities(void) {
    const uint32_t capacities[] = {1, 3, 17, 513};
    for (uint32_t i = 0; i < 8; i++) {
        GpuConfig config = SQUARES;
        config.capacity = capacities[i / 2];
        config.staged = i % 2;
        square_once(&config);
    }
}

static void tail_is_left_alone(void) {
    Gpu gpu;
    OK(gpu_open(&gpu, &SQUARES));
    uint32_t *input = gpu.input[0];
    const uint32_t *output = gpu.output;
    for (uint32_t value = 2; value <= 3; value++) {
        for (uint32_t i = 0; i < 1000; i++)
            input[i] = value;
        OK(gpu_run(&gpu, value == 2 ? 1000 : 5, NULL));
    }
    OK(gpu_run(&gpu, 0, NULL));
    EXPECT(output[4] == 9);
    for (uint32_t i = 8; i < 1000; i++)
        EXPECT(output[i] == 4);
    gpu_close(&gpu);
}

static void workgroup_sizes(void) {
    for (uint32_t size = 1; size < 128; size = size * 6 + 1) {
        GpuConfig config = SQUARES;
        config.shader.workgroup_size = size;
        square_once(&config);
    }
}

static void three_inputs_and_params(void) {
    for (uint32_t staged = 0; staged < 2; staged++) {
        GpuConfig config = {MIX_SHADER, .input_count = 3, .capacity = 999, .params_size = 8};
        config.staged = staged;
        EXPECT(config.shader.workgroup_size == 48 && config.shader.elements_per_invocation == 1);
        Gpu gpu;
        OK(gpu_open(&gpu, &config));
        for (uint32_t count = 999; count > 0; count /= 10) {
            uint32_t a = fill_random(gpu.input[0], 999);
            uint32_t b = fill_random(gpu.input[1], 999);
            uint32_t c = fill_random(gpu.input[2], 999);
            uint32_t params[] = {count + 7, 998};
            OK(gpu_run(&gpu, count, params));
            for (uint32_t i = 0; i < count; i++)
                EXPECT(((uint32_t *)gpu.output)[i] ==
                       params[0] * random_word(a, i) + random_word(b, i) - random_word(c, 998 - i));
        }
        gpu_close(&gpu);
    }
}

static void no_inputs(void) {
    for (uint32_t staged = 0; staged < 2; staged++) {
        GpuConfig config = {IOTA_SHADER, .capacity = 1024, .staged = staged};
        EXPECT(config.shader.workgroup_size == 128 && config.shader.elements_per_invocation == 3);
        Gpu gpu;
        OK(gpu_open(&gpu, &config));
        OK(gpu_run(&gpu, 1024, NULL));
        for (uint32_t i = 0; i < 1024; i++)
            EXPECT(((uint32_t *)gpu.output)[i] == i);
        gpu_close(&gpu);
    }
}

static void two_at_once(void) {
    Gpu gpus[2];
    OK(gpu_open(&gpus[0], &SQUARES));
    OK(gpu_open(&gpus[1], &SQUARES));
    square_random(&gpus[0], 700);
    gpu_close(&gpus[0]);
    gpu_close(&gpus[0]);
    EXPECT(!gpus[0].output);
    square_random(&gpus[1], 900);
    gpu_close(&gpus[1]);
}

static void old_loader(void) {
    loader_is_old = true;
    square_once(&SQUARES);
}

static void expect_failure(const GpuConfig *config, VkResult result) {
    Gpu gpu;
    memset(&gpu, 0xAB, sizeof gpu);
    EXPECT(gpu_open(&gpu, config) == result);
    gpu_close(&gpu);
}

static void bad_configs(void) {
    GpuConfig configs[9];
    for (uint32_t i = 0; i < 9; i++)
        configs[i] = SQUARES;
    configs[0].shader.spirv = NULL;
    configs[1].shader.spirv_size = 0;
    configs[2].shader.entry_point = NULL;
    configs[3].shader.workgroup_size = 0;
    configs[4].shader.elements_per_invocation = 0;
    configs[5].input_count = 4;
    configs[6].params_size = 2;
    configs[7].shader.spirv_size = 21;
    configs[8].capacity = 0;
    for (uint32_t i = 0; i < 9; i++)
        expect_failure(&configs[i], GPU_REFUSED);
}

// As an application with a device of its own calls it, so with no check of a config before it.
static void too_many_buffers(void) {
    Gpu gpu;
    OK(gpu_open(&gpu, &SQUARES));
    GpuPipeline pipeline = {0};
    EXPECT(create_pipeline(gpu.device, &SQUARES.shader, 5, 4, &pipeline) == GPU_REFUSED);
    OK(create_pipeline(gpu.device, &SQUARES.shader, 4, 4, &pipeline));
    destroy_pipeline(gpu.device, &pipeline);
    gpu_close(&gpu);
}

static void bad_runs(void) {
    Gpu gpu;
    OK(gpu_open(&gpu, &SQUARES));
    EXPECT(gpu_run(&gpu, 1001, NULL) == GPU_REFUSED);
    EXPECT(gpu_run(&gpu, 1, "params") == GPU_REFUSED);
    square_random(&gpu, 1000);
    gpu_close(&gpu);

    GpuConfig config = SQUARES;
    config.params_size = 4;
    OK(gpu_open(&gpu, &config));
    EXPECT(gpu_run(&gpu, 1, NULL) == GPU_REFUSED);
    gpu_close(&gpu);
}

static void not_open(void) {
    GpuConfig config = SQUARES;
    config.params_size = 1 << 20; // refused late, when the device and the buffers are there
    Gpu gpu;
    EXPECT(gpu_open(&gpu, &config) == GPU_REFUSED);
    EXPECT(gpu_run(&gpu, 1, "params") == GPU_REFUSED);
    gpu_close(&gpu);
    EXPECT(gpu_run(&gpu, 0, NULL) == GPU_REFUSED);
}

// The five fields that a GpuShader has always had, by position.
static void filled_by_hand(void) {
    GpuConfig config = {{square_spirv, sizeof square_spirv, "main", 64, 4}, 1, 1001};
    square_once(&config);
}

// On a device with the minimum limits: one past each of them.
static void over_the_limits(void) {
    GpuConfig configs[] = {SQUARES, SQUARES, SQUARES, SQUARES, SQUARES};
    configs[0].shader.workgroup_size = 129;
    configs[1].params_size = 128;
    configs[2].capacity = 65535 * 512 + 1;
    configs[3].capacity = (1 << 25) + 1;
    configs[3].shader.elements_per_invocation = 8;
    configs[4].capacity = UINT32_MAX;
    configs[4].shader.elements_per_invocation = 1024;
    for (uint32_t i = 0; i < 5; i++)
        expect_failure(&configs[i], GPU_REFUSED);
}

static void at_the_limits(void) {
    GpuConfig config = SQUARES;
    config.shader.workgroup_size = 1;
    config.capacity = 65535 * 4;
    square_once(&config);
}

// On NVIDIA's table with the main heap full: all that is left is the 214 MiB window.
static void larger_than_the_heap(void) {
    GpuConfig config = SQUARES;
    config.capacity = 215 << 18;
    config.staged = true;
    expect_failure(&config, VK_ERROR_OUT_OF_DEVICE_MEMORY);
}

int main(int argc, char **argv) {
    const Case cases[] = {
        CASE(ragged_capacities), CASE(tail_is_left_alone),
        CASE(workgroup_sizes),   CASE(three_inputs_and_params),
        CASE(no_inputs),         CASE(two_at_once),
        CASE(old_loader),        CASE(bad_configs),
        CASE(bad_runs),          CASE(over_the_limits),
        CASE(at_the_limits),     CASE(not_open),
        CASE(filled_by_hand),    CASE(larger_than_the_heap),
        CASE(too_many_buffers),
    };
    return run_case(cases, sizeof cases / sizeof cases[0], argc, argv);
}
