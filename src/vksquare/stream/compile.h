// Makes a kernel from a shader, or refuses it.

static const char *vksq_shader_name(const GpuShader *shader) {
    return shader->name ? shader->name : "the shader";
}

// Returns false only if it cannot be read at all. Free the interface later, whatever the result.
static bool vksq_read_shader(const GpuStream *stream, const GpuShader *shader,
                             VkspvSettingList *settings, VkspvModule *module,
                             VkspvInterface *found) {
    VkspvRequest request = {shader->spirv, shader->spirv_size, shader->entry_point,
                            VK_VERSION_MINOR(stream->gpu.info.properties.apiVersion),
                            stream->features};
    return vkspv_read(module, &request, settings, found);
}

// A plain no is an answer, and has no message. A module that cannot be read has one, or the program
// would go on with its second choice, and nobody would know why.
static inline bool gpu_supports(const GpuStream *stream, const GpuShader *shader) {
    if (!shader)
        vksq_report(GPU_REFUSED, "gpu_supports: the shader is NULL");
    if (!shader || !stream->device)
        return false;
    VkspvSettingList settings = {.count = 0};
    VkspvInterface found;
    VkspvModule module;
    bool is_read = vksq_read_shader(stream, shader, &settings, &module, &found);
    vkspv_free_interface(&found);
    if (!is_read)
        vksq_report(GPU_REFUSED, "%s: %s", vksq_shader_name(shader), module.problem);
    return is_read && !module.need[0];
}

// A shader that asks too much of the device may well compile, and then do anything.
static VkResult vksq_check_demands(const VkPhysicalDeviceLimits *max, const VkspvInterface *shader,
                                   const char *name) {
    const uint32_t *size = shader->workgroup;
    VKSQ_TRY(vksq_check_limit("maxComputeWorkGroupInvocations", max->maxComputeWorkGroupInvocations,
                              vkspv_times(vkspv_times(size[0], size[1]), size[2]), name));
    const uint32_t *longest = max->maxComputeWorkGroupSize;
    for (uint32_t i = 0; i < 3; i++)
        VKSQ_TRY(vksq_check_limit("maxComputeWorkGroupSize", longest[i], size[i], name));
    VKSQ_TRY(vksq_check_limit("maxPushConstantsSize", max->maxPushConstantsSize, shader->push_size,
                              name));
    char user[VKSPV_TEXT];
    snprintf(
        user, sizeof user,
        "%s, as below SPIR-V 1.4 all its entry points count. Give each a module of its own, or "
        "compile with --target-env vulkan1.2",
        name);
    return vksq_check_limit("maxComputeSharedMemorySize", max->maxComputeSharedMemorySize,
                            shader->shared_size, shader->counts_other_kernels ? user : name);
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

// As vksq_check_call, but with no message for a kernel that we can do without.
static VkResult vksq_check_step(const VksqPipeline *pipeline, VkResult result, const char *call) {
    return pipeline->is_optional ? result : vksq_check_call(result, call);
}
#define VKSQ_STEP_TRY(pipeline, call) VKSQ_TRY(vksq_check_step(pipeline, call, #call))

// The layouts are the shader's prototype. It takes buffers, through a descriptor set, and push
// constants: a few bytes that travel by value with the commands.
static VkResult vksq_create_layouts(VksqPipeline *pipeline,
                                    const VkDescriptorSetLayoutBinding *rows, uint32_t count) {
    VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = rows,
    };
    VkDescriptorSetLayout set_layout;
    VKSQ_STEP_TRY(pipeline,
                  vkCreateDescriptorSetLayout(pipeline->device, &set_info, NULL, &set_layout));
    pipeline->set_layout = set_layout;

    // A range is a whole number of words, and cannot be empty.
    uint32_t push_size = (uint32_t)vkspv_round_up(pipeline->shader.push_size, 4);
    VkPushConstantRange push_range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size ? push_size : 4};
    VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &push_range,
    };
    VkPipelineLayout layout;
    VKSQ_STEP_TRY(pipeline, vkCreatePipelineLayout(pipeline->device, &layout_info, NULL, &layout));
    pipeline->layout = layout;
    return VK_SUCCESS;
}

