// Makes a kernel from a shader, or refuses it.
#ifndef VKSQUARE_KERNEL_H
#define VKSQUARE_KERNEL_H

#include "arrays.h"

static const char *vksq_shader_name(const GpuShader *shader) {
    return shader->name ? shader->name : "the shader";
}

// Refuses only what cannot be read at all. Free the interface later, whatever the result.
static VkResult vksq_read_shader(const GpuStream *stream, const GpuShader *shader,
                                 VkspvSettings *settings, VkspvModule *module,
                                 VkspvInterface *found) {
    VkspvRequest request = {shader->spirv, shader->spirv_size, shader->entry_point,
                            VK_VERSION_MINOR(stream->gpu.info.properties.apiVersion),
                            stream->features};
    if (!vkspv_read(module, &request, settings, found))
        VKSQ_REFUSE("%s: %s", vksq_shader_name(shader), module->problem);
    return VK_SUCCESS;
}

// A plain no is an answer, and has no message. A module that cannot be read has one, or the program
// would go on with its second choice, and nobody would know why.
static inline bool gpu_supports(const GpuStream *stream, const GpuShader *shader) {
    if (!shader)
        vksq_report(GPU_REFUSED, "gpu_supports: the shader is NULL");
    if (!shader || !stream->device)
        return false;
    VkspvSettings settings = {.count = 0};
    VkspvInterface found;
    VkspvModule module;
    VkResult result = vksq_read_shader(stream, shader, &settings, &module, &found);
    vkspv_free_interface(&found);
    return result == VK_SUCCESS && !module.need[0];
}

// A shader that asks too much of the device may well compile, and then do anything.
static VkResult vksq_check_sizes(const VkPhysicalDeviceLimits *max, const VkspvInterface *shader,
                                 const char *name) {
    const uint32_t *size = shader->workgroup;
    VKSQ_TRY(vksq_check_limit("maxComputeWorkGroupInvocations", max->maxComputeWorkGroupInvocations,
                              vkspv_times(vkspv_times(size[0], size[1]), size[2]), name));
    const uint32_t *longest = max->maxComputeWorkGroupSize;
    for (uint32_t i = 0; i < 3; i++)
        VKSQ_TRY(vksq_check_limit("maxComputeWorkGroupSize", longest[i], size[i], name));
    VKSQ_TRY(vksq_check_limit("maxPushConstantsSize", max->maxPushConstantsSize, shader->push_size,
                              name));
    return vksq_check_limit("maxComputeSharedMemorySize", max->maxComputeSharedMemorySize,
                            shader->shared_size, name);
}

