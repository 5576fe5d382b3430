// What the Vulkan side has beyond side.h: its stream, and its kernels.
#ifndef BENCH_VULKAN_SIDE_H
#define BENCH_VULKAN_SIDE_H

#include "jobs.h"
#include "vksquare/kernels.h"

extern GpuStream stream;

Kernel demo_kernel(void);
Kernel scalar_kernel(uint32_t workgroup);
Kernel vector_kernel(void);
Kernel heat_kernel(uint32_t x, uint32_t y);
Kernel bodies_kernel(bool in_tiles);
Kernel sum_kernel(uint32_t workgroup, uint32_t workgroups);

// Half of a sum: each workgroup leaves its own in a word of `to`.
void launch_partial_sums(const Kernel *kernel, Array from, Array to);

#endif
