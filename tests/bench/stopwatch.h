// Times one dispatch: by the device's timestamps where it has them, otherwise by the host's clock.
#ifndef BENCH_STOPWATCH_H
#define BENCH_STOPWATCH_H

#include "samples.h"
#include "vksquare/main.c"

typedef struct Stopwatch {
    VkQueryPool pool; // null if there are no timestamps
    uint64_t mask;    // the bits of a timestamp that count
} Stopwatch;

static VkResult create_stopwatch(const Gpu *gpu, Stopwatch *watch) {
    VkQueueFamilyProperties families[GPU_MAX_FAMILIES];
    uint32_t count = GPU_MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->info.handle, &count, families);
    uint32_t bits = families[gpu->info.family].timestampValidBits;
    watch->pool = VK_NULL_HANDLE;
    if (bits == 0)
        return VK_SUCCESS;
    watch->mask = UINT64_MAX >> (64 - bits);
    VkQueryPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = 2,
    };
    GPU_VK_TRY(vkCreateQueryPool(gpu->device, &pool_info, NULL, &watch->pool));
    return VK_SUCCESS;
}

static VkResult time_dispatch(const Gpu *gpu, const Stopwatch *watch, uint32_t count, double *ms) {
    double start = now_ms();
    GPU_TRY(begin_commands(gpu->device, &gpu->batch));
    if (watch->pool) {
        vkCmdResetQueryPool(gpu->batch.commands, watch->pool, 0, 2);
        vkCmdWriteTimestamp(gpu->batch.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, watch->pool, 0);
    }
    record_dispatch(gpu->batch.commands, &gpu->pipeline, gpu->descriptor_set, &gpu->config, count,
                    NULL);
    if (watch->pool)
        vkCmdWriteTimestamp(gpu->batch.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, watch->pool,
                            1);
    GPU_TRY(submit_commands(gpu->device, gpu->queue, &gpu->batch));
    GPU_VK_TRY(vkWaitForFences(gpu->device, 1, &gpu->batch.fence, VK_TRUE, UINT64_MAX));
    double host_ms = now_ms() - start;
    *ms = host_ms;
    if (!watch->pool)
        return VK_SUCCESS;

    uint64_t ticks[2];
    GPU_VK_TRY(vkGetQueryPoolResults(gpu->device, watch->pool, 0, 2, sizeof ticks, ticks,
                                     sizeof ticks[0],
                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    // The counter may have wrapped in between. Masking the difference undoes that.
    uint64_t elapsed = (ticks[1] - ticks[0]) & watch->mask;
    *ms = 1e-6 * (double)elapsed * gpu->info.properties.limits.timestampPeriod;
    if (*ms > 2 * host_ms + 1000)
        return report(VK_ERROR_UNKNOWN, "the timestamps say %g ms, the host's clock %g", *ms,
                      host_ms);
    return VK_SUCCESS;
}

#endif
