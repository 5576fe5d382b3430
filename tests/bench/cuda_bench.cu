// The benchmark's CUDA twin: the same work on the same data, in several shapes, so that vksquare
// is compared with the best of them.

#include "cuda_check.h"
#include "data.h"
#include "stream.h"
#include "table.h"

struct Buffers {
    uint4 *host_in, *host_out; // pinned and mapped
    uint4 *device_in, *device_out;
};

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

template <uint32_t VECTORS>
static void launch(const uint4 *numbers, uint4 *squares, uint32_t count, uint32_t block) {
    square<VECTORS><<<count / 4 / VECTORS / block, block>>>(numbers, squares);
    MUST(cudaGetLastError());
}

template <uint32_t VECTORS>
static void measure_kernel(const Bench *bench, const Buffers *buffers, uint32_t block) {
    char name[64];
    snprintf(name, sizeof name, "cuda kernel %u uint4 x%u", VECTORS, block);
    size_t size = bench->count * sizeof(uint32_t);
    uint32_t seed = fill_random(buffers->host_in, bench->count);
    MUST(cudaMemcpy(buffers->device_in, buffers->host_in, size, cudaMemcpyHostToDevice));
    cudaEvent_t start;
    cudaEvent_t stop;
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&stop));
    Samples samples = {};
    while (wants_more(&samples, bench->runs)) {
        // An untimed launch keeps the device busy while the timed one is queued. Otherwise the
        // events would include the launch's latency, which Vulkan's timestamps do not.
        launch<VECTORS>(buffers->device_in, buffers->device_out, bench->count, block);
        MUST(cudaEventRecord(start));
        launch<VECTORS>(buffers->device_in, buffers->device_out, bench->count, block);
        MUST(cudaEventRecord(stop));
        MUST(cudaEventSynchronize(stop));
        float ms;
        MUST(cudaEventElapsedTime(&ms, start, stop));
        add_sample(&samples, ms);
    }
    MUST(cudaEventDestroy(start));
    MUST(cudaEventDestroy(stop));
    MUST(cudaMemcpy(buffers->host_out, buffers->device_out, size, cudaMemcpyDeviceToHost));
    check_squares(name, buffers->host_out, bench->count, seed);
    add_row(bench, name, bench->count, 2, "device", &samples);
}

static void measure_round_trip(const Bench *bench, const Buffers *buffers, bool zero_copy,
                               uint32_t block) {
    char name[64];
    snprintf(name, sizeof name, "cuda round trip %s x%u", zero_copy ? "zero-copy" : "copy", block);
    size_t size = bench->count * sizeof(uint32_t);
    uint32_t seed = fill_random(buffers->host_in, bench->count);
    Samples samples = {};
    while (wants_more(&samples, bench->runs)) {
        double start = now_ms();
        if (zero_copy) {
            launch<1>(buffers->host_in, buffers->host_out, bench->count, block);
        } else {
            MUST(cudaMemcpyAsync(buffers->device_in, buffers->host_in, size, cudaMemcpyDefault));
            launch<1>(buffers->device_in, buffers->device_out, bench->count, block);
            MUST(cudaMemcpyAsync(buffers->host_out, buffers->device_out, size, cudaMemcpyDefault));
        }
        MUST(cudaDeviceSynchronize());
        add_sample(&samples, now_ms() - start);
    }
    check_squares(name, buffers->host_out, bench->count, seed);
    add_row(bench, name, bench->count, 2, "host", &samples);
}

int main(int argc, char **argv) {
    Bench bench = parse_options(argc, argv);
    if (bench.device) {
        fputs("choose the CUDA device with CUDA_VISIBLE_DEVICES, not --device\n", stderr);
        return 2;
    }
    cudaDeviceProp properties;
    MUST(cudaGetDeviceProperties(&properties, 0));
    begin_table(&bench, properties.name);

    size_t size = bench.count * sizeof(uint32_t);
    Buffers buffers;
    MUST(cudaHostAlloc(&buffers.host_in, size, cudaHostAllocMapped));
    MUST(cudaHostAlloc(&buffers.host_out, size, cudaHostAllocMapped));
    MUST(cudaMalloc(&buffers.device_in, size));
    MUST(cudaMalloc(&buffers.device_out, size));

    measure_round_trip(&bench, &buffers, false, 256);
    for (uint32_t block = 128; block <= 256; block *= 2)
        measure_round_trip(&bench, &buffers, true, block);
    measure_transfers(&bench, bench.count);
    if (!bench.only_trips) {
        for (uint32_t block = 128; block <= 1024; block *= 2)
            measure_kernel<1>(&bench, &buffers, block);
        measure_kernel<2>(&bench, &buffers, 256);
        measure_kernel<4>(&bench, &buffers, 256);
        measure_stream(&bench, bench.count);
    }

    MUST(cudaFreeHost(buffers.host_in));
    MUST(cudaFreeHost(buffers.host_out));
    MUST(cudaFree(buffers.device_in));
    MUST(cudaFree(buffers.device_out));
    return end_table(&bench);
}
