// A library with checks of its own, under the names that such things often have. It is compiled as
// C and as C++.
#define TRY(x) 1
#define VK_CHECK(x) 2

#include "square.spv.h"
#include "vksquare/kernels.h"

#if TRY(0) != 1 || VK_CHECK(0) != 2
#error "one of our macros has been replaced"
#endif

#ifdef WITH_A_SLIP
VkExtent2D forgets_its_height = {1};
#endif

static const char *report(VkResult result) {
    return result == VK_SUCCESS ? "done" : (result == GPU_REFUSED ? "refused" : "failed");
}

// Of the standard headers, it has only what kernels.h brings.
bool check_limit(const char *text, uint64_t limit) {
    return isdigit((unsigned char)text[0]) && strlen(text) < 10 &&
           strtoumax(text, NULL, 10) <= limit;
}

const char *engine_square(GpuStream *stream, int32_t *number, size_t size) {
    const GpuShader shader = SQUARE_SHADER;
    GpuKernel *kernel = gpu_kernel(stream, &shader, NULL, 0);
    GpuArray *array = gpu_device_array(stream, size);
    gpu_write(stream, array, number, size);
    gpu_launch(stream, kernel, &array, 1, NULL, 0, 1, 1, 1);
    return report(gpu_read(stream, number, array, size));
}
