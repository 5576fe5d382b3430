#include "application.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 32 }; // devices, and queue families

static bool make_instance(Application *app) {
    VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                               .apiVersion = VK_API_VERSION_1_1};
    const char *portability = "VK_KHR_portability_enumeration";
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags = 0x1, // VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR
        .pApplicationInfo = &about,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = &portability,
    };
    VkInstance instance;
    VkResult result = vkCreateInstance(&info, NULL, &instance);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) { // an older loader
        info.flags = 0;
        info.enabledExtensionCount = 0;
        result = vkCreateInstance(&info, NULL, &instance);
    }
    if (result == VK_SUCCESS)
        app->instance = instance;
    return result == VK_SUCCESS;
}

// The first that has Vulkan 1.1 and can compute.
static bool find_device(Application *app) {
    VkPhysicalDevice devices[MOST];
    uint32_t device_count = MOST;
    if (vkEnumeratePhysicalDevices(app->instance, &device_count, devices) < 0)
        return false;
    for (uint32_t i = 0; i < device_count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.apiVersion < VK_API_VERSION_1_1)
            continue;
        VkQueueFamilyProperties families[MOST];
        uint32_t family_count = MOST;
        vkGetPhysicalDeviceQueueFamilyProperties(devices[i], &family_count, families);
        for (uint32_t family = 0; family < family_count; family++) {
            if (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) {
                app->physical = devices[i];
                app->family = family;
                return true;
            }
        }
    }
    return false;
}

static bool has_extension(VkPhysicalDevice physical, const char *name) {
    uint32_t count;
    if (vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL) < 0)
        return false;
    VkExtensionProperties *list = calloc(count + 1, sizeof *list);
    bool found = false;
    if (list && vkEnumerateDeviceExtensionProperties(physical, NULL, &count, list) >= 0)
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(list[i].extensionName, name) == 0;
    free(list);
    return found;
}

static bool make_device(Application *app) {
    const float priority = 1;
    const char *subset = "VK_KHR_portability_subset";
    VkDeviceQueueCreateInfo queue_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = app->family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
        .enabledExtensionCount = has_extension(app->physical, subset) ? 1 : 0,
        .ppEnabledExtensionNames = &subset,
    };
    VkDevice device;
    if (vkCreateDevice(app->physical, &info, NULL, &device) != VK_SUCCESS)
        return false;
    app->device = device;
    vkGetDeviceQueue(device, app->family, 0, &app->queue);
    return true;
}

bool start_application(Application *app) {
    memset(app, 0, sizeof *app);
    if (make_instance(app) && find_device(app) && make_device(app))
        return true;
    fputs("guest: no Vulkan 1.1 device could be opened\n", stderr);
    stop_application(app);
    return false;
}

void stop_application(const Application *app) {
    if (app->device)
        vkDestroyDevice(app->device, NULL);
    if (app->instance)
        vkDestroyInstance(app->instance, NULL);
}
