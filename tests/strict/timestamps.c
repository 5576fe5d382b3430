// A device with no timestamps, and one whose 36-bit counter wraps just after it is first read.

#include "strict.h"

static const uint64_t VALID_BITS = (1ULL << 36) - 1;

static VkResult CreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkQueryPool *pool) {
    MAY_FAIL(pool, HANDLE_SIZE);
    VkResult result = REAL(CreateQueryPool)(device, info, allocator, pool);
    if (result == VK_SUCCESS) {
        VkQueryType *type = allocate(sizeof *type);
        *type = info->queryType;
        track("QueryPool", *pool, device, type, free);
    }
    return result;
}

static uint64_t emulate(uint64_t ticks) {
    static uint64_t origin;
    if (origin == 0)
        origin = ticks;
    return profile()->no_timestamps ? 0 : (ticks - origin + VALID_BITS) & VALID_BITS;
}

static VkResult GetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first,
                                    uint32_t count, size_t size, void *data, VkDeviceSize stride,
                                    VkQueryResultFlags flags) {
    MAY_FAIL(data, size);
    VkResult result =
        REAL(GetQueryPoolResults)(device, pool, first, count, size, data, stride, flags);
    bool emulated = profile()->no_timestamps || profile()->wrapping_timestamps;
    if (result != VK_SUCCESS || !emulated ||
        *(VkQueryType *)data_of(pool) != VK_QUERY_TYPE_TIMESTAMP)
        return result;
    if (profile()->no_timestamps)
        complain("timestamps are read, but timestampValidBits is 0");
    size_t width = flags & VK_QUERY_RESULT_64_BIT ? sizeof(uint64_t) : sizeof(uint32_t);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t ticks = 0;
        memcpy(&ticks, (char *)data + i * stride, width);
        ticks = emulate(ticks);
        memcpy((char *)data + i * stride, &ticks, width);
    }
    return result;
}

const Hook timestamp_hooks[] = {HOOK(CreateQueryPool), HOOK(GetQueryPoolResults), END_OF_HOOKS};
