// Jobs of many launches through kernels.h, with the shaders of the examples.

#include "stream.h"
#include "bodies.h"
#include "connection.h"
#include "steps.h"

#include "heat.spv.h"
#include "nbody.spv.h"
#include "subgroup_sum.spv.h"
#include "sum.spv.h"
#include "tiles.spv.h"

// From a plate in mapped memory to the result in mapped memory.
static void measure_heat(const Bench *bench, GpuStream *stream, const Plate *plate, Shape shape) {
    char name[64];
    snprintf(name, sizeof name, "heat %u %ux%u", plate->n, shape.x, shape.y);
    const GpuShader shader = HEAT_SHADER;
    const GpuConstant workgroup[] = {{0, shape.x}, {1, shape.y}};
    GpuKernel *kernel = gpu_kernel(stream, &shader, workgroup, 2);
    GpuArray *input = gpu_host_array(stream, plate->size);
    GpuArray *output = gpu_host_array(stream, plate->size);
    GpuArray *even[] = {gpu_device_array(stream, plate->size),
                        gpu_device_array(stream, plate->size)};
    GpuArray *odd[] = {even[1], even[0]};
    gpu_zero(stream, output);
    wait_or_exit(stream);
    memcpy(input->data, plate->start, plate->size);

    Samples samples = {0};
    while (wants_more(&samples, bench->runs)) {
        double start = now_ms();
        gpu_copy(stream, even[0], input, plate->size);
        for (uint32_t step = 0; step < plate->steps; step++)
            gpu_launch(stream, kernel, step % 2 ? odd : even, 2, &plate->n, sizeof plate->n,
                       plate->n, plate->n, 1);
        gpu_copy(stream, output, even[1], plate->size);
        wait_or_exit(stream);
        add_sample(&samples, now_ms() - start);
    }
    check_plate(name, plate, output->data);
    add_row(bench, name, plate->n * plate->n, 2 * plate->steps, "host", &samples);
    GpuArray *all[] = {input, output, even[0], even[1]};
    for (uint32_t i = 0; i < 4; i++)
        gpu_free_array(stream, all[i]);
}

static void measure_plate(const Bench *bench, GpuStream *stream, uint32_t n, uint32_t steps) {
    const VkPhysicalDeviceLimits *limits = &stream->gpu.info.properties.limits;
    Plate plate = make_plate(n, steps);
    for (uint32_t i = 0; i < SHAPE_COUNT; i++)
        if (SHAPES[i].x * SHAPES[i].y <= limits->maxComputeWorkGroupInvocations &&
            SHAPES[i].x <= limits->maxComputeWorkGroupSize[0])
            measure_heat(bench, stream, &plate, SHAPES[i]);
    free_plate(&plate);
}

// Sixteen small plates that have nothing to do with each other, stepped in turn. They are arrays
// of their own, or slices of one.
static void measure_plates(const Bench *bench, GpuStream *stream, uint32_t steps, bool sliced) {
    const char *name = sliced ? "sliced plates" : "plates";
    const GpuShader shader = HEAT_SHADER;
    GpuKernel *kernel = gpu_kernel(stream, &shader, NULL, 0);
    Plate plate = make_plate(128, steps);
    GpuArray *input = gpu_host_array(stream, plate.size);
    GpuArray *outputs[PLATES];
    GpuArray *sides[PLATES][3]; // the third is the first again, so that either pair is a list
    GpuArray *all = gpu_device_array(stream, plate.size * 2 * PLATES);
    GpuArray slices[PLATES][2];
    for (size_t i = 0; i < PLATES; i++) {
        for (size_t k = 0; k < 2; k++) {
            slices[i][k] = gpu_slice(all, (2 * i + k) * plate.size, plate.size);
            sides[i][k] = sliced ? &slices[i][k] : gpu_device_array(stream, plate.size);
        }
        sides[i][2] = sides[i][0];
        outputs[i] = gpu_host_array(stream, plate.size);
        gpu_zero(stream, outputs[i]);
    }
    gpu_write(stream, input, plate.start, plate.size);
    wait_or_exit(stream);

    Samples samples = {0};
    while (wants_more(&samples, bench->runs)) {
        double start = now_ms();
        for (uint32_t i = 0; i < PLATES; i++)
            gpu_copy(stream, sides[i][0], input, plate.size);
        for (uint32_t step = 0; step < steps; step++)
            for (uint32_t i = 0; i < PLATES; i++)
                gpu_launch(stream, kernel, &sides[i][step % 2], 2, &plate.n, sizeof plate.n,
                           plate.n, plate.n, 1);
        for (uint32_t i = 0; i < PLATES; i++)
            gpu_copy(stream, outputs[i], sides[i][1], plate.size);
        wait_or_exit(stream);
        add_sample(&samples, now_ms() - start);
    }
    for (uint32_t i = 0; i < PLATES; i++)
        check_plate(name, &plate, outputs[i]->data);
    add_row(bench, name, PLATES * plate.n * plate.n, 2 * steps, "host", &samples);
    free_plate(&plate);
}

