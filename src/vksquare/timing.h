// gpu_profile: the device reads its own clock before and after a launch.
#ifndef VKSQUARE_TIMING_H
#define VKSQUARE_TIMING_H

#include "types.h"

static inline bool gpu_profile(GpuStream *stream, bool on) {
    bool has_clock = stream->gpu.info.clock_bits > 0;
    stream->is_timing = on && has_clock;
    return has_clock;
}

// A timestamp is a kind of query: a command that leaves a number in a pool, for the host to fetch.
static VkResult vksq_record_timed_dispatch(GpuStream *stream, GpuKernel *kernel,
                                           const uint32_t *groups) {
    VksqSubmission *submission = &stream->submissions[stream->current];
    if (!submission->timestamps) {
        VkQueryPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                           .queryCount = 2 * VKSQ_BATCH};
        VkQueryPool pool;
        VKSQ_VK_TRY(vkCreateQueryPool(stream->device, &pool_info, NULL, &pool));
        submission->timestamps = pool;
    }
    if (submission->timed_count == 0) // a query must be reset before each use, even the first
        vkCmdResetQueryPool(stream->commands, submission->timestamps, 0, 2 * VKSQ_BATCH);

    const VkPipelineStageFlagBits stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const uint32_t query = 2 * submission->timed_count;
    vkCmdWriteTimestamp(stream->commands, stage, submission->timestamps, query);
    vkCmdDispatch(stream->commands, groups[0], groups[1], groups[2]);
    vkCmdWriteTimestamp(stream->commands, stage, submission->timestamps, query + 1);
    submission->timed[submission->timed_count++] = kernel;
    stream->closed_phase = stream->phase; // or it would be charged for what ran beside it
    return VK_SUCCESS;
}

// For a batch that has finished. Its kernels still exist, because gpu_free_kernel waits first.
static VkResult vksq_collect_times(const GpuStream *stream, VksqSubmission *submission) {
    const uint32_t count = submission->timed_count;
    if (count == 0)
        return VK_SUCCESS;
    uint64_t ticks[VKSQ_BATCH][2];
    VKSQ_VK_TRY(vkGetQueryPoolResults(stream->device, submission->timestamps, 0, 2 * count,
                                      sizeof ticks, ticks, sizeof(uint64_t),
                                      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    // The clock may have as few as 36 bits, and wrap. Masking the difference undoes that.
    uint64_t mask = UINT64_MAX >> (64 - stream->gpu.info.clock_bits);
    double seconds_per_tick = 1e-9 * stream->gpu.info.properties.limits.timestampPeriod;
    for (uint32_t i = 0; i < count; i++) {
        GpuKernel *kernel = submission->timed[i];
        kernel->launches++;
        kernel->seconds += seconds_per_tick * (double)((ticks[i][1] - ticks[i][0]) & mask);
    }
    submission->timed_count = 0;
    return VK_SUCCESS;
}

#endif
