// Submits commands in batches and waits for them, with up to two batches in flight.

// Each launch gets a descriptor set of its own, as one that is in use cannot be changed. The pool
// holds 16 arrays for each command, and the most that one last launch can have.
static VkResult vksq_create_batch(VkDevice device, int32_t family, VksqBatch *batch) {
    const uint32_t count = 16 * VKSQ_BATCH + VKSPV_MAX_BINDINGS;
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count},
                                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count}};
    VkDescriptorPoolCreateInfo sets_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = VKSQ_BATCH,
                                            .poolSizeCount = 2,
                                            .pPoolSizes = sizes};
    VkDescriptorPool descriptor_pool;
    VKSQ_VK_TRY(vkCreateDescriptorPool(device, &sets_info, NULL, &descriptor_pool));
    batch->descriptor_pool = descriptor_pool;

    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = (uint32_t)family};
    VkCommandPool command_pool;
    VKSQ_VK_TRY(vkCreateCommandPool(device, &pool_info, NULL, &command_pool));
    batch->command_pool = command_pool;

    VkCommandBufferAllocateInfo commands_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = command_pool,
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
    vkDestroyCommandPool(device, batch->command_pool, NULL);
    vkDestroyDescriptorPool(device, batch->descriptor_pool, NULL);
    vkDestroyQueryPool(device, batch->timestamps, NULL);
}

// The stages that our commands run in, and the kinds of write that they make.
enum { VKSQ_STAGES = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT };
enum { VKSQ_WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT };

// Later work in these stages waits for all our commands so far, and these accesses see their
// writes.
static void vksq_record_barrier(VkCommandBuffer commands, VkPipelineStageFlags stages,
                                VkAccessFlags access) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VKSQ_WRITES,
                               .dstAccessMask = access};
    vkCmdPipelineBarrier(commands, VKSQ_STAGES, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

// Hands the batch to the device, and moves on to the other.
static VkResult vksq_submit_batch(GpuStream *stream) {
    VksqBatch *batch = &stream->batches[stream->current];
    if (stream->staged > 0)
        VKSQ_VK_TRY(
            vkFlushMappedMemoryRanges(stream->device, 1, &batch->staging->storage->mapping));
    VkSubmitInfo submit_info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .commandBufferCount = 1,
                                .pCommandBuffers = &batch->commands};
    VKSQ_VK_TRY(vkEndCommandBuffer(batch->commands));
    VKSQ_VK_TRY(vkResetFences(stream->device, 1, &batch->fence)); // still signalled from last time
    VKSQ_VK_TRY(vkQueueSubmit(stream->queue, 1, &submit_info, batch->fence));
    batch->is_running = true;
    stream->current = 1 - stream->current;
    stream->recorded = 0;
    stream->staged = 0;
    return VK_SUCCESS;
}

// The same for a batch that may be the last before a wait, and so ends in the barrier to the host.
static VkResult vksq_submit_for_host(GpuStream *stream) {
    if (stream->recorded == 0)
        return VK_SUCCESS;
    vksq_record_barrier(stream->commands, VK_PIPELINE_STAGE_HOST_BIT,
                        VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
    return vksq_submit_batch(stream);
}

// A thread that sleeps on a fence takes longer to wake than a small launch takes to run. So we poll
// for about half a millisecond first, unless the device is the CPU, and needs the core itself. A
// wait with a timeout of 0 is a poll, and on NVIDIA is a little quicker than vkGetFenceStatus.
static VkResult vksq_wait_for_batch(const GpuStream *stream, VksqBatch *batch) {
    if (!batch->is_running)
        return VK_SUCCESS;
    batch->is_running = false;
    bool is_cpu = stream->gpu.info.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    VkResult result = VK_TIMEOUT;
    for (uint32_t polls = is_cpu ? 0 : 400; polls > 0 && result == VK_TIMEOUT; polls--)
        result = vkWaitForFences(stream->device, 1, &batch->fence, VK_TRUE, 0);
    if (result == VK_TIMEOUT)
        result = vkWaitForFences(stream->device, 1, &batch->fence, VK_TRUE, UINT64_MAX);
    VKSQ_TRY(vksq_check_call(result, "vkWaitForFences"));
    return vksq_collect_times(stream, batch);
}

// The batch may still be running from the last time that it was filled.
static VkResult vksq_start_batch(GpuStream *stream) {
    VksqBatch *batch = &stream->batches[stream->current];
    VKSQ_TRY(vksq_wait_for_batch(stream, batch));
    VKSQ_VK_TRY(vkResetDescriptorPool(stream->device, batch->descriptor_pool, 0));
    VKSQ_VK_TRY(vkResetCommandPool(stream->device, batch->command_pool, 0));
    stream->commands = batch->commands;
    stream->bound = NULL;
    VkCommandBufferBeginInfo begin_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return VKSQ_VK_CHECK(vkBeginCommandBuffer(batch->commands, &begin_info));
}

// The host can read what the device wrote after three things: a barrier, a fence, an invalidate.
static VkResult vksq_finish_commands(GpuStream *stream) {
    VKSQ_TRY(vksq_submit_for_host(stream));
    // The one that would be filled next is the older of the two.
    VKSQ_TRY(vksq_wait_for_batch(stream, &stream->batches[stream->current]));
    VKSQ_TRY(vksq_wait_for_batch(stream, &stream->batches[1 - stream->current]));
    stream->phase++; // no later command can overlap these, so this is as good as a barrier

    // Only the arrays that were used: an invalidate throws away host writes that were not flushed.
    for (; stream->in_use; stream->in_use = stream->in_use->next_in_use) {
        stream->in_use->is_in_use = false;
        VKSQ_VK_TRY(vkInvalidateMappedMemoryRanges(stream->device, 1, &stream->in_use->mapping));
    }
    return VK_SUCCESS;
}

// Returns with the device idle.
static void vksq_drain_stream(GpuStream *stream) {
    if (!stream->has_ended)
        vksq_keep_failure(stream, vksq_finish_commands(stream));
    if (stream->has_ended && stream->device)
        vkDeviceWaitIdle(stream->device);
}

static inline void gpu_submit(GpuStream *stream) {
    if (!stream->has_ended)
        vksq_keep_failure(stream, vksq_submit_for_host(stream));
}

static inline VkResult gpu_wait(GpuStream *stream) {
    vksq_drain_stream(stream);
    vksq_keep_failure(stream, vksq_check_stream(stream));
    VkResult result = stream->failure;
    if (!stream->has_ended)
        stream->failure = VK_SUCCESS;
    return result;
}
