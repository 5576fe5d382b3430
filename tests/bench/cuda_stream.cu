// The CUDA twin of stream.c: the same heat kernel, by launches and by a graph, and CUB's sum.

#include <cub/device/device_reduce.cuh>

#include "cuda_check.h"
#include "cuda_heat.h"
#include "steps.h"
#include "stream.h"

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

struct Plates {
    Plate plate;
    float *input, *outputs[PLATES]; // pinned
    float *sides[PLATES][2];
    cudaStream_t streams[PLATES];
};

// The plates take turns on `stream_count` streams.
static void enqueue_plates(const Plates *job, uint32_t stream_count) {
    const Plate *plate = &job->plate;
    const dim3 block(32, 4);
    const dim3 grid(plate->n / block.x, plate->n / block.y);
    for (uint32_t i = 0; i < PLATES; i++)
        MUST(cudaMemcpyAsync(job->sides[i][0], job->input, plate->size, cudaMemcpyDefault,
                             job->streams[i % stream_count]));
    for (uint32_t step = 0; step < plate->steps; step++)
        for (uint32_t i = 0; i < PLATES; i++)
            heat<<<grid, block, 0, job->streams[i % stream_count]>>>(
                job->sides[i][step % 2], job->sides[i][1 - step % 2], plate->n);
    for (uint32_t i = 0; i < PLATES; i++)
        MUST(cudaMemcpyAsync(job->outputs[i], job->sides[i][1], plate->size, cudaMemcpyDefault,
                             job->streams[i % stream_count]));
}

// A branch for each plate: the streams fork from the first, and join it again, by an event.
static cudaGraphExec_t build_branches(const Plates *job) {
    cudaEvent_t event;
    MUST(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    MUST(cudaStreamBeginCapture(job->streams[0], cudaStreamCaptureModeGlobal));
    MUST(cudaEventRecord(event, job->streams[0]));
    for (uint32_t i = 1; i < PLATES; i++)
        MUST(cudaStreamWaitEvent(job->streams[i], event));
    enqueue_plates(job, PLATES);
    for (uint32_t i = 1; i < PLATES; i++) {
        MUST(cudaEventRecord(event, job->streams[i]));
        MUST(cudaStreamWaitEvent(job->streams[0], event));
    }
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    MUST(cudaStreamEndCapture(job->streams[0], &graph));
    MUST(cudaGraphInstantiateWithFlags(&ready, graph, 0));
    MUST(cudaGraphDestroy(graph));
    MUST(cudaEventDestroy(event));
    return ready;
}

template <typename Start>
static void time_plates(const Bench *bench, const Plates *job, const char *name, Start start) {
    const Plate *plate = &job->plate;
    for (float *output : job->outputs)
        memset(output, 0, plate->size);
    Samples samples = {};
    while (wants_more(&samples, bench->runs)) {
        double before = now_ms();
        start();
        MUST(cudaDeviceSynchronize());
        add_sample(&samples, now_ms() - before);
    }
    for (const float *output : job->outputs)
        check_plate(name, plate, output);
    add_row(bench, name, PLATES * plate->n * plate->n, 2 * plate->steps, "host", &samples);
}

static void measure_plates(const Bench *bench) {
    Plates job = {make_plate(128, 1001)};
    const size_t size = job.plate.size;
    MUST(cudaMallocHost(&job.input, size));
    memcpy(job.input, job.plate.start, size);
    for (uint32_t i = 0; i < PLATES; i++) {
        MUST(cudaMallocHost(&job.outputs[i], size));
        for (float *&side : job.sides[i])
            MUST(cudaMalloc(&side, size));
        MUST(cudaStreamCreateWithFlags(&job.streams[i], cudaStreamNonBlocking));
    }
    time_plates(bench, &job, "cuda plates on 1", [&] { enqueue_plates(&job, 1); });
    time_plates(bench, &job, "cuda plates on 16", [&] { enqueue_plates(&job, PLATES); });

    cudaGraphExec_t graph = nullptr;
    Samples builds = {};
    while (wants_more(&builds, bench->runs)) {
        if (graph)
            MUST(cudaGraphExecDestroy(graph));
        double before = now_ms();
        graph = build_branches(&job);
        add_sample(&builds, now_ms() - before);
    }
    time_plates(bench, &job, "cuda branches",
                [&] { MUST(cudaGraphLaunch(graph, job.streams[0])); });
    add_row(bench, "cuda building the branches", 0, 0, "host", &builds);
    MUST(cudaGraphExecDestroy(graph));

    for (uint32_t i = 0; i < PLATES; i++) {
        MUST(cudaFreeHost(job.outputs[i]));
        for (float *side : job.sides[i])
            MUST(cudaFree(side));
        MUST(cudaStreamDestroy(job.streams[i]));
    }
    MUST(cudaFreeHost(job.input));
    free_plate(&job.plate);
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

void measure_stream(const Bench *bench, uint32_t sum_count) {
    measure_plate(bench, 128);
    measure_plate(bench, 2048);
    measure_sum(bench, sum_count);
    measure_plates(bench);
    measure_bodies(bench);
}
