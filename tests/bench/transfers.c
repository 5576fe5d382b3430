// Jobs through kernels.h whose time goes into transfers and waits.

#include "connection.h"
#include "everyday.h"
#include "stream.h"

#include "heat.spv.h"

// Between malloc's memory and a device array.
static void measure_large(const Bench *bench, GpuStream *stream, uint32_t count) {
    const size_t size = count * sizeof(uint32_t);
    GpuArray *array = gpu_device_array(stream, size);
    void *memory = allocate(count);
    uint32_t seed = fill_random(memory, count);
    Samples writes = {0};
    while (wants_more(&writes, bench->runs)) {
        double start = now_ms();
        gpu_write(stream, array, memory, size);
        wait_or_exit(stream);
        add_sample(&writes, now_ms() - start);
    }
    memset(memory, 0xFF, size);
    Samples reads = {0};
    while (wants_more(&reads, bench->runs)) {
        double start = now_ms();
        if (gpu_read(stream, memory, array, size) != VK_SUCCESS)
            exit(1);
        add_sample(&reads, now_ms() - start);
    }
    check_random("upload and download", memory, count, seed);
    add_row(bench, "upload", count, 1, "host", &writes);
    add_row(bench, "download", count, 1, "host", &reads);
    free(memory);
    gpu_free_array(stream, array);
}

// A plate of one cell is all edge, so a step copies it.
static void measure_tiny_launch(const Bench *bench, GpuStream *stream) {
    const GpuShader shader = HEAT_SHADER;
    const uint32_t n = 1;
    GpuKernel *kernel = gpu_kernel(stream, &shader, NULL, 0);
    GpuArray *cells[] = {gpu_host_array(stream, sizeof(float)),
                         gpu_host_array(stream, sizeof(float))};
    if (!cells[0] || !cells[1])
        exit(1);
    Samples samples = {0};
    while (wants_more(&samples, bench->runs)) {
        double start = now_ms();
        for (uint32_t i = 1; i <= TINY_LAUNCHES; i++) {
            *(float *)cells[0]->data = (float)i;
            gpu_launch(stream, kernel, cells, 2, &n, sizeof n, 1, 1, 1);
            wait_or_exit(stream);
            if (*(const float *)cells[1]->data != (float)i)
                wrong_result("tiny launch", 0);
        }
        add_sample(&samples, (now_ms() - start) / TINY_LAUNCHES);
    }
    add_row(bench, "tiny launch", 1, 2, "host", &samples);
}

typedef struct Plates {
    GpuStream *stream;
    GpuKernel *kernel;
    GpuArray *arrays[3]; // the third is the first again, so that either pair is a list
} Plates;

static void write_cells(void *state, uint32_t plate, uint32_t first, const float *from,
                        uint32_t count) {
    const Plates *plates = state;
    GpuArray to = gpu_slice(plates->arrays[plate], first * sizeof *from, count * sizeof *from);
    gpu_write(plates->stream, &to, from, to.size);
}

static void step_cells(void *state, uint32_t from_plate, uint32_t n) {
    const Plates *plates = state;
    gpu_launch(plates->stream, plates->kernel, &plates->arrays[from_plate], 2, &n, sizeof n, n, n,
               1);
}

static void read_cells(void *state, float *to, uint32_t plate, uint32_t first, uint32_t count) {
    const Plates *plates = state;
    GpuArray from = gpu_slice(plates->arrays[plate], first * sizeof *to, count * sizeof *to);
    if (gpu_read(plates->stream, to, &from, from.size) != VK_SUCCESS)
        exit(1);
}

void measure_transfers(const Bench *bench, uint32_t count) {
    GpuStream stream;
    gpu_connect(&stream, bench->device);
    measure_large(bench, &stream, count);
    measure_tiny_launch(bench, &stream);

    const GpuShader shader = HEAT_SHADER;
    Plates plates = {.stream = &stream, .kernel = gpu_kernel(&stream, &shader, NULL, 0)};
    const size_t size = sizeof(float) * MIDDLING_SIDE * MIDDLING_SIDE;
    plates.arrays[0] = plates.arrays[2] = gpu_device_array(&stream, size);
    plates.arrays[1] = gpu_device_array(&stream, size);
    const Side side = {"", &plates, write_cells, step_cells, read_cells};
    measure_jobs(bench, &side, is_modest(bench, &stream));
    gpu_disconnect(&stream);
}
