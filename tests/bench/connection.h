// What the files that use kernels.h share.
#ifndef BENCH_CONNECTION_H
#define BENCH_CONNECTION_H

#include "table.h"
#include "vksquare/kernels.h"

// Whoever failed has said why.
static inline void wait_or_exit(GpuStream *stream) {
    if (gpu_wait(stream) != VK_SUCCESS)
        exit(1);
}

// A CPU, or a run at a small size, gets small jobs with few steps.
static inline bool is_modest(const Bench *bench, const GpuStream *stream) {
    return stream->gpu.info.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ||
           bench->count < 2048 * 2048;
}

#endif
