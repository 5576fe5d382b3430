// The CUDA twin of stream.c: the same heat kernel, by launches and by a graph, and CUB's sum.

#include <cub/device/device_reduce.cuh>

#include "cuda_check.h"
#include "steps.h"
#include "stream.h"

// examples/heat/heat.comp, line for line.
static __global__ void heat(const float *__restrict__ before, float *__restrict__ after,
                            uint32_t n) {
    uint32_t x = blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    uint32_t i = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        after[i] = before[i];
    else
        after[i] = 0.25F * ((before[i - 1] + before[i + 1]) + (before[i - n] + before[i + n]));
}

struct Job {
    const Plate *plate;
    Shape shape;
    float *input, *output; // pinned
    float *device[2];
    cudaStream_t stream;
};

static void enqueue(const Job *job) {
    const Plate *plate = job->plate;
    dim3 block(job->shape.x, job->shape.y);
    dim3 grid((plate->n - 1) / block.x + 1, (plate->n - 1) / block.y + 1);
    MUST(cudaMemcpyAsync(job->device[0], job->input, plate->size, cudaMemcpyDefault, job->stream));
    for (uint32_t step = 0; step < plate->steps; step++)
        heat<<<grid, block, 0, job->stream>>>(job->device[step % 2], job->device[1 - step % 2],
                                              plate->n);
    MUST(cudaGetLastError());
    MUST(cudaMemcpyAsync(job->output, job->device[1], plate->size, cudaMemcpyDefault, job->stream));
}

// `start` puts the whole job on the stream.
template <typename Start>
static void measure_heat(const Bench *bench, const Job *job, const char *way, Start start) {
    const Plate *plate = job->plate;
    char name[64];
    snprintf(name, sizeof name, "cuda %s %u %ux%u", way, plate->n, job->shape.x, job->shape.y);
    memset(job->output, 0, plate->size);
    Samples samples = {};
    while (wants_more(&samples, bench->runs)) {
        double before = now_ms();
        start();
        MUST(cudaStreamSynchronize(job->stream));
        add_sample(&samples, now_ms() - before);
    }
    check_plate(name, plate, job->output);
    add_row(bench, name, plate->n * plate->n, 2 * plate->steps, "host", &samples);
}

static void measure_plate(const Bench *bench, uint32_t n) {
    Plate plate = make_plate(n, 1001);
    Job job = {&plate};
    MUST(cudaStreamCreate(&job.stream));
    MUST(cudaMallocHost(&job.input, plate.size));
    MUST(cudaMallocHost(&job.output, plate.size));
    for (float *&array : job.device)
        MUST(cudaMalloc(&array, plate.size));
    memcpy(job.input, plate.start, plate.size);
    for (Shape shape : SHAPES) {
        job.shape = shape;
        measure_heat(bench, &job, "heat", [&] { enqueue(&job); });

        // Capturing and instantiating the graph are not timed.
        cudaGraph_t graph;
        cudaGraphExec_t ready;
        MUST(cudaStreamBeginCapture(job.stream, cudaStreamCaptureModeGlobal));
        enqueue(&job);
        MUST(cudaStreamEndCapture(job.stream, &graph));
        MUST(cudaGraphInstantiateWithFlags(&ready, graph, 0));
        measure_heat(bench, &job, "graph", [&] { MUST(cudaGraphLaunch(ready, job.stream)); });
        MUST(cudaGraphExecDestroy(ready));
        MUST(cudaGraphDestroy(graph));
    }
    for (float *array : job.device)
        MUST(cudaFree(array));
    MUST(cudaFreeHost(job.input));
    MUST(cudaFreeHost(job.output));
    MUST(cudaStreamDestroy(job.stream));
    free_plate(&plate);
}

