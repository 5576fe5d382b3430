// y = a * x + y over a million floats: write the arrays, launch a kernel, read the result.
#include "vksquare/kernels.h"

#include "saxpy.spv.h"

enum { COUNT = 1000000 };

int main(void) {
    const float a = 2.5F;
    static float x[COUNT], y[COUNT], result[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        x[i] = (float)(i % 1009); // small whole numbers, so the results are exact
        y[i] = (float)(i % 9973);
    }

    const GpuShader shader = SAXPY_SHADER;
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *saxpy = gpu_kernel(&stream, &shader, NULL, 0);
    GpuArray *gpu_x = gpu_device_array(&stream, sizeof x);
    GpuArray *gpu_y = gpu_device_array(&stream, sizeof y);

    gpu_write(&stream, gpu_x, x, sizeof x);
    gpu_write(&stream, gpu_y, y, sizeof y);
    GpuArray *arrays[] = {gpu_x, gpu_y}; // for bindings 0 and 1
    gpu_launch(&stream, saxpy, arrays, 2, &a, sizeof a, COUNT, 1, 1);
    // The stream remembers its first failure, so this one check covers every call above.
    bool ok = gpu_read(&stream, result, gpu_y, sizeof result) == VK_SUCCESS;
    gpu_disconnect(&stream);

    for (uint32_t i = 0; ok && i < COUNT; i++)
        ok = result[i] == a * x[i] + y[i];
    printf(ok ? "%d results match the CPU\n" : "failed\n", COUNT);
    return ok ? 0 : 1;
}
