// gpu_profile: the device reads its own clock before and after a launch.

static inline bool gpu_profile(GpuStream *stream, bool on) {
    bool has_clock = stream->gpu.info.clock_bits > 0;
    stream->is_timing = on && has_clock;
    return has_clock;
}

// A timestamp is a kind of query: a command that leaves a number in a pool, for the host to fetch.
static VkResult vksq_create_timestamps(VkDevice device, VksqBatch *batch) {
    VkQueryPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                       .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                       .queryCount = 2 * VKSQ_BATCH};
    VkQueryPool pool;
    VKSQ_VK_TRY(vkCreateQueryPool(device, &pool_info, NULL, &pool));
    batch->timestamps = pool;
    return VK_SUCCESS;
}

static void vksq_record_timed_dispatch(GpuStream *stream, GpuKernel *kernel,
                                       const uint32_t *groups) {
    VksqBatch *batch = &stream->batches[stream->current];
    if (batch->timed_count == 0) // a query must be reset before each use, even the first
        vkCmdResetQueryPool(stream->commands, batch->timestamps, 0, 2 * VKSQ_BATCH);

    const VkPipelineStageFlagBits stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const uint32_t query = 2 * batch->timed_count;
    vkCmdWriteTimestamp(stream->commands, stage, batch->timestamps, query);
    vkCmdDispatch(stream->commands, groups[0], groups[1], groups[2]);
    vkCmdWriteTimestamp(stream->commands, stage, batch->timestamps, query + 1);
    batch->timed[batch->timed_count++] = kernel;
    stream->closed_phase = stream->phase; // or it would be charged for what ran beside it
}

// For a batch that has finished. Its kernels still exist, because gpu_free_kernel waits first.
static VkResult vksq_collect_times(const GpuStream *stream, VksqBatch *batch) {
    const uint32_t count = batch->timed_count;
    if (count == 0)
        return VK_SUCCESS;
    uint64_t ticks[VKSQ_BATCH][2];
    VKSQ_VK_TRY(vkGetQueryPoolResults(stream->device, batch->timestamps, 0, 2 * count, sizeof ticks,
                                      ticks, sizeof(uint64_t),
                                      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    // The clock may have as few as 36 bits, and wrap. Masking the difference undoes that.
    uint64_t mask = UINT64_MAX >> (64 - stream->gpu.info.clock_bits);
    double seconds_per_tick = 1e-9 * stream->gpu.info.properties.limits.timestampPeriod;
    for (uint32_t i = 0; i < count; i++) {
        GpuKernel *kernel = batch->timed[i];
        kernel->launches++;
        kernel->seconds += seconds_per_tick * (double)((ticks[i][1] - ticks[i][0]) & mask);
    }
    batch->timed_count = 0;
    return VK_SUCCESS;
}
