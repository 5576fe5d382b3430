// Enforces the limits on descriptors and layouts. Lavapipe works well beyond its own.

#include <inttypes.h>
#include <stdio.h>

#include "strict.h"

uint64_t clamp_to_limit(const char *name, uint64_t value, uint64_t limit) {
    if (value > limit)
        complain("%" PRIu64 " is over %s, which is %" PRIu64, value, name, limit);
    return value > limit ? limit : value;
}

bool within(const char *name, uint64_t value, uint64_t limit) {
    return clamp_to_limit(name, value, limit) == value;
}

static bool is_storage(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

static bool is_guard_lowered;

void lower_guard(void) {
    if (!__atomic_exchange_n(&is_guard_lowered, true, __ATOMIC_RELAXED))
        fputs(
            "strict: note: a shader takes an array's length, which the guard would change. So the "
            "guard is off from here on\n",
            stderr);
}

// A range that is too long is cut. One that reaches the buffer's end takes in the guard too.
static void limit_range(VkDescriptorBufferInfo *target) {
    const Buffer *buffer = data_of(target->buffer);
    if (!buffer)
        return;
    VkDeviceSize rest = buffer->size - target->offset;
    VkDeviceSize range = target->range == VK_WHOLE_SIZE ? rest : target->range;
    range = clamp_to_limit("maxStorageBufferRange", range, device_limits().maxStorageBufferRange);
    bool has_guard = profile()->guard && !__atomic_load_n(&is_guard_lowered, __ATOMIC_RELAXED);
    target->range = has_guard && range == rest ? VK_WHOLE_SIZE : range;
}

static void UpdateDescriptorSets(VkDevice device, uint32_t count,
                                 const VkWriteDescriptorSet *writes, uint32_t copy_count,
                                 const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; i < count; i++) {
        VkWriteDescriptorSet write = writes[i];
        VkDescriptorBufferInfo *targets = allocate(write.descriptorCount * sizeof *targets);
        if (write.descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
            write.pBufferInfo =
                memcpy(targets, write.pBufferInfo, write.descriptorCount * sizeof *targets);
            for (uint32_t j = 0; j < write.descriptorCount; j++)
                limit_range(&targets[j]);
        }
        REAL(UpdateDescriptorSets)(device, 1, &write, 0, NULL);
        free(targets);
    }
    REAL(UpdateDescriptorSets)(device, 0, NULL, copy_count, copies);
}

// The limit is for one stage. Update-after-bind layouts have another, which is far higher.
static uint64_t count_storage_buffers(const VkDescriptorSetLayoutCreateInfo *info) {
    if (info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT)
        return 0;
    uint64_t count = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        if (is_storage(binding->descriptorType) &&
            (binding->stageFlags & VK_SHADER_STAGE_COMPUTE_BIT))
            count += binding->descriptorCount;
    }
    return count;
}

static VkResult CreateDescriptorSetLayout(VkDevice device,
                                          const VkDescriptorSetLayoutCreateInfo *info,
                                          const VkAllocationCallbacks *allocator,
                                          VkDescriptorSetLayout *layout) {
    MAY_FAIL(layout, HANDLE_SIZE);
    VkResult result = REAL(CreateDescriptorSetLayout)(device, info, allocator, layout);
    if (result == VK_SUCCESS) {
        uint64_t *buffers = allocate(sizeof *buffers);
        *buffers = count_storage_buffers(info);
        track("DescriptorSetLayout", *layout, device, buffers, free);
    }
    return result;
}

static VkResult CreatePipelineLayout(VkDevice device, const VkPipelineLayoutCreateInfo *info,
                                     const VkAllocationCallbacks *allocator,
                                     VkPipelineLayout *layout) {
    MAY_FAIL(layout, HANDLE_SIZE);
    VkPhysicalDeviceLimits limits = device_limits();
    uint64_t buffers = 0;
    for (uint32_t i = 0; i < info->setLayoutCount; i++)
        buffers += *(uint64_t *)data_of(info->pSetLayouts[i]);
    bool fits = within("maxPerStageDescriptorStorageBuffers", buffers,
                       limits.maxPerStageDescriptorStorageBuffers);
    for (uint32_t i = 0; i < info->pushConstantRangeCount; i++) {
        VkPushConstantRange range = info->pPushConstantRanges[i];
        fits &= within("maxPushConstantsSize", (uint64_t)range.offset + range.size,
                       limits.maxPushConstantsSize);
    }
    VkResult result = fits ? REAL(CreatePipelineLayout)(device, info, allocator, layout)
                           : VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (result == VK_SUCCESS)
        track("PipelineLayout", *layout, device, NULL, NULL);
    return result;
}

const Hook limit_hooks[] = {
    HOOK(UpdateDescriptorSets),
    HOOK(CreateDescriptorSetLayout),
    HOOK(CreatePipelineLayout),
    END_OF_HOOKS,
};
