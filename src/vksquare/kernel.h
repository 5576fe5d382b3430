// Makes a kernel from a shader, or refuses it.
#ifndef VKSQUARE_KERNEL_H
#define VKSQUARE_KERNEL_H

#include "submit.h"

// Returns false if the module is damaged. Call vkspv_close afterwards, whatever the result.
static bool vksq_read_shader(const GpuStream *stream, const GpuShader *shader,
                             VkspvSettings *settings, VkspvModule *module, VkspvInterface *found) {
    if (!vkspv_open(module, shader->spirv, shader->spirv_size, shader->entry_point))
        return false;
    // Vulkan 1.1 takes up to SPIR-V 1.3, Vulkan 1.2 up to 1.5, and later ones up to 1.6.
    uint32_t vulkan = VK_VERSION_MINOR(stream->gpu.info.properties.apiVersion);
    uint32_t newest = vulkan == 1 ? 3 : (vulkan == 2 ? 5 : 6);
    if (module->minor_version > newest)
        vkspv_note(module->need, "SPIR-V 1.%u, but the device's Vulkan 1.%u takes at most 1.%u",
                   module->minor_version, vulkan, newest);
    return vkspv_read(module, stream->features, settings, found);
}

// Whether the device has all that the shader uses. If not, choose another shader.
static inline bool gpu_supports(const GpuStream *stream, const GpuShader *shader) {
    VkspvSettings settings = {.count = 0};
    VkspvInterface found = {.bindings = NULL};
    VkspvModule module;
    bool is_whole = vksq_read_shader(stream, shader, &settings, &module, &found);
    vkspv_free_interface(&found);
    vkspv_close(&module);
    return is_whole && !module.need[0];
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

static VkResult vksq_lay_out_kernel(const VkPhysicalDeviceLimits *max, GpuKernel *kernel) {
    const VkspvInterface *shader = &kernel->shader;
    VkDescriptorSetLayoutBinding rows[VKSQ_MAX_BINDINGS];
    uint32_t count = 0;
    uint32_t uniforms = 0;
    for (uint32_t i = 0; i < shader->binding_count; i++) {
        VkDescriptorSetLayoutBinding row = {i, vksq_descriptor_type(&shader->bindings[i]), 1,
                                            VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        if (shader->bindings[i].views) {
            rows[count++] = row;
            if (row.descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
                uniforms++;
        }
    }
    const char *name = kernel->name;
    VKSQ_TRY(vksq_check_limit("maxPerStageDescriptorStorageBuffers",
                              max->maxPerStageDescriptorStorageBuffers, count - uniforms, name));
    VKSQ_TRY(vksq_check_limit("maxPerStageDescriptorUniformBuffers",
                              max->maxPerStageDescriptorUniformBuffers, uniforms, name));
    VKSQ_TRY(vksq_check_limit("maxPerStageResources", max->maxPerStageResources, count, name));
    uint32_t push_size = shader->push_size > 0 ? (uint32_t)shader->push_size : 4; // never empty
    return vksq_create_layouts(kernel->device, rows, count, push_size, &kernel->pipeline);
}

static VkResult vksq_compile_kernel(GpuKernel *kernel, const GpuShader *shader,
                                    const VkspvSettings *settings) {
    VkSpecializationMapEntry entries[VKSQ_MAX_CONSTANTS + 1];
    for (uint32_t i = 0; i < settings->count; i++) {
        const VkspvSetting *setting = &settings->list[i];
        entries[i].constantID = setting->given.id;
        entries[i].offset = (uint32_t)((const char *)&setting->as - (const char *)settings->list);
        entries[i].size = setting->size;
    }
    VkSpecializationInfo constants = {settings->count, entries, sizeof settings->list,
                                      settings->list};
    return vksq_compile_shader(kernel->device, shader, &constants, &kernel->pipeline);
}

static VkResult vksq_build_kernel(const GpuStream *stream, GpuShader shader,
                                  VkspvSettings *settings, GpuKernel *kernel) {
    VkspvModule module;
    bool is_whole = vksq_read_shader(stream, &shader, settings, &module, &kernel->shader);
    vkspv_close(&module);
    if (is_whole && module.need[0])
        VKSQ_REFUSE("%s needs %s", kernel->name, module.need);
    if (module.problem[0])
        VKSQ_REFUSE("%s: %s", kernel->name, module.problem);

    const VkPhysicalDeviceLimits *limits = &stream->gpu.info.properties.limits;
    VKSQ_TRY(vksq_check_sizes(limits, &kernel->shader, kernel->name));
    memcpy(kernel->workgroup, kernel->shader.workgroup, sizeof kernel->workgroup);
    VKSQ_TRY(vksq_lay_out_kernel(limits, kernel));
    shader.entry_point = module.entry_name;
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
    if (!shader || (count > 0 && !constants))
        VKSQ_REFUSE("gpu_kernel: the shader, or the list of constants, is NULL");
    const char *name = shader->name ? shader->name : "the shader";
    if (count > VKSQ_MAX_CONSTANTS)
        VKSQ_REFUSE("%s: a kernel takes at most %d constants", name, VKSQ_MAX_CONSTANTS);
    VkspvSettings settings = {.count = count};
    for (uint32_t i = 0; i < count; i++) {
        settings.list[i].given.id = constants[i].id;
        settings.list[i].given.value = constants[i].value;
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

// A constant that is not given keeps the shader's default. NULL if the kernel could not be made.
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
