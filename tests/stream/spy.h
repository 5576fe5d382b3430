// Counts some of the Vulkan calls that kernels.h makes. Include it first.
#ifndef STREAM_SPY_H
#define STREAM_SPY_H

#include <stdint.h>
#include <vulkan/vulkan.h>

typedef struct Calls {
    uint32_t submits, polls, waits, invalidates, barriers; // the last are those between commands
    uint32_t dispatches, timestamps;
} Calls;
extern Calls calls;

#define vkQueueSubmit(...) (calls.submits++, vkQueueSubmit(__VA_ARGS__))
#define vkWaitForFences(device, count, fences, all, timeout)                                       \
    ((timeout) == 0 ? calls.polls++ : calls.waits++,                                               \
     vkWaitForFences(device, count, fences, all, timeout))
#define vkInvalidateMappedMemoryRanges(...)                                                        \
    (calls.invalidates++, vkInvalidateMappedMemoryRanges(__VA_ARGS__))
#define vkCmdPipelineBarrier(commands, from, to, ...)                                              \
    (calls.barriers += (to) != VK_PIPELINE_STAGE_HOST_BIT,                                         \
     vkCmdPipelineBarrier(commands, from, to, __VA_ARGS__))
#define vkCmdDispatch(...) (calls.dispatches++, vkCmdDispatch(__VA_ARGS__))
#define vkCmdWriteTimestamp(...) (calls.timestamps++, vkCmdWriteTimestamp(__VA_ARGS__))

#endif
