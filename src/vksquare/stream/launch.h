// Checks a launch against what its shader declares, and records it.

// What the device asks of any bound buffer.
static VkResult vksq_check_range(const GpuStream *stream, const VksqPipeline *pipeline,
                                 uint32_t number, const GpuArray *array) {
    const char *name = pipeline->name;
    const VkPhysicalDeviceLimits *max = &stream->gpu.info.properties.limits;
    VkDeviceSize alignment = max->minStorageBufferOffsetAlignment;
    size_t size = array->size;
    if (pipeline->shader.bindings[number].is_uniform) {
        alignment = max->minUniformBufferOffsetAlignment;
        VKSQ_TRY(vksq_check_limit("maxUniformBufferRange", max->maxUniformBufferRange, size, name));
    }
    VKSQ_TRY(vksq_check_limit("maxStorageBufferRange", max->maxStorageBufferRange, size, name));
    if (array->offset % alignment != 0)
        VKSQ_REFUSE(
            "%s: the slice for binding %u is misaligned: its offset is %zu, and this device "
            "needs a multiple of %" PRIu64 ". A multiple of 256 suits every device",
            name, number, array->offset, alignment);
    if (size == 0)
        VKSQ_REFUSE("%s: the slice for binding %u is empty", name, number);
    return VK_SUCCESS;
}

// The array must hold the whole block, and whole entries in at least one of its views. The message
// names no total that would do, because a larger array would only hide a mismatch of the types.
static VkResult vksq_check_size(const VksqPipeline *pipeline, uint32_t number, size_t size) {
    const VkspvBinding *binding = &pipeline->shader.bindings[number];
    if (size < binding->least_size)
        VKSQ_REFUSE("%s: binding %u has %zu bytes, but its block takes %" PRIu64, pipeline->name,
                    number, size, binding->least_size);
    const VkspvView *finest = binding->views;
    for (const VkspvView *view = binding->views; view; view = view->next) {
        if (view->stride == 0 || (size - view->head) % view->stride == 0)
            return VK_SUCCESS;
        if (view->stride < finest->stride)
            finest = view;
    }
    VKSQ_REFUSE("%s: binding %u has %zu bytes, but the shader's entries take %u bytes each, from "
                "byte %" PRIu64 " on. The array must hold a whole number of them%s",
                pipeline->name, number, size, finest->stride, finest->head,
                finest->is_padded ? ", with the padding at the end of each" : "");
}

// An array that no binding takes means that the list and the shader count differently. A gap in the
// shader's numbers is allowed, unless two of its buffers share one.
static VkResult vksq_check_spare_arrays(const VksqPipeline *pipeline, GpuArray *const *arrays,
                                        uint32_t array_count) {
    const VkspvInterface *shader = &pipeline->shader;
    if (array_count > 0 && !arrays)
        VKSQ_REFUSE("%s: the list of arrays is NULL, but its count is %u", pipeline->name,
                    array_count);
    for (uint32_t i = 0; i < array_count; i++) {
        bool is_spare = i >= shader->binding_count ||
                        (!shader->bindings[i].is_declared && shader->has_shared_binding);
        if (is_spare && arrays[i])
            VKSQ_REFUSE("%s: the launch has an array for binding %u, which the shader lacks. %s",
                        pipeline->name, i,
                        shader->has_shared_binding
                            ? "Two of its buffers share a number, as t0 and u0 do in HLSL: give "
                              "each its own"
                            : "Leave it out, or pass NULL if an optimiser dropped that binding");
    }
    return VK_SUCCESS;
}

// Vulkan takes only whole words, so the struct goes through a copy that is filled up with zeros. A
// block that is only listed must be pushed all the same, and the caller may have no struct for it.
static void vksq_push_constants(VkCommandBuffer commands, const VksqPipeline *pipeline,
                                const void *push) {
    enum { PIECE = 128 }; // what every device allows, so most blocks go in one piece
    uint32_t size = (uint32_t)pipeline->shader.push_size;
    for (uint32_t offset = 0; offset < size; offset += PIECE) {
        uint32_t piece[PIECE / 4] = {0};
        uint32_t count = size - offset < PIECE ? size - offset : (uint32_t)PIECE;
        if (push && pipeline->shader.reads_push)
            memcpy(piece, (const char *)push + offset, count);
        vkCmdPushConstants(commands, pipeline->layout, VK_SHADER_STAGE_COMPUTE_BIT, offset,
                           (uint32_t)vkspv_round_up(count, 4), piece);
    }
}

