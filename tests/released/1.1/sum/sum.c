// Adds up an array of any length, modulo 2^32, in two launches of one kernel: sum [LENGTH]
#include "vksquare/kernels.h"

#include "subgroup_sum.spv.h"
#include "sum.spv.h"

enum { WORKGROUPS = 1024 };

static bool sum_matches_cpu(GpuStream *stream, size_t length) {
    const GpuShader plain = SUM_SHADER;
    const GpuShader fast = SUBGROUP_SUM_SHADER;
    bool has_subgroups = gpu_supports(stream, &fast);
    GpuKernel *sum = gpu_kernel(stream, has_subgroups ? &fast : &plain, NULL, 0);

    size_t size = (length / 4 + 1) * 16; // whole uvec4s; the rest is filled with zeros
    GpuArray *host = gpu_host_array(stream, size);
    GpuArray *numbers = gpu_device_array(stream, size);
    GpuArray *partial = gpu_device_array(stream, WORKGROUPS * sizeof(uint32_t));
    GpuArray *total = gpu_host_array(stream, sizeof(uint32_t));
    if (gpu_wait(stream) != VK_SUCCESS)
        return false;

    uint32_t *values = host->data;
    uint32_t expected = 0;
    for (size_t i = 0; i < size / sizeof *values; i++) {
        values[i] = i < length ? (uint32_t)(i + 1) * 2654435761U >> 22 : 0;
        expected += values[i];
    }

    // Workgroups cannot wait for each other. So each leaves its own sum, and a second launch, of
    // one workgroup, adds up those.
    GpuArray *first[] = {numbers, partial};
    GpuArray *second[] = {partial, total};
    gpu_copy(stream, numbers, host, size);
    gpu_launch(stream, sum, first, 2, NULL, 0, WORKGROUPS * sum->workgroup[0], 1, 1);
    gpu_launch(stream, sum, second, 2, NULL, 0, sum->workgroup[0], 1, 1);
    if (gpu_wait(stream) != VK_SUCCESS || *(uint32_t *)total->data != expected)
        return false;
    printf("the sum of %zu numbers, %s subgroups, is %" PRIu32 " and matches the CPU\n", length,
           has_subgroups ? "with" : "without", *(uint32_t *)total->data);
    return true;
}

int main(int argc, char **argv) {
    const char *text = argc > 1 ? argv[1] : "1000003";
    if (argc > 2 || !*text || strlen(text) > 9 || strspn(text, "0123456789") != strlen(text)) {
        fputs("Usage: sum [LENGTH], with a length of up to nine digits\n", stderr);
        return 2;
    }
    GpuStream stream;
    gpu_connect(&stream, NULL);
    bool ok = sum_matches_cpu(&stream, strtoul(text, NULL, 10));
    gpu_disconnect(&stream);
    if (!ok)
        puts("failed");
    return ok ? 0 : 1;
}
