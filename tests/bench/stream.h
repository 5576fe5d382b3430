// The rows for kernels.h.
#ifndef BENCH_STREAM_H
#define BENCH_STREAM_H

#include "table.h"

// Each count is the most elements that one buffer of this device can take.
void measure_transfers(const Bench *bench, uint32_t count);
void measure_stream(const Bench *bench, uint32_t sum_count);

#ifdef __CUDACC__
void measure_bodies(const Bench *bench); // it has a file of its own, for its compiler options
#endif

#endif
