// What fences, semaphores and events do for the writes before them.

#include "rig.h"

// Vulkan 1.3's barrier and submit, with a timeline semaphore in place of the fence.
static void newer_synchronization(void) {
    open_device(NULL);
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    VkSemaphore semaphore;
    OK(vkCreateSemaphore(rig.device, &info, NULL, &semaphore));

    for (uint32_t barriers = 0; barriers < 2; barriers++) {
        Mapped out = make_buffer(16);
        begin();
        vkCmdFillBuffer(rig.commands, out.buffer, 0, VK_WHOLE_SIZE, 5);
        VkMemoryBarrier2 all = {
            VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,   NULL,
            VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
            VK_PIPELINE_STAGE_2_HOST_BIT,         VK_ACCESS_2_HOST_READ_BIT};
        VkDependencyInfo dependency = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                       .memoryBarrierCount = barriers, .pMemoryBarriers = &all};
        vkCmdPipelineBarrier2(rig.commands, &dependency);
        OK(vkEndCommandBuffer(rig.commands));
        VkCommandBufferSubmitInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                              .commandBuffer = rig.commands};
        VkSemaphoreSubmitInfo signal = {
            VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, semaphore, barriers + 1,
            VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,    0};
        VkSubmitInfo2 batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = 1,
                               &commands, 1, &signal};
        OK(vkQueueSubmit2(rig.queue, 1, &batch, VK_NULL_HANDLE));
        VkSemaphoreWaitInfo wait = {
            VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &semaphore, &signal.value};
        OK(vkWaitSemaphores(rig.device, &wait, UINT64_MAX));
        EXPECT(read_word(out, 0) == (barriers ? 5 : POISON));
    }
    vkDestroySemaphore(rig.device, semaphore, NULL);
}

static void barrier_after_a_fence(void) {
    open_device(NULL);
    Mapped out = make_buffer(16);
    begin();
    write_nines(out, 16);
    finish();
    EXPECT(read_word(out, 0) == POISON); // a fence alone is not enough
    begin();
    barrier_to_host(VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, 0);
    finish();
    EXPECT(read_word(out, 0) == 9);
}

static void barrier_after_a_semaphore(void) {
    open_device(NULL);
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore;
    OK(vkCreateSemaphore(rig.device, &info, NULL, &semaphore));
    const VkPipelineStageFlags stage = COMPUTE;
    for (uint32_t semaphores = 0; semaphores < 2; semaphores++) {
        Mapped out = make_buffer(16);
        begin();
        write_nines(out, 16);
        submit((VkSubmitInfo){.signalSemaphoreCount = semaphores, .pSignalSemaphores = &semaphore},
               VK_NULL_HANDLE);
        begin();
        barrier_to_host(stage, 0);
        submit((VkSubmitInfo){.waitSemaphoreCount = semaphores,
                              .pWaitSemaphores = &semaphore,
                              .pWaitDstStageMask = &stage},
               VK_NULL_HANDLE);
        OK(vkQueueWaitIdle(rig.queue));
        EXPECT(read_word(out, 0) == (semaphores ? 9 : POISON));
    }
    vkDestroySemaphore(rig.device, semaphore, NULL);
}

static void event_in_place_of_a_fence(void) {
    open_device(NULL);
    VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    VkEvent event;
    OK(vkCreateEvent(rig.device, &info, NULL, &event));
    Mapped out = make_buffer(16);
    begin();
    write_nines(out, 16);
    barrier(COMPUTE, SHADER_WRITE, VK_PIPELINE_STAGE_HOST_BIT | COMPUTE, VK_ACCESS_HOST_READ_BIT);
    vkCmdSetEvent(rig.commands, event, COMPUTE);
    submit((VkSubmitInfo){0}, VK_NULL_HANDLE);
    EXPECT(read_word(out, 0) == POISON);
    EXPECT(vkGetEventStatus(rig.device, event) == VK_EVENT_SET && read_word(out, 0) == 9);
    OK(vkQueueWaitIdle(rig.queue));
    vkDestroyEvent(rig.device, event, NULL);
}

// Many submissions with the pools reset between them, and a barrier to the host only in the last.
// The host then writes to the same buffer, and it all happens again.
static void rounds_of_submissions(void) {
    open_device(NULL);
    Mapped in = make_buffer(4), out = make_buffer(16);
    VkMappedMemoryRange range = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, in.memory, 0,
                                 VK_WHOLE_SIZE};
    const VkFlags stages = COMPUTE | TRANSFER, writes = SHADER_WRITE | TRANSFER_WRITE;
    for (uint32_t round = 1; round <= 3; round++) {
        in.words[0] = round;
        OK(vkFlushMappedMemoryRanges(rig.device, 1, &range));
        for (uint32_t step = 0; step < 20; step++) {
            OK(vkResetCommandPool(rig.device, rig.command_pool, 0));
            OK(vkResetDescriptorPool(rig.device, rig.descriptor_pool, 0));
            begin();
            if (step == 0)
                vkCmdCopyBuffer(rig.commands, in.buffer, out.buffer, 1, &(VkBufferCopy){0, 60, 4});
            else if (step == 1)
                vkCmdFillBuffer(rig.commands, in.buffer, 0, VK_WHOLE_SIZE, 0);
            else
                write_nines(out, 13);
            barrier(stages, writes, stages, writes);
            finish();
        }
        begin();
        barrier(stages, writes, VK_PIPELINE_STAGE_HOST_BIT,
                VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
        finish();
        EXPECT(read_word(in, 0) == 0 && read_word(out, 12) == 9 && read_word(out, 15) == round);
    }
}

const Case wait_cases[] = {
    CASE(newer_synchronization),     CASE(barrier_after_a_fence), CASE(barrier_after_a_semaphore),
    CASE(event_in_place_of_a_fence), CASE(rounds_of_submissions), {NULL, NULL},
};
