// Makes the Nth fallible call fail, and hooks the calls that are of no other interest.

#include <stdio.h>

#include "strict.h"

bool fails(const char *name, void *output, size_t size) {
    static uint32_t calls;
    static bool has_failed;
    uint32_t call = __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED);
    bool chosen = call == profile()->failing_call || strcmp(name, profile()->failing_name) == 0;
    if (!chosen || __atomic_exchange_n(&has_failed, true, __ATOMIC_RELAXED))
        return false;
    fprintf(stderr, "strict: failing vk%s\n", name);
    if (output)
        memset(output, 0xBD, size);
    return true;
}

static VkResult AllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                                       VkDescriptorSet *sets) {
    MAY_FAIL_TO_NULL(sets, info->descriptorSetCount);
    return REAL(AllocateDescriptorSets)(device, info, sets);
}

static VkResult EndCommandBuffer(VkCommandBuffer commands) {
    MAY_FAIL(NULL, 0);
    return REAL(EndCommandBuffer)(commands);
}

// The specification allows these two to run out of device memory, but not of host memory.
static VkResult ResetCommandPool(VkDevice device, VkCommandPool pool,
                                 VkCommandPoolResetFlags flags) {
    return fails(__func__, NULL, 0) ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                    : REAL(ResetCommandPool)(device, pool, flags);
}

static VkResult ResetFences(VkDevice device, uint32_t count, const VkFence *fences) {
    return fails(__func__, NULL, 0) ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                    : REAL(ResetFences)(device, count, fences);
}

const Hook fault_hooks[] = {
    HOOK(AllocateDescriptorSets),
    HOOK(EndCommandBuffer),
    HOOK(ResetCommandPool),
    HOOK(ResetFences),
    END_OF_HOOKS,
};
