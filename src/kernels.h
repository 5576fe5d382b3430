// The second lesson: several kernels, on data that stays on the device.
// SPDX-License-Identifier: MIT-0
//
// gpu_run sends its data across the bus and back for every call, and that trip takes far longer
// than most shaders do. Work pays on a GPU when the data goes over once, many shaders run on it,
// and only the answer comes back:
//
//   host array --copy--> device array --launch--> ... --launch--> device array --copy--> host array
//
//   gpu_connect(&stream, NULL);                         // then make arrays and kernels
//   gpu_copy(&stream, plate, host, size);
//   for (...) gpu_launch(&stream, step, ...);           // these only queue the work
//   gpu_copy(&stream, host, plate, size);
//   if (gpu_wait(&stream) == VK_SUCCESS) ...            // now host->data can be read
//   gpu_disconnect(&stream);                            // frees whatever is left
//
// There is one rule: commands take effect in order, and after gpu_wait the host sees everything.
// From a command that names a host array until that wait, the host must leave the array alone.
// A failure is remembered, and what follows is skipped, until gpu_wait returns it.
//
// Read main.c first. This file is made of its steps, and adds what it takes to keep that rule.

#ifndef VKSQUARE_KERNELS_H
#define VKSQUARE_KERNELS_H

#ifndef VKSQUARE_NO_MAIN
#define VKSQUARE_NO_MAIN
#endif
#include "main.c"

// Commands go to the device in batches of this many. Fewer would keep the host busy submitting, and
// more would keep the device waiting for the first of them.
enum { GPU_BATCH = 64, GPU_MAX_CONSTANTS = 64 };

// The two stages that our commands run in, the shader and the copier, and how they write.
enum { GPU_STAGES = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT };
enum { GPU_WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT };

typedef struct GpuArray {
    void *data;  // for the caller: where a host array is mapped. NULL for a device array
    size_t size; // for the caller: in bytes
    VkDevice device;
    GpuBuffer buffer;
    VkMappedMemoryRange mapping;
    bool in_use; // a command has named it since the last wait
    struct GpuArray *next;
} GpuArray;

// A specialisation constant. The value is converted to the type that the shader declares.
typedef struct GpuConstant {
    uint32_t id;
    double value;
} GpuConstant;

typedef struct GpuKernel {
    uint32_t workgroup[3]; // for the caller: its size in invocations, once specialised
    Gpu gpu;               // a copy of the stream's, with a pipeline of its own
    struct GpuKernel *next;
} GpuKernel;

typedef struct GpuStream {
    // A command buffer cannot be touched while it runs. So there are two Gpus on the one device,
    // each with its own pools and fence, and the host fills `gpu` while the device runs `other`.
    Gpu gpu, other; // gpu.info is for the caller too
    bool other_has_run;
    uint32_t recorded; // how much of the batch is taken
    GpuArray *arrays;
    GpuKernel *kernels;
    VkResult failure;
} GpuStream;

// Where main.c passes a failure up, the functions that a program calls keep it for gpu_wait.
static bool succeeds(GpuStream *stream, VkResult result) {
    stream->failure = result == VK_SUCCESS ? stream->failure : result;
    return result == VK_SUCCESS;
}

static VkResult check_stream(const GpuStream *stream) {
    TRY(stream->failure);
    return stream->other.fence ? VK_SUCCESS : REFUSE("the stream is not connected");
}

// ================================================================================================
// 1. Connecting: main.c's steps 1, 2 and 5
// ================================================================================================

// An extension's features have a struct of their own, which may be chained only if it is there.
static VkResult want_features(Gpu *gpu, const char *extension, void *features, void **chain) {
    uint32_t before = gpu->extension_count;
    TRY(want_extension(gpu, extension, 0));
    if (gpu->extension_count > before) {
        memcpy((char *)features + offsetof(VkBaseOutStructure, pNext), chain, sizeof *chain);
        *chain = features;
    }
    return VK_SUCCESS;
}

