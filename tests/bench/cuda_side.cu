// side.h on CUDA's runtime.
#include "cuda_side.h"

cudaStream_t streams[MOST_PLATES], stream;
uint32_t stream_count = 1;

static size_t size(Array array) {
    return array.count * sizeof(uint32_t);
}

void wait_for_device(void) {
    MUST(cudaGetLastError()); // of the launches
    MUST(cudaDeviceSynchronize());
}

Array new_array(uint32_t count, Place place) {
    Array array = {nullptr, nullptr, 0, count};
    if (place == ON_HOST) {
        MUST(cudaHostAlloc(&array.handle, size(array), cudaHostAllocMapped));
        array.data = memset(array.handle, 0, size(array));
    } else {
        MUST(cudaMalloc(&array.handle, size(array)));
        MUST(cudaMemset(array.handle, 0, size(array)));
    }
    wait_for_device();
    return array;
}

void free_array(Array array) {
    wait_for_device();
    MUST(array.data ? cudaFreeHost(array.handle) : cudaFree(array.handle));
}

void copy_array(Array to, Array from) {
    MUST(cudaMemcpyAsync(address<void>(to), address<void>(from), size(from), cudaMemcpyDefault,
                         stream));
}

void zero_array(Array array) {
    MUST(cudaMemsetAsync(address<void>(array), 0, size(array), stream));
}

void write_array(Array to, const void *from) {
    MUST(cudaMemcpyAsync(address<void>(to), from, size(to), cudaMemcpyHostToDevice, stream));
}

// It waits only for the default stream, so wait first after using another.
void read_array(void *to, Array from) {
    MUST(cudaMemcpy(to, address<void>(from), size(from), cudaMemcpyDeviceToHost));
}

void use_lane(uint32_t lane) {
    stream = streams[lane % stream_count];
}

void time_launch(const Kernel *kernel, Array from, Array to, Samples *samples) {
    cudaEvent_t events[2];
    for (cudaEvent_t &event : events)
        MUST(cudaEventCreate(&event));
    // The first launch keeps the device busy while the timed one is queued. Otherwise the events
    // would include the launch's latency, which Vulkan's timestamps do not.
    for (cudaEvent_t event : events) {
        kernel->launch(kernel, from, to, from.count);
        MUST(cudaEventRecord(event, stream));
    }
    wait_for_device();
    float ms;
    MUST(cudaEventElapsedTime(&ms, events[0], events[1]));
    samples->is_by_device = true;
    add_sample(samples, ms);
    for (cudaEvent_t event : events)
        MUST(cudaEventDestroy(event));
}
