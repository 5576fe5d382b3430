// Notes the writes and barriers in each command buffer, to replay them when it is submitted.

#include "strict.h"

typedef struct Recording {
    uint32_t family;
    size_t count;
    Step *steps;
} Recording;

static void free_recording(void *data) {
    free(((Recording *)data)->steps);
    free(data);
}

static void note(VkCommandBuffer commands, Step step) {
    Recording *recording = data_of(commands);
    recording->steps = reallocate(recording->steps, (recording->count + 1) * sizeof step);
    recording->steps[recording->count++] = step;
}

void replay(VkCommandBuffer commands) {
    const Recording *recording = data_of(commands);
    for (size_t i = 0; i < recording->count; i++)
        visit("Buffer", apply_step, &recording->steps[i]);
}

// ---- Command buffers ----------------------------------------------------------------------------

static VkResult CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkCommandPool *pool) {
    MAY_FAIL(pool, HANDLE_SIZE);
    VkCommandPoolCreateInfo real = *info;
    real.queueFamilyIndex = 0;
    VkResult result = REAL(CreateCommandPool)(device, &real, allocator, pool);
    if (result == VK_SUCCESS) {
        uint32_t *family = allocate(sizeof *family);
        *family = info->queueFamilyIndex;
        track("CommandPool", *pool, device, family, free);
    }
    return result;
}

static VkResult AllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                       VkCommandBuffer *list) {
    MAY_FAIL_TO_NULL(list, info->commandBufferCount);
    VkResult result = REAL(AllocateCommandBuffers)(device, info, list);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++) {
        Recording *recording = allocate(sizeof *recording);
        recording->family = *(uint32_t *)data_of(info->commandPool);
        track("CommandBuffer", list[i], info->commandPool, recording, free_recording);
    }
    return result;
}

static void FreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t count,
                               const VkCommandBuffer *list) {
    for (uint32_t i = 0; i < count; i++)
        if (untrack("CommandBuffer", list[i]))
            REAL(FreeCommandBuffers)(device, pool, 1, &list[i]);
}

static VkResult BeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    MAY_FAIL(NULL, 0);
    ((Recording *)data_of(commands))->count = 0;
    return REAL(BeginCommandBuffer)(commands, info);
}

static void CmdExecuteCommands(VkCommandBuffer commands, uint32_t count,
                               const VkCommandBuffer *list) {
    for (uint32_t i = 0; i < count; i++) {
        const Recording *secondary = data_of(list[i]);
        for (size_t step = 0; step < secondary->count; step++)
            note(commands, secondary->steps[step]);
    }
    REAL(CmdExecuteCommands)(commands, count, list);
}

// ---- Dispatches ---------------------------------------------------------------------------------

static bool note_dispatch(VkCommandBuffer commands) {
    uint32_t family = ((Recording *)data_of(commands))->family;
    if (family_computes(family))
        note(commands, (Step){.kind = DISPATCH});
    else
        complain("queue family %u cannot compute, so the dispatch is dropped", family);
    return family_computes(family);
}

static uint32_t clamp_groups(uint32_t count, uint32_t axis) {
    uint32_t limit = device_limits().maxComputeWorkGroupCount[axis];
    return (uint32_t)clamp_to_limit("maxComputeWorkGroupCount", count, limit);
}

static void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    if (note_dispatch(commands))
        REAL(CmdDispatch)(commands, clamp_groups(x, 0), clamp_groups(y, 1), clamp_groups(z, 2));
}

static void CmdDispatchBase(VkCommandBuffer commands, uint32_t base_x, uint32_t base_y,
                            uint32_t base_z, uint32_t x, uint32_t y, uint32_t z) {
    PFN_vkCmdDispatchBase real = REAL(CmdDispatchBase);
    if (note_dispatch(commands))
        real(commands, base_x, base_y, base_z, clamp_groups(x, 0), clamp_groups(y, 1),
             clamp_groups(z, 2));
}

static void CmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
    if (note_dispatch(commands))
        REAL(CmdDispatchIndirect)(commands, buffer, offset);
}

// ---- Transfers ----------------------------------------------------------------------------------

static void note_transfer(VkCommandBuffer commands, VkBuffer to, VkDeviceSize offset,
                          VkDeviceSize size) {
    note(commands, (Step){TRANSFER, to, .bytes = {offset, offset + size}, .is_certain = true});
}

// For a transfer that may leave gaps, and whose end depends on a format.
static void note_transfer_from(VkCommandBuffer commands, VkBuffer to, VkDeviceSize offset) {
    note(commands, (Step){TRANSFER, to, .bytes = {offset, VK_WHOLE_SIZE}});
}

static void CmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                          const VkBufferCopy *regions) {
    for (uint32_t i = 0; i < count; i++)
        note_transfer(commands, to, regions[i].dstOffset, regions[i].size);
    REAL(CmdCopyBuffer)(commands, from, to, count, regions);
}

static void CmdCopyBuffer2(VkCommandBuffer commands, const VkCopyBufferInfo2 *info) {
    for (uint32_t i = 0; i < info->regionCount; i++)
        note_transfer(commands, info->dstBuffer, info->pRegions[i].dstOffset,
                      info->pRegions[i].size);
    REAL(CmdCopyBuffer2)(commands, info);
}

static void CmdCopyImageToBuffer(VkCommandBuffer commands, VkImage from, VkImageLayout layout,
                                 VkBuffer to, uint32_t count, const VkBufferImageCopy *regions) {
    for (uint32_t i = 0; i < count; i++)
        note_transfer_from(commands, to, regions[i].bufferOffset);
    REAL(CmdCopyImageToBuffer)(commands, from, layout, to, count, regions);
}

