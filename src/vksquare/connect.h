// gpu_connect and gpu_disconnect.
#ifndef VKSQUARE_CONNECT_H
#define VKSQUARE_CONNECT_H

#include "arrays.h"
#include "kernel.h"

// A family that computes but cannot draw runs a long chain of launches faster on NVIDIA's GPUs.
static void vksq_choose_family(GpuStream *stream) {
    GpuInfo *info = &stream->gpu.info;
    VkQueueFamilyProperties families[VKSQ_MAX_FAMILIES];
    uint32_t count = VKSQ_MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(info->handle, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        VkQueueFlags flags = families[i].queueFlags;
        if ((flags & VK_QUEUE_COMPUTE_BIT) && !(flags & VK_QUEUE_GRAPHICS_BIT))
            info->family = (int32_t)i;
    }
    stream->clock_bits = families[info->family].timestampValidBits;
}

// Each launch gets a descriptor set of its own, as one that is in use cannot be changed. The pool
// holds 16 arrays for each command, and the most that one last launch can have.
static VkResult vksq_create_submission(VkDevice device, int32_t family,
                                       VksqSubmission *submission) {
    const uint32_t count = 16 * VKSQ_BATCH + VKSQ_MAX_BINDINGS;
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count},
                                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count}};
    VkDescriptorPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = VKSQ_BATCH,
                                            .poolSizeCount = 2,
                                            .pPoolSizes = sizes};
    VkDescriptorPool pool;
    VKSQ_VK_TRY(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
    submission->descriptor_pool = pool;
    return vksq_create_batch(device, family, &submission->batch);
}

static VkResult vksq_connect_stream(GpuStream *stream, const char *wanted) {
    GpuInfo *info = &stream->gpu.info;
    VKSQ_TRY(vksq_create_instance(&stream->instance));
    VKSQ_TRY(vksq_pick_device(&stream->instance, wanted, info));
    vksq_choose_family(stream);
    VksqExtras extras;
    VKSQ_TRY(vksq_find_extras(info, &extras));
    VKSQ_TRY(vksq_create_device(info, extras.core.pNext, &stream->device, &stream->queue));
    vksq_list_features(info, &extras, stream->features);
    VKSQ_TRY(vksq_create_submission(stream->device, info->family, &stream->submissions[0]));
    return vksq_create_submission(stream->device, info->family, &stream->submissions[1]);
}

// `device` is as in a VksqConfig. Call gpu_disconnect afterwards, whatever the result.
static inline VkResult gpu_connect(GpuStream *stream, const char *device) {
    memset(stream, 0, sizeof *stream);
    stream->phase = 1;
    stream->failure = vksq_connect_stream(stream, device);
    return stream->failure;
}

// Frees everything, and so waits for the commands that use it. Calling it twice is harmless.
static inline void gpu_disconnect(GpuStream *stream) {
    vksq_drain_stream(stream);
    while (stream->arrays)
        vksq_destroy_storage(stream, (VksqStorage *)stream->arrays); // the link is its first member
    while (stream->kernels)
        vksq_destroy_kernel(stream, (GpuKernel *)stream->kernels);
    VkDevice device = stream->device;
    if (device) {
        for (uint32_t i = 0; i < 2; i++) {
            vksq_destroy_batch(device, &stream->submissions[i].batch);
            vkDestroyDescriptorPool(device, stream->submissions[i].descriptor_pool, NULL);
            vkDestroyQueryPool(device, stream->submissions[i].timestamps, NULL);
        }
        vkDestroyDevice(device, NULL);
    }
    if (stream->instance.handle)
        vkDestroyInstance(stream->instance.handle, NULL);
    memset(stream, 0, sizeof *stream);
}

#endif
