// What each of vksquare's choices is worth, measured through main.c's own functions.
// docs/performance.md explains the rows.

#include "data.h"
#include "stopwatch.h"
#include "stream.h"
#include "table.h"

#include "matmul.spv.h"
#include "scalar.spv.h"
#include "square.spv.h"

// Whoever failed has said why.
static void must(VkResult result) {
    if (result != VK_SUCCESS)
        exit(1);
}

// Halves the count until the device can take it. The buffers get at most half of any heap that
// they may come from; the small mappable window of a discrete card is not one of those.
static uint32_t shrink_to_fit(const GpuInfo *info, const GpuShader *shader, uint32_t count) {
    const VkPhysicalDeviceLimits *limits = &info->properties.limits;
    uint64_t largest_local = 0;
    uint64_t room = UINT64_MAX;
    for (uint32_t i = 0; i < info->memory.memoryHeapCount; i++) {
        VkMemoryHeap heap = info->memory.memoryHeaps[i];
        if (!(heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT))
            room = heap.size < room ? heap.size : room;
        else if (heap.size > largest_local)
            largest_local = heap.size;
    }
    room = largest_local < room ? largest_local : room;
    while (4ULL * count > limits->maxStorageBufferRange || 4ULL * count * 4 > room / 2 ||
           count_workgroups(shader, count) > limits->maxComputeWorkGroupCount[0])
        count /= 2;
    return count;
}

// A device, and what every measurement needs to know.
typedef struct Subject {
    Bench bench;
    GpuInfo info;
} Subject;

// Opens the device for `shader` at the largest size that fits, and fills the input.
static uint32_t open_filled(const Subject *subject, GpuShader shader, bool staged, uint32_t count,
                            Gpu *gpu) {
    GpuConfig config = {
        .shader = shader,
        .input_count = 1,
        .capacity = shrink_to_fit(&subject->info, &shader, count),
        .device = subject->bench.device,
        .staged = staged,
    };
    must(gpu_open(gpu, &config));
    return fill_random(gpu->input[0], config.capacity);
}

// The dispatch alone: the upload comes before the timed runs, and the readback after them.
static void measure_kernel(const Subject *subject, const char *name, GpuShader shader,
                           bool staged) {
    Gpu gpu;
    uint32_t seed = open_filled(subject, shader, staged, subject->bench.count, &gpu);
    uint32_t count = gpu.config.capacity;
    if (staged) {
        must(begin_commands(gpu.device, &gpu.batch));
        record_upload(gpu.batch.commands, gpu.host, gpu.local, 1);
        must(submit_commands(gpu.device, gpu.queue, &gpu.batch));
        must(GPU_VK_CHECK(vkWaitForFences(gpu.device, 1, &gpu.batch.fence, VK_TRUE, UINT64_MAX)));
    }
    Stopwatch watch;
    must(create_stopwatch(&gpu, &watch));
    Samples samples = {0};
    while (wants_more(&samples, subject->bench.runs)) {
        double ms;
        must(time_dispatch(&gpu, &watch, count, &ms));
        add_sample(&samples, ms);
    }
    must(begin_commands(gpu.device, &gpu.batch));
    if (staged)
        record_staged_readback(gpu.batch.commands, &gpu.local[1], &gpu.host[1]);
    else
        record_readback(gpu.batch.commands);
    must(submit_commands(gpu.device, gpu.queue, &gpu.batch));
    must(wait_for_output(gpu.device, gpu.batch.fence, &gpu.host[1]));
    check_squares(name, gpu.output, count, seed);
    add_row(&subject->bench, name, count, 2, watch.pool ? "device" : "host", &samples);
    vkDestroyQueryPool(gpu.device, watch.pool, NULL);
    gpu_close(&gpu);
}

static void time_runs(Gpu *gpu, const void *params, uint32_t runs, Samples *samples) {
    while (wants_more(samples, runs)) {
        double start = now_ms();
        must(gpu_run(gpu, gpu->config.capacity, params));
        add_sample(samples, now_ms() - start);
    }
}

static void measure_round_trip(const Subject *subject, const char *name, bool staged) {
    const GpuShader shader = SQUARE_SHADER;
    Gpu gpu;
    uint32_t seed = open_filled(subject, shader, staged, subject->bench.count, &gpu);
    Samples samples = {0};
    time_runs(&gpu, NULL, subject->bench.runs, &samples);
    check_squares(name, gpu.output, gpu.config.capacity, seed);
    add_row(&subject->bench, name, gpu.config.capacity, 2, "host", &samples);
    gpu_close(&gpu);
}

// The flags of the first memory type that has all of `with` and none of `without`, or 0.
static VkMemoryPropertyFlags find_flags(const GpuInfo *info, VkMemoryPropertyFlags with,
                                        VkMemoryPropertyFlags without) {
    for (uint32_t i = 0; i < info->memory.memoryTypeCount; i++) {
        VkMemoryPropertyFlags flags = info->memory.memoryTypes[i].propertyFlags;
        if ((flags & with) == with && !(flags & without))
            return flags;
    }
    return 0;
}

