// A library with error checks of its own, under the names that such macros often have. It is
// compiled as C and as C++.
#define TRY(x) 1
#define VK_TRY(x) 2
#define VK_CHECK(x) 3
#define REFUSE(x) 4

#include "guest.spv.h"
#include "vksquare/kernels.h"

#if TRY(0) != 1 || VK_TRY(0) != 2 || VK_CHECK(0) != 3 || REFUSE(0) != 4
#error "one of our macros has been replaced"
#endif

#ifdef WITH_A_SLIP
VkExtent2D forgets_its_height = {1};
#endif

const char *engine_square(int32_t *number, size_t size) {
    const GpuShader shader = GUEST_SHADER;
    const uint32_t count = 1;
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *kernel = gpu_kernel(&stream, &shader, NULL, 0);
    GpuArray *arrays[] = {gpu_device_array(&stream, size), gpu_device_array(&stream, size)};
    gpu_write(&stream, arrays[0], number, size);
    gpu_launch(&stream, kernel, arrays, 2, &count, sizeof count, count, 1, 1);
    VkResult result = gpu_read(&stream, number, arrays[1], size);
    gpu_disconnect(&stream);
    switch (result) {
    case VK_SUCCESS: return "done";
    case GPU_REFUSED: return "refused";
    default: return "failed";
    }
}
