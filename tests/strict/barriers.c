// Follows the writes to a buffer through the barriers after them, to see which reach the host.
// A dispatch counts as a possible write to every storage buffer. So that this never blames a
// correct program, a possible write does not undo a release: it may have gone somewhere else.

#include "strict.h"

struct Write {
    Bytes bytes;
    VkFlags64 stage;
    bool is_certain;     // it changed all these bytes, and not just some or none of them
    VkFlags64 available; // the stages that barriers have since put after it
    bool settled;        // a fence or a semaphore has made it available to whatever follows
    bool released;       // a barrier has reached the host, and the next wait completes the way
};

// The stages and accesses of the first synchronization API have the same values in the second.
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

static void apply_barrier(Write *write, const Step *barrier, bool covered) {
    VkFlags64 flushed = expand(barrier->from_stages, 0) & stages_that_write(barrier->from_access);
    VkFlags64 awaited = expand(barrier->from_stages, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT);
    if (!write->settled && !(covered && (write->stage & flushed)) && !(write->available & awaited))
        return;
    write->available |= expand(barrier->to_stages, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT);
    const VkFlags64 reads = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_MEMORY_READ_BIT;
    if (covered && (barrier->to_stages & HOST) && (barrier->to_access & reads))
        write->released = true;
}

static bool are_alike(const Write *a, const Write *b) {
    return a->bytes.first == b->bytes.first && a->bytes.end == b->bytes.end &&
           a->stage == b->stage && a->is_certain == b->is_certain && a->available == b->available &&
           a->settled == b->settled && a->released == b->released;
}

// Forgets the writes that this one replaces, and any that says no more than the one before it.
static void add_write(Buffer *buffer, Write write) {
    const Memory *memory = data_of(buffer->memory);
    if (!memory || !memory->ram.words || buffer->wrongly_bound)
        return;
    if (write.bytes.end > buffer->size)
        write.bytes.end = buffer->size;
    size_t kept = 0;
    for (size_t i = 0; i < buffer->write_count; i++) {
        Write old = buffer->writes[i];
        bool replaced = write.is_certain && write.bytes.first <= old.bytes.first &&
                        old.bytes.end <= write.bytes.end;
        if (!replaced && !(kept > 0 && are_alike(&old, &buffer->writes[kept - 1])))
            buffer->writes[kept++] = old;
    }
    buffer->writes = reallocate(buffer->writes, (kept + 1) * sizeof write);
    buffer->writes[kept] = write;
    buffer->write_count = kept + 1;
}

void apply_step(void *data, const void *context) {
    Buffer *buffer = data;
    const Step *step = context;
    bool is_named = step->buffer == buffer->handle;
    if (step->kind == BARRIER) {
        for (size_t i = 0; i < buffer->write_count; i++)
            apply_barrier(&buffer->writes[i], step, is_named || !step->buffer);
    } else if (step->kind == TRANSFER && is_named) {
        add_write(buffer,
                  (Write){.bytes = step->bytes, .stage = COPIER, .is_certain = step->is_certain});
    } else if (step->kind == DISPATCH && buffer->is_storage) {
        add_write(buffer, (Write){.bytes = {0, buffer->size}, .stage = COMPUTE});
    }
}

void settle(void *data, const void *unused) {
    Buffer *buffer = data;
    for (size_t i = 0; i < buffer->write_count; i++)
        buffer->writes[i].settled = true;
}

// Leaves out the bytes that a write from number `later` on has changed, and has not released.
static void hand_over(const Buffer *buffer, Bytes bytes, size_t later) {
    for (; later < buffer->write_count && bytes.first < bytes.end; later++) {
        const Write *write = &buffer->writes[later];
        if (write->is_certain && !write->released && write->bytes.first < bytes.end &&
            bytes.first < write->bytes.end) {
            hand_over(buffer, (Bytes){bytes.first, write->bytes.first}, later + 1);
            bytes.first = write->bytes.end;
        }
    }
    Memory *memory = data_of(buffer->memory);
    if (memory && bytes.first < bytes.end)
        hand_to_host(memory, (Span){(buffer->offset + bytes.first) / 4,
                                    (buffer->offset + bytes.end + 3) / 4});
}

void hand_over_released(void *data, const void *unused) {
    Buffer *buffer = data;
    size_t kept = 0;
    for (size_t i = 0; i < buffer->write_count; i++) {
        if (buffer->writes[i].released)
            hand_over(buffer, buffer->writes[i].bytes, i + 1);
        else
            buffer->writes[kept++] = buffer->writes[i];
    }
    buffer->write_count = kept;
}
