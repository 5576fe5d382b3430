// Shaders of the kinds that other tutorials have.

#include "bytes.spv.h" // before kernels.h, which must not matter

#include "fixture.h"

#include "doubles.spv.h"
#include "grid.spv.h"
#include "halves.spv.h"
#include "longs.spv.h"
#include "many.spv.h"
#include "overrun.spv.h"
#include "packed.spv.h"
#include "reverse.spv.h"
#include "settings.spv.h"
#include "shorts.spv.h"

void exact_sizes(void) {
    const GpuShader shader = REVERSE_SHADER;
    GpuKernel *kernel = gpu_kernel(&stream, &shader, NULL, 0);
    GpuArray *arrays[] = {counting(999, 0), counting(999, 0)};
    gpu_launch(&stream, kernel, arrays, 2, NULL, 0, 333, 1, 1);
    gpu_launch(&stream, kernel, arrays, 2, NULL, 0, 0, 1, 1);
    OK(gpu_wait(&stream));
    EXPECT(kernel->workgroup[0] == 128);
    for (uint32_t i = 0; i < 999; i++)
        EXPECT(word(arrays[1], i) == (332 - i / 3) * 3 + i % 3);

    GpuArray *odd = gpu_host_array(&stream, 7);
    memset(odd->data, 9, 7);
    gpu_zero(&stream, odd);
    gpu_copy(&stream, odd, arrays[1], 1);
    gpu_copy(&stream, odd, arrays[1], 0);
    gpu_copy(&stream, odd, odd, 7);
    OK(gpu_wait(&stream));
    EXPECT(odd->size == 7 && memcmp(odd->data, "\xE4\0\0\0\0\0", 7) == 0); // 996's low byte
}

void three_dimensions(void) {
    const GpuShader shader = GRID_SHADER;
    const GpuConstant constants[] = {{235, 3}, {234, 4}, {233, 5}};
    const uint32_t size[] = {11, 9, 7};
    for (uint32_t given = 0; given <= 3; given++) {
        GpuKernel *kernel = gpu_kernel(&stream, &shader, constants, given);
        GpuArray *cells = counting(11 * 9 * 7, 1 << 30);
        gpu_launch(&stream, kernel, &cells, 1, size, sizeof size, 11, 9, 7);
        OK(gpu_wait(&stream));
        EXPECT(kernel->workgroup[0] == (given > 2 ? 5 : 2));
        EXPECT(kernel->workgroup[1] == (given > 1 ? 4 : 1));
        EXPECT(kernel->workgroup[2] == (given > 0 ? 3 : 1));
        for (uint32_t i = 0; i < 11 * 9 * 7; i++)
            EXPECT(word(cells, i) == (i % 11 | i / 11 % 9 << 8 | i / 99 << 16));
    }
}

void constants_and_uniforms(void) {
    const GpuShader shader = SETTINGS_SHADER;
    const GpuConstant constants[] = {{9, true}, {4, 3}, {1, -2147483648.0}, {0, 4e9}};
    const float settings[] = {1.5F, 0, 2.5F, 3.5F};
    const float expected[2][6] = {{5, -6, 0.5F, 0, 1.5F, 3.5F},
                                  {4e9F, -2147483648.0F, 3, 1, 1.5F, 3.5F}};
    GpuArray *host = gpu_host_array(&stream, sizeof expected[0]);
    GpuArray *arrays[] = {gpu_device_array(&stream, sizeof settings), NULL, host, host};
    for (uint32_t given = 0; given < 2; given++) {
        GpuKernel *kernel = gpu_kernel(&stream, &shader, constants, 4 * given);
        memcpy(host->data, settings, sizeof settings);
        gpu_copy(&stream, arrays[0], host, sizeof settings);
        gpu_launch(&stream, kernel, arrays, 3 + given, NULL, 0, 1, 1, 1);
        OK(gpu_wait(&stream));
        for (uint32_t i = 0; i < 6; i++)
            EXPECT(((const float *)host->data)[i] == expected[given][i]);
    }
}

