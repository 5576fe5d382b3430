// Instances, and the list of devices. Lavapipe has one device, so each device on show is that of a
// lavapipe instance of its own: the handles differ, yet lavapipe accepts them all.

#include <vulkan/vk_icd.h>

#include "strict.h"

static const VkExtensionProperties EXTENSIONS[] = {
    {"VK_KHR_get_physical_device_properties2", 2},
    {"VK_KHR_portability_enumeration", 1},
};

static VkInstance backends[MAX_DEVICES];
static VkPhysicalDevice devices[MAX_DEVICES];
static uint32_t instance_count;

VkInstance backend_instance(void) {
    return backends[0];
}

const FakeDevice *fake_device(VkPhysicalDevice handle) {
    for (uint32_t i = 0; i < profile()->device_count; i++)
        if (devices[i] == handle)
            return &profile()->devices[i];
    give_up("%p is not a VkPhysicalDevice", (void *)handle);
}

VkPhysicalDeviceLimits device_limits(void) {
    return limits_of(devices[0]);
}

// Vulkan's way to return a list: the count alone, or as many items as there is room for.
VkResult copy_list(const void *items, uint32_t total, size_t size, uint32_t *count, void *out) {
    if (!out || *count > total)
        *count = total;
    if (out)
        memcpy(out, items, *count * size);
    return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

static void open_backends(void) {
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){EXTENSIONS[0].extensionName},
    };
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)real_function(NULL, "vkCreateInstance");
    for (uint32_t i = 0; i == 0 || i < profile()->device_count; i++) {
        uint32_t one = 1;
        if (create(&info, NULL, &backends[i]) != VK_SUCCESS ||
            REAL(EnumeratePhysicalDevices)(backends[i], &one, &devices[i]) != VK_SUCCESS)
            give_up("lavapipe did not start");
    }
}

static VkResult EnumerateInstanceVersion(uint32_t *version) {
    *version = VK_API_VERSION_1_3;
    return VK_SUCCESS;
}

static VkResult EnumerateInstanceExtensionProperties(const char *layer, uint32_t *count,
                                                     VkExtensionProperties *list) {
    return copy_list(EXTENSIONS, COUNT(EXTENSIONS), sizeof *list, count, list);
}

static VkResult CreateInstance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkInstance *instance) {
    MAY_FAIL(NULL, 0); // no garbage here: the loader would try to destroy it, and crash
    bool has_extension = false;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        has_extension |= strcmp(info->ppEnabledExtensionNames[i], EXTENSIONS[1].extensionName) == 0;
    bool has_flag = (info->flags & 0x1) != 0;
    if (profile()->portability && !(has_extension && has_flag)) {
        complain(
            "a portability driver is hidden without VK_KHR_portability_enumeration and its flag");
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    }

    lock_objects();
    if (instance_count++ == 0)
        open_backends();
    unlock_objects();
    VK_LOADER_DATA *handle = allocate(sizeof *handle);
    set_loader_magic_value(handle);
    *instance = (VkInstance)handle;
    track("Instance", handle, NULL, handle, free);
    return VK_SUCCESS;
}

static void DestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator) {
    lock_objects();
    if (untrack("Instance", instance) && --instance_count == 0) {
        PFN_vkDestroyInstance destroy = REAL(DestroyInstance);
        for (uint32_t i = 0; i < MAX_DEVICES; i++)
            destroy(backends[i], NULL);
        memset(backends, 0, sizeof backends);
    }
    unlock_objects();
}

static VkResult EnumeratePhysicalDevices(VkInstance instance, uint32_t *count,
                                         VkPhysicalDevice *list) {
    MAY_FAIL(list, list ? *count * HANDLE_SIZE : 0);
    return copy_list(devices, profile()->device_count, HANDLE_SIZE, count, list);
}

static VkResult EnumeratePhysicalDeviceGroups(VkInstance instance, uint32_t *count,
                                              VkPhysicalDeviceGroupProperties *list) {
    VkPhysicalDeviceGroupProperties groups[MAX_DEVICES] = {0};
    for (uint32_t i = 0; i < profile()->device_count; i++) {
        groups[i].sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES;
        groups[i].physicalDeviceCount = 1;
        groups[i].physicalDevices[0] = devices[i];
    }
    return copy_list(groups, profile()->device_count, sizeof *list, count, list);
}

const Hook instance_hooks[] = {
    HOOK(EnumerateInstanceVersion),
    HOOK(EnumerateInstanceExtensionProperties),
    HOOK(CreateInstance),
    HOOK(DestroyInstance),
    HOOK(EnumeratePhysicalDevices),
    HOOK(EnumeratePhysicalDeviceGroups),
    END_OF_HOOKS,
};
