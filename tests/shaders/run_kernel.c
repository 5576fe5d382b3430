// Launches one of the shaders that test_shaders.py has listed in shaders.h, through kernels.h:
//   run_kernel NAME INVOCATIONS [aBYTES | cID=VALUE | pWORD]...
// Those are the arrays, the constants and the push constants. Word i of each array starts as i.
// Prints the last array, or exits with 3 if refused. All is done twice, as warnings must come once.

#include "vksquare/kernels.h"

#include "named.h"

typedef struct Launch {
    GpuArray *arrays[8];
    GpuConstant constants[8];
    uint32_t push[32];
    uint32_t array_count, constant_count, push_count;
} Launch;

static void add_argument(GpuStream *stream, Launch *launch, const char *argument) {
    char *end;
    uint32_t number = (uint32_t)strtoul(argument + 1, &end, 10);
    if (argument[0] == 'a')
        launch->arrays[launch->array_count++] = gpu_device_array(stream, number);
    else if (argument[0] == 'c')
        launch->constants[launch->constant_count++] = (GpuConstant){number, strtod(end + 1, NULL)};
    else
        launch->push[launch->push_count++] = number;
}

int main(int argc, char **argv) {
    const GpuShader shader = shader_named(argv[1]);
    GpuStream stream;
    gpu_connect(&stream, NULL);
    Launch launch = {.array_count = 0};
    for (int i = 3; i < argc; i++)
        add_argument(&stream, &launch, argv[i]);
    GpuKernel *kernel = gpu_kernel(&stream, &shader, launch.constants, launch.constant_count);

    uint32_t words[256];
    for (uint32_t i = 0; i < 256; i++)
        words[i] = i;
    for (uint32_t round = 0; kernel && round < 2; round++) {
        for (uint32_t i = 0; i < launch.array_count; i++)
            gpu_write(&stream, launch.arrays[i], words, launch.arrays[i]->size);
        gpu_launch(&stream, kernel, launch.arrays, launch.array_count, launch.push,
                   launch.push_count * sizeof(uint32_t), (uint32_t)strtoul(argv[2], NULL, 10), 1,
                   1);
    }
    GpuArray *last = kernel && launch.array_count ? launch.arrays[launch.array_count - 1] : NULL;
    VkResult result = gpu_read(&stream, words, last, last ? last->size : 0);
    for (size_t i = 0; last && result == VK_SUCCESS && i < last->size / 4; i++)
        printf("%u\n", words[i]);
    gpu_disconnect(&stream);
    return result == VK_SUCCESS ? 0 : result == GPU_REFUSED ? 3 : 1;
}