// Switches on what the device has of 8-bit and 16-bit types, and of buffers packed as C packs them.
static VkResult create_device_with_extras(Gpu *gpu) {
    VkPhysicalDevice16BitStorageFeatures halves = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
    VkPhysicalDevice8BitStorageFeatures bytes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
    VkPhysicalDeviceShaderFloat16Int8Features math = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
    VkPhysicalDeviceScalarBlockLayoutFeatures packing = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES};
    VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures lanes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES};
    TRY(want_features(gpu, "VK_KHR_8bit_storage", &bytes, &halves.pNext));
    TRY(want_features(gpu, "VK_KHR_shader_float16_int8", &math, &halves.pNext));
    TRY(want_features(gpu, "VK_EXT_scalar_block_layout", &packing, &halves.pNext));
    TRY(want_features(gpu, "VK_KHR_shader_subgroup_extended_types", &lanes, &halves.pNext));
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &halves};
    vkGetPhysicalDeviceFeatures2(gpu->info.handle, &all);

    // These are the capability bits after GPU_PRINTF, in the order that embed.cmake gives them.
    // clang-format off
    const VkBool32 has[] = {
        all.features.shaderInt16, math.shaderFloat16, math.shaderInt8,
        halves.storageBuffer16BitAccess, halves.uniformAndStorageBuffer16BitAccess,
        halves.storagePushConstant16, bytes.storageBuffer8BitAccess,
        bytes.uniformAndStorageBuffer8BitAccess, bytes.storagePushConstant8,
        packing.scalarBlockLayout, lanes.shaderSubgroupExtendedTypes};
    // clang-format on
    for (uint32_t i = 0; i < sizeof has / sizeof has[0]; i++)
        gpu->info.capabilities |= has[i] ? GPU_PRINTF << (i + 1) : 0U;

    // A family that computes but cannot draw runs a long chain of launches faster on NVIDIA's GPUs.
    const VkQueueFlags both = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT;
    for (int32_t i = 0; i < GPU_MAX_FAMILIES; i++)
        if ((gpu->info.families[i].queueFlags & both) == VK_QUEUE_COMPUTE_BIT)
            gpu->info.family = i;
    return create_device(gpu, &halves);
}

// Each launch gets a descriptor set of its own, as one that is in use cannot be changed. The pool
// holds 16 arrays for each command, and 1,024 more: the most that a last launch can have.
static VkResult create_pools(Gpu *gpu) {
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 16 * GPU_BATCH + 1024},
                                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 16 * GPU_BATCH + 1024}};
    VkDescriptorPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = GPU_BATCH,
                                            .poolSizeCount = 2,
                                            .pPoolSizes = sizes};
    VkDescriptorPool pool;
    VK_TRY(vkCreateDescriptorPool(gpu->device, &pool_info, NULL, &pool));
    gpu->descriptor_pool = pool;
    return create_commands(gpu);
}

// `device` is as in a GpuConfig. Call gpu_disconnect afterwards, whatever the result.
static inline VkResult gpu_connect(GpuStream *stream, const char *device) {
    memset(stream, 0, sizeof *stream);
    Gpu *gpu = &stream->gpu;
    bool ok = succeeds(stream, create_instance(gpu)) && succeeds(stream, pick_device(gpu, device));
    ok = ok && succeeds(stream, create_device_with_extras(gpu));
    stream->other = *gpu;
    if (ok && succeeds(stream, create_pools(gpu)))
        succeeds(stream, create_pools(&stream->other));
    return stream->failure;
}

// ================================================================================================
// 2. Keeping the order: a barrier before each command, and main.c's step 6 at the wait
// ================================================================================================

// Hands a full batch to the device, and takes up the one before it as soon as that has finished.
// The device always has work in hand, and the host is never more than two batches ahead.
static VkResult change_batch(GpuStream *stream) {
    TRY(submit_commands(&stream->gpu));
    Gpu submitted = stream->gpu;
    stream->gpu = stream->other;
    stream->other = submitted;
    stream->recorded = 0;
    if (stream->other_has_run)
        VK_TRY(vkWaitForFences(submitted.device, 1, &stream->gpu.fence, VK_TRUE, UINT64_MAX));
    stream->other_has_run = true;
    return VK_SUCCESS;
}

