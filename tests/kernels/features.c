// Devices that have a part of some group of features.

#include <vulkan/vulkan.h>

static void get_fewer_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features) {
    vkGetPhysicalDeviceFeatures2(device, features);
    for (VkBaseOutStructure *link = features->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT)
            ((VkPhysicalDeviceShaderAtomicFloatFeaturesEXT *)link)->shaderSharedFloat32AtomicAdd =
                0;
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES)
            ((VkPhysicalDeviceVulkanMemoryModelFeatures *)link)->vulkanMemoryModelDeviceScope = 0;
    }
}
#define vkGetPhysicalDeviceFeatures2 get_fewer_features
#include "fixture.h"

#include "add_in_buffer.spv.h"
#include "add_in_shared.spv.h"

// Validation would object to the shader's atomic if the memory model had been switched on.
void part_of_a_group(void) {
    gpu_disconnect(&stream);
    OK(gpu_connect(&stream, NULL));
    const GpuShader in_buffer = ADD_IN_BUFFER_SHADER;
    const GpuShader in_shared = ADD_IN_SHARED_SHADER;
    EXPECT(gpu_supports(&stream, &in_buffer) && !gpu_supports(&stream, &in_shared));
    GpuArray *sum = counting(1, 0);
    gpu_launch(&stream, gpu_kernel(&stream, &in_buffer, NULL, 0), &sum, 1, NULL, 0, 100, 1, 1);
    OK(gpu_wait(&stream));
    EXPECT(*(float *)sum->data == 50);
}
