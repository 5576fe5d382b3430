// side.h on vksquare's library, with the shaders of the demo and the examples.
#include "vulkan_side.h"

#include <heat.spv.h>
#include <nbody.spv.h>
#include <scalar.spv.h>
#include <square.spv.h>
#include <subgroup_sum.spv.h>
#include <sum.spv.h>
#include <tiles.spv.h>
#include <vector.spv.h>

GpuStream stream;

static GpuArray view(Array array) {
    return gpu_slice(array.handle, array.first * sizeof(uint32_t), array.count * sizeof(uint32_t));
}

// Whatever failed has said why.
void wait_for_device(void) {
    if (gpu_wait(&stream) != VK_SUCCESS)
        exit(1);
}

Array new_array(uint32_t count, Place place) {
    size_t size = count * sizeof(uint32_t);
    GpuArray *made =
        place == ON_HOST ? gpu_host_array(&stream, size) : gpu_device_array(&stream, size);
    if (!made)
        exit(1);
    wait_for_device();
    return (Array){made, made->data, 0, count};
}

void free_array(Array array) {
    gpu_free_array(&stream, array.handle);
}

void copy_array(Array to, Array from) {
    GpuArray views[] = {view(to), view(from)};
    gpu_copy(&stream, &views[0], &views[1], views[1].size);
}

void zero_array(Array array) {
    GpuArray target = view(array);
    gpu_zero(&stream, &target);
}

void write_array(Array to, const void *from) {
    GpuArray target = view(to);
    gpu_write(&stream, &target, from, target.size);
}

void read_array(void *to, Array from) {
    GpuArray source = view(from);
    if (gpu_read(&stream, to, &source, source.size) != VK_SUCCESS)
        exit(1);
}

void use_lane(uint32_t lane) {
    (void)lane; // the stream sees for itself which commands share nothing
}

void time_launch(const Kernel *kernel, Array from, Array to, Samples *samples) {
    GpuKernel *timed = kernel->handle;
    timed->seconds = 0;
    samples->is_by_device = gpu_profile(&stream, true);
    double start = now_ms();
    kernel->launch(kernel, from, to, from.count);
    wait_for_device();
    add_sample(samples, samples->is_by_device ? 1e3 * timed->seconds : now_ms() - start);
    gpu_profile(&stream, false);
}

// Each of these shaders takes one word of push constants, or none.
static void launch(const Kernel *kernel, Array from, Array to, const void *push, uint32_t x,
                   uint32_t y) {
    GpuArray views[] = {view(from), view(to)};
    GpuArray *arrays[] = {&views[0], &views[1]};
    gpu_launch(&stream, kernel->handle, arrays, 2, push, push ? sizeof(uint32_t) : 0, x, y, 1);
}

// As src/main.c does it: no more workgroups than every device allows.
static void launch_demo(const Kernel *kernel, Array from, Array to, uint32_t n) {
    launch(kernel, from, to, &n, n < 65535 * 128 ? n : 65535 * 128, 1);
}

static void launch_scalar(const Kernel *kernel, Array from, Array to, uint32_t n) {
    launch(kernel, from, to, &n, n, 1);
}

static void launch_vector(const Kernel *kernel, Array from, Array to, uint32_t n) {
    launch(kernel, from, to, &n, n / 4, 1);
}

static void launch_heat(const Kernel *kernel, Array from, Array to, uint32_t n) {
    launch(kernel, from, to, &n, n, n);
}

static void launch_bodies(const Kernel *kernel, Array from, Array to, uint32_t n) {
    launch(kernel, from, to, &BODY_DT, n, 1);
}

void launch_partial_sums(const Kernel *kernel, Array from, Array to) {
    launch(kernel, from, to, NULL, to.count * kernel->x, 1);
}

static void launch_sum(const Kernel *kernel, Array from, Array to, uint32_t n) {
    launch_partial_sums(kernel, slice(from, 0, n), kernel->scratch);
    launch_partial_sums(kernel, kernel->scratch, to);
}

Kernel demo_kernel(void) {
    const GpuShader shader = SQUARE_SHADER;
    return (Kernel){.launch = launch_demo, .handle = gpu_kernel(&stream, &shader, NULL, 0)};
}

Kernel scalar_kernel(uint32_t workgroup) {
    const GpuShader shader = SCALAR_SHADER;
    const GpuConstant size = {0, workgroup};
    return (Kernel){.launch = launch_scalar, .handle = gpu_kernel(&stream, &shader, &size, 1)};
}

Kernel vector_kernel(void) {
    const GpuShader shader = VECTOR_SHADER;
    return (Kernel){.launch = launch_vector, .handle = gpu_kernel(&stream, &shader, NULL, 0)};
}

Kernel heat_kernel(uint32_t x, uint32_t y) {
    const GpuShader shader = HEAT_SHADER;
    const GpuConstant size[] = {{0, x}, {1, y}};
    return (Kernel){.launch = launch_heat, .handle = gpu_kernel(&stream, &shader, size, 2)};
}

Kernel bodies_kernel(bool in_tiles) {
    const GpuShader shaders[] = {NBODY_SHADER, TILES_SHADER};
    const GpuConstant softening = {1, BODY_SOFTENING};
    return (Kernel){.launch = launch_bodies,
                    .handle = gpu_kernel(&stream, &shaders[in_tiles], &softening, 1)};
}

Kernel sum_kernel(uint32_t workgroup, uint32_t workgroups) {
    const GpuShader shaders[] = {SUM_SHADER, SUBGROUP_SUM_SHADER};
    const GpuShader *best = &shaders[gpu_supports(&stream, &shaders[1])];
    const GpuConstant size = {0, workgroup};
    GpuKernel *handle = gpu_kernel(&stream, best, &size, 1);
    return (Kernel){launch_sum, workgroup, 1, handle, new_array(workgroups, ON_DEVICE)};
}
