// What each device says about itself. The other files make it true.

#include <stdio.h>

#include "strict.h"

VkPhysicalDeviceLimits limits_of(VkPhysicalDevice handle) {
    VkPhysicalDeviceProperties real;
    REAL(GetPhysicalDeviceProperties)(handle, &real);
    VkPhysicalDeviceLimits limits = real.limits;
    limits.nonCoherentAtomSize = profile()->atom_size;
    limits.timestampComputeAndGraphics = !profile()->no_timestamps;
    if (profile()->minimum_limits) {
        limits.maxStorageBufferRange = 1U << 27;
        limits.maxPerStageDescriptorStorageBuffers = 4;
        limits.maxUniformBufferRange = 16384;
        limits.maxPerStageDescriptorUniformBuffers = 12;
        limits.maxPushConstantsSize = 128;
        limits.maxComputeSharedMemorySize = 16384;
        limits.maxComputeWorkGroupInvocations = 128;
        for (uint32_t axis = 0; axis < 3; axis++) {
            limits.maxComputeWorkGroupCount[axis] = 65535;
            limits.maxComputeWorkGroupSize[axis] = axis < 2 ? 128 : 64;
        }
        limits.nonCoherentAtomSize = 256;
        limits.minStorageBufferOffsetAlignment = 256;
        limits.minUniformBufferOffsetAlignment = 256;
        limits.maxMemoryAllocationCount = 4096;
    } else if (profile()->large_limits) {
        limits.maxStorageBufferRange = UINT32_MAX;
        limits.maxComputeWorkGroupCount[0] = INT32_MAX;
    }
    return limits;
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice handle,
                                        VkPhysicalDeviceProperties *properties) {
    const FakeDevice *fake = fake_device(handle);
    REAL(GetPhysicalDeviceProperties)(handle, properties);
    snprintf(properties->deviceName, sizeof properties->deviceName, "%s", fake->name);
    properties->deviceType = fake->type;
    properties->limits = limits_of(handle);
    // Vulkan 1.4 has new ways to map memory, which would go around the hooks.
    uint32_t minor = profile()->minor_version ? profile()->minor_version : 3;
    uint32_t newest = VK_MAKE_API_VERSION(0, 1, fake->is_1_0 ? 0 : minor, 0);
    if (properties->apiVersion > newest)
        properties->apiVersion = newest;
}

// Each of these is reported by two structures: that of its extension, and that of its version.
#define SET(TYPE, Type, member, value)                                                             \
    do {                                                                                           \
        VkPhysicalDevice##Type *found =                                                            \
            find_in_chain(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE);                        \
        if (found)                                                                                 \
            found->member = (value);                                                               \
    } while (0)

static void lower_sizes(void *chain) {
    const VkDeviceSize size = 1U << 30;
    SET(MAINTENANCE_3_PROPERTIES, Maintenance3Properties, maxMemoryAllocationSize, size);
    SET(VULKAN_1_1_PROPERTIES, Vulkan11Properties, maxMemoryAllocationSize, size);
    SET(MAINTENANCE_4_PROPERTIES, Maintenance4Properties, maxBufferSize, size);
    SET(VULKAN_1_3_PROPERTIES, Vulkan13Properties, maxBufferSize, size);
}

static void lower_subgroups(void *chain) {
    const VkSubgroupFeatureFlags basic = VK_SUBGROUP_FEATURE_BASIC_BIT;
    SET(SUBGROUP_PROPERTIES, SubgroupProperties, supportedOperations, basic);
    SET(VULKAN_1_1_PROPERTIES, Vulkan11Properties, subgroupSupportedOperations, basic);
    SET(SUBGROUP_PROPERTIES, SubgroupProperties, quadOperationsInAllStages, VK_FALSE);
    SET(VULKAN_1_1_PROPERTIES, Vulkan11Properties, subgroupQuadOperationsInAllStages, VK_FALSE);
}

static void GetPhysicalDeviceProperties2(VkPhysicalDevice handle,
                                         VkPhysicalDeviceProperties2 *properties) {
    REAL(GetPhysicalDeviceProperties2)(handle, properties);
    GetPhysicalDeviceProperties(handle, &properties->properties);
    if (profile()->minimum_limits)
        lower_sizes(properties);
    if (profile()->no_features)
        lower_subgroups(properties);
}

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice handle,
                                              VkPhysicalDeviceMemoryProperties *memory) {
    *memory = profile()->memory;
}

static void GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice handle,
                                               VkPhysicalDeviceMemoryProperties2 *memory) {
    memory->memoryProperties = profile()->memory;
}

bool family_computes(uint32_t family) {
    return family == (profile()->copy_family_first ? 1 : 0);
}

static void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice handle, uint32_t *count,
                                                   VkQueueFamilyProperties *list) {
    VkQueueFamilyProperties families[2];
    uint32_t total = profile()->copy_family_first ? 2 : 1;
    for (uint32_t i = 0; i < total; i++) {
        uint32_t one = 1;
        REAL(GetPhysicalDeviceQueueFamilyProperties)(handle, &one, &families[i]);
        families[i].queueFlags = VK_QUEUE_TRANSFER_BIT;
        if (family_computes(i) && !fake_device(handle)->cannot_compute)
            families[i].queueFlags |= VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT;
        if (profile()->wrapping_timestamps)
            families[i].timestampValidBits = 36;
        if (profile()->no_timestamps)
            families[i].timestampValidBits = 0;
    }
    copy_list(families, total, sizeof *list, count, list);
}

static void GetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice handle, uint32_t *count,
                                                    VkQueueFamilyProperties2 *list) {
    VkQueueFamilyProperties families[2];
    GetPhysicalDeviceQueueFamilyProperties(handle, count, list ? families : NULL);
    for (uint32_t i = 0; list && i < *count; i++)
        list[i].queueFamilyProperties = families[i];
}

static VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice handle, const char *layer,
                                                   uint32_t *count, VkExtensionProperties *list) {
    MAY_FAIL(count, sizeof *count);
    uint32_t real_count = 0;
    REAL(EnumerateDeviceExtensionProperties)(handle, NULL, &real_count, NULL);
    VkExtensionProperties *all = allocate((real_count + 1) * sizeof *all);
    REAL(EnumerateDeviceExtensionProperties)(handle, NULL, &real_count, all);
    uint32_t total = 0;
    for (uint32_t i = 0; i < real_count; i++)
        if (!is_hidden(all[i].extensionName))
            all[total++] = all[i];
    if (profile()->portability)
        all[total++] = (VkExtensionProperties){"VK_KHR_portability_subset", 1};
    VkResult result = copy_list(all, total, sizeof *all, count, list);
    free(all);
    return result;
}

const Hook physical_hooks[] = {
    HOOK(GetPhysicalDeviceProperties),
    HOOK(GetPhysicalDeviceProperties2),
    HOOK(GetPhysicalDeviceMemoryProperties),
    HOOK(GetPhysicalDeviceMemoryProperties2),
    HOOK(GetPhysicalDeviceQueueFamilyProperties),
    HOOK(GetPhysicalDeviceQueueFamilyProperties2),
    HOOK(EnumerateDeviceExtensionProperties),
    END_OF_HOOKS,
};
