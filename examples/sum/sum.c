// A reduction: adds up an array of any length, modulo 2^32, in two launches of one kernel.
// Usage: sum [LENGTH]
#include "vksquare/kernels.h"

#include "subgroup_sum.spv.h"
#include "sum.spv.h"

enum { WORKGROUPS = 1024 };

// Workgroups cannot wait for each other. So each leaves its own sum, and a second launch, of one
// workgroup, adds up those.
static VkResult add_up(GpuStream *stream, const GpuShader *shader, GpuArray *numbers,
                       uint32_t *total) {
    GpuKernel *sum = gpu_kernel(stream, shader, NULL, 0);
    GpuArray *partial = gpu_device_array(stream, WORKGROUPS * sizeof *total);
    GpuArray *first[] = {numbers, partial};
    GpuArray *second[] = {partial, gpu_device_array(stream, sizeof *total)};
    if (sum) { // otherwise gpu_read returns the failure
        gpu_launch(stream, sum, first, 2, NULL, 0, WORKGROUPS * sum->workgroup[0], 1, 1);
        gpu_launch(stream, sum, second, 2, NULL, 0, sum->workgroup[0], 1, 1);
    }
    return gpu_read(stream, total, second[1], sizeof *total);
}

static bool sum_matches_cpu(GpuStream *stream, size_t length) {
    size_t size = (length / 4 + 1) * 16; // whole uvec4s; the rest is left at zero
    uint32_t *values = calloc(size, 1);
    if (!values)
        return false;
    uint32_t expected = 0;
    for (size_t i = 0; i < length; i++) {
        values[i] = (uint32_t)(i + 1) * 2654435761U >> 22;
        expected += values[i];
    }
    GpuArray *numbers = gpu_device_array(stream, size);
    gpu_write(stream, numbers, values, size);
    free(values);

    // Every device runs the first form, and most the second.
    const GpuShader forms[] = {SUM_SHADER, SUBGROUP_SUM_SHADER};
    for (uint32_t i = 0; i < 2; i++) {
        if (i == 1 && !gpu_supports(stream, &forms[i]))
            break;
        uint32_t total = 0;
        if (add_up(stream, &forms[i], numbers, &total) != VK_SUCCESS)
            return false;
        printf("the sum of %zu numbers, %s subgroups, is %" PRIu32 " and %s the CPU\n", length,
               i == 1 ? "with" : "without", total, total == expected ? "matches" : "differs from");
        if (total != expected)
            return false;
    }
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
