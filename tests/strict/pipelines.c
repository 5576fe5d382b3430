// Shaders and pipelines. A compute pipeline fails if its workgroup is beyond a limit.

#include "strict.h"

typedef struct Module {
    size_t count;
    uint32_t code[];
} Module;

static VkResult CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkShaderModule *handle) {
    MAY_FAIL(handle, HANDLE_SIZE);
    VkResult result = REAL(CreateShaderModule)(device, info, allocator, handle);
    if (result == VK_SUCCESS) {
        Module *module = allocate(sizeof *module + info->codeSize);
        module->count = info->codeSize / sizeof(uint32_t);
        memcpy(module->code, info->pCode, info->codeSize);
        track("ShaderModule", *handle, device, module, free);
        if (profile()->guard && takes_array_length(module->code, module->count))
            lower_guard();
    }
    return result;
}

static bool workgroup_fits(const VkPipelineShaderStageCreateInfo *stage) {
    const Module *module = data_of(stage->module);
    if (!module)
        return true;
    Workgroup group = find_workgroup(module->code, module->count, stage);
    VkPhysicalDeviceLimits limits = device_limits();
    bool fits = within("maxComputeWorkGroupInvocations",
                       (uint64_t)group.size[0] * group.size[1] * group.size[2],
                       limits.maxComputeWorkGroupInvocations);
    for (uint32_t axis = 0; fits && axis < 3; axis++)
        fits = within("maxComputeWorkGroupSize", group.size[axis],
                      limits.maxComputeWorkGroupSize[axis]);
    return fits && within("maxComputeSharedMemorySize", group.shared_bytes,
                          limits.maxComputeSharedMemorySize);
}

// Whatever the call returned, some of its pipelines may have been made.
static void track_pipelines(VkDevice device, uint32_t count, const VkPipeline *list) {
    for (uint32_t i = 0; i < count; i++)
        if (list[i])
            track("Pipeline", list[i], device, NULL, NULL);
}

static VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos,
                                       const VkAllocationCallbacks *allocator, VkPipeline *list) {
    MAY_FAIL_TO_NULL(list, count);
    for (uint32_t i = 0; i < count; i++)
        if (!workgroup_fits(&infos[i].stage))
            return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkResult result = REAL(CreateComputePipelines)(device, cache, count, infos, allocator, list);
    track_pipelines(device, count, list);
    return result;
}

static VkResult CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *infos,
                                        const VkAllocationCallbacks *allocator, VkPipeline *list) {
    MAY_FAIL_TO_NULL(list, count);
    VkResult result = REAL(CreateGraphicsPipelines)(device, cache, count, infos, allocator, list);
    track_pipelines(device, count, list);
    return result;
}

const Hook pipeline_hooks[] = {
    HOOK(CreateShaderModule),
    HOOK(CreateComputePipelines),
    HOOK(CreateGraphicsPipelines),
    END_OF_HOOKS,
};
