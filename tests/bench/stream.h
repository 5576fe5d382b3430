// The rows for kernels.h.
#ifndef BENCH_STREAM_H
#define BENCH_STREAM_H

#include "table.h"

// `sum_count` is the most elements that one buffer of this device can take.
void measure_stream(const Bench *bench, uint32_t sum_count);

#endif
