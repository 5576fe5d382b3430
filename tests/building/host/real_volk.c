// gpu_open and kernels.h in an application that has a device already, loaded as the manual says.
#define VOLK_IMPLEMENTATION
#include <volk.h>

#include "kernels.h"

#include "guest.spv.h"
#include "in_place.spv.h"

static int32_t square_by_main(int32_t number) {
    const GpuConfig config = {.shader = GUEST_SHADER, .input_count = 1, .capacity = 1};
    Gpu gpu;
    int32_t square = 0;
    if (gpu_open(&gpu, &config) == VK_SUCCESS) {
        *(int32_t *)gpu.input[0] = number;
        if (gpu_run(&gpu, 1, NULL) == VK_SUCCESS)
            square = *(int32_t *)gpu.output;
    }
    gpu_close(&gpu);
    return square;
}

static int32_t square_by_kernels(int32_t number) {
    const GpuShader shader = IN_PLACE_SHADER;
    const uint32_t count = 1;
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuArray *array = gpu_device_array(&stream, sizeof number);
    gpu_write(&stream, array, &number, sizeof number);
    gpu_launch(&stream, gpu_kernel(&stream, &shader, NULL, 0), &array, 1, &count, 4, 1, 1, 1);
    gpu_read(&stream, &number, array, sizeof number);
    gpu_disconnect(&stream);
    return number;
}

int main(void) {
    GpuInstance instance;
    GpuInfo info;
    VkDevice device;
    VkQueue queue;
    // With a layer that our devices lack, the pointers from volkLoadDevice would crash on them.
    const char *layer = "VK_LAYER_KHRONOS_validation";
    VkInstanceCreateInfo instance_info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = &layer,
        .pApplicationInfo = &(VkApplicationInfo){.apiVersion = VK_API_VERSION_1_3}};
    GPU_VK_TRY(volkInitialize());
    GPU_VK_TRY(vkCreateInstance(&instance_info, NULL, &instance.handle));
    volkLoadInstance(instance.handle);
    instance.device_count = 1;
    GPU_VK_TRY(
        vkEnumeratePhysicalDevices(instance.handle, &instance.device_count, instance.devices));
    GPU_TRY(pick_device(&instance, NULL, &info));
    GPU_TRY(create_device(&info, NULL, &device, &queue));
    volkLoadDevice(device);
    volkLoadInstance(instance.handle);

    printf("%d %d\n", square_by_main(7), square_by_kernels(49));
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance.handle, NULL);
}
