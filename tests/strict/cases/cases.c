// Tests of the strict device itself: the mistakes that no mutant of main.c makes, and correct ways
// of reading back that main.c does not use. test_strict.py runs each case and checks its messages.

#include "support/cases.h"
#include "bench/stopwatch.h"
#include "square.spv.h"

static const uint32_t POISON = 0xFFBADBAD;
static Gpu gpu;

static void open_squares(uint32_t capacity, uint32_t workgroup_size, bool staged) {
    GpuConfig config = {SQUARE_SHADER, .input_count = 1, .capacity = capacity, .staged = staged};
    config.shader.workgroup_size = workgroup_size;
    OK(gpu_open(&gpu, &config));
    for (uint32_t i = 0; i < capacity; i++)
        ((uint32_t *)gpu.input[0])[i] = 3;
    OK(begin_commands(&gpu));
}

static uint32_t finish_and_read(uint32_t index) {
    OK(submit_and_wait(&gpu));
    OK(invalidate_output(&gpu));
    uint32_t word = ((uint32_t *)gpu.output)[index];
    gpu_close(&gpu);
    return word;
}

static void map_device_memory(void) {
    open_squares(16, 128, true);
    void *pointer;
    EXPECT(vkMapMemory(gpu.device, gpu.local[0].memory, 0, VK_WHOLE_SIZE, 0, &pointer) < 0);
    gpu_close(&gpu);
}

static void flush_and_invalidate_by_the_atom(void) {
    open_squares(1024, 128, false);
    uint32_t *words = gpu.output;
    VkMappedMemoryRange range = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, gpu.host[1].memory, 0,
                                 256};
    words[0] = words[64] = 7;
    OK(vkFlushMappedMemoryRanges(gpu.device, 1, &range));
    OK(invalidate_output(&gpu));
    EXPECT(words[0] == 7 && words[64] == POISON);

    OK(gpu_run(&gpu, 0, NULL));
    OK(begin_commands(&gpu));
    record_dispatch(&gpu, 1024, NULL);
    record_readback(&gpu);
    OK(submit_and_wait(&gpu));
    range.size = 300;
    OK(vkInvalidateMappedMemoryRanges(gpu.device, 1, &range));
    EXPECT(words[63] == 9 && words[64] == POISON);
    gpu_close(&gpu);
}

static void too_many_workgroups(void) {
    open_squares(65535 * 4, 1, false);
    record_dispatch(&gpu, 65536 * 4, NULL);
    record_readback(&gpu);
    EXPECT(finish_and_read(0) == 9);
}

static void over_the_other_limits(void) {
    open_squares(16, 128, false);
    Gpu greedy = gpu;
    greedy.config.shader.workgroup_size = 129;
    EXPECT(create_pipeline(&greedy) < 0);
    greedy.config.params_size = 128;
    EXPECT(create_layouts(&greedy) < 0);

    greedy.config.capacity = (1 << 25) + 1;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = padded_size(&greedy.config),
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    OK(vkCreateBuffer(gpu.device, &info, NULL, &greedy.host[0].handle));
    OK(create_descriptors(&greedy));
    vkDestroyDescriptorPool(gpu.device, greedy.descriptor_pool, NULL);
    vkDestroyBuffer(gpu.device, greedy.host[0].handle, NULL);
    vkDestroyDescriptorSetLayout(gpu.device, greedy.set_layout, NULL);
    gpu_close(&gpu);
}

static void timestamps_wrap(void) {
    open_squares(65536, 128, false);
    Stopwatch watch;
    double ms;
    uint64_t ticks[2];
    OK(create_stopwatch(&gpu, &watch));
    OK(time_dispatch(&gpu, &watch, 65536, &ms));
    OK(vkGetQueryPoolResults(gpu.device, watch.pool, 0, 2, sizeof ticks, ticks, sizeof ticks[0],
                             VK_QUERY_RESULT_64_BIT));
    EXPECT(ticks[1] < ticks[0] && ticks[0] < 1ULL << 36 && ms > 0);
    vkDestroyQueryPool(gpu.device, watch.pool, NULL);
    gpu_close(&gpu);
}

