// Enforces the limits on descriptors, layouts and pipelines. Lavapipe works well beyond its own.

#include <inttypes.h>

#include "strict.h"

typedef struct Module {
    size_t count;
    uint32_t code[];
} Module;

uint64_t clamp_to_limit(const char *name, uint64_t value, uint64_t limit) {
    if (value > limit)
        complain("%" PRIu64 " is over %s, which is %" PRIu64, value, name, limit);
    return value > limit ? limit : value;
}

static bool within(const char *name, uint64_t value, uint64_t limit) {
    return clamp_to_limit(name, value, limit) == value;
}

static bool is_storage(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

// A range that is too long is cut. One that reaches the buffer's end takes in the guard too.
static void limit_range(VkDescriptorBufferInfo *target) {
    const Buffer *buffer = data_of(target->buffer);
    if (!buffer)
        return;
    VkDeviceSize rest = buffer->size - target->offset;
    VkDeviceSize range = target->range == VK_WHOLE_SIZE ? rest : target->range;
    range = clamp_to_limit("maxStorageBufferRange", range, device_limits().maxStorageBufferRange);
    target->range = profile()->guard && range == rest ? VK_WHOLE_SIZE : range;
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

static VkResult CreateDescriptorSetLayout(VkDevice device,
                                          const VkDescriptorSetLayoutCreateInfo *info,
                                          const VkAllocationCallbacks *allocator,
                                          VkDescriptorSetLayout *layout) {
    MAY_FAIL(layout, HANDLE_SIZE);
    VkResult result = REAL(CreateDescriptorSetLayout)(device, info, allocator, layout);
    if (result == VK_SUCCESS) {
        uint64_t *buffers = allocate(sizeof *buffers);
        for (uint32_t i = 0; i < info->bindingCount; i++)
            if (is_storage(info->pBindings[i].descriptorType))
                *buffers += info->pBindings[i].descriptorCount;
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

static VkResult CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkShaderModule *handle) {
    MAY_FAIL(handle, HANDLE_SIZE);
    VkResult result = REAL(CreateShaderModule)(device, info, allocator, handle);
    if (result == VK_SUCCESS) {
        Module *module = allocate(sizeof *module + info->codeSize);
        module->count = info->codeSize / sizeof(uint32_t);
        memcpy(module->code, info->pCode, info->codeSize);
        track("ShaderModule", *handle, device, module, free);
    }
    return result;
}

static bool workgroup_fits(const VkPipelineShaderStageCreateInfo *stage) {
    const Module *module = data_of(stage->module);
    uint32_t size[3] = {1, 1, 1};
    if (module)
        find_workgroup_size(module->code, module->count, stage->pSpecializationInfo, size);
    VkPhysicalDeviceLimits limits = device_limits();
    bool fits = within("maxComputeWorkGroupInvocations", (uint64_t)size[0] * size[1] * size[2],
                       limits.maxComputeWorkGroupInvocations);
    for (uint32_t axis = 0; fits && axis < 3; axis++)
        fits = within("maxComputeWorkGroupSize", size[axis], limits.maxComputeWorkGroupSize[axis]);
    return fits;
}

static VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos,
                                       const VkAllocationCallbacks *allocator, VkPipeline *list) {
    memset(list, 0, count * HANDLE_SIZE); // no garbage: a pipeline that fails is promised as null
    MAY_FAIL(NULL, 0);
    for (uint32_t i = 0; i < count; i++)
        if (!workgroup_fits(&infos[i].stage))
            return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkResult result = REAL(CreateComputePipelines)(device, cache, count, infos, allocator, list);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        track("Pipeline", list[i], device, NULL, NULL);
    return result;
}

const Hook limit_hooks[] = {
    HOOK(UpdateDescriptorSets), HOOK(CreateDescriptorSetLayout), HOOK(CreatePipelineLayout),
    HOOK(CreateShaderModule),   HOOK(CreateComputePipelines),    END_OF_HOOKS,
};
