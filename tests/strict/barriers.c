// Follows a buffer's last write through the barriers after it, to see if one reaches the host.
// A dispatch counts as a possible write to every storage buffer. So that this never blames a
// correct program, it does not undo a release: it may have been a write to some other buffer.

#include "strict.h"

// The stages and accesses of the first synchronisation API have the same values in the second.
static const VkFlags64 COMPUTE = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
static const VkFlags64 COPIER = VK_PIPELINE_STAGE_TRANSFER_BIT;
static const VkFlags64 HOST = VK_PIPELINE_STAGE_HOST_BIT;

// ALL_COMMANDS does not include the host. `everything` is the end of the pipe that means all too.
static VkFlags64 expand(VkFlags64 stages, VkFlags64 everything) {
    if (stages & (VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | everything))
        stages |= COMPUTE | COPIER;
    if (stages & (VK_PIPELINE_STAGE_2_COPY_BIT | VK_PIPELINE_STAGE_2_CLEAR_BIT))
        stages |= COPIER;
    return stages;
}

static VkFlags64 stages_that_write(VkFlags64 access) {
    const VkFlags64 any = VK_ACCESS_MEMORY_WRITE_BIT;
    const VkFlags64 shader = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT;
    return (access & (any | shader) ? COMPUTE : 0) |
           (access & (any | VK_ACCESS_TRANSFER_WRITE_BIT) ? COPIER : 0);
}

static void apply_barrier(Buffer *buffer, const Step *barrier) {
    bool covered = !barrier->buffer || barrier->buffer == buffer->handle;
    VkFlags64 flushed = expand(barrier->from_stages, 0) & stages_that_write(barrier->from_access);
    VkFlags64 awaited = expand(barrier->from_stages, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT);
    if (!(covered && (buffer->writers & flushed)) && !(buffer->available & awaited))
        return;
    buffer->available |= expand(barrier->to_stages, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT);
    const VkFlags64 reads = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_MEMORY_READ_BIT;
    if (covered && (barrier->to_stages & HOST) && (barrier->to_access & reads))
        buffer->released = true;
}

void apply_step(void *data, const void *context) {
    Buffer *buffer = data;
    const Step *step = context;
    if (step->kind == BARRIER) {
        apply_barrier(buffer, step);
    } else if (step->kind == TRANSFER && step->buffer == buffer->handle) {
        buffer->writers = COPIER;
        buffer->available = 0;
        buffer->released = false;
    } else if (step->kind == DISPATCH && buffer->is_storage) {
        buffer->writers |= COMPUTE;
    }
}

void hand_over_if_released(void *data, const void *unused) {
    Buffer *buffer = data;
    Memory *memory = data_of(buffer->memory);
    if (!buffer->released)
        return;
    if (memory && !buffer->wrongly_bound)
        hand_to_host(memory, (Span){buffer->offset / 4, (buffer->offset + buffer->size + 3) / 4});
    buffer->writers = buffer->available = 0;
    buffer->released = false;
}
