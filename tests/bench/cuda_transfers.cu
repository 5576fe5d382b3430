// The CUDA twin of transfers.c.

#include "cuda_check.h"
#include "cuda_heat.h"
#include "everyday.h"
#include "stream.h"

// Between malloc's memory and the device's.
static void measure_large(const Bench *bench, uint32_t count) {
    const size_t size = count * sizeof(uint32_t);
    void *array;
    MUST(cudaMalloc(&array, size));
    void *memory = allocate(count);
    uint32_t seed = fill_random(memory, count);
    auto time_copies = [&](void *to, const void *from) {
        Samples samples = {};
        while (wants_more(&samples, bench->runs)) {
            double start = now_ms();
            MUST(cudaMemcpy(to, from, size, cudaMemcpyDefault));
            MUST(cudaDeviceSynchronize());
            add_sample(&samples, now_ms() - start);
        }
        return samples;
    };
    Samples writes = time_copies(array, memory);
    memset(memory, 0xFF, size);
    Samples reads = time_copies(memory, array);
    check_random("cuda upload and download", memory, count, seed);
    add_row(bench, "cuda upload", count, 1, "host", &writes);
    add_row(bench, "cuda download", count, 1, "host", &reads);
    free(memory);
    MUST(cudaFree(array));
}

static void measure_tiny_launch(const Bench *bench) {
    float *cells;
    MUST(cudaHostAlloc(&cells, 2 * sizeof *cells, cudaHostAllocMapped));
    Samples samples = {};
    while (wants_more(&samples, bench->runs)) {
        double start = now_ms();
        for (uint32_t i = 1; i <= TINY_LAUNCHES; i++) {
            cells[0] = (float)i;
            heat<<<1, dim3(32, 4)>>>(cells, cells + 1, 1);
            MUST(cudaDeviceSynchronize());
            if (cells[1] != (float)i)
                wrong_result("cuda tiny launch", 0);
        }
        add_sample(&samples, (now_ms() - start) / TINY_LAUNCHES);
    }
    add_row(bench, "cuda tiny launch", 1, 2, "host", &samples);
    MUST(cudaFreeHost(cells));
}

// In these three, the state is the list of the two plates.
static void write_cells(void *state, uint32_t plate, uint32_t first, const float *from,
                        uint32_t count) {
    float *to = ((float **)state)[plate] + first;
    MUST(cudaMemcpyAsync(to, from, count * sizeof *from, cudaMemcpyHostToDevice));
}

static void step_cells(void *state, uint32_t from_plate, uint32_t n) {
    float **plates = (float **)state;
    heat<<<dim3(n / 32, n / 4), dim3(32, 4)>>>(plates[from_plate], plates[1 - from_plate], n);
}

static void read_cells(void *state, float *to, uint32_t plate, uint32_t first, uint32_t count) {
    const float *from = ((float **)state)[plate] + first;
    MUST(cudaMemcpy(to, from, count * sizeof *to, cudaMemcpyDeviceToHost));
}

void measure_transfers(const Bench *bench, uint32_t count) {
    measure_large(bench, count);
    measure_tiny_launch(bench);

    float *plates[2];
    for (float *&plate : plates)
        MUST(cudaMalloc(&plate, sizeof(float) * MIDDLING_SIDE * MIDDLING_SIDE));
    const Side side = {"cuda ", plates, write_cells, step_cells, read_cells};
    measure_jobs(bench, &side, false);
    for (float *plate : plates)
        MUST(cudaFree(plate));
}
