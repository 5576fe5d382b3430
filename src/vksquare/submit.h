// Submitting and waiting, with two batches in flight.
#ifndef VKSQUARE_SUBMIT_H
#define VKSQUARE_SUBMIT_H

#include "timing.h"

// Hands the batch to the device, and starts on the other.
static VkResult vksq_submit_current(GpuStream *stream) {
    VksqSubmission *submission = &stream->submissions[stream->current];
    const GpuArray *staging = submission->staging;
    if (stream->staged > 0)
        VKSQ_VK_TRY(vkFlushMappedMemoryRanges(stream->device, 1, &staging->storage->mapping));
    VKSQ_TRY(vksq_submit_commands(stream->device, stream->queue, &submission->batch));
    submission->is_running = true;
    stream->current = 1 - stream->current;
    stream->recorded = 0;
    stream->staged = 0;
    return VK_SUCCESS;
}

// The same for a batch that may be the last before a wait, and so ends in the barrier to the host.
static VkResult vksq_submit_for_host(GpuStream *stream) {
    if (stream->recorded == 0)
        return VK_SUCCESS;
    vksq_record_barrier(stream->commands, VKSQ_STAGES, VKSQ_WRITES, VK_PIPELINE_STAGE_HOST_BIT,
                        VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
    return vksq_submit_current(stream);
}

// A thread that sleeps on a fence takes longer to wake than a small launch takes to run. So we poll
// for about half a millisecond first, unless the device is the CPU, and needs the core itself. A
// wait with a timeout of 0 is a poll, and on NVIDIA is a little quicker than vkGetFenceStatus.
static VkResult vksq_wait_for_submission(const GpuStream *stream, VksqSubmission *submission) {
    if (!submission->is_running)
        return VK_SUCCESS;
    submission->is_running = false;
    bool is_cpu = stream->gpu.info.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    VkResult result = VK_TIMEOUT;
    for (uint32_t polls = is_cpu ? 0 : 400; polls > 0 && result == VK_TIMEOUT; polls--)
        result = vkWaitForFences(stream->device, 1, &submission->batch.fence, VK_TRUE, 0);
    if (result == VK_TIMEOUT)
        result = vkWaitForFences(stream->device, 1, &submission->batch.fence, VK_TRUE, UINT64_MAX);
    VKSQ_TRY(vksq_check_call(result, "vkWaitForFences"));
    return vksq_collect_times(stream, submission);
}

// The host can read what the device wrote after three things: a barrier, a fence, an invalidate.
static VkResult vksq_finish_commands(GpuStream *stream) {
    VKSQ_TRY(vksq_submit_for_host(stream));
    // The one that would be filled next is the older of the two.
    VKSQ_TRY(vksq_wait_for_submission(stream, &stream->submissions[stream->current]));
    VKSQ_TRY(vksq_wait_for_submission(stream, &stream->submissions[1 - stream->current]));
    stream->phase++; // no later command can overlap these, so this is as good as a barrier

    // Only the arrays that were used: an invalidate throws away host writes that were not flushed.
    for (; stream->in_use; stream->in_use = stream->in_use->next_in_use) {
        stream->in_use->is_in_use = false;
        VKSQ_VK_TRY(vkInvalidateMappedMemoryRanges(stream->device, 1, &stream->in_use->mapping));
    }
    return VK_SUCCESS;
}

// After a refusal, the commands before it still run, and the stream can be used again. After any
// other failure, all that can be done with the stream is to disconnect it.
static bool vksq_is_stream_sound(const GpuStream *stream) {
    return stream->failure == VK_SUCCESS || stream->failure == GPU_REFUSED;
}

// Returns with the device idle.
static void vksq_drain_stream(GpuStream *stream) {
    if (vksq_is_stream_sound(stream))
        vksq_keep_failure(stream, vksq_finish_commands(stream));
    if (!vksq_is_stream_sound(stream) && stream->device)
        vkDeviceWaitIdle(stream->device);
}

static inline void gpu_submit(GpuStream *stream) {
    if (vksq_is_stream_sound(stream))
        vksq_keep_failure(stream, vksq_submit_for_host(stream));
}

static inline VkResult gpu_wait(GpuStream *stream) {
    vksq_drain_stream(stream);
    VkResult result = vksq_check_stream(stream);
    stream->failure = result == GPU_REFUSED ? VK_SUCCESS : result;
    return result;
}

#endif
