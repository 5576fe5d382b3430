// A prefix sum: each number becomes the sum of itself and all before it. Two shaders share the
// work.
#include "vksquare/kernels.h"

#include "add_offsets.spv.h"
#include "scan_blocks.spv.h"

enum { COUNT = 300007 };

// Scan each block, scan the blocks' totals in the same way, and add those back.
static void scan(GpuStream *stream, const GpuKernel *scan_blocks, const GpuKernel *add_offsets,
                 GpuArray *numbers, uint32_t count) {
    uint32_t blocks = (count - 1) / scan_blocks->workgroup[0] + 1;
    GpuArray *totals = gpu_device_array(stream, blocks * sizeof(uint32_t)); // freed at the end
    GpuArray *arrays[] = {numbers, totals};
    gpu_launch(stream, scan_blocks, arrays, 2, NULL, 0, count, 1, 1);
    if (blocks > 1) {
        scan(stream, scan_blocks, add_offsets, totals, blocks);
        gpu_launch(stream, add_offsets, arrays, 2, NULL, 0, count, 1, 1);
    }
}

static uint32_t number_at(uint32_t i) {
    return (i + 1) * 2654435761U >> 22;
}

int main(void) {
    static uint32_t values[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        values[i] = number_at(i);

    const GpuShader shaders[] = {SCAN_BLOCKS_SHADER, ADD_OFFSETS_SHADER};
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *scan_blocks = gpu_kernel(&stream, &shaders[0], NULL, 0);
    GpuKernel *add_offsets = gpu_kernel(&stream, &shaders[1], NULL, 0);
    GpuArray *numbers = gpu_device_array(&stream, sizeof values);
    gpu_write(&stream, numbers, values, sizeof values);
    if (scan_blocks) // scan looks inside it
        scan(&stream, scan_blocks, add_offsets, numbers, COUNT);
    bool ok = gpu_read(&stream, values, numbers, sizeof values) == VK_SUCCESS;
    gpu_disconnect(&stream);

    uint32_t sum = 0;
    for (uint32_t i = 0; ok && i < COUNT; i++) {
        sum += number_at(i);
        ok = values[i] == sum;
    }
    puts(ok ? "the prefix sum matches the CPU" : "failed");
    return ok ? 0 : 1;
}