// Makes room for one more command, and has it follow all those before.
static VkResult begin_command(GpuStream *stream, uint32_t array_count) {
    const Gpu *gpu = &stream->gpu;
    if (stream->recorded >= GPU_BATCH)
        TRY(change_batch(stream));
    if (stream->recorded == 0) {
        VK_TRY(vkResetDescriptorPool(gpu->device, gpu->descriptor_pool, 0));
        TRY(begin_commands(gpu));
    }
    stream->recorded += 1 + array_count / 16; // many arrays take the room of several commands

    // Left alone, two shaders run at once, and the second reads what the first has yet to write. A
    // barrier reaches back to all earlier commands on the queue, those of other batches too.
    // VK_ACCESS_MEMORY_READ_BIT and its twin would be shorter, but cost twice as much on NVIDIA.
    VkAccessFlags reads =
        VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
    record_barrier(gpu, GPU_STAGES, GPU_WRITES, GPU_STAGES, reads | GPU_WRITES);
    return VK_SUCCESS;
}

// A host array prefers cached memory, which may not be coherent. Then what the host wrote is still
// in the CPU's cache, and a flush, the reverse of an invalidate, must push it out.
static VkResult use_array(const GpuStream *stream, GpuArray *array) {
    TRY(check_stream(stream));
    if (!array || array->device != stream->gpu.device)
        return REFUSE("an array is NULL, or belongs to another stream");
    if (array->data && !array->in_use)
        VK_TRY(vkFlushMappedMemoryRanges(array->device, 1, &array->mapping));
    array->in_use = true;
    return VK_SUCCESS;
}