static void barriers_that_miss(void) {
    open_squares(16, 128, false);
    record_readback(&gpu); // too early
    record_dispatch(&gpu, 16, NULL);
    record_barrier(&gpu, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                   VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    record_barrier(&gpu, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT);
    EXPECT(finish_and_read(0) == POISON);
}

static void buffer_barriers(void) {
    for (uint32_t binding = 0; binding < 2; binding++) {
        open_squares(16, 128, false);
        record_dispatch(&gpu, 16, NULL);
        VkBufferMemoryBarrier barrier = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
            .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
            .buffer = gpu.host[binding].handle,
            .size = VK_WHOLE_SIZE,
        };
        vkCmdPipelineBarrier(gpu.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_HOST_BIT, 0, 0, NULL, 1, &barrier, 0, NULL);
        EXPECT(finish_and_read(0) == (binding == 1 ? 9 : POISON));
    }
}

static void chained_barriers(void) {
    open_squares(16, 128, false);
    record_dispatch(&gpu, 16, NULL);
    record_barrier(&gpu, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                   VK_PIPELINE_STAGE_TRANSFER_BIT, 0);
    record_barrier(&gpu, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, VK_PIPELINE_STAGE_HOST_BIT,
                   VK_ACCESS_HOST_READ_BIT);
    EXPECT(finish_and_read(0) == 9);
}

// Vulkan 1.3's barrier and submit, with a timeline semaphore in place of the fence.
static void newer_synchronisation(void) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    OK(vkCreateInstance(&instance, NULL, &gpu.instance));
    gpu.found_count = 1;
    OK(vkEnumeratePhysicalDevices(gpu.instance, &gpu.found_count, gpu.found));
    OK(pick_device(&gpu));
    VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                            .timelineSemaphore = VK_TRUE};
    VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                            &v12, .synchronization2 = VK_TRUE};
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &v13, 0, 1, &queue};
    OK(vkCreateDevice(gpu.info.handle, &device, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, 0, 0, &gpu.queue);
    gpu.config = (GpuConfig){SQUARE_SHADER, .capacity = 16};
    OK(create_buffers(&gpu));
    OK(create_commands(&gpu));
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                      VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo semaphore_info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    VkSemaphore semaphore;
    OK(vkCreateSemaphore(gpu.device, &semaphore_info, NULL, &semaphore));

    for (uint32_t barriers = 0; barriers < 2; barriers++) {
        OK(begin_commands(&gpu));
        vkCmdFillBuffer(gpu.commands, gpu.host[0].handle, 0, VK_WHOLE_SIZE, 5);
        VkMemoryBarrier2 barrier = {
            VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,   NULL,
            VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
            VK_PIPELINE_STAGE_2_HOST_BIT,         VK_ACCESS_2_HOST_READ_BIT};
        VkDependencyInfo dependency = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, NULL, 0, barriers,
                                       &barrier};
        vkCmdPipelineBarrier2(gpu.commands, &dependency);
        OK(vkEndCommandBuffer(gpu.commands));
        VkCommandBufferSubmitInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL,
                                              gpu.commands};
        VkSemaphoreSubmitInfo signal = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, semaphore,
                                        barriers + 1, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
        VkSubmitInfo2 submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = 1,
                                &commands, 1, &signal};
        OK(vkQueueSubmit2(gpu.queue, 1, &submit, VK_NULL_HANDLE));
        VkSemaphoreWaitInfo wait = {
            VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &semaphore, &signal.value};
        OK(vkWaitSemaphores(gpu.device, &wait, UINT64_MAX));
        OK(invalidate_output(&gpu));
        EXPECT(*(uint32_t *)gpu.output == (barriers ? 5 : POISON));
    }
    vkDestroySemaphore(gpu.device, semaphore, NULL);
    gpu_close(&gpu);
}

int main(int argc, char **argv) {
    const Case cases[] = {
        CASE(map_device_memory),     CASE(flush_and_invalidate_by_the_atom),
        CASE(too_many_workgroups),   CASE(over_the_other_limits),
        CASE(timestamps_wrap),       CASE(barriers_that_miss),
        CASE(buffer_barriers),       CASE(chained_barriers),
        CASE(newer_synchronisation),
    };
    return run_case(cases, sizeof cases / sizeof cases[0], argv[argc > 0]);
}
