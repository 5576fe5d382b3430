// A buffer, and the memory behind it.
#ifndef VKSQUARE_BUFFER_H
#define VKSQUARE_BUFFER_H

#include "device.h"

typedef struct VksqBuffer {
    VkBuffer handle;
    VkDeviceMemory memory;
} VksqBuffer;

// A device has a few heaps of memory, and a table of memory types: ways to use one of the heaps.
// Take the first type that has all these flags and has room. Vulkan lists a type before those that
// have the same flags and more, so we get the extra flags only if we must.
static VkResult vksq_allocate_memory(VkDevice device, const VkPhysicalDeviceMemoryProperties *table,
                                     const VkMemoryRequirements *needs, VkMemoryPropertyFlags flags,
                                     VkDeviceMemory *memory) {
    // A type with any other flag (protected, AMD's device-coherent) needs a feature switched on.
    const VkMemoryPropertyFlags ordinary_flags =
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    for (uint32_t i = 0; i < table->memoryTypeCount; i++) {
        VkMemoryType type = table->memoryTypes[i];
        bool has_flags = (type.propertyFlags & flags) == flags;
        bool is_ordinary = (type.propertyFlags & ~ordinary_flags) == 0;
        bool is_allowed = (needs->memoryTypeBits & (1U << i)) != 0; // some are for images only
        bool fits = needs->size <= table->memoryHeaps[type.heapIndex].size; // more is invalid
        if (has_flags && is_ordinary && is_allowed && fits) {
            VkMemoryAllocateInfo allocate_info = {
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                .allocationSize = needs->size,
                .memoryTypeIndex = i,
            };
            VkResult result = vkAllocateMemory(device, &allocate_info, NULL, memory);
            if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY)
                return result;
        }
    }
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

// A buffer must declare every use, and any of ours may go to any command. After a failure too,
// call vksq_destroy_buffer.
static VkResult vksq_create_buffer(VkDevice device, const GpuInfo *info, VkDeviceSize size,
                                   VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred,
                                   VksqBuffer *buffer) {
    VKSQ_TRY(
        vksq_check_limit("maxMemoryAllocationSize", info->largest_allocation, size, "a buffer"));
    VKSQ_TRY(vksq_check_limit("maxBufferSize", info->largest_buffer, size, "a buffer"));
    VkBufferCreateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer handle;
    VKSQ_VK_TRY(vkCreateBuffer(device, &buffer_info, NULL, &handle));
    buffer->handle = handle;

    // The driver may want more bytes than the buffer holds.
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, handle, &needs);
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkResult result =
        vksq_allocate_memory(device, &info->memory, &needs, required | preferred, &memory);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY && preferred)
        result = vksq_allocate_memory(device, &info->memory, &needs, required, &memory);
    VKSQ_TRY(vksq_check_call(result, "vkAllocateMemory"));
    buffer->memory = memory;
    return VKSQ_VK_CHECK(vkBindBufferMemory(device, handle, memory, 0));
}

static void vksq_destroy_buffer(VkDevice device, const VksqBuffer *buffer) {
    vkDestroyBuffer(device, buffer->handle, NULL);
    vkFreeMemory(device, buffer->memory, NULL);
}

#endif