// Barrier, fence, invalidate. The last batch's fence will do, as batches finish in order.
static VkResult finish_commands(GpuStream *stream) {
    const Gpu *gpu = &stream->gpu;
    if (stream->recorded > 0) {
        stream->recorded = 0;
        record_barrier(gpu, GPU_STAGES, GPU_WRITES, VK_PIPELINE_STAGE_HOST_BIT,
                       VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
        TRY(submit_commands(gpu));
        VK_TRY(vkWaitForFences(gpu->device, 1, &gpu->fence, VK_TRUE, UINT64_MAX));
    }
    // Only the arrays that were used: an invalidate throws away host writes that were not flushed.
    for (GpuArray *array = stream->arrays; array; array = array->next) {
        if (array->data && array->in_use)
            VK_TRY(vkInvalidateMappedMemoryRanges(gpu->device, 1, &array->mapping));
        array->in_use = false;
    }
    return VK_SUCCESS;
}

// Returns with the device idle. A refusal leaves the commands before it sound, so they still run.
static void drain_stream(GpuStream *stream) {
    bool is_sound = stream->failure == VK_SUCCESS || stream->failure == GPU_REFUSED;
    if (!(is_sound && succeeds(stream, finish_commands(stream))) && stream->gpu.device)
        vkDeviceWaitIdle(stream->gpu.device);
}

// Returns the first failure since the last wait. After GPU_REFUSED the stream can be used again.
static inline VkResult gpu_wait(GpuStream *stream) {
    drain_stream(stream);
    VkResult result = check_stream(stream);
    stream->failure = result == GPU_REFUSED ? VK_SUCCESS : result;
    return result;
}

// ================================================================================================
// 3. Arrays and kernels: main.c's steps 3 and 4. The stream lists them, to free what is left.
// ================================================================================================

// Puts a new array at the head of the list, where it is freed even if it is only half made.
static VkResult add_array(GpuStream *stream, size_t size, VkMemoryPropertyFlags required,
                          VkMemoryPropertyFlags preferred) {
    TRY(check_stream(stream));
    if (size == 0 || size > SIZE_MAX - 3)
        return REFUSE("an array cannot have %zu bytes", size);
    GpuArray *array = (GpuArray *)calloc(1, sizeof *array);
    if (!array)
        return check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    array->size = size;
    array->device = stream->gpu.device;
    array->next = stream->arrays;
    stream->arrays = array;
    // The padding is for gpu_zero, which fills whole words. A shader sees the exact size.
    TRY(create_buffer(&stream->gpu, (size + 3) / 4 * 4, required, preferred, &array->buffer));
    array->mapping.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE;
    array->mapping.memory = array->buffer.memory;
    array->mapping.size = VK_WHOLE_SIZE;
    if (required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        VK_TRY(vkMapMemory(array->device, array->buffer.memory, 0, VK_WHOLE_SIZE, 0, &array->data));
    return VK_SUCCESS;
}

// Both kinds start with undefined contents, and are NULL if they could not be made.
static inline GpuArray *gpu_device_array(GpuStream *stream, size_t size) {
    VkResult result = add_array(stream, size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0);
    return succeeds(stream, result) ? stream->arrays : NULL;
}

static inline GpuArray *gpu_host_array(GpuStream *stream, size_t size) {
    VkResult result = add_array(stream, size, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
                                VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    return succeeds(stream, result) ? stream->arrays : NULL;
}

// Commands may still be using the array, so this waits for them first.
static inline void gpu_free_array(GpuStream *stream, GpuArray *array) {
    drain_stream(stream);
    for (GpuArray **link = &stream->arrays; *link; link = &(*link)->next)
        if (*link == array) {
            *link = array->next;
            vkDestroyBuffer(array->device, array->buffer.handle, NULL);
            vkFreeMemory(array->device, array->buffer.memory, NULL);
            free(array);
            return;
        }
}

// Whether the device has the shader's types and subgroup operations. If not, choose another shader.
static inline bool gpu_supports(const GpuStream *stream, const GpuShader *shader) {
    return shader->unmet_need && !shader->unmet_need(stream->gpu.info.capabilities);
}

// Fills in the constants, which settles the workgroup, and compiles the shader.
static VkResult specialise_kernel(GpuKernel *kernel, const GpuConstant *given, uint32_t count) {
    const GpuShader *shader = &kernel->gpu.config.shader;
    VkSpecializationMapEntry entries[GPU_MAX_CONSTANTS + 1];
    uint64_t slots[GPU_MAX_CONSTANTS + 1] = {0};
    VkSpecializationInfo info = {.pMapEntries = entries, .dataSize = sizeof slots, .pData = slots};

    // As in gpu_open, `local_size_x_id = 0` gets the workgroup_size, unless the caller gives one.
    shader->measure(&info, kernel->workgroup);
    bool lacks_size = kernel->workgroup[0] != shader->workgroup_size;
    const GpuConstant size = {0, (double)shader->workgroup_size};
    for (uint32_t i = 0; i < count || lacks_size; i++) {
        GpuConstant c = i < count ? given[i] : size;
        lacks_size = lacks_size && c.id != 0;
        VkSpecializationMapEntry entry = {c.id, 8 * i,
                                          shader->encode_constant(c.id, c.value, &slots[i])};
        if (entry.size == 0)
            return REFUSE("the shader has no constant %u for %g", c.id, c.value);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (entries[earlier].constantID == c.id)
                return REFUSE("constant %u is given twice", c.id);
        entries[info.mapEntryCount++] = entry;
    }
    shader->measure(&info, kernel->workgroup);
    if (!kernel->workgroup[0] || !kernel->workgroup[1] || !kernel->workgroup[2])
        return REFUSE("a workgroup must be at least 1 invocation along each axis");
    return compile_shader(&kernel->gpu, &info);
}

// Like add_array. The shader's header has the list of bindings that main.c writes out by hand.
static VkResult add_kernel(GpuStream *stream, const GpuShader *shader, uint32_t constant_count) {
    TRY(check_stream(stream));
    if (!shader->bindings)
        return REFUSE("a kernel needs a NAME_SHADER from vksquare_add_shader");
    if (constant_count > GPU_MAX_CONSTANTS)
        return REFUSE("a kernel takes at most %d constants", GPU_MAX_CONSTANTS);
    uint32_t storage = 0, uniform = 0;
    for (uint32_t i = 0; i < shader->bindings->bindingCount; i++) {
        VkDescriptorSetLayoutBinding row = shader->bindings->pBindings[i];
        storage += row.descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER && row.descriptorCount;
        uniform += row.descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && row.descriptorCount;
    }
    const VkPhysicalDeviceLimits *max = &stream->gpu.info.properties.limits;
    TRY(check_limit("maxPerStageDescriptorStorageBuffers", max->maxPerStageDescriptorStorageBuffers,
                    storage));
    TRY(check_limit("maxPerStageDescriptorUniformBuffers", max->maxPerStageDescriptorUniformBuffers,
                    uniform));
    TRY(check_limit("maxPerStageResources", max->maxPerStageResources, storage + uniform));
    GpuKernel *kernel = (GpuKernel *)calloc(1, sizeof *kernel);
    if (!kernel)
        return check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    kernel->gpu = stream->gpu;
    kernel->gpu.config.shader = *shader;
    kernel->next = stream->kernels;
    stream->kernels = kernel;
    return create_layouts(&kernel->gpu, shader->bindings);
}

// A constant that is not given keeps the shader's default. NULL if the kernel could not be made.
static inline GpuKernel *gpu_kernel(GpuStream *stream, const GpuShader *shader,
                                    const GpuConstant *constants, uint32_t constant_count) {
    bool made = succeeds(stream, add_kernel(stream, shader, constant_count)) &&
                succeeds(stream, specialise_kernel(stream->kernels, constants, constant_count));
    return made ? stream->kernels : NULL;
}

static inline void gpu_free_kernel(GpuStream *stream, GpuKernel *kernel) {
    drain_stream(stream);
    for (GpuKernel **link = &stream->kernels; *link; link = &(*link)->next)
        if (*link == kernel) {
            *link = kernel->next;
            vkDestroyPipeline(stream->gpu.device, kernel->gpu.pipeline, NULL);
            vkDestroyPipelineLayout(stream->gpu.device, kernel->gpu.pipeline_layout, NULL);
            vkDestroyDescriptorSetLayout(stream->gpu.device, kernel->gpu.set_layout, NULL);
            free(kernel);
            return;
        }
}

// Frees everything, and so waits for the commands that use it. Calling it twice is harmless.
static inline void gpu_disconnect(GpuStream *stream) {
    while (stream->arrays)
        gpu_free_array(stream, stream->arrays);
    while (stream->kernels)
        gpu_free_kernel(stream, stream->kernels);
    if (stream->other.device) {
        vkDestroyFence(stream->other.device, stream->other.fence, NULL);
        vkDestroyCommandPool(stream->other.device, stream->other.command_pool, NULL);
        vkDestroyDescriptorPool(stream->other.device, stream->other.descriptor_pool, NULL);
    }
    gpu_close(&stream->gpu);
    memset(stream, 0, sizeof *stream);
}

// ================================================================================================
// 4. Commands: each is checked in full before any of it is recorded
// ================================================================================================

static inline void gpu_zero(GpuStream *stream, GpuArray *array) {
    if (succeeds(stream, use_array(stream, array)) && succeeds(stream, begin_command(stream, 0)))
        vkCmdFillBuffer(stream->gpu.commands, array->buffer.handle, 0, VK_WHOLE_SIZE, 0);
}

// Copies the first `size` bytes. The arguments are in the order of memcpy's.
static inline void gpu_copy(GpuStream *stream, GpuArray *to, GpuArray *from, size_t size) {
    bool ok = succeeds(stream, use_array(stream, to)) && succeeds(stream, use_array(stream, from));
    // Vulkan allows neither an empty copy nor one onto itself, which would both change nothing.
    VkBufferCopy all = {.size = size};
    if (ok && (size > to->size || size > from->size))
        stream->failure =
            REFUSE("cannot copy %zu bytes from an array of %zu to %zu", size, from->size, to->size);
    else if (ok && size > 0 && to != from && succeeds(stream, begin_command(stream, 0)))
        vkCmdCopyBuffer(stream->gpu.commands, from->buffer.handle, to->buffer.handle, 1, &all);
}

static VkResult check_arguments(const GpuStream *stream, const GpuKernel *kernel,
                                GpuArray *const *arrays, uint32_t count, size_t push_size) {
    TRY(check_stream(stream));
    if (!kernel || kernel->gpu.device != stream->gpu.device)
        return REFUSE("the kernel is NULL, or belongs to another stream");
    const GpuShader *shader = &kernel->gpu.config.shader;
    const VkPhysicalDeviceLimits *limits = &stream->gpu.info.properties.limits;
    if (push_size < shader->push_size)
        return REFUSE("the push struct has %zu bytes, but the shader's has %u", push_size,
                      shader->push_size);
    uint32_t declared = shader->bindings->bindingCount;
    if (count > declared)
        return REFUSE("the launch has %u arrays for %u bindings", count, declared);
    for (uint32_t i = 0; i < declared; i++) {
        if (shader->bindings->pBindings[i].descriptorCount == 0) // the shader never touches it
            continue;
        if (i >= count || !arrays[i])
            return REFUSE("the launch has no array for binding %u", i);
        TRY(use_array(stream, arrays[i]));
        size_t size = arrays[i]->size;
        if (shader->whole_entries(i, size) != size)
            return REFUSE("binding %u has %zu bytes, but whole entries take %" PRIu64, i, size,
                          shader->whole_entries(i, size));
        if (shader->bindings->pBindings[i].descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
            TRY(check_limit("maxUniformBufferRange", limits->maxUniformBufferRange, size));
        TRY(check_limit("maxStorageBufferRange", limits->maxStorageBufferRange, size));
    }
    return VK_SUCCESS;
}

// Binds the kernel and a fresh descriptor set that points at the arrays, and pushes the struct.
static VkResult bind_kernel(const Gpu *gpu, const Gpu *kernel, GpuArray *const *arrays,
                            uint32_t count, const void *push) {
    VkDescriptorSetAllocateInfo set_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = gpu->descriptor_pool,
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &kernel->set_layout};
    VkDescriptorSet set;
    VK_TRY(vkAllocateDescriptorSets(gpu->device, &set_info, &set));
    const VkDescriptorSetLayoutBinding *bindings = kernel->config.shader.bindings->pBindings;
    for (uint32_t i = 0; i < count; i++) {
        if (!arrays[i] || bindings[i].descriptorCount == 0)
            continue;
        VkDescriptorBufferInfo target = {arrays[i]->buffer.handle, 0, arrays[i]->size};
        VkWriteDescriptorSet update = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set,
                                       .dstBinding = i,
                                       .descriptorCount = 1,
                                       .descriptorType = bindings[i].descriptorType,
                                       .pBufferInfo = &target};
        vkUpdateDescriptorSets(gpu->device, 1, &update, 0, NULL);
    }
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline);
    vkCmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline_layout,
                            0, 1, &set, 0, NULL);
    if (kernel->config.shader.push_size > 0)
        vkCmdPushConstants(gpu->commands, kernel->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           kernel->config.shader.push_size, push);
    return VK_SUCCESS;
}