// The CPU copies fresh results out of one kind of mapped memory. At most 16 MiB: some kinds crawl.
static void measure_read(const Subject *subject, const char *name, VkMemoryPropertyFlags with,
                         VkMemoryPropertyFlags without) {
    VkMemoryPropertyFlags flags =
        find_flags(&subject->info, with | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, without);
    if (!flags) {
        printf("%-32s (the device has no such memory)\n", name);
        return;
    }
    const GpuShader shader = SQUARE_SHADER;
    const uint32_t most = 16 * ELEMENTS_PER_MIB;
    uint32_t count = subject->bench.count < most ? subject->bench.count : most;
    Gpu gpu;
    uint32_t seed = open_filled(subject, shader, true, count, &gpu);
    count = gpu.config.capacity;

    // No descriptor points at the staged path's host buffers, so one can be exchanged.
    GpuBuffer *output = &gpu.host[1];
    destroy_buffer(gpu.device, output);
    must(create_buffer(gpu.device, &gpu.info, output->size, flags, 0, output));
    must(check_call(vkMapMemory(gpu.device, output->memory, 0, VK_WHOLE_SIZE, 0, &gpu.output),
                    "vkMapMemory"));

    void *copy = allocate(count);
    Samples samples = {0};
    while (wants_more(&samples, subject->bench.runs)) {
        must(gpu_run(&gpu, count, NULL));
        double start = now_ms();
        memcpy(copy, gpu.output, count * sizeof(uint32_t));
        add_sample(&samples, now_ms() - start);
    }
    check_squares(name, copy, count, seed);
    add_row(&subject->bench, name, count, 1, "host", &samples);
    free(copy);
    gpu_close(&gpu);
}

static void measure_cpu(const Subject *subject, const char *name) {
    const GpuShader shader = SQUARE_SHADER;
    uint32_t count = shrink_to_fit(&subject->info, &shader, subject->bench.count);
    uint32_t *input = allocate(count);
    uint32_t *output = allocate(count);
    uint32_t seed = fill_random(input, count);
    Samples samples = {0};
    while (wants_more(&samples, subject->bench.runs)) {
        double start = now_ms();
        for (uint32_t i = 0; i < count; i++)
            output[i] = input[i] * input[i];
        add_sample(&samples, now_ms() - start);
    }
    check_squares(name, output, count, seed);
    add_row(&subject->bench, name, count, 2, "host", &samples);
    free(input);
    free(output);
}

// Small whole numbers, so that every sum is exact in a float, in any order.
static float matrix_element(uint32_t matrix, uint32_t index) {
    return (float)(random_word(matrix, index) % 16);
}

static void check_product(const char *name, const float *product, uint32_t n, uint32_t seed) {
    float *b = allocate(n * n);
    float *sums = allocate(n);
    for (uint32_t i = 0; i < n * n; i++)
        b[i] = matrix_element(seed + 1, i);
    for (size_t row = 0; row < n; row++) {
        memset(sums, 0, n * sizeof *sums);
        for (size_t k = 0; k < n; k++) {
            float a = matrix_element(seed, (uint32_t)(row * n + k));
            for (size_t column = 0; column < n; column++)
                sums[column] += a * b[k * n + column];
        }
        for (size_t column = 0; column < n; column++)
            if (sums[column] != product[row * n + column])
                wrong_result(name, (uint32_t)(row * n + column));
    }
    free(b);
    free(sums);
}

// A kernel that reads each input n times. A CPU, or a run at a small size, gets small matrices.
static void measure_matmul(const Subject *subject, const char *name, bool staged) {
    bool is_modest = subject->info.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ||
                     subject->bench.count < 1024 * 1024;
    uint32_t n = is_modest ? 128 : 1024;
    GpuConfig config = {
        .shader = MATMUL_SHADER,
        .input_count = 2,
        .capacity = n * n,
        .params_size = sizeof n,
        .device = subject->bench.device,
        .staged = staged,
    };
    Gpu gpu;
    must(gpu_open(&gpu, &config));
    uint32_t seed = staged ? 2 : 0;
    for (uint32_t matrix = 0; matrix < 2; matrix++)
        for (uint32_t i = 0; i < n * n; i++)
            ((float *)gpu.input[matrix])[i] = matrix_element(seed + matrix, i);
    Samples samples = {0};
    time_runs(&gpu, &n, subject->bench.runs, &samples);
    check_product(name, gpu.output, n, seed);
    add_row(&subject->bench, name, n * n, 3, "host", &samples);
    gpu_close(&gpu);
}

int main(int argc, char **argv) {
    Subject subject = {.bench = parse_options(argc, argv)};
    const GpuShader vector = SQUARE_SHADER;
    const GpuShader scalar = SCALAR_SHADER;
    GpuShader lonely = scalar;
    lonely.workgroup_size = 1;

    GpuConfig probe = {
        .shader = vector, .input_count = 1, .capacity = 1, .device = subject.bench.device};
    Gpu gpu;
    must(gpu_open(&gpu, &probe));
    subject.info = gpu.info;
    gpu_close(&gpu);
    begin_table(&subject.bench, subject.info.properties.deviceName);

    uint32_t most = shrink_to_fit(&subject.info, &vector, subject.bench.count);
    measure_round_trip(&subject, "round trip direct", false);
    measure_round_trip(&subject, "round trip staged", true);
    measure_transfers(&subject.bench, most);
    if (subject.bench.only_trips)
        return end_table(&subject.bench);

    measure_kernel(&subject, "kernel int x1 host memory", lonely, false);
    measure_kernel(&subject, "kernel int x1", lonely, true);
    measure_kernel(&subject, "kernel int x128", scalar, true);
    measure_kernel(&subject, "kernel ivec4 x128", vector, true);
    const VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    const VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    measure_read(&subject, "read cached", cached, 0);
    measure_read(&subject, "read uncached", 0, cached | local);
    measure_read(&subject, "read uncached device-local", local, cached);
    measure_cpu(&subject, "cpu loop");
    measure_matmul(&subject, "matrix product direct", false);
    measure_matmul(&subject, "matrix product staged", true);
    measure_stream(&subject.bench, most);
    return end_table(&subject.bench);
}
