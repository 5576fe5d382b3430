// Copies from one array to another. Within its own memory, a large GPU does that several times
// faster with a shader than with vkCmdCopyBuffer.

// copy.comp, compiled. Its name does not end in .spv.h, as projects often have git ignore those.
#include "vksq_copy_words.h"

enum {
    VKSQ_COPY_SHARE = 8192,      // the bytes that one workgroup of that shader moves
    VKSQ_LARGE_COPY = 512 << 10, // below this, the shader gains nothing
};

// If this fails, every copy is a plain one, and gpu_disconnect frees what was made.
static void vksq_make_copier(GpuStream *stream) {
    const GpuShader shader = VKSQ_COPY_WORDS_H_SHADER;
    VkspvSettingList settings = {.count = 0};
    VksqPipeline *pipeline = vksq_add_pipeline(stream, &shader);
    if (!pipeline)
        return;
    pipeline->is_optional = true;
    if (vksq_build_pipeline(stream, &shader, &settings, pipeline) == VK_SUCCESS)
        stream->copier = pipeline;
}

// How many bytes the shader should move, from the start. That may be none.
static size_t vksq_size_for_shader(const GpuStream *stream, const GpuArray *to,
                                   const GpuArray *from, size_t size) {
    VkDeviceSize alignment = stream->gpu.info.properties.limits.minStorageBufferOffsetAlignment;
    bool can_bind = to->offset % alignment == 0 && from->offset % alignment == 0;
    bool pays = size >= VKSQ_LARGE_COPY && !to->data && !from->data;
    return stream->copier && can_bind && pays ? size - size % 4 : 0;
}

// It goes in pieces that the device can bind and launch on. They belong to a command that has
// begun, and they share no bytes, so no barrier comes between them.
static VkResult vksq_copy_by_shader(GpuStream *stream, GpuArray *to, GpuArray *from, size_t size) {
    const VkPhysicalDeviceLimits *max = &stream->gpu.info.properties.limits;
    size_t groups = max->maxStorageBufferRange / VKSQ_COPY_SHARE;
    if (groups > max->maxComputeWorkGroupCount[0])
        groups = max->maxComputeWorkGroupCount[0];
    for (size_t done = 0, length = groups * VKSQ_COPY_SHARE; done < size; done += length) {
        if (length > size - done)
            length = size - done;
        if (done > 0) // each further descriptor set takes the room of a command
            VKSQ_TRY(vksq_begin_command(stream, NULL, 0, 0));
        GpuArray pieces[] = {gpu_slice(to, done, length), gpu_slice(from, done, length)};
        VksqAccess accesses[] = {{&pieces[0], true, 0}, {&pieces[1], false, 1}};
        uint32_t words = (uint32_t)(length / 4);
        VKSQ_TRY(vksq_bind_kernel(stream, stream->copier, accesses, 2, &words));
        vkCmdDispatch(stream->commands, (uint32_t)((length - 1) / VKSQ_COPY_SHARE + 1), 1, 1);
    }
    return VK_SUCCESS;
}

static VkResult vksq_queue_copy(GpuStream *stream, GpuArray *to, GpuArray *from, size_t size) {
    VKSQ_TRY(vksq_check_operand(stream, to, "gpu_copy"));
    VKSQ_TRY(vksq_check_operand(stream, from, "gpu_copy"));
    if (size > to->size || size > from->size)
        VKSQ_REFUSE("cannot copy %zu bytes from an array of %zu to %zu", size, from->size,
                    to->size);
    // Vulkan allows neither an empty copy nor one onto itself, which would both change nothing.
    bool is_one_array = to->storage == from->storage;
    if (size == 0 || (is_one_array && to->offset == from->offset))
        return VK_SUCCESS;
    if (is_one_array && to->offset < from->offset + size && from->offset < to->offset + size)
        VKSQ_REFUSE("cannot copy %zu bytes from offset %zu to offset %zu of one array: the parts "
                    "overlap",
                    size, from->offset, to->offset);
    VksqAccess accesses[] = {{.array = to, .writes = true}, {.array = from, .writes = false}};
    VKSQ_TRY(vksq_begin_command(stream, accesses, 2, 0));
    size_t done = vksq_size_for_shader(stream, to, from, size);
    VKSQ_TRY(vksq_copy_by_shader(stream, to, from, done));
    GpuArray rest[] = {gpu_slice(to, done, size - done), gpu_slice(from, done, size - done)};
    vksq_record_copy(stream, &rest[0], &rest[1], size - done);
    return VK_SUCCESS;
}

static inline void gpu_copy(GpuStream *stream, GpuArray *to, GpuArray *from, size_t size) {
    vksq_keep_failure(stream, vksq_queue_copy(stream, to, from, size));
}