// Binds the kernel and a fresh descriptor set that points at the arrays, and pushes the struct.
static VkResult vksq_bind_kernel(GpuStream *stream, const VksqPipeline *pipeline,
                                 const VksqAccess *accesses, uint32_t count, const void *push) {
    const VksqBatch *batch = &stream->batches[stream->current];
    VkDescriptorSetAllocateInfo set_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = batch->descriptor_pool,
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &pipeline->set_layout};
    VkDescriptorSet set;
    VKSQ_VK_TRY(vkAllocateDescriptorSets(pipeline->device, &set_info, &set));
    const VkspvBinding *bindings = pipeline->shader.bindings;
    for (uint32_t i = 0; i < count; i++) {
        const GpuArray *array = accesses[i].array;
        VkDescriptorBufferInfo target = {array->storage->buffer, array->offset, array->size};
        VkWriteDescriptorSet update = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set,
                                       .dstBinding = accesses[i].binding,
                                       .descriptorCount = 1,
                                       .descriptorType =
                                           vksq_descriptor_type(&bindings[accesses[i].binding]),
                                       .pBufferInfo = &target};
        vkUpdateDescriptorSets(pipeline->device, 1, &update, 0, NULL);
    }
    VkCommandBuffer commands = batch->commands;
    if (stream->bound != pipeline)
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    stream->bound = pipeline;
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout, 0, 1, &set,
                            0, NULL);
    vksq_push_constants(commands, pipeline, push);
    return VK_SUCCESS;
}

// Along each axis, rounded up.
static VkResult vksq_count_groups(const GpuStream *stream, const VksqPipeline *pipeline,
                                  const uint32_t invocations[3], uint32_t groups[3]) {
    const uint32_t *most = stream->gpu.info.properties.limits.maxComputeWorkGroupCount;
    for (uint32_t i = 0; i < 3; i++) {
        uint64_t size = pipeline->shader.workgroup[i];
        groups[i] = (uint32_t)((invocations[i] + size - 1) / size);
        VKSQ_TRY(vksq_check_limit("maxComputeWorkGroupCount", most[i], groups[i], pipeline->name));
    }
    return VK_SUCCESS;
}

static VkResult vksq_queue_launch(GpuStream *stream, VksqPipeline *pipeline,
                                  GpuArray *const *arrays, uint32_t array_count, const void *push,
                                  size_t push_size, const uint32_t invocations[3]) {
    VKSQ_TRY(vksq_check_stream(stream));
    if (!pipeline || pipeline->device != stream->device)
        VKSQ_REFUSE("the kernel is NULL, or belongs to another stream");
    const char *name = pipeline->name;
    if (pipeline->shader.reads_push && push_size < pipeline->shader.push_size)
        VKSQ_REFUSE("%s: the push struct has %zu bytes, but the shader's has %" PRIu64, name,
                    push_size, pipeline->shader.push_size);
    VKSQ_TRY(vksq_check_spare_arrays(pipeline, arrays, array_count));

    // An empty launch touches nothing, so its arrays may be of any size, and nothing is recorded.
    bool is_empty = invocations[0] == 0 || invocations[1] == 0 || invocations[2] == 0;
    const VkspvInterface *shader = &pipeline->shader;
    VksqAccess accesses[VKSPV_MAX_BINDINGS];
    uint32_t access_count = 0;
    for (uint32_t i = 0; i < shader->binding_count; i++) {
        const VkspvBinding *binding = &shader->bindings[i];
        // A binding that is in the layout but unused gets the stand-in.
        VksqAccess access = {stream->stand_in, binding->is_written, i};
        if (binding->views) {
            if (i >= array_count || !arrays[i])
                VKSQ_REFUSE("%s: the launch has no array for binding %u", name, i);
            access.array = arrays[i];
            VKSQ_TRY(vksq_check_operand(stream, arrays[i], name));
        }
        if (binding->views && !is_empty) {
            VKSQ_TRY(vksq_check_range(stream, pipeline, i, arrays[i]));
            VKSQ_TRY(vksq_check_size(pipeline, i, arrays[i]->size));
        }
        if (binding->is_in_layout)
            accesses[access_count++] = access;
    }
    if (is_empty) {
        pipeline->kernel.launches += stream->is_timing ? 1 : 0;
        return VK_SUCCESS;
    }

    uint32_t groups[3];
    VKSQ_TRY(vksq_count_groups(stream, pipeline, invocations, groups));
    if (stream->is_timing)
        stream->closed_phase = stream->phase; // so that it starts after all that came before
    VKSQ_TRY(vksq_begin_command(stream, accesses, access_count, 0));
    VKSQ_TRY(vksq_bind_kernel(stream, pipeline, accesses, access_count, push));
    if (stream->is_timing)
        vksq_record_timed_dispatch(stream, &pipeline->kernel, groups);
    else
        vkCmdDispatch(stream->commands, groups[0], groups[1], groups[2]);
    return VK_SUCCESS;
}

static inline void gpu_launch(GpuStream *stream, const GpuKernel *kernel, GpuArray *const *arrays,
                              uint32_t array_count, const void *push, size_t push_size, uint32_t x,
                              uint32_t y, uint32_t z) {
    const uint32_t invocations[] = {x, y, z};
    VksqPipeline *pipeline = kernel ? kernel->pipeline : NULL;
    vksq_keep_failure(stream, vksq_queue_launch(stream, pipeline, arrays, array_count, push,
                                                push ? push_size : 0, invocations));
}
