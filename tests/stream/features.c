// Devices that have a part of some group of features, list few extensions, or take small buffers.

#include <string.h>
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

// Of those that Vulkan 1.2 took in, none is listed.
static VkResult list_fewer(VkPhysicalDevice device, const char *layer, uint32_t *count,
                           VkExtensionProperties *list) {
    VkResult result = vkEnumerateDeviceExtensionProperties(device, layer, count, list);
    for (uint32_t i = 0; list && i < *count; i++)
        if (!strstr(list[i].extensionName, "atomic_float"))
            list[i].extensionName[0] = 0;
    return result;
}
#define vkEnumerateDeviceExtensionProperties list_fewer

static void get_lower_limit(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties) {
    vkGetPhysicalDeviceProperties2(device, properties);
    for (VkBaseOutStructure *link = properties->pNext; link; link = link->pNext)
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES)
            ((VkPhysicalDeviceMaintenance4Properties *)link)->maxBufferSize = 1 << 20;
}
#define vkGetPhysicalDeviceProperties2 get_lower_limit

#include "fixture.h"

#include "add_in_buffer.spv.h"
#include "add_in_shared.spv.h"
#include "bytes.spv.h"
#include "halves.spv.h"
#include "longs.spv.h"
#include "packed.spv.h"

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

// Prints how many of the four kernels are supported.
void unlisted_extensions(void) {
    gpu_disconnect(&stream);
    OK(gpu_connect(&stream, NULL));
    const GpuShader shaders[] = {BYTES_SHADER, HALVES_SHADER, LONGS_SHADER, PACKED_SHADER};
    uint32_t count = 0;
    for (uint32_t i = 0; i < 4; i++)
        count += gpu_supports(&stream, &shaders[i]) && gpu_kernel(&stream, &shaders[i], NULL, 0);
    OK(gpu_wait(&stream));
    printf("%u\n", count);
}

void small_largest_buffer(void) {
    gpu_disconnect(&stream);
    OK(gpu_connect(&stream, NULL));
    EXPECT(gpu_device_array(&stream, 1 << 20));
    puts(gpu_device_array(&stream, (1 << 20) + 4) ? "made" : "refused");
}