// Runs x by y by z invocations, rounded up to whole workgroups. arrays[i] goes to binding i. The
// list and the push struct are copied, so both may change as soon as this returns.
static inline void gpu_launch(GpuStream *stream, const GpuKernel *kernel, GpuArray *const *arrays,
                              uint32_t array_count, const void *push, size_t push_size, uint32_t x,
                              uint32_t y, uint32_t z) {
    push_size = push ? push_size : 0;
    bool ok = succeeds(stream, check_arguments(stream, kernel, arrays, array_count, push_size));
    const uint32_t *most = stream->gpu.info.properties.limits.maxComputeWorkGroupCount;
    uint32_t groups[3] = {x, y, z};
    for (uint32_t i = 0; ok && i < 3; i++) {
        groups[i] = groups[i] == 0 ? 0 : (groups[i] - 1) / kernel->workgroup[i] + 1;
        ok = succeeds(stream, check_limit("maxComputeWorkGroupCount", most[i], groups[i]));
    }
    ok = ok && succeeds(stream, begin_command(stream, array_count));
    if (ok && succeeds(stream, bind_kernel(&stream->gpu, &kernel->gpu, arrays, array_count, push)))
        vkCmdDispatch(stream->gpu.commands, groups[0], groups[1], groups[2]);
}

#endif // VKSQUARE_KERNELS_H