static void CmdCopyImageToBuffer2(VkCommandBuffer commands, const VkCopyImageToBufferInfo2 *info) {
    for (uint32_t i = 0; i < info->regionCount; i++)
        note_transfer_from(commands, info->dstBuffer, info->pRegions[i].bufferOffset);
    REAL(CmdCopyImageToBuffer2)(commands, info);
}

static void CmdCopyQueryPoolResults(VkCommandBuffer commands, VkQueryPool pool, uint32_t first,
                                    uint32_t count, VkBuffer to, VkDeviceSize offset,
                                    VkDeviceSize stride, VkQueryResultFlags flags) {
    note_transfer_from(commands, to, offset);
    REAL(CmdCopyQueryPoolResults)(commands, pool, first, count, to, offset, stride, flags);
}

static void CmdFillBuffer(VkCommandBuffer commands, VkBuffer to, VkDeviceSize offset,
                          VkDeviceSize size, uint32_t word) {
    if (size == VK_WHOLE_SIZE) // but not the guard
        size = (((Buffer *)data_of(to))->size - offset) / 4 * 4;
    note_transfer(commands, to, offset, size);
    REAL(CmdFillBuffer)(commands, to, offset, size, word);
}

static void CmdUpdateBuffer(VkCommandBuffer commands, VkBuffer to, VkDeviceSize offset,
                            VkDeviceSize size, const void *bytes) {
    note_transfer(commands, to, offset, size);
    REAL(CmdUpdateBuffer)(commands, to, offset, size, bytes);
}

// ---- Barriers -----------------------------------------------------------------------------------

static void note_barrier(VkCommandBuffer commands, VkBuffer only, VkFlags64 from, VkFlags64 writes,
                         VkFlags64 to, VkFlags64 reads) {
    note(commands, (Step){BARRIER, only, from, writes, to, .to_access = reads});
}

static void note_barriers(VkCommandBuffer commands, VkFlags from, VkFlags to, uint32_t count,
                          const VkMemoryBarrier *all, uint32_t buffer_count,
                          const VkBufferMemoryBarrier *buffers) {
    note_barrier(commands, VK_NULL_HANDLE, from, 0, to, 0);
    for (const VkMemoryBarrier *b = all; count > 0; count--, b++)
        note_barrier(commands, NULL, from, b->srcAccessMask, to, b->dstAccessMask);
    for (const VkBufferMemoryBarrier *b = buffers; buffer_count > 0; buffer_count--, b++)
        note_barrier(commands, b->buffer, from, b->srcAccessMask, to, b->dstAccessMask);
}

static void note_dependency(VkCommandBuffer commands, const VkDependencyInfo *info) {
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++) {
        const VkMemoryBarrier2 *b = &info->pMemoryBarriers[i];
        note_barrier(commands, VK_NULL_HANDLE, b->srcStageMask, b->srcAccessMask, b->dstStageMask,
                     b->dstAccessMask);
    }
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++) {
        const VkBufferMemoryBarrier2 *b = &info->pBufferMemoryBarriers[i];
        note_barrier(commands, b->buffer, b->srcStageMask, b->srcAccessMask, b->dstStageMask,
                     b->dstAccessMask);
    }
}

static void CmdPipelineBarrier(VkCommandBuffer commands, VkFlags from, VkFlags to, VkFlags flags,
                               uint32_t count, const VkMemoryBarrier *all, uint32_t buffer_count,
                               const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                               const VkImageMemoryBarrier *images) {
    note_barriers(commands, from, to, count, all, buffer_count, buffers);
    PFN_vkCmdPipelineBarrier real = REAL(CmdPipelineBarrier);
    real(commands, from, to, flags, count, all, buffer_count, buffers, image_count, images);
}

static void CmdPipelineBarrier2(VkCommandBuffer commands, const VkDependencyInfo *info) {
    note_dependency(commands, info);
    REAL(CmdPipelineBarrier2)(commands, info);
}

static void CmdWaitEvents(VkCommandBuffer commands, uint32_t event_count, const VkEvent *events,
                          VkFlags from, VkFlags to, uint32_t count, const VkMemoryBarrier *all,
                          uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                          uint32_t image_count, const VkImageMemoryBarrier *images) {
    note_barriers(commands, from, to, count, all, buffer_count, buffers);
    PFN_vkCmdWaitEvents real = REAL(CmdWaitEvents);
    real(commands, event_count, events, from, to, count, all, buffer_count, buffers, image_count,
         images);
}

static void CmdWaitEvents2(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                           const VkDependencyInfo *infos) {
    for (uint32_t i = 0; i < count; i++)
        note_dependency(commands, &infos[i]);
    REAL(CmdWaitEvents2)(commands, count, events, infos);
}

const Hook command_hooks[] = {
    HOOK(CreateCommandPool),       HOOK(AllocateCommandBuffers),
    HOOK(FreeCommandBuffers),      HOOK(BeginCommandBuffer),
    HOOK(CmdExecuteCommands),      HOOK(CmdDispatch),
    HOOK(CmdDispatchBase),         HOOK(CmdDispatchIndirect),
    HOOK(CmdCopyBuffer),           HOOK(CmdCopyBuffer2),
    HOOK(CmdCopyImageToBuffer),    HOOK(CmdCopyImageToBuffer2),
    HOOK(CmdCopyQueryPoolResults), HOOK(CmdFillBuffer),
    HOOK(CmdUpdateBuffer),         HOOK(CmdPipelineBarrier),
    HOOK(CmdPipelineBarrier2),     HOOK(CmdWaitEvents),
    HOOK(CmdWaitEvents2),          END_OF_HOOKS,
};
