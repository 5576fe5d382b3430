// What the cases for kernels.h share. Each case gets the stream connected, and leaves it open.
#ifndef KERNELS_FIXTURE_H
#define KERNELS_FIXTURE_H

#include "spy.h"

#include "vksquare/kernels.h"

#include "step.spv.h"
#include "support/cases.h"

extern GpuStream stream;

void in_order(void);
void host_writes_again(void);
void untouched_array_keeps_its_writes(void);
void free_in_use(void);
void ten_thousand_launches(void);
void a_million_launches(void);
void every_call(void);
void exact_sizes(void);
void three_dimensions(void);
void constants_and_uniforms(void);
void other_types(void);
void many_arrays(void);
void bad_commands(void);
void bad_kernels(void);
void over_the_limits(void);
void not_connected(void);
void random_commands(void);
void random_commands_at_length(void);
void large_transfers(void);
void small_writes_cost_no_wait(void);
void submit_does_not_wait(void);
void slices_of_host_arrays(void);
void idle_arrays_cost_nothing(void);
void unwritten_array(void);
void own_log(void);
void part_of_a_group(void);
void bad_slices(void);
void too_many_arrays(void);
void small_largest_buffer(void);
void unlisted_extensions(void);
void empty_launches(void);
void read_into_itself(void);
void timed_launches(void);
void small_writes_need_no_staging(void);

static inline GpuKernel *step_kernel(void) {
    const GpuShader shader = STEP_SHADER;
    return gpu_kernel(&stream, &shader, NULL, 0);
}

static inline void step(const GpuKernel *kernel, GpuArray *from, GpuArray *to, uint32_t add) {
    GpuArray *arrays[] = {from, to};
    gpu_launch(&stream, kernel, arrays, 2, &add, sizeof add, (uint32_t)from->size / 4, 1, 1);
}

// A host array of `count` words, from `first` upwards.
static inline GpuArray *counting(uint32_t count, uint32_t first) {
    GpuArray *array = gpu_host_array(&stream, count * sizeof(uint32_t));
    EXPECT(array);
    for (uint32_t i = 0; i < count; i++)
        ((uint32_t *)array->data)[i] = first + i;
    return array;
}

static inline uint32_t word(const GpuArray *array, uint32_t index) {
    return ((const uint32_t *)array->data)[index];
}

#endif
