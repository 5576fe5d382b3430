// The benchmark on Vulkan: the jobs of jobs.h, and those that CUDA has no twin for.
// docs/performance.md explains the method, and the main rows.
#include "vulkan_side.h"

#include <matmul.spv.h>

// Halves the count until the device can take it. Four arrays get at most half of any heap that they
// may come from; the small mappable window of a discrete card is not one of those.
static uint32_t shrink_to_fit(uint32_t count, uint32_t words_per_workgroup) {
    const GpuInfo *info = &stream.gpu.info;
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
           count > (uint64_t)words_per_workgroup * limits->maxComputeWorkGroupCount[0])
        count /= 2;
    return count;
}

// From a naive shader to the fastest, one change at a time.
static void measure_shaders(const Bench *bench) {
    const Kernel kernels[] = {scalar_kernel(1), scalar_kernel(128), demo_kernel(), vector_kernel()};
    Bench fitted = *bench;
    fitted.count = shrink_to_fit(bench->count, 1);
    measure_kernel(&fitted, "kernel int x1 host memory", &kernels[0], ON_HOST);
    measure_kernel(&fitted, "kernel int x1", &kernels[0], ON_DEVICE);
    fitted.count = shrink_to_fit(bench->count, 128);
    measure_kernel(&fitted, "kernel int x128", &kernels[1], ON_DEVICE);
    measure_kernel(bench, "kernel demo", &kernels[2], ON_DEVICE);
    measure_kernel(bench, "kernel ivec4 x128", &kernels[3], ON_DEVICE);
}

// The CPU copies fresh results out of the first mappable memory type that has all of `with` and
// none of `without`. At most 16 MiB: some kinds crawl.
static void measure_read(const Bench *bench, const char *name, VkMemoryPropertyFlags with,
                         VkMemoryPropertyFlags without) {
    // A caller cannot choose a host array's memory. So hide the other types in the stream's private
    // table. test_bench.py checks that this still steers the choice.
    VkPhysicalDeviceMemoryProperties *table = &stream.gpu.info.memory;
    const VkPhysicalDeviceMemoryProperties whole_table = *table;
    bool is_mappable = false;
    for (uint32_t i = 0; i < table->memoryTypeCount; i++) {
        VkMemoryPropertyFlags *flags = &table->memoryTypes[i].propertyFlags;
        if ((*flags & (with | without)) != with)
            *flags = 0;
        is_mappable = is_mappable || (*flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT);
    }
    const uint32_t count = bench->count < 16 * WORDS_PER_MIB ? bench->count : 16 * WORDS_PER_MIB;
    Array output = is_mappable ? new_array(count, ON_HOST) : (Array){0};
    *table = whole_table;
    if (!output.data) {
        printf("%-32s (the device has no such memory)\n", name);
        return;
    }
    const Kernel square = vector_kernel();
    Array numbers = random_array(count, ON_DEVICE);
    uint32_t *copy = allocate_words(count);
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        square.launch(&square, numbers, output, count);
        wait_for_device();
        double start = now_ms();
        memcpy(copy, output.data, count * sizeof *copy);
        add_sample(&samples, now_ms() - start);
    }
    check_squares(name, copy, count);
    add_row(bench, name, count, 1, &samples);
    free(copy);
    free_array(numbers);
    free_array(output);
}

static void measure_cpu(const Bench *bench) {
    const uint32_t count = bench->count;
    uint32_t *numbers = allocate_words(count);
    uint32_t *squares = allocate_words(count);
    fill_random(numbers, count);
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        double start = now_ms();
        for (uint32_t i = 0; i < count; i++)
            squares[i] = numbers[i] * numbers[i];
        add_sample(&samples, now_ms() - start);
    }
    check_squares("cpu loop", squares, count);
    add_row(bench, "cpu loop", count, 2, &samples);
    free(numbers);
    free(squares);
}

static void check_product(const char *name, const float *a, const float *b, const float *c,
                          uint32_t n) {
    float *expected = allocate_words(n * n);
    for (size_t row = 0; row < n; row++)
        for (size_t k = 0; k < n; k++)
            for (size_t column = 0; column < n; column++)
                expected[row * n + column] += a[row * n + k] * b[k * n + column];
    check_cells(name, c, expected, n * n);
    free(expected);
}

// A round trip for a kernel that reads each input n times. `place` is where its arrays are.
static void measure_product(const Bench *bench, const char *name, Place place) {
    const GpuShader shader = MATMUL_SHADER;
    const uint32_t n = bench->is_modest ? 64 : 1024;
    GpuKernel *multiply = gpu_kernel(&stream, &shader, NULL, 0);
    Array host[3];
    GpuArray *arrays[3];
    for (uint32_t i = 0; i < 3; i++) {
        host[i] = new_array(n * n, ON_HOST);
        arrays[i] = place == ON_HOST ? host[i].handle : new_array(n * n, ON_DEVICE).handle;
    }
    for (uint32_t i = 0; i < 2 * n * n; i++) // small whole numbers, so that every sum is exact
        ((float *)host[i % 2].data)[i / 2] = (float)(random_word(i) % 16);
    Samples samples = {0};
    while (wants_more(bench, &samples)) {
        double start = now_ms();
        for (uint32_t i = 0; i < 2; i++) // a copy of an array onto itself does nothing
            gpu_copy(&stream, arrays[i], host[i].handle, arrays[i]->size);
        gpu_launch(&stream, multiply, arrays, 3, &n, sizeof n, n, n, 1);
        gpu_copy(&stream, host[2].handle, arrays[2], arrays[2]->size);
        wait_for_device();
        add_sample(&samples, now_ms() - start);
    }
    check_product(name, host[0].data, host[1].data, host[2].data, n);
    add_row(bench, name, n * n, 3, &samples);
}

