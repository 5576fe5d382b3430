// What 1.3 added to the manual: gpu_profile, and a kernel's `launches` and `seconds`.
#include "vksquare/kernels.h"

#include "profile.spv.h"

enum { COUNT = 1000 };

static bool launch(GpuStream *stream, const GpuKernel *kernel, GpuArray *array, uint32_t times) {
    for (uint32_t i = 0; i < times; i++)
        gpu_launch(stream, kernel, &array, 1, NULL, 0, COUNT, 1, 1);
    return gpu_wait(stream) == VK_SUCCESS;
}

int main(void) {
    const GpuShader shader = PROFILE_SHADER;
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *kernel = gpu_kernel(&stream, &shader, NULL, 0);
    static uint32_t counts[COUNT];
    GpuArray *array = gpu_device_array(&stream, sizeof counts);
    gpu_zero(&stream, array);

    bool ok = gpu_profile(&stream, true) && launch(&stream, kernel, array, 1);
    if (ok) { // the totals may be zeroed after a wait
        kernel->launches = 0;
        kernel->seconds = 0;
    }
    ok = ok && launch(&stream, kernel, array, 3);
    gpu_profile(&stream, false);
    ok = ok && launch(&stream, kernel, array, 2) && kernel->launches == 3 && kernel->seconds > 0;

    ok = ok && gpu_read(&stream, counts, array, sizeof counts) == VK_SUCCESS;
    for (uint32_t i = 0; ok && i < COUNT; i++)
        ok = counts[i] == 6 * i;
    gpu_disconnect(&stream);
    puts(ok ? "the result matches the CPU" : "failed");
    return ok ? 0 : 1;
}