static VkDescriptorType vksq_descriptor_type(const VkspvBinding *binding) {
    return binding->is_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                               : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

// There are limits for one shader and for a whole pipeline, and either may be the lower.
static VkResult vksq_check_buffer_counts(const VkPhysicalDeviceLimits *max, uint32_t storage,
                                         uint32_t uniform, const char *name) {
    VKSQ_TRY(vksq_check_limit("maxPerStageDescriptorStorageBuffers",
                              max->maxPerStageDescriptorStorageBuffers, storage, name));
    VKSQ_TRY(vksq_check_limit("maxPerStageDescriptorUniformBuffers",
                              max->maxPerStageDescriptorUniformBuffers, uniform, name));
    VKSQ_TRY(vksq_check_limit("maxDescriptorSetStorageBuffers", max->maxDescriptorSetStorageBuffers,
                              storage, name));
    VKSQ_TRY(vksq_check_limit("maxDescriptorSetUniformBuffers", max->maxDescriptorSetUniformBuffers,
                              uniform, name));
    return vksq_check_limit("maxPerStageResources", max->maxPerStageResources, storage + uniform,
                            name);
}

static VkResult vksq_lay_out_kernel(GpuStream *stream, GpuKernel *kernel) {
    const VkspvInterface *shader = &kernel->shader;
    VkDescriptorSetLayoutBinding rows[VKSQ_MAX_BINDINGS];
    uint32_t count = 0, uniforms = 0;
    bool needs_stand_in = false;
    // With variable pointers, NVIDIA's compiler (driver 580) crashes unless the layout has every
    // storage buffer of the module, even one that only another entry point uses.
    bool needs_all =
        shader->has_variable_pointers && stream->gpu.info.properties.vendorID == 0x10DE;
    if (needs_all && shader->has_buffer_elsewhere)
        VKSQ_REFUSE("%s: with variable pointers, NVIDIA's driver needs even unused buffers bound. "
                    "Delete those outside set 0, or from binding %d up",
                    kernel->name, VKSQ_MAX_BINDINGS);
    for (uint32_t i = 0; i < shader->binding_count; i++) {
        VkspvBinding *binding = &shader->bindings[i];
        binding->is_in_layout |= needs_all && binding->has_storage_buffer;
        if (!binding->is_in_layout)
            continue;
        VkDescriptorSetLayoutBinding row = {i, vksq_descriptor_type(binding), 1,
                                            VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        rows[count++] = row;
        uniforms += binding->is_uniform ? 1 : 0;
        needs_stand_in |= !binding->views;
    }
    VKSQ_TRY(vksq_check_buffer_counts(&stream->gpu.info.properties.limits, count - uniforms,
                                      uniforms, kernel->name));
    // Every binding in the layout must get a buffer, but the caller need not pass an unused one.
    if (needs_stand_in && !stream->stand_in)
        stream->stand_in = gpu_device_array(stream, 16);
    VKSQ_TRY(stream->failure);
    uint32_t push_size = shader->push_size > 0 ? (uint32_t)shader->push_size : 4; // never empty
    return vksq_create_layouts(kernel->device, rows, count, push_size, &kernel->pipeline);
}

// The driver takes the constants as one block of bytes, with a table of where each one lies.
static VkResult vksq_compile_kernel(GpuKernel *kernel, const GpuShader *shader,
                                    const VkspvSettings *settings) {
    VkSpecializationMapEntry entries[VKSQ_MAX_CONSTANTS + 1];
    for (uint32_t i = 0; i < settings->count; i++) {
        const VkspvSetting *setting = &settings->list[i];
        entries[i].constantID = setting->id;
        entries[i].offset = (uint32_t)((const char *)&setting->as - (const char *)settings->list);
        entries[i].size = setting->size;
    }
    VkSpecializationInfo constants = {settings->count, entries, sizeof settings->list,
                                      settings->list};
    return vksq_compile_shader(kernel->device, shader, &constants, &kernel->pipeline);
}

static VkResult vksq_build_kernel(GpuStream *stream, GpuShader shader, VkspvSettings *settings,
                                  GpuKernel *kernel) {
    VkspvModule module;
    VKSQ_TRY(vksq_read_shader(stream, &shader, settings, &module, &kernel->shader));
    if (module.need[0])
        VKSQ_REFUSE("%s needs %s", kernel->name, module.need);
    if (module.problem[0])
        VKSQ_REFUSE("%s: %s", kernel->name, module.problem);
    VKSQ_TRY(vksq_check_sizes(&stream->gpu.info.properties.limits, &kernel->shader, kernel->name));
    memcpy(kernel->workgroup, kernel->shader.workgroup, sizeof kernel->workgroup);
    VKSQ_TRY(vksq_lay_out_kernel(stream, kernel));
    shader.entry_point = vkspv_string(module.entry, 3); // the caller may have left it to us
    return vksq_compile_kernel(kernel, &shader, settings);
}

static void vksq_destroy_kernel(GpuStream *stream, GpuKernel *kernel) {
    vksq_remove_link(&stream->kernels, &kernel->link);
    vksq_destroy_pipeline(kernel->device, &kernel->pipeline);
    vkspv_free_interface(&kernel->shader);
    free(kernel);
}

static VkResult vksq_add_kernel(GpuStream *stream, const GpuShader *shader,
                                const GpuConstant *constants, uint32_t count, GpuKernel **made) {
    VKSQ_TRY(vksq_check_stream(stream));
    if (!shader)
        VKSQ_REFUSE("gpu_kernel: the shader is NULL");
    const char *name = vksq_shader_name(shader);
    if (count > 0 && !constants)
        VKSQ_REFUSE("%s: the list of constants is NULL, but its count is %u", name, count);
    if (count > VKSQ_MAX_CONSTANTS)
        VKSQ_REFUSE("%s: a kernel takes at most %d constants", name, VKSQ_MAX_CONSTANTS);
    VkspvSettings settings = {.count = count};
    for (uint32_t i = 0; i < count; i++) {
        settings.list[i].id = constants[i].id;
        settings.list[i].value = constants[i].value;
    }
    GpuKernel *kernel = (GpuKernel *)calloc(1, sizeof *kernel);
    if (!kernel)
        return vksq_check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    kernel->device = stream->device;
    snprintf(kernel->name, sizeof kernel->name, "%s", name); // the shader need not outlast the call
    vksq_add_link(&stream->kernels, &kernel->link);

    VkResult result = vksq_build_kernel(stream, *shader, &settings, kernel);
    if (result == VK_SUCCESS)
        *made = kernel;
    else
        vksq_destroy_kernel(stream, kernel);
    return result;
}

static inline GpuKernel *gpu_kernel(GpuStream *stream, const GpuShader *shader,
                                    const GpuConstant *constants, uint32_t constant_count) {
    GpuKernel *kernel = NULL;
    vksq_keep_failure(stream, vksq_add_kernel(stream, shader, constants, constant_count, &kernel));
    return kernel;
}

static inline void gpu_free_kernel(GpuStream *stream, GpuKernel *kernel) {
    vksq_drain_stream(stream);
    if (stream->kernels && kernel && kernel->device == stream->device)
        vksq_destroy_kernel(stream, kernel);
}

#endif
