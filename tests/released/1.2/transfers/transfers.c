// What 1.2 added to the manual: gpu_write, gpu_read, gpu_slice, gpu_submit and VKSQUARE_LOG.
#include <string.h>
#include <vulkan/vulkan.h>

static int warnings, failures;

static void my_log(int is_warning, const char *text) {
    if (*text && text[strlen(text) - 1] != '\n')
        ++*(is_warning ? &warnings : &failures);
}
#define VKSQUARE_LOG(result, text) my_log((result) == VK_SUCCESS, text)
#include "vksquare/kernels.h"

#include "transfers.spv.h"

enum { COUNT = 64, HALF = 4 * COUNT };

static bool computes(GpuStream *stream, const GpuKernel *kernel, GpuArray *both) {
    uint32_t numbers[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        numbers[i] = i;
    GpuArray halves[] = {gpu_slice(both, 0, HALF), gpu_slice(both, HALF, HALF)};
    GpuArray *arrays[] = {&halves[0], &halves[1], both}; // one too many, which gets a warning
    GpuArray second_byte = gpu_slice(&halves[0], 1, 1);
    gpu_write(stream, &halves[0], numbers, sizeof numbers);
    memset(numbers, 0xFF, sizeof numbers); // it is free again at once
    gpu_write(stream, &second_byte, "\2", 1);
    gpu_launch(stream, kernel, arrays, 3, NULL, 0, COUNT, 1, 1);
    gpu_submit(stream);
    bool ok = gpu_read(stream, numbers, &halves[1], sizeof numbers) == VK_SUCCESS;
    for (uint32_t i = 0; ok && i < COUNT; i++)
        ok = numbers[i] == 3 * (i == 0 ? 512 : i);
    return ok && halves[1].size == HALF && !halves[1].data;
}

// A slice that is out of range is refused where it is used, and the stream recovers.
static bool refuses(GpuStream *stream, GpuArray *host) {
    GpuArray outside = gpu_slice(host, 4, 8);
    GpuArray inside = gpu_slice(host, 4, 4);
    uint32_t word = 7;
    gpu_write(stream, &inside, &word, sizeof word);
    return gpu_read(stream, &word, &outside, 4) == GPU_REFUSED && *(uint32_t *)inside.data == 7 &&
           gpu_read(stream, &word, &inside, 4) == VK_SUCCESS && word == 7;
}

int main(void) {
    const GpuShader shader = TRANSFERS_SHADER;
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *kernel = gpu_kernel(&stream, &shader, NULL, 0);
    GpuArray *host = gpu_host_array(&stream, 8);
    bool ok = host && computes(&stream, kernel, gpu_device_array(&stream, HALF + HALF));
    ok = ok && refuses(&stream, host) && warnings == 1 && failures == 1;
    gpu_disconnect(&stream);
    puts(ok ? "the result matches the CPU" : "failed");
    return ok ? 0 : 1;
}
