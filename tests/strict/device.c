// Opening and closing a device. Every queue family on show is lavapipe's family 0.

#include "strict.h"

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *device) {
    MAY_FAIL(device, HANDLE_SIZE);
    if (!has_features(info))
        return VK_ERROR_FEATURE_NOT_PRESENT;
    VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
    queue.queueFamilyIndex = 0;
    const char **names = allocate(info->enabledExtensionCount * sizeof *names);
    VkDeviceCreateInfo real = *info;
    real.queueCreateInfoCount = 1;
    real.pQueueCreateInfos = &queue;
    real.ppEnabledExtensionNames = names;
    real.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], "VK_KHR_portability_subset") != 0)
            names[real.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];

    VkResult result = VK_ERROR_INITIALIZATION_FAILED;
    if (profile()->portability && real.enabledExtensionCount == info->enabledExtensionCount)
        complain("the device lists VK_KHR_portability_subset, so it must be enabled");
    else
        result = REAL(CreateDevice)(physical, &real, allocator, device);
    free(names);
    if (result == VK_SUCCESS)
        track("Device", *device, NULL, NULL, NULL);
    return result;
}

static void DestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
    if (untrack("Device", device)) {
        untrack_children(device, true);
        REAL(DestroyDevice)(device, allocator);
    }
}

static void GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue) {
    REAL(GetDeviceQueue)(device, 0, index, queue);
}

static void GetDeviceQueue2(VkDevice device, const VkDeviceQueueInfo2 *info, VkQueue *queue) {
    GetDeviceQueue(device, info->queueFamilyIndex, info->queueIndex, queue);
}

const Hook device_hooks[] = {
    HOOK(CreateDevice),    HOOK(DestroyDevice), HOOK(GetDeviceQueue),
    HOOK(GetDeviceQueue2), END_OF_HOOKS,
};
