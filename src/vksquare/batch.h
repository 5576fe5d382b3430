// A batch: a command buffer that is recorded, submitted and recorded afresh, and its fence.
#ifndef VKSQUARE_BATCH_H
#define VKSQUARE_BATCH_H

#include "report.h"

typedef struct VksqBatch {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence; // signalled when the device has finished the commands
} VksqBatch;

static VkResult vksq_create_batch(VkDevice device, int32_t family, VksqBatch *batch) {
    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = (uint32_t)family};
    VkCommandPool pool;
    VKSQ_VK_TRY(vkCreateCommandPool(device, &pool_info, NULL, &pool));
    batch->pool = pool;

    VkCommandBufferAllocateInfo commands_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1,
    };
    VKSQ_VK_TRY(vkAllocateCommandBuffers(device, &commands_info, &batch->commands));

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

static VkResult vksq_begin_commands(VkDevice device, const VksqBatch *batch) {
    VkCommandBufferBeginInfo begin_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VKSQ_VK_TRY(vkResetCommandPool(device, batch->pool, 0));
    return VKSQ_VK_CHECK(vkBeginCommandBuffer(batch->commands, &begin_info));
}

// Later work in the destination stages waits for earlier work in the source stages, and the
// source's writes become visible to the destination's accesses. order.h says when that is needed.
static void vksq_record_barrier(VkCommandBuffer commands, VkPipelineStageFlags src_stages,
                                VkAccessFlags src_access, VkPipelineStageFlags dst_stages,
                                VkAccessFlags dst_access) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = src_access,
                               .dstAccessMask = dst_access};
    vkCmdPipelineBarrier(commands, src_stages, dst_stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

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
