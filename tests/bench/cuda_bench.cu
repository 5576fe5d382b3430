// The benchmark on CUDA: the jobs of jobs.h, each in several ways, so that vksquare is compared
// with the best of them.
#include <cub/device/device_reduce.cuh>
#include <string>

#include "cuda_side.h"

using std::to_string;

// Each thread takes VECTORS uint4s, a block's width apart so that the loads stay coalesced.
// The size is whole MiB, so it needs no bounds check.
template <uint32_t VECTORS>
static __global__ void square(const uint4 *__restrict__ numbers, uint4 *__restrict__ squares) {
    for (uint32_t v = 0; v < VECTORS; v++) {
        uint32_t i = (blockIdx.x * VECTORS + v) * blockDim.x + threadIdx.x;
        uint4 x = numbers[i];
        squares[i] = make_uint4(x.x * x.x, x.y * x.y, x.z * x.z, x.w * x.w);
    }
}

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

template <uint32_t VECTORS>
static void launch_square(const Kernel *kernel, Array from, Array to, uint32_t n) {
    square<VECTORS><<<n / 4 / VECTORS / kernel->x, kernel->x, 0, stream>>>(address<uint4>(from),
                                                                           address<uint4>(to));
}

static void launch_heat(const Kernel *kernel, Array from, Array to, uint32_t n) {
    dim3 block(kernel->x, kernel->y);
    dim3 grid((n - 1) / block.x + 1, (n - 1) / block.y + 1);
    heat<<<grid, block, 0, stream>>>(address<float>(from), address<float>(to), n);
}

static void launch_sum(const Kernel *kernel, Array from, Array to, uint32_t n) {
    size_t size = kernel->scratch.count * sizeof(uint32_t); // CUB fails if that is too little
    MUST(cub::DeviceReduce::Sum(kernel->scratch.handle, size, address<uint32_t>(from),
                                address<uint32_t>(to), n, stream));
}

template <uint32_t VECTORS> static void measure_square(const Bench *bench, uint32_t block) {
    const Kernel kernel = {launch_square<VECTORS>, block};
    std::string name = "kernel " + to_string(VECTORS) + " uint4 x" + to_string(block);
    measure_kernel(bench, name.c_str(), &kernel, ON_DEVICE);
}

static cudaGraphExec_t graph;

// Captures the job with a branch for each stream: they fork from the first, and join it again.
static void build_graph(const Plates *job) {
    cudaEvent_t event;
    MUST(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    MUST(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
    MUST(cudaEventRecord(event, streams[0]));
    for (uint32_t i = 1; i < stream_count; i++)
        MUST(cudaStreamWaitEvent(streams[i], event));
    queue_plates(job);
    for (uint32_t i = 1; i < stream_count; i++) {
        MUST(cudaEventRecord(event, streams[i]));
        MUST(cudaStreamWaitEvent(streams[0], event));
    }
    cudaGraph_t captured;
    MUST(cudaStreamEndCapture(streams[0], &captured));
    MUST(cudaGraphInstantiateWithFlags(&graph, captured, 0));
    MUST(cudaGraphDestroy(captured));
    MUST(cudaEventDestroy(event));
}

static void measure_graph(const Bench *bench, const std::string &name, const Plates *job) {
    build_graph(job);
    measure_plates(bench, name.c_str(), job,
                   [](const Plates *) { MUST(cudaGraphLaunch(graph, streams[0])); });
    MUST(cudaGraphExecDestroy(graph));
}

static void measure_shapes(const Bench *bench, uint32_t n) {
    Plates job = make_plates(n, STEPS, 1, false);
    for (const uint32_t *shape : SHAPES) {
        job.heat = {launch_heat, shape[0], shape[1]};
        std::string sizes = to_string(n) + " " + to_string(shape[0]) + "x" + to_string(shape[1]);
        measure_plates(bench, ("heat " + sizes).c_str(), &job, queue_plates);
        measure_graph(bench, "graph " + sizes, &job);
    }
    free_plate(&job.plate);
}

static void measure_sixteen(const Bench *bench) {
    Plates job = make_plates(SMALL_SIDE, STEPS, MOST_PLATES, false);
    job.heat = {launch_heat, 32, 4};
    measure_plates(bench, "plates on 1", &job, queue_plates);
    stream_count = MOST_PLATES;
    measure_plates(bench, "plates on 16", &job, queue_plates);
    measure_graph(bench, "branches", &job);
    Samples samples = {};
    while (wants_more(bench, &samples)) {
        double start = now_ms();
        build_graph(&job);
        add_sample(&samples, now_ms() - start);
        MUST(cudaGraphExecDestroy(graph));
    }
    add_row(bench, "building the branches", 0, 0, &samples);
    free_plate(&job.plate);
}

static void measure_all(const Bench *bench) {
    const Kernel narrow = {launch_square<1>, 128}, wide = {launch_square<1>, 256};
    const Kernel step = {launch_heat, 32, 4};
    measure_round_trip(bench, "round trip copy x256", &wide, ON_DEVICE);
    measure_round_trip(bench, "round trip zero-copy x128", &narrow, ON_HOST);
    measure_round_trip(bench, "round trip zero-copy x256", &wide, ON_HOST);
    measure_transfers(bench, &step);
    if (bench->only_trips)
        return;

    for (uint32_t block = 128; block <= 1024; block *= 2)
        measure_square<1>(bench, block);
    measure_square<2>(bench, 256);
    measure_square<4>(bench, 256);
    measure_arrays(bench);
    const Kernel sum = {launch_sum, 0, 0, nullptr, new_array(WORDS_PER_MIB, ON_DEVICE)};
    measure_sum(bench, &sum);
    const Kernel plain = {launch_bodies}, tiled = {launch_tiles};
    measure_bodies(bench, "nbody example", &plain);
    measure_bodies(bench, "nbody tiles", &tiled);

    for (cudaStream_t &lane : streams) // the default stream cannot be captured in a graph
        MUST(cudaStreamCreateWithFlags(&lane, cudaStreamNonBlocking));
    measure_shapes(bench, SMALL_SIDE);
    measure_shapes(bench, LARGE_SIDE);
    measure_sixteen(bench);
}

int main(int argc, char **argv) {
    Bench bench = parse_options(argc, argv);
    if (bench.device || bench.launches) {
        fputs("--device and --launches are for Vulkan. CUDA_VISIBLE_DEVICES picks a GPU\n", stderr);
        return 2;
    }
    cudaDeviceProp properties;
    MUST(cudaGetDeviceProperties(&properties, 0));
    begin_table(&bench, "cuda ", properties.name);
    measure_all(&bench);
    return end_table(&bench);
}