// Runs types.comp on three entries. Prints the name if the device has the type.
static void check_type(const char *name, GpuShader shader, double step, const void *before,
                       const void *after, size_t size) {
    const GpuConstant constant = {1, step};
    GpuKernel *kernel = gpu_kernel(&stream, &shader, &constant, 1);
    if (!gpu_supports(&stream, &shader)) {
        EXPECT(!kernel && gpu_wait(&stream) == GPU_REFUSED);
        return;
    }
    GpuArray *values = gpu_host_array(&stream, size);
    EXPECT(values);
    memcpy(values->data, before, size);
    gpu_launch(&stream, kernel, &values, 1, NULL, 0, 3, 1, 1);
    OK(gpu_wait(&stream));
    EXPECT(memcmp(values->data, after, size) == 0);
    puts(name);
}

void other_types(void) {
    const uint8_t bytes[2][3] = {{1, 2, 100}, {202, 204, 144}};
    const int16_t shorts[2][3] = {{1, -2, 1000}, {-298, -304, 1700}};
    const uint16_t halves[2][3] = {{0x3C00, 0x3800, 0xBC00},
                                   {0x4200, 0x4000, 0xBC00}}; // 1, 0.5, -1
    const double doubles[2][3] = {{1e15, 1, -1}, {2e15 + 0.25, 2.25, -1.75}};
    const int64_t longs[2][3] = {{1LL << 40, 0, 1}, {1LL << 40, -(1LL << 40), 2 - (1LL << 40)}};
    const float packed[2][9] = {{0, 1, 2, 3, 4, 5, 6, 7, 8}, {1, 3, 5, 7, 9, 11, 13, 15, 17}};
    check_type("bytes", (GpuShader)BYTES_SHADER, 200, bytes[0], bytes[1], sizeof bytes[0]);
    check_type("shorts", (GpuShader)SHORTS_SHADER, -300, shorts[0], shorts[1], sizeof shorts[0]);
    check_type("halves", (GpuShader)HALVES_SHADER, 1, halves[0], halves[1], sizeof halves[0]);
    check_type("doubles", (GpuShader)DOUBLES_SHADER, 0.25, doubles[0], doubles[1],
               sizeof doubles[0]);
    check_type("longs", (GpuShader)LONGS_SHADER, -0x1p40, longs[0], longs[1], sizeof longs[0]);
    check_type("packed", (GpuShader)PACKED_SHADER, 1, packed[0], packed[1], sizeof packed[0]);
}

// Prints the sum if the device can bind so many. The launches fill several batches.
void many_arrays(void) {
    const GpuShader shader = MANY_SHADER;
    GpuArray *arrays[20];
    for (uint32_t i = 0; i < 20; i++)
        arrays[i] = counting(1, i);
    GpuKernel *kernel = gpu_kernel(&stream, &shader, NULL, 0);
    for (uint32_t i = 0; i < 200; i++)
        gpu_launch(&stream, kernel, arrays, 20, NULL, 0, 1, 1, 1);
    if (gpu_wait(&stream) == VK_SUCCESS)
        printf("%u\n", word(arrays[19], 0));
}

// The spare invocations write just past a slice, and then far past its array.
void overrun_of_a_slice(void) {
    const GpuShader shader = OVERRUN_SHADER;
    GpuKernel *kernel = gpu_kernel(&stream, &shader, NULL, 0);
    GpuArray *array = counting(1024, 0);
    GpuArray slice = gpu_slice(array, 0, 61 * sizeof(uint32_t));
    const uint32_t strides[] = {1, 20000};
    for (uint32_t i = 0; i < 2; i++)
        gpu_launch(&stream, kernel, (GpuArray *[]){&slice}, 1, &strides[i], 4, 61, 1, 1);
    OK(gpu_wait(&stream));
    for (uint32_t i = 0; i < 1024; i++)
        EXPECT(word(array, i) == (i < 61 ? 7 : i));
}

void overrun_of_an_array(void) {
    const GpuShader shader = OVERRUN_SHADER;
    GpuArray *array = counting(61, 0);
    const uint32_t stride = 1;
    gpu_launch(&stream, gpu_kernel(&stream, &shader, NULL, 0), &array, 1, &stride, 4, 61, 1, 1);
    OK(gpu_wait(&stream));
}