// The plates take turns on `stream_count` streams.
static void measure_plates(const Bench *bench, uint32_t stream_count) {
    Plate plate = make_plate(128, 1001);
    const dim3 block(32, 4);
    const dim3 grid(plate.n / block.x, plate.n / block.y);
    float *input;
    float *outputs[PLATES];
    float *sides[PLATES][2];
    cudaStream_t streams[PLATES];
    MUST(cudaMallocHost(&input, plate.size));
    memcpy(input, plate.start, plate.size);
    for (uint32_t i = 0; i < PLATES; i++) {
        MUST(cudaMallocHost(&outputs[i], plate.size));
        memset(outputs[i], 0, plate.size);
        for (float *&side : sides[i])
            MUST(cudaMalloc(&side, plate.size));
        MUST(cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking));
    }
    Samples samples = {};
    while (wants_more(&samples, bench->runs)) {
        double start = now_ms();
        for (uint32_t i = 0; i < PLATES; i++)
            MUST(cudaMemcpyAsync(sides[i][0], input, plate.size, cudaMemcpyDefault,
                                 streams[i % stream_count]));
        for (uint32_t step = 0; step < plate.steps; step++)
            for (uint32_t i = 0; i < PLATES; i++)
                heat<<<grid, block, 0, streams[i % stream_count]>>>(
                    sides[i][step % 2], sides[i][1 - step % 2], plate.n);
        for (uint32_t i = 0; i < PLATES; i++)
            MUST(cudaMemcpyAsync(outputs[i], sides[i][1], plate.size, cudaMemcpyDefault,
                                 streams[i % stream_count]));
        MUST(cudaDeviceSynchronize());
        add_sample(&samples, now_ms() - start);
    }
    char name[64];
    snprintf(name, sizeof name, "cuda plates on %u", stream_count);
    for (uint32_t i = 0; i < PLATES; i++) {
        check_plate(name, &plate, outputs[i]);
        MUST(cudaFreeHost(outputs[i]));
        for (float *side : sides[i])
            MUST(cudaFree(side));
        MUST(cudaStreamDestroy(streams[i]));
    }
    add_row(bench, name, PLATES * plate.n * plate.n, 2 * plate.steps, "host", &samples);
    MUST(cudaFreeHost(input));
    free_plate(&plate);
}

static void measure_sum(const Bench *bench, uint32_t count) {
    uint32_t *host;
    uint32_t *numbers;
    uint32_t *total;
    MUST(cudaMallocHost(&host, count * sizeof *host));
    MUST(cudaMalloc(&numbers, count * sizeof *numbers));
    MUST(cudaMalloc(&total, sizeof *total));
    uint32_t seed = fill_random(host, count);
    MUST(cudaMemcpy(numbers, host, count * sizeof *host, cudaMemcpyDefault));
    void *scratch = nullptr;
    size_t scratch_size = 0;
    MUST(cub::DeviceReduce::Sum(scratch, scratch_size, numbers, total, count));
    MUST(cudaMalloc(&scratch, scratch_size));

    Samples samples = {};
    while (wants_more(&samples, bench->runs)) {
        double start = now_ms();
        for (uint32_t i = 0; i < SUMS_PER_WAIT; i++)
            MUST(cub::DeviceReduce::Sum(scratch, scratch_size, numbers, total, count));
        MUST(cudaMemcpy(host, total, sizeof *total, cudaMemcpyDefault));
        add_sample(&samples, (now_ms() - start) / SUMS_PER_WAIT);
    }
    check_sum("cuda sum", *host, count, seed);
    add_row(bench, "cuda sum", count, 1, "host", &samples);
    MUST(cudaFree(scratch));
    MUST(cudaFree(total));
    MUST(cudaFree(numbers));
    MUST(cudaFreeHost(host));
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

void measure_stream(const Bench *bench, uint32_t sum_count) {
    measure_plate(bench, 128);
    measure_plate(bench, 2048);
    measure_sum(bench, sum_count);
    measure_tiny_launch(bench);
    measure_plates(bench, 1);
    measure_plates(bench, PLATES);
    measure_bodies(bench);
}

// Between malloc's memory and the device's.
void measure_transfers(const Bench *bench, uint32_t count) {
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
