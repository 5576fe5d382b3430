// What does not fit is refused, and the stream stays usable.

#include "fixture.h"

#include "grid.spv.h"
#include "settings.spv.h"

// The call before this must have been refused. What comes after it is skipped, until the wait.
static void expect_refusal(void) {
    static GpuArray *witness;
    static GpuKernel *kernel;
    EXPECT(!gpu_device_array(&stream, 4));
    if (witness)
        step(kernel, witness, witness, 1);
    EXPECT(gpu_wait(&stream) == GPU_REFUSED);
    EXPECT(!witness || word(witness, 0) == 7);
    witness = counting(1, 2);
    kernel = kernel ? kernel : step_kernel();
    step(kernel, witness, witness, 1); // still queued at the next refusal, which must not drop it
}

static void bad_arrays(GpuArray *four) {
    GpuStream other;
    OK(gpu_connect(&other, NULL));
    gpu_zero(&stream, gpu_device_array(&other, 4));
    expect_refusal();
    gpu_disconnect(&other);
    gpu_zero(&stream, NULL);
    expect_refusal();
    EXPECT(!gpu_host_array(&stream, 0));
    expect_refusal();
    GpuArray *five = counting(5, 0);
    gpu_copy(&stream, four, five, five->size);
    expect_refusal();
    gpu_copy(&stream, five, four, five->size);
    expect_refusal();
}

void bad_commands(void) {
    GpuArray *four = counting(4, 0);
    bad_arrays(four);
    GpuKernel *kernel = step_kernel();
    GpuArray *arrays[] = {four, four};
    const uint32_t add = 0;
    step(NULL, four, four, add);
    expect_refusal();
    step(kernel, four, NULL, add);
    expect_refusal();
    gpu_launch(&stream, kernel, arrays, 1, &add, sizeof add, 1, 1, 1);
    expect_refusal();
    gpu_launch(&stream, kernel, arrays, 2, NULL, sizeof add, 1, 1, 1);
    expect_refusal();
    EXPECT(word(four, 3) == 3);
}

// On a device with the minimum limits, where a bound slice must start on a multiple of 256.
void bad_slices(void) {
    GpuKernel *kernel = step_kernel();
    GpuArray *array = counting(100, 0);
    GpuArray tail = gpu_slice(array, 256, 144);
    GpuArray outside = gpu_slice(&tail, 100, 48);
    GpuArray slices[] = {gpu_slice(NULL, 0, 4),         gpu_slice(array, 401, 0),
                         gpu_slice(array, 4, SIZE_MAX), gpu_slice(&outside, 0, 4),
                         gpu_slice(array, 2, 4),        gpu_slice(array, 0, 3)};
    for (size_t i = 0; i < sizeof slices / sizeof slices[0]; i++) {
        gpu_zero(&stream, &slices[i]);
        expect_refusal();
    }
    GpuArray unbound[] = {outside, gpu_slice(array, 16, 16), gpu_slice(array, 0, 0)};
    for (size_t i = 0; i < sizeof unbound / sizeof unbound[0]; i++) {
        step(kernel, array, &unbound[i], 1);
        expect_refusal();
    }
    gpu_copy(&stream, array, &slices[4], 4);
    expect_refusal();
    uint32_t words[40] = {0};
    gpu_write(&stream, &tail, words, sizeof words);
    expect_refusal();
    gpu_write(&stream, &tail, NULL, 4);
    expect_refusal();
    EXPECT(gpu_read(&stream, words, &outside, 4) == GPU_REFUSED && words[0] == 0);
    for (uint32_t i = 0; i < 100; i++)
        EXPECT(word(array, i) == i);
}

void too_many_arrays(void) {
    GpuArray *last = NULL;
    for (uint32_t i = 0; i < 4096 - OWN_ARRAYS; i++)
        last = gpu_host_array(&stream, 4);
    EXPECT(last && !gpu_device_array(&stream, 4) && gpu_wait(&stream) == GPU_REFUSED);
    gpu_free_array(&stream, last);
    EXPECT(gpu_host_array(&stream, 4));
}

static void refuse_kernel(GpuShader shader, const GpuConstant *constants, uint32_t count) {
    const VksqLink *before = stream.kernels;
    EXPECT(!gpu_kernel(&stream, &shader, constants, count) && stream.kernels == before);
    expect_refusal();
}

// On a device with the minimum limits: one past each of them.
void over_the_limits(void) {
    const GpuShader grid = GRID_SHADER;
    refuse_kernel(grid, (GpuConstant[]){{233, 43}, {234, 3}}, 2);
    refuse_kernel(grid, (GpuConstant[]){{233, 1}, {235, 65}}, 2);
    EXPECT(!gpu_device_array(&stream, (1U << 30) + 1));
    expect_refusal();

    GpuKernel *kernel = gpu_kernel(&stream, &grid, (GpuConstant[]){{233, 6}}, 1);
    GpuArray *cells = counting(1, 0);
    const uint32_t size[] = {1, 1, 1};
    gpu_launch(&stream, kernel, &cells, 1, size, sizeof size, 1, 65536, 1);
    expect_refusal();
    gpu_launch(&stream, kernel, &cells, 1, size, sizeof size, UINT32_MAX, 1, 1);
    expect_refusal();
    const GpuShader settings = SETTINGS_SHADER;
    GpuArray *arrays[] = {counting(4097, 0), NULL, counting(6, 0)};
    gpu_launch(&stream, gpu_kernel(&stream, &settings, NULL, 0), arrays, 3, NULL, 0, 1, 1, 1);
    expect_refusal();
    cells = gpu_device_array(&stream, (1 << 27) + 4);
    gpu_launch(&stream, kernel, &cells, 1, size, sizeof size, 1, 1, 1);
    expect_refusal();
    gpu_free_array(&stream, cells);
}

void not_connected(void) {
    gpu_disconnect(&stream);
    EXPECT(!gpu_host_array(&stream, 4) && gpu_wait(&stream) == GPU_REFUSED);
    EXPECT(gpu_connect(&stream, "no such thing") == GPU_REFUSED);
    EXPECT(!step_kernel() && gpu_wait(&stream) == GPU_REFUSED);
    EXPECT(gpu_wait(&stream) == GPU_REFUSED);
}
