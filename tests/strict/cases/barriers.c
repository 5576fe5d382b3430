// Which writes a barrier takes to the host.

#include "rig.h"

static void barriers_that_miss(void) {
    open_device(NULL);
    Mapped out = make_buffer(16);
    begin();
    barrier_to_host(COMPUTE, SHADER_WRITE); // too early
    write_nines(out, 16);
    barrier_to_host(TRANSFER, TRANSFER_WRITE);
    barrier(COMPUTE, SHADER_WRITE, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT);
    finish();
    EXPECT(read_word(out, 0) == POISON);
}

static void buffer_barriers(void) {
    open_device(NULL);
    Mapped named = make_buffer(16), other = make_buffer(16);
    begin();
    write_nines(named, 16);
    write_nines(other, 16);
    VkBufferMemoryBarrier one = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
        .buffer = named.buffer,
        .size = VK_WHOLE_SIZE,
    };
    vkCmdPipelineBarrier(rig.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 0, NULL, 1, &one, 0, NULL);
    finish();
    EXPECT(read_word(named, 0) == 9 && read_word(other, 0) == POISON);
}

static void chained_barriers(void) {
    open_device(NULL);
    Mapped out = make_buffer(16);
    begin();
    write_nines(out, 16);
    barrier(COMPUTE, SHADER_WRITE, TRANSFER, 0);
    barrier_to_host(TRANSFER, 0);
    finish();
    EXPECT(read_word(out, 0) == 9);
}

// Vulkan 1.3's barrier and submit, with a timeline semaphore in place of the fence.
static void newer_synchronisation(void) {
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

const Case barrier_cases[] = {
    CASE(barriers_that_miss),    CASE(buffer_barriers), CASE(chained_barriers),
    CASE(newer_synchronisation), {NULL, NULL},
};
