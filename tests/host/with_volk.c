// An application that loads Vulkan as the manual says, and has an instance of its own already.
#define VOLK_IMPLEMENTATION
#include <volk.h>

#include "engine.c"

int main(void) {
    // Its layer is one that the stream's instance may lack.
    const char *layer = "VK_LAYER_KHRONOS_validation";
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application,
                                          .enabledLayerCount = 1,
                                          .ppEnabledLayerNames = &layer};
    VkInstance instance;
    if (volkInitialize() != VK_SUCCESS ||
        vkCreateInstance(&instance_info, NULL, &instance) != VK_SUCCESS)
        return 1;
    volkLoadInstance(instance);

    GpuStream stream;
    gpu_connect(&stream, NULL);
    int32_t number = 7;
    const char *outcome = engine_square(&stream, &number, sizeof number);
    printf("%s %d\n", outcome, number);
    gpu_disconnect(&stream);
    vkDestroyInstance(instance, NULL);
}
