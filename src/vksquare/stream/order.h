// Keeps the order: a barrier wherever data flows from one command to another.

// Left alone, commands may run at once, and in any order. That is fast, and is harmless unless two
// of them share an array and one of the two writes it. That is a race, and there are three kinds,
// which Vulkan calls hazards:
//
//   read after write     the second may read what the first has yet to write
//   write after write    the first one's value may land last
//   write after read     the second may overwrite what the first has yet to read
//
// A barrier holds back all later commands until all earlier ones are done, those of other batches
// too. So barriers cut the commands into phases, and only commands of one phase can collide. Each
// array notes the last phase that read it, and the last that wrote it.

// What one command does to one array. A slice counts as its whole array.
typedef struct VksqAccess {
    const GpuArray *array;
    bool writes;      // and perhaps reads as well
    uint32_t binding; // in a launch
} VksqAccess;

static bool vksq_is_hazard(VksqAccess access, uint64_t phase) {
    bool was_written = access.array->storage->last_written == phase;
    bool was_read = access.array->storage->last_read == phase;
    if (access.writes)
        return was_written || was_read;
    return was_written;
}

static void vksq_keep_order(GpuStream *stream, const VksqAccess *accesses, uint32_t count) {
    bool needs_barrier = stream->phase == stream->closed_phase;
    for (uint32_t i = 0; i < count; i++)
        needs_barrier |= vksq_is_hazard(accesses[i], stream->phase);
    if (needs_barrier) {
        // VK_ACCESS_MEMORY_READ_BIT and _WRITE_BIT are shorter, but cost twice as much on NVIDIA.
        VkAccessFlags reads =
            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
        vksq_record_barrier(stream->commands, VKSQ_STAGES, reads | VKSQ_WRITES);
        stream->phase++;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (accesses[i].writes)
            accesses[i].array->storage->last_written = stream->phase;
        else
            accesses[i].array->storage->last_read = stream->phase;
    }
}

// A host array prefers cached memory, which may not be coherent. Then what the host wrote is still
// in the CPU's cache, and a flush must push it out.
static VkResult vksq_hand_to_device(GpuStream *stream, VksqStorage *storage) {
    if (!storage->whole.data || storage->is_in_use)
        return VK_SUCCESS;
    storage->is_in_use = true;
    storage->next_in_use = stream->in_use;
    stream->in_use = storage;
    return VKSQ_VK_CHECK(vkFlushMappedMemoryRanges(storage->device, 1, &storage->mapping));
}

// Every command starts here. It gets room in a batch, and `staging_size` bytes of that batch's
// staging buffer, and comes after whatever it must. A full batch goes to the device, so the device
// always has work in hand, and the host is never more than two batches ahead.
static VkResult vksq_begin_command(GpuStream *stream, const VksqAccess *accesses, uint32_t count,
                                   size_t staging_size) {
    if (stream->recorded >= VKSQ_BATCH || stream->staged + staging_size > VKSQ_STAGING_SIZE)
        VKSQ_TRY(vksq_submit_batch(stream));
    if (stream->recorded == 0)
        VKSQ_TRY(vksq_start_batch(stream));
    stream->recorded += 1 + count / 16; // many arrays take the room of several commands
    for (uint32_t i = 0; i < count; i++)
        VKSQ_TRY(vksq_hand_to_device(stream, accesses[i].array->storage));
    vksq_keep_order(stream, accesses, count);
    return VK_SUCCESS;
}