static void measure_bodies(const Bench *bench, GpuStream *stream, const char *name,
                           GpuShader shader, uint32_t count) {
    const GpuConstant softening = {1, BODY_SOFTENING};
    const size_t size = (size_t)count * BODY_WORDS * sizeof(float);
    GpuKernel *kernel = gpu_kernel(stream, &shader, &softening, 1);
    GpuArray *arrays[] = {gpu_device_array(stream, size), gpu_device_array(stream, size)};
    float *start = make_bodies(count);
    float *result = allocate(count * BODY_WORDS);
    gpu_write(stream, arrays[0], start, size);
    gpu_zero(stream, arrays[1]);
    Samples samples = {0};
    while (wants_more(&samples, bench->runs)) {
        double began = now_ms();
        gpu_launch(stream, kernel, arrays, 2, &BODY_DT, sizeof BODY_DT, count, 1, 1);
        wait_or_exit(stream);
        add_sample(&samples, now_ms() - began);
    }
    if (gpu_read(stream, result, arrays[1], size) != VK_SUCCESS)
        exit(1);
    check_bodies(name, start, result, count);
    add_row(bench, name, count * BODY_WORDS, 2, "host", &samples);
    free(start);
    free(result);
}

// One launch, which waits for the last: by the host's clock around many, and by gpu_profile.
static void compare_clocks(const Bench *bench, GpuStream *stream, const char *name,
                           GpuKernel *kernel, GpuArray *const *arrays, uint32_t invocations) {
    for (uint32_t timed = 0; timed < 2 && gpu_profile(stream, timed); timed++) {
        Samples samples = {0};
        while (wants_more(&samples, bench->runs)) {
            const uint32_t count = is_modest(bench, stream) ? 2 : 500;
            kernel->seconds = 0;
            double start = now_ms();
            for (uint32_t i = 0; i < count; i++)
                gpu_launch(stream, kernel, arrays, 2, NULL, 0, invocations, 1, 1);
            wait_or_exit(stream);
            add_sample(&samples, (timed ? 1e3 * kernel->seconds : now_ms() - start) / count);
        }
        char row[64];
        snprintf(row, sizeof row, "%s by %s", name, timed ? "gpu_profile" : "the host");
        add_row(bench, row, (uint32_t)(arrays[0]->size / 4), 1, timed ? "device" : "host",
                &samples);
    }
    gpu_profile(stream, false);
}

// The two launches of examples/sum, on numbers that are already on the device.
static void measure_sum(const Bench *bench, GpuStream *stream, uint32_t count, uint32_t size,
                        uint32_t workgroups) {
    const GpuShader plain = SUM_SHADER;
    const GpuShader fast = SUBGROUP_SUM_SHADER;
    const GpuConstant workgroup = {0, size};
    GpuKernel *sum =
        gpu_kernel(stream, gpu_supports(stream, &fast) ? &fast : &plain, &workgroup, 1);
    GpuArray *host = gpu_host_array(stream, count * sizeof(uint32_t));
    GpuArray *first[] = {gpu_device_array(stream, count * sizeof(uint32_t)),
                         gpu_device_array(stream, workgroups * sizeof(uint32_t))};
    GpuArray *second[] = {first[1], gpu_device_array(stream, sizeof(uint32_t))};
    wait_or_exit(stream);
    uint32_t seed = fill_random(host->data, count);
    gpu_copy(stream, first[0], host, host->size);
    wait_or_exit(stream);

    Samples samples = {0};
    while (wants_more(&samples, bench->runs)) {
        double start = now_ms();
        for (uint32_t i = 0; i < SUMS_PER_WAIT; i++) {
            gpu_launch(stream, sum, first, 2, NULL, 0, workgroups * size, 1, 1);
            gpu_launch(stream, sum, second, 2, NULL, 0, size, 1, 1);
        }
        gpu_copy(stream, host, second[1], sizeof(uint32_t));
        wait_or_exit(stream);
        add_sample(&samples, (now_ms() - start) / SUMS_PER_WAIT);
    }
    check_sum("sum", *(const uint32_t *)host->data, count, seed);
    add_row(bench, "sum", count, 1, "host", &samples);

    gpu_zero(stream, first[1]);
    compare_clocks(bench, stream, "long launch", sum, first, workgroups * size);
    compare_clocks(bench, stream, "short launch", sum, second, size);
    gpu_copy(stream, host, second[1], sizeof(uint32_t));
    wait_or_exit(stream);
    check_sum("timed sum", *(const uint32_t *)host->data, count, seed);
    gpu_free_array(stream, host);
    gpu_free_array(stream, first[0]);
}

void measure_stream(const Bench *bench, uint32_t sum_count) {
    GpuStream stream;
    if (gpu_connect(&stream, bench->device) != VK_SUCCESS)
        exit(1);
    bool modest = is_modest(bench, &stream);
    measure_plate(bench, &stream, 128, modest ? 21 : 1001);
    if (!modest)
        measure_plate(bench, &stream, 2048, 1001);
    if (modest || stream.gpu.info.properties.limits.maxComputeWorkGroupInvocations < 512)
        measure_sum(bench, &stream, sum_count < 1 << 20 ? sum_count : 1 << 20, 128, 16);
    else
        measure_sum(bench, &stream, sum_count, 512, 16384);
    measure_plates(bench, &stream, modest ? 3 : 1001, false);
    measure_plates(bench, &stream, modest ? 3 : 1001, true);
    uint32_t bodies = modest ? 256 : BODY_COUNT;
    measure_bodies(bench, &stream, "nbody example", (GpuShader)NBODY_SHADER, bodies);
    measure_bodies(bench, &stream, "nbody tiles", (GpuShader)TILES_SHADER, bodies);
    gpu_disconnect(&stream);
}
