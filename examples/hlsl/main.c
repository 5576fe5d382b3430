// The square kernel in HLSL. The host's side does not know the difference.
#include "vksquare/kernels.h"

#include "square.spv.h"

enum { LARGEST = 46340, COUNT = 2 * LARGEST + 1 };

int main(void) {
    const uint32_t count = COUNT;
    static int32_t numbers[COUNT], squares[COUNT];
    for (int32_t i = 0; i < COUNT; i++)
        numbers[i] = i - LARGEST;

    const GpuShader shader = SQUARE_SHADER;
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *square = gpu_kernel(&stream, &shader, NULL, 0);
    GpuArray *input = gpu_device_array(&stream, sizeof numbers);
    GpuArray *output = gpu_device_array(&stream, sizeof squares);

    gpu_write(&stream, input, numbers, sizeof numbers);
    GpuArray *arrays[] = {input, output};
    gpu_launch(&stream, square, arrays, 2, &count, sizeof count, count, 1, 1);
    bool ok = gpu_read(&stream, squares, output, sizeof squares) == VK_SUCCESS;
    gpu_disconnect(&stream);

    for (int32_t i = 0; ok && i < COUNT; i++)
        ok = squares[i] == numbers[i] * numbers[i];
    printf(ok ? "%d results match the CPU\n" : "failed\n", COUNT);
    return ok ? 0 : 1;
}