static VkResult vksq_lay_out_pipeline(const GpuStream *stream, VksqPipeline *pipeline) {
    const VkspvInterface *shader = &pipeline->shader;
    VkDescriptorSetLayoutBinding rows[VKSPV_MAX_BINDINGS];
    uint32_t count = 0, uniforms = 0;
    // With variable pointers, NVIDIA's compiler (driver 580) crashes unless the layout has every
    // storage buffer of the module, even one that only another entry point uses.
    bool needs_all =
        shader->has_variable_pointers && stream->gpu.info.properties.vendorID == 0x10DE;
    if (needs_all && shader->has_buffer_elsewhere)
        VKSQ_REFUSE("%s: with variable pointers, NVIDIA's driver needs even unused buffers bound. "
                    "Delete those outside set 0, or from binding %d up",
                    pipeline->name, VKSPV_MAX_BINDINGS);
    for (uint32_t i = 0; i < shader->binding_count; i++) {
        VkspvBinding *binding = &shader->bindings[i];
        binding->is_in_layout |= needs_all && binding->has_storage_buffer;
        if (!binding->is_in_layout)
            continue;
        VkDescriptorSetLayoutBinding row = {i, vksq_descriptor_type(binding), 1,
                                            VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        rows[count++] = row;
        uniforms += binding->is_uniform ? 1 : 0;
    }
    VKSQ_TRY(vksq_check_buffer_counts(&stream->gpu.info.properties.limits, count - uniforms,
                                      uniforms, pipeline->name));
    return vksq_create_layouts(pipeline, rows, count);
}

// A shader module only holds the SPIR-V. Making the pipeline turns it into the device's own code.
static VkResult vksq_compile_pipeline(VksqPipeline *pipeline, const GpuShader *shader,
                                      const char *entry_point, const VkspvSettingList *settings) {
    // The driver takes the constants as one block of bytes, with a table of where each one lies.
    VkSpecializationMapEntry entries[VKSPV_MAX_SETTINGS];
    for (uint32_t i = 0; i < settings->count; i++) {
        const VkspvSetting *setting = &settings->list[i];
        entries[i].constantID = setting->id;
        entries[i].offset = (uint32_t)((const char *)&setting->as - (const char *)settings->list);
        entries[i].size = setting->size;
    }
    VkSpecializationInfo constants = {settings->count, entries, sizeof settings->list,
                                      settings->list};
    VkShaderModuleCreateInfo module_info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = shader->spirv_size,
                                            .pCode = shader->spirv};
    VkShaderModule shader_module;
    VKSQ_STEP_TRY(pipeline,
                  vkCreateShaderModule(pipeline->device, &module_info, NULL, &shader_module));

    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .module = shader_module,
        .pName = entry_point,
        .pSpecializationInfo = &constants,
    };
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stage,
                                        .layout = pipeline->layout};
    // This call is one of the few that promise a null handle when they fail.
    VkResult result = vkCreateComputePipelines(pipeline->device, VK_NULL_HANDLE, 1, &info, NULL,
                                               &pipeline->handle);
    vkDestroyShaderModule(pipeline->device, shader_module, NULL); // the pipeline has what it needs
    return vksq_check_step(pipeline, result, "vkCreateComputePipelines");
}

static VkResult vksq_build_pipeline(const GpuStream *stream, const GpuShader *shader,
                                    VkspvSettingList *settings, VksqPipeline *pipeline) {
    VkspvModule module;
    VkspvInterface *found = &pipeline->shader;
    bool is_read = vksq_read_shader(stream, shader, settings, &module, found);
    if (!is_read && pipeline->is_optional) // only a lack of memory can cause that
        return GPU_REFUSED;
    if (is_read && module.need[0])
        VKSQ_REFUSE("%s needs %s", pipeline->name, module.need);
    if (module.problem[0])
        VKSQ_REFUSE("%s: %s", pipeline->name, module.problem);
    VKSQ_TRY(vksq_check_demands(&stream->gpu.info.properties.limits, found, pipeline->name));
    memcpy(pipeline->kernel.workgroup, found->workgroup, sizeof found->workgroup);
    VKSQ_TRY(vksq_lay_out_pipeline(stream, pipeline));
    return vksq_compile_pipeline(pipeline, shader, vkspv_string(module.entry, 3), settings);
}

// Returns one that is yet to be built, or NULL if there is no memory.
static VksqPipeline *vksq_add_pipeline(GpuStream *stream, const GpuShader *shader) {
    VksqPipeline *pipeline = (VksqPipeline *)calloc(1, sizeof *pipeline);
    if (!pipeline)
        return NULL;
    pipeline->kernel.pipeline = pipeline;
    pipeline->device = stream->device;
    // The caller's name need not outlast the call.
    snprintf(pipeline->name, sizeof pipeline->name, "%s", vksq_shader_name(shader));
    vksq_add_link(&stream->kernels, &pipeline->link);
    return pipeline;
}

static void vksq_destroy_pipeline(GpuStream *stream, VksqPipeline *pipeline) {
    vksq_remove_link(&stream->kernels, &pipeline->link);
    vkDestroyPipeline(pipeline->device, pipeline->handle, NULL);
    vkDestroyPipelineLayout(pipeline->device, pipeline->layout, NULL);
    vkDestroyDescriptorSetLayout(pipeline->device, pipeline->set_layout, NULL);
    vkspv_free_interface(&pipeline->shader);
    free(pipeline);
}

static VkResult vksq_add_kernel(GpuStream *stream, const GpuShader *shader,
                                const GpuConstant *constants, uint32_t count, GpuKernel **made) {
    VKSQ_TRY(vksq_check_stream(stream));
    if (!shader)
        VKSQ_REFUSE("gpu_kernel: the shader is NULL");
    const char *name = vksq_shader_name(shader);
    if (count > 0 && !constants)
        VKSQ_REFUSE("%s: the list of constants is NULL, but its count is %u", name, count);
    if (count > VKSPV_MAX_CONSTANTS)
        VKSQ_REFUSE("%s: a kernel takes at most %d constants", name, VKSPV_MAX_CONSTANTS);
    VkspvSettingList settings = {.count = count};
    for (uint32_t i = 0; i < count; i++) {
        settings.list[i].id = constants[i].id;
        settings.list[i].value = constants[i].value;
    }
    VksqPipeline *pipeline = vksq_add_pipeline(stream, shader);
    if (!pipeline)
        return vksq_check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    VkResult result = vksq_build_pipeline(stream, shader, &settings, pipeline);
    if (result == VK_SUCCESS)
        *made = &pipeline->kernel;
    else
        vksq_destroy_pipeline(stream, pipeline);
    return result;
}

static inline GpuKernel *gpu_kernel(GpuStream *stream, const GpuShader *shader,
                                    const GpuConstant *constants, uint32_t constant_count) {
    GpuKernel *kernel = NULL;
    vksq_keep_mild_failure(stream,
                           vksq_add_kernel(stream, shader, constants, constant_count, &kernel));
    return kernel;
}

static inline void gpu_free_kernel(GpuStream *stream, GpuKernel *kernel) {
    vksq_drain_stream(stream);
    if (stream->kernels && kernel && kernel->pipeline->device == stream->device)
        vksq_destroy_pipeline(stream, kernel->pipeline);
}
