// Runs the saxpy example's shader from the file that the argument names.

#undef __SSE2__ // as on another kind of CPU, which no other test compiles for
#include "vksquare/kernels.h"

int main(int argc, char **argv) {
    static uint32_t words[4096];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return 2;
    const GpuShader shader = {.spirv = words, .spirv_size = fread(words, 1, sizeof words, file)};
    fclose(file);

    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *kernel = gpu_kernel(&stream, &shader, NULL, 0);
    memset(words, 0xFF, sizeof words); // the module need not outlast that call

    const float a = 2, x[] = {1, 2, 3};
    float y[] = {10, 20, 30};
    GpuArray *arrays[] = {gpu_device_array(&stream, sizeof x), gpu_device_array(&stream, sizeof y)};
    gpu_write(&stream, arrays[0], x, sizeof x);
    gpu_write(&stream, arrays[1], y, sizeof y);
    gpu_launch(&stream, kernel, arrays, 2, &a, sizeof a, 3, 1, 1);
    VkResult result = gpu_read(&stream, y, arrays[1], sizeof y);
    gpu_disconnect(&stream);
    printf("%g %g %g\n", y[0], y[1], y[2]);
    return result == VK_SUCCESS ? 0 : 1;
}
