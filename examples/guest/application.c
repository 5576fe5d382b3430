#include "application.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 32 }; // devices, and queue families

static bool make_instance(Application *app) {
    app->api_version = VK_API_VERSION_1_1;
    VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                               .apiVersion = app->api_version};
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

// The first that the host can map, unless a later one is also cached.
static uint32_t find_memory_type(VkPhysicalDevice physical, uint32_t allowed) {
    VkPhysicalDeviceMemoryProperties table;
    vkGetPhysicalDeviceMemoryProperties(physical, &table);
    uint32_t found = UINT32_MAX;
    for (uint32_t i = 0; i < table.memoryTypeCount; i++) {
        VkMemoryPropertyFlags flags = table.memoryTypes[i].propertyFlags;
        if (!(allowed & (1U << i)) || !(flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
            continue;
        if (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
            return i;
        if (found == UINT32_MAX)
            found = i;
    }
    return found;
}

static bool make_buffer(Application *app) {
    app->buffer_size = NUMBER_COUNT * sizeof(int32_t);
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = app->buffer_size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer buffer;
    if (vkCreateBuffer(app->device, &info, NULL, &buffer) != VK_SUCCESS)
        return false;
    app->buffer = buffer;

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(app->device, buffer, &needs);
    VkMemoryAllocateInfo allocate_info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = find_memory_type(app->physical, needs.memoryTypeBits),
    };
    VkDeviceMemory memory;
    if (vkAllocateMemory(app->device, &allocate_info, NULL, &memory) != VK_SUCCESS)
        return false;
    app->memory = memory;
    return vkBindBufferMemory(app->device, buffer, memory, 0) == VK_SUCCESS &&
           vkMapMemory(app->device, memory, 0, VK_WHOLE_SIZE, 0, &app->mapped) == VK_SUCCESS;
}

static bool make_command_buffer(Application *app) {
    VkCommandPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = app->family,
    };
    VkCommandPool pool;
    if (vkCreateCommandPool(app->device, &pool_info, NULL, &pool) != VK_SUCCESS)
        return false;
    app->pool = pool;
    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1,
    };
    return vkAllocateCommandBuffers(app->device, &info, &app->commands) == VK_SUCCESS;
}

static bool could_not(const char *what) {
    fprintf(stderr, "guest: the application could not %s\n", what);
    return false;
}

bool start_application(Application *app) {
    memset(app, 0, sizeof *app);
    if (make_instance(app) && find_device(app) && make_device(app) && make_buffer(app) &&
        make_command_buffer(app))
        return true;
    stop_application(app);
    return could_not("start on a Vulkan 1.1 device");
}

void stop_application(const Application *app) {
    if (app->device) {
        vkDestroyCommandPool(app->device, app->pool, NULL);
        vkDestroyBuffer(app->device, app->buffer, NULL);
        vkFreeMemory(app->device, app->memory, NULL);
        vkDestroyDevice(app->device, NULL);
    }
    if (app->instance)
        vkDestroyInstance(app->instance, NULL);
}

// Both barriers are the application's, as only it knows what comes before and after the shader.
// The first is from whatever last used the buffer, here a transfer, to a shader that will both read
// and write it.
bool begin_frame(const Application *app, const int32_t *numbers) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    if (vkBeginCommandBuffer(app->commands, &info) != VK_SUCCESS)
        return could_not("begin its command buffer");
    vkCmdUpdateBuffer(app->commands, app->buffer, 0, app->buffer_size, numbers);
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT,
    };
    vkCmdPipelineBarrier(app->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    return true;
}

// The second is from the shader to whatever uses the buffer next, here the host.
bool end_frame(const Application *app, int32_t *results) {
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(app->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    VkSubmitInfo submit_info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &app->commands,
    };
    VkMappedMemoryRange range = {
        .sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
        .memory = app->memory,
        .size = VK_WHOLE_SIZE,
    };
    if (vkEndCommandBuffer(app->commands) != VK_SUCCESS ||
        vkQueueSubmit(app->queue, 1, &submit_info, VK_NULL_HANDLE) != VK_SUCCESS ||
        vkQueueWaitIdle(app->queue) != VK_SUCCESS ||
        vkInvalidateMappedMemoryRanges(app->device, 1, &range) != VK_SUCCESS)
        return could_not("run its command buffer");
    memcpy(results, app->mapped, NUMBER_COUNT * sizeof *results);
    return true;
}