static void measure_shapes(const Bench *bench, uint32_t n) {
    const VkPhysicalDeviceLimits *limits = &stream.gpu.info.properties.limits;
    Plates job = make_plates(n, bench->is_modest ? 3 : STEPS, 1, false);
    for (size_t i = 0; i < sizeof SHAPES / sizeof *SHAPES; i++) {
        const uint32_t x = SHAPES[i][0], y = SHAPES[i][1];
        if (x * y > limits->maxComputeWorkGroupInvocations ||
            x > limits->maxComputeWorkGroupSize[0])
            continue;
        char name[32];
        snprintf(name, sizeof name, "heat %u %ux%u", n, x, y);
        job.heat = heat_kernel(x, y);
        measure_plates(bench, name, &job, queue_plates);
    }
    free_plate(&job.plate);
}

static void measure_sixteen(const Bench *bench, const char *name, bool are_slices) {
    Plates job = make_plates(SMALL_SIDE, bench->is_modest ? 1 : STEPS, MOST_PLATES, are_slices);
    job.heat = heat_kernel(32, 4);
    measure_plates(bench, name, &job, queue_plates);
    free_plate(&job.plate);
}

// One launch, which waits for the last: by the host's clock around many, and by gpu_profile.
static void compare_clocks(const Bench *bench, const char *name, const Kernel *sum, uint32_t count,
                           uint32_t workgroups) {
    const uint32_t repeats = bench->is_modest ? 2 : 500;
    GpuKernel *timed = sum->handle;
    Array numbers = random_array(count, ON_DEVICE);
    for (uint32_t by_device = 0; by_device < 2 && gpu_profile(&stream, by_device); by_device++) {
        Array sums = new_array(workgroups, ON_DEVICE);
        Samples samples = {.is_by_device = by_device};
        while (wants_more(bench, &samples)) {
            timed->seconds = 0;
            double start = now_ms();
            for (uint32_t i = 0; i < repeats; i++)
                launch_partial_sums(sum, numbers, sums);
            wait_for_device();
            add_sample(&samples, (by_device ? 1e3 * timed->seconds : now_ms() - start) / repeats);
        }
        char row[32];
        snprintf(row, sizeof row, "%s by %s", name, by_device ? "gpu_profile" : "the host");
        check_sum(row, sums, count);
        add_row(bench, row, count, 1, &samples);
    }
    gpu_profile(&stream, false);
    free_array(numbers);
}

static void measure_sums(const Bench *bench) {
    bool is_wide = stream.gpu.info.properties.limits.maxComputeWorkGroupSize[0] >= 512 &&
                   stream.gpu.info.properties.limits.maxComputeWorkGroupInvocations >= 512;
    const uint32_t workgroups = bench->is_modest ? 64 : 16384;
    const Kernel sum = sum_kernel(is_wide ? 512 : 128, workgroups);
    measure_sum(bench, &sum);
    compare_clocks(bench, "long launch", &sum, bench->count, workgroups);
    compare_clocks(bench, "short launch", &sum, workgroups, 1);
}

// With no wait between them. A plate of one cell is all edge, so each step copies it.
static void make_launches(uint32_t count) {
    const Kernel heat = heat_kernel(32, 4);
    const Array sides[] = {new_array(1, ON_DEVICE), new_array(1, ON_DEVICE)};
    const float start = 1;
    write_array(sides[0], &start);
    for (uint32_t i = 0; i < count; i++)
        heat.launch(&heat, sides[i % 2], sides[1 - i % 2], 1);
    float cell = 0;
    read_array(&cell, sides[1]);
    check_cells("launches", &cell, &start, 1);
}

static void measure_all(const Bench *bench) {
    const Kernel demo = demo_kernel(), vector = vector_kernel(), heat = heat_kernel(32, 4);
    measure_round_trip(bench, "round trip direct", &demo, ON_HOST);
    measure_round_trip(bench, "round trip staged", &demo, ON_DEVICE);
    measure_round_trip(bench, "round trip ivec4", &vector, ON_HOST);
    measure_transfers(bench, &heat);
    if (bench->only_trips)
        return;

    measure_shaders(bench);
    measure_arrays(bench);
    const VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    const VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    measure_read(bench, "read cached", cached, 0);
    measure_read(bench, "read uncached", 0, cached | local);
    measure_read(bench, "read uncached device-local", local, cached);
    measure_cpu(bench);
    measure_product(bench, "matrix product direct", ON_HOST);
    measure_product(bench, "matrix product staged", ON_DEVICE);
    measure_shapes(bench, SMALL_SIDE);
    if (!bench->is_modest)
        measure_shapes(bench, LARGE_SIDE);
    measure_sums(bench);
    measure_sixteen(bench, "plates", false);
    measure_sixteen(bench, "sliced plates", true);
    const Kernel plain = bodies_kernel(false), tiled = bodies_kernel(true);
    measure_bodies(bench, "nbody example", &plain);
    measure_bodies(bench, "nbody tiles", &tiled);
}

int main(int argc, char **argv) {
    Bench bench = parse_options(argc, argv);
    if (gpu_connect(&stream, bench.device) != VK_SUCCESS) {
        gpu_disconnect(&stream);
        return 1;
    }
    const VkPhysicalDeviceProperties *properties = &stream.gpu.info.properties;
    bench.is_modest =
        properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU || bench.count < 16 * WORDS_PER_MIB;
    bench.count = shrink_to_fit(bench.count, 4 * 128);
    if (bench.launches > 0) {
        make_launches(bench.launches);
    } else {
        begin_table(&bench, "", properties->deviceName);
        measure_all(&bench);
    }
    gpu_disconnect(&stream);
    return end_table(&bench);
}
