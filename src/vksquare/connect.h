// Connects a stream to its device, and takes it all down again.
#ifndef VKSQUARE_CONNECT_H
#define VKSQUARE_CONNECT_H

#include "arrays.h"
#include "kernel.h"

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
    VksqExtras extras;
    VKSQ_TRY(vksq_find_extras(info, &extras));
    VKSQ_TRY(vksq_create_device(info, &extras.extensions, &extras.core, &stream->device,
                                &stream->queue));
    vksq_list_features(info, &extras, stream->features);
    VKSQ_TRY(vksq_create_submission(stream->device, info->family, &stream->submissions[0]));
    return vksq_create_submission(stream->device, info->family, &stream->submissions[1]);
}

static inline VkResult gpu_connect(GpuStream *stream, const char *device) {
    memset(stream, 0, sizeof *stream);
    stream->phase = 1;
    stream->failure = vksq_connect_stream(stream, device);
    return stream->failure;
}

static inline void gpu_disconnect(GpuStream *stream) {
    vksq_drain_stream(stream);
    // Each list leads to a `link`, which is a member of the struct that we want.
    while (stream->arrays) {
        void *storage = (char *)stream->arrays - offsetof(VksqStorage, link);
        vksq_destroy_storage(stream, (VksqStorage *)storage);
    }
    while (stream->kernels) {
        void *kernel = (char *)stream->kernels - offsetof(GpuKernel, link);
        vksq_destroy_kernel(stream, (GpuKernel *)kernel);
    }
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
