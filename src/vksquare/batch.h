// A command buffer and its fence.
#ifndef VKSQUARE_BATCH_H
#define VKSQUARE_BATCH_H

#include "report.h"

typedef struct VksqBatch {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
} VksqBatch;

// A command buffer comes from a command pool, which owns its memory and ties it to the queue family
// that will run it.
static VkResult vksq_create_batch(VkDevice device, int32_t family, VksqBatch *batch) {
    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = (uint32_t)family};
    VkCommandPool pool;
    VKSQ_VK_TRY(vkCreateCommandPool(device, &pool_info, NULL, &pool));
    batch->pool = pool;

    // Its level is left at zero, "primary": the kind that can be submitted.
    VkCommandBufferAllocateInfo commands_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1,
    };
    VKSQ_VK_TRY(vkAllocateCommandBuffers(device, &commands_info, &batch->commands));

    // The device signals a fence when it has finished the batch.
    VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    VKSQ_VK_TRY(vkCreateFence(device, &fence_info, NULL, &fence));
    batch->fence = fence;
    return VK_SUCCESS;
}

static void vksq_destroy_batch(VkDevice device, const VksqBatch *batch) {
    vkDestroyFence(device, batch->fence, NULL);
    vkDestroyCommandPool(device, batch->pool, NULL);
}

// Recording afresh for each batch costs microseconds, and lets the count and params change.
static VkResult vksq_begin_commands(VkDevice device, const VksqBatch *batch) {
    VkCommandBufferBeginInfo begin_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VKSQ_VK_TRY(vkResetCommandPool(device, batch->pool, 0));
    return VKSQ_VK_CHECK(vkBeginCommandBuffer(batch->commands, &begin_info));
}

// Commands may overlap, and need not see each other's writes. So if two use the same memory, and
// either writes it, a pipeline barrier must come between them, even if both are dispatches.
// Work happens in pipeline stages: ours are the compute shader, transfer (copies) and the host.
// The barrier has later work in the destination stages wait for earlier work in the source stages,
// which is an execution dependency. It also has the source's writes made visible to the
// destination's accesses, which is a memory dependency.
static void vksq_record_barrier(VkCommandBuffer commands, VkPipelineStageFlags src_stages,
                                VkAccessFlags src_access, VkPipelineStageFlags dst_stages,
                                VkAccessFlags dst_access) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = src_access,
                               .dstAccessMask = dst_access};
    vkCmdPipelineBarrier(commands, src_stages, dst_stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

// Only now does the device see any of it. This returns at once, and the fence is signalled later.
// Each VkSubmitInfo is a batch. A submission may hold several, and ours holds one.
static VkResult vksq_submit_commands(VkDevice device, VkQueue queue, const VksqBatch *batch) {
    VkSubmitInfo submit_info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &batch->commands,
    };
    VKSQ_VK_TRY(vkEndCommandBuffer(batch->commands));
    VKSQ_VK_TRY(vkResetFences(device, 1, &batch->fence)); // still signalled from the last time
    return VKSQ_VK_CHECK(vkQueueSubmit(queue, 1, &submit_info, batch->fence));
}

#endif
