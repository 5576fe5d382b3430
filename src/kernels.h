// The second lesson: several kernels, on data that stays on the device.
// From vksquare 1.4.1.
// SPDX-License-Identifier: MIT-0
//
// gpu_run sends its data across the bus and back for every call, and that trip takes far longer
// than most shaders do. Work pays on a GPU when the data goes over once, many shaders run on it,
// and only the answer comes back:
//
//   your memory --write--> device array --launch--> ... --launch--> device array --read--> yours
//
//   gpu_connect(&stream, NULL);                         // then make arrays and kernels
//   gpu_write(&stream, plate, cells, size);
//   for (...) gpu_launch(&stream, step, ...);           // these only queue the work
//   if (gpu_read(&stream, cells, plate, size) == VK_SUCCESS) ...
//   gpu_disconnect(&stream);                            // frees whatever is left
//
// There are two rules. First, commands take effect in order. A failure is remembered, and what
// follows is skipped, until gpu_read or gpu_wait returns it.
//
// The second is for a host array, which you fill and read in place to save a copy. From a command
// that names it, or a slice of it, until the next wait, the host must leave it all alone.
//
// Read main.c first. This file is made of its steps, and adds what it takes to keep those rules.

#ifndef VKSQUARE_KERNELS_H
#define VKSQUARE_KERNELS_H

#ifndef VKSQUARE_NO_MAIN
#define VKSQUARE_NO_MAIN
#endif
#include "main.c"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// As in main.c, a field that we leave out is zero on purpose.
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

enum {
    // Commands go to the device in batches of this many. Fewer would keep the host busy submitting,
    // and more would keep the device waiting for the first of them.
    GPU_BATCH = 64,
    GPU_STAGING_SIZE = 1 << 20, // gpu_write and gpu_read move their bytes in pieces this large
    GPU_SMALL_WRITE = 4096,     // but a write of up to this many bytes may skip the staging
    GPU_MAX_CONSTANTS = 64,
    GPU_MAX_BINDINGS = 1024,
};

// A stage mask of the pipeline stages that our commands run in, and an access mask of their writes.
enum { GPU_STAGES = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT };
enum { GPU_WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT };

// More of what vksquare_add_shader found out. As with GpuFacts, a shader's header defines these
// too, so they must never change.
#ifndef VKSQUARE_INTERFACE
#define VKSQUARE_INTERFACE
typedef struct GpuBinding {
    VkDescriptorType type;
    bool is_used, is_read, is_written; // the last two are false only where that is certain
} GpuBinding;

typedef struct GpuInterface {
    const GpuBinding *bindings; // by number
    uint32_t binding_count;
    const char *doubled;       // what to say of two buffers that share a binding, or NULL
    bool takes_workgroup_size; // as constant 0
    // The bytes that a binding must have, and the next size from `size` up that is whole entries.
    uint64_t (*least_size)(const VkSpecializationInfo *constants, uint32_t binding);
    uint64_t (*next_size)(uint32_t binding, uint64_t size);
    // Stores a constant in its declared type. Returns the size, or 0 if it can have no such value.
    size_t (*encode_constant)(uint32_t id, double value, void *bytes);
} GpuInterface;
#endif

// Some bytes for a command to work on: a whole array, or a slice of one.
typedef struct GpuArray {
    void *data;  // for the caller: where a host array is mapped. NULL for a device array
    size_t size; // for the caller: in bytes
    struct GpuStorage *storage;
    size_t offset;   // into the storage
    bool is_outside; // a slice that does not fit in the `room` bytes that it was cut from
    size_t room;
} GpuArray;

// The stream lists its arrays and its kernels, to free what is left at the end.
typedef struct GpuLink {
    struct GpuLink *next, *previous;
} GpuLink;

// What an array and all its slices share.
typedef struct GpuStorage {
    GpuLink link;
    GpuArray whole;
    VkDevice device;
    GpuBuffer buffer;
    VkMappedMemoryRange mapping;
    uint64_t last_read, last_written; // as the stream's `phase`, or 0 for never
    bool is_in_use;                   // a host array that a command has named since the last wait
    struct GpuStorage *next_in_use;
} GpuStorage;

// A specialization constant. The value is converted to the type that the shader declares.
typedef struct GpuConstant {
    uint32_t id;
    double value;
} GpuConstant;

typedef struct GpuKernel {
    GpuLink link;
    uint32_t workgroup[3]; // for the caller: its size in invocations, once specialized
    uint64_t launches;     // for the caller: how many launches gpu_profile has timed
    double seconds;        // for the caller: and how long the device took for them
    VkDevice device;
    GpuPipeline pipeline;
    const GpuFacts *facts;
    uint32_t push_size;
    uint64_t *least_sizes; // by binding
    bool told_of_bindings, told_of_unwritten;
} GpuKernel;

// A batch cannot be touched while it runs, nor can what its commands refer to. So there are two
// sets of all that: the host fills one while the device runs the other. This is double buffering,
// with up to two batches in flight.
typedef struct GpuSubmission {
    GpuBatch batch;
    VkDescriptorPool descriptor_pool;
    GpuArray *staging; // the staging buffer of gpu_write and gpu_read, made at first use
    bool is_running;
    VkQueryPool timestamps;      // two for each timed launch, also made at first use
    GpuKernel *timed[GPU_BATCH]; // whose launches those are
    uint32_t timed_count;
} GpuSubmission;

// Never copy a stream: two of them would record into the same command buffers. Pass a pointer.
typedef struct GpuStream {
    struct {
        GpuInfo info;
    } gpu; // for the caller: gpu.info describes the device
    GpuInstance instance;
    VkDevice device;
    VkQueue queue;
    GpuFeature features[GPU_MAX_FEATURES];
    GpuSubmission submissions[2];
    uint32_t current;         // the one that is being filled
    VkCommandBuffer commands; // its command buffer
    const GpuKernel *bound;   // the last that was launched in it
    uint32_t recorded;        // how much of its batch is taken
    size_t staged;            // and of its staging buffer
    uint64_t phase;           // goes up by one at each barrier
    GpuLink *arrays, *kernels;
    uint32_t array_count;
    GpuStorage *in_use;
    uint32_t clock_bits; // how wide the device's timestamps are, or 0 if it has none
    bool is_timing;
    uint64_t closed_phase; // one that no further command may join
    VkResult failure;
} GpuStream;

// Where main.c passes a failure up, the functions that a program calls keep it for gpu_wait.
static void keep_failure(GpuStream *stream, VkResult result) {
    if (result != VK_SUCCESS)
        stream->failure = result;
}

static VkResult check_stream(const GpuStream *stream) {
    GPU_TRY(stream->failure);
    if (!stream->submissions[1].batch.fence) // the last thing that gpu_connect makes
        GPU_REFUSE("the stream is not connected");
    return VK_SUCCESS;
}

// ================================================================================================
// 1. Connecting: main.c's steps 1, 2 and 5
// ================================================================================================

// Like create_device, but with more of the optional features on. It is in the appendix.
static VkResult create_device_with_extras(GpuStream *stream);

// A family that computes but cannot draw runs a long chain of launches faster on NVIDIA's GPUs.
static void choose_family(GpuStream *stream) {
    GpuInfo *info = &stream->gpu.info;
    VkQueueFamilyProperties families[GPU_MAX_FAMILIES];
    uint32_t count = GPU_MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(info->handle, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        VkQueueFlags flags = families[i].queueFlags;
        if ((flags & VK_QUEUE_COMPUTE_BIT) && !(flags & VK_QUEUE_GRAPHICS_BIT))
            info->family = (int32_t)i;
    }
    stream->clock_bits = families[info->family].timestampValidBits;
}

// Each launch gets a descriptor set of its own, as one that is in use cannot be changed. The pool
// holds 16 arrays for each command, and the most that one last launch can have.
static VkResult create_submission(VkDevice device, int32_t family, GpuSubmission *submission) {
    const uint32_t count = 16 * GPU_BATCH + GPU_MAX_BINDINGS;
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count},
                                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count}};
    VkDescriptorPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .maxSets = GPU_BATCH,
                                            .poolSizeCount = 2,
                                            .pPoolSizes = sizes};
    VkDescriptorPool pool;
    GPU_VK_TRY(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
    submission->descriptor_pool = pool;
    return create_batch(device, family, &submission->batch);
}

static VkResult connect_stream(GpuStream *stream, const char *wanted) {
    GpuInfo *info = &stream->gpu.info;
    GPU_TRY(create_instance(&stream->instance));
    GPU_TRY(pick_device(&stream->instance, wanted, info));
    choose_family(stream);
    GPU_TRY(create_device_with_extras(stream));
    GPU_TRY(create_submission(stream->device, info->family, &stream->submissions[0]));
    return create_submission(stream->device, info->family, &stream->submissions[1]);
}

// `device` is as in a GpuConfig. Call gpu_disconnect afterwards, whatever the result.
static inline VkResult gpu_connect(GpuStream *stream, const char *device) {
    memset(stream, 0, sizeof *stream);
    stream->phase = 1;
    stream->failure = connect_stream(stream, device);
    return stream->failure;
}

// ================================================================================================
// 2. Submitting and waiting: double buffering, and main.c's step 6
// ================================================================================================

// Hands the batch to the device, and starts on the other.
static VkResult submit_current(GpuStream *stream) {
    GpuSubmission *submission = &stream->submissions[stream->current];
    const GpuArray *staging = submission->staging;
    if (stream->staged > 0)
        GPU_VK_TRY(vkFlushMappedMemoryRanges(stream->device, 1, &staging->storage->mapping));
    GPU_TRY(submit_commands(stream->device, stream->queue, &submission->batch));
    submission->is_running = true;
    stream->current = 1 - stream->current;
    stream->recorded = 0;
    stream->staged = 0;
    return VK_SUCCESS;
}

// The same for a batch that may be the last before a wait, and so ends in the barrier to the host.
static VkResult submit_for_host(GpuStream *stream) {
    if (stream->recorded == 0)
        return VK_SUCCESS;
    record_barrier(stream->commands, GPU_STAGES, GPU_WRITES, VK_PIPELINE_STAGE_HOST_BIT,
                   VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
    return submit_current(stream);
}

// For gpu_profile, in part 7.
static VkResult collect_times(const GpuStream *stream, GpuSubmission *submission);

// A thread that sleeps on a fence takes longer to wake than a small launch takes to run. So we poll
// for about half a millisecond first, unless the device is the CPU, and needs the core itself. A
// wait with a timeout of 0 is a poll, and on NVIDIA is a little quicker than vkGetFenceStatus.
static VkResult wait_for_submission(const GpuStream *stream, GpuSubmission *submission) {
    if (!submission->is_running)
        return VK_SUCCESS;
    submission->is_running = false;
    bool is_cpu = stream->gpu.info.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    VkResult result = VK_TIMEOUT;
    for (uint32_t polls = is_cpu ? 0 : 400; polls > 0 && result == VK_TIMEOUT; polls--)
        result = vkWaitForFences(stream->device, 1, &submission->batch.fence, VK_TRUE, 0);
    if (result == VK_TIMEOUT)
        result = vkWaitForFences(stream->device, 1, &submission->batch.fence, VK_TRUE, UINT64_MAX);
    GPU_TRY(check_call(result, "vkWaitForFences"));
    return collect_times(stream, submission);
}

// Barrier, fence, invalidate.
static VkResult finish_commands(GpuStream *stream) {
    GPU_TRY(submit_for_host(stream));
    // The one that would be filled next is the older of the two.
    GPU_TRY(wait_for_submission(stream, &stream->submissions[stream->current]));
    GPU_TRY(wait_for_submission(stream, &stream->submissions[1 - stream->current]));
    stream->phase++; // no later command can overlap these, so this is as good as a barrier

    // Only the arrays that were used: an invalidate throws away host writes that were not flushed.
    for (; stream->in_use; stream->in_use = stream->in_use->next_in_use) {
        stream->in_use->is_in_use = false;
        GPU_VK_TRY(vkInvalidateMappedMemoryRanges(stream->device, 1, &stream->in_use->mapping));
    }
    return VK_SUCCESS;
}

// After a refusal, the commands before it still run, and the stream can be used again. After any
// other failure, all that can be done with the stream is to disconnect it.
static bool is_stream_sound(const GpuStream *stream) {
    return stream->failure == VK_SUCCESS || stream->failure == GPU_REFUSED;
}

// Returns with the device idle.
static void drain_stream(GpuStream *stream) {
    if (is_stream_sound(stream))
        keep_failure(stream, finish_commands(stream));
    if (!is_stream_sound(stream) && stream->device)
        vkDeviceWaitIdle(stream->device);
}

// Starts what is queued, so that the host can do something else meanwhile.
static inline void gpu_submit(GpuStream *stream) {
    if (is_stream_sound(stream))
        keep_failure(stream, submit_for_host(stream));
}

// Returns the first failure since the last wait. After GPU_REFUSED the stream can be used again.
static inline VkResult gpu_wait(GpuStream *stream) {
    drain_stream(stream);
    VkResult result = check_stream(stream);
    stream->failure = result == GPU_REFUSED ? VK_SUCCESS : result;
    return result;
}

// ================================================================================================
// 3. Keeping the order: a pipeline barrier wherever data flows from one command to another
// ================================================================================================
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
typedef struct GpuAccess {
    const GpuArray *array;
    bool writes;      // and perhaps reads as well
    uint32_t binding; // in a launch
} GpuAccess;

static bool is_hazard(GpuAccess access, uint64_t phase) {
    bool was_written = access.array->storage->last_written == phase;
    bool was_read = access.array->storage->last_read == phase;
    if (access.writes)
        return was_written || was_read;
    return was_written;
}

static void keep_order(GpuStream *stream, const GpuAccess *accesses, uint32_t count) {
    bool needs_barrier = stream->phase == stream->closed_phase;
    for (uint32_t i = 0; i < count; i++)
        needs_barrier |= is_hazard(accesses[i], stream->phase);
    if (needs_barrier) {
        // VK_ACCESS_MEMORY_READ_BIT and _WRITE_BIT are shorter, but cost twice as much on NVIDIA.
        VkAccessFlags reads =
            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
        record_barrier(stream->commands, GPU_STAGES, GPU_WRITES, GPU_STAGES, reads | GPU_WRITES);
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
// in the CPU's cache, and a flush, the reverse of an invalidate, must push it out.
static VkResult hand_to_device(GpuStream *stream, GpuStorage *storage) {
    if (!storage->whole.data || storage->is_in_use)
        return VK_SUCCESS;
    storage->is_in_use = true;
    storage->next_in_use = stream->in_use;
    stream->in_use = storage;
    return GPU_VK_CHECK(vkFlushMappedMemoryRanges(storage->device, 1, &storage->mapping));
}

// Every command starts here. It gets room in a batch, and `staging_size` bytes of that batch's
// staging buffer, and comes after whatever it must. A full batch goes to the device, so the device
// always has work in hand, and the host is never more than two batches ahead.
static VkResult begin_command(GpuStream *stream, const GpuAccess *accesses, uint32_t count,
                              size_t staging_size) {
    if (stream->recorded >= GPU_BATCH || stream->staged + staging_size > GPU_STAGING_SIZE)
        GPU_TRY(submit_current(stream));
    if (stream->recorded == 0) {
        GpuSubmission *submission = &stream->submissions[stream->current];
        GPU_TRY(wait_for_submission(stream, submission));
        GPU_VK_TRY(vkResetDescriptorPool(stream->device, submission->descriptor_pool, 0));
        GPU_TRY(begin_commands(stream->device, &submission->batch));
        stream->commands = submission->batch.commands;
        stream->bound = NULL;
    }
    stream->recorded += 1 + count / 16; // many arrays take the room of several commands
    for (uint32_t i = 0; i < count; i++)
        GPU_TRY(hand_to_device(stream, accesses[i].array->storage));
    keep_order(stream, accesses, count);
    return VK_SUCCESS;
}

// ================================================================================================
// 4. Arrays: main.c's step 3
// ================================================================================================

static void add_link(GpuLink **list, GpuLink *link) {
    link->next = *list;
    if (*list)
        (*list)->previous = link;
    *list = link;
}

static void remove_link(GpuLink **list, const GpuLink *link) {
    if (link->next)
        link->next->previous = link->previous;
    if (link == *list)
        *list = link->next;
    else
        link->previous->next = link->next;
}

static void destroy_storage(GpuStream *stream, GpuStorage *storage) {
    remove_link(&stream->arrays, &storage->link);
    stream->array_count--;
    destroy_buffer(storage->device, &storage->buffer);
    free(storage);
}

static VkResult allocate_storage(const GpuInfo *info, GpuStorage *storage,
                                 VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred) {
    // The padding is for gpu_zero, which fills whole words. A shader sees the exact size.
    VkDeviceSize padded = (storage->whole.size + 3) / 4 * 4;
    GPU_TRY(create_buffer(storage->device, info, padded, required, preferred, &storage->buffer));
    storage->mapping.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE;
    storage->mapping.memory = storage->buffer.memory;
    storage->mapping.size = VK_WHOLE_SIZE;
    if (required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        GPU_VK_TRY(vkMapMemory(storage->device, storage->buffer.memory, 0, VK_WHOLE_SIZE, 0,
                               &storage->whole.data));
    return VK_SUCCESS;
}

static VkResult add_array(GpuStream *stream, size_t size, VkMemoryPropertyFlags required,
                          VkMemoryPropertyFlags preferred, GpuArray **array) {
    GPU_TRY(check_stream(stream));
    if (size == 0 || size > SIZE_MAX - 3)
        GPU_REFUSE("an array cannot have %zu bytes", size);
    uint32_t most = stream->gpu.info.properties.limits.maxMemoryAllocationCount;
    GPU_TRY(check_limit("maxMemoryAllocationCount", most, stream->array_count + 1ULL,
                        "the arrays: make fewer, and cut them with gpu_slice"));
    GpuStorage *storage = (GpuStorage *)calloc(1, sizeof *storage);
    if (!storage)
        return check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    storage->whole.size = size;
    storage->whole.storage = storage;
    storage->device = stream->device;
    add_link(&stream->arrays, &storage->link);
    stream->array_count++;

    VkResult result = allocate_storage(&stream->gpu.info, storage, required, preferred);
    if (result == VK_SUCCESS)
        *array = &storage->whole;
    else
        destroy_storage(stream, storage);
    return result;
}

// Both kinds start with undefined contents, and are NULL if they could not be made.
static inline GpuArray *gpu_device_array(GpuStream *stream, size_t size) {
    GpuArray *array = NULL;
    keep_failure(stream, add_array(stream, size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0, &array));
    return array;
}

static inline GpuArray *gpu_host_array(GpuStream *stream, size_t size) {
    GpuArray *array = NULL;
    keep_failure(stream, add_array(stream, size, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
                                   VK_MEMORY_PROPERTY_HOST_CACHED_BIT, &array));
    return array;
}

// Commands may still be using the array, so this waits for them first. A slice has nothing to free.
static inline void gpu_free_array(GpuStream *stream, GpuArray *array) {
    drain_stream(stream);
    GpuStorage *storage = stream->arrays && array ? array->storage : NULL;
    if (storage && array == &storage->whole && storage->device == stream->device)
        destroy_storage(stream, storage);
}

// A view of `size` bytes, from `offset` on. One that is out of range is refused where it is used.
static inline GpuArray gpu_slice(GpuArray *array, size_t offset, size_t size) {
    GpuArray slice = {.size = size, .offset = offset};
    if (!array)
        return slice;
    if (array->is_outside)
        return *array;
    slice.storage = array->storage;
    slice.room = array->size;
    slice.is_outside = offset > array->size || size > array->size - offset;
    if (!slice.is_outside) {
        slice.offset += array->offset;
        slice.data = array->data ? (char *)array->data + offset : NULL;
    }
    return slice;
}

static VkResult check_operand(const GpuStream *stream, const GpuArray *array, const char *user) {
    GPU_TRY(check_stream(stream));
    if (!array || !array->storage)
        GPU_REFUSE("%s: an array is NULL, or a slice of NULL", user);
    if (array->storage->device != stream->device)
        GPU_REFUSE("%s: an array belongs to another stream", user);
    if (array->is_outside)
        GPU_REFUSE("%s: a slice of %zu bytes at offset %zu is out of range: it was cut from %zu "
                   "bytes",
                   user, array->size, array->offset, array->room);
    return VK_SUCCESS;
}

// ================================================================================================
// 5. Kernels: main.c's step 4
// ================================================================================================

// Whether the device has all that the shader uses. If not, choose another shader.
static inline bool gpu_supports(const GpuStream *stream, const GpuShader *shader) {
    return shader->facts &&
           !lacks_something(&stream->gpu.info, stream->features, "", shader, NULL, 0);
}

// Specialization constants as Vulkan takes them: a table that says where each lies in some bytes.
typedef struct GpuConstantTable {
    VkSpecializationMapEntry entries[GPU_MAX_CONSTANTS + 1];
    uint64_t values[GPU_MAX_CONSTANTS + 1];
    uint32_t count;
} GpuConstantTable;

static bool has_constant(const GpuConstantTable *table, uint32_t id) {
    for (uint32_t i = 0; i < table->count; i++)
        if (table->entries[i].constantID == id)
            return true;
    return false;
}

// To learn why a value was not taken, try 0. It is written out for any constant that exists, and
// has a size unless that is a 16-bit float.
static VkResult refuse_constant(const GpuFacts *facts, uint32_t id, double value) {
    uint64_t bytes = UINT64_MAX;
    size_t size = facts->for_kernels->encode_constant(id, 0, &bytes);
    if (bytes == UINT64_MAX)
        GPU_REFUSE("%s: the shader has no constant %u", facts->name, id);
    if (size == 0)
        GPU_REFUSE("%s: constant %u is a 16-bit float, which cannot be given", facts->name, id);
    GPU_REFUSE("%s: the type of constant %u cannot hold %.15g", facts->name, id, value);
}

static VkResult add_constant(GpuConstantTable *table, const GpuFacts *facts, uint32_t id,
                             double value) {
    if (has_constant(table, id))
        GPU_REFUSE("%s: constant %u is given twice", facts->name, id);
    size_t size = facts->for_kernels->encode_constant(id, value, &table->values[table->count]);
    if (size == 0)
        return refuse_constant(facts, id, value);
    VkSpecializationMapEntry entry = {id, table->count * (uint32_t)sizeof(uint64_t), size};
    table->entries[table->count++] = entry;
    return VK_SUCCESS;
}

// The shader's header has the list of bindings that main.c writes out by hand.
static VkResult lay_out_kernel(const VkPhysicalDeviceLimits *max, GpuKernel *kernel) {
    const GpuInterface *shader = kernel->facts->for_kernels;
    VkDescriptorSetLayoutBinding rows[GPU_MAX_BINDINGS];
    uint32_t count = 0;
    uint32_t uniforms = 0;
    for (uint32_t i = 0; i < shader->binding_count; i++) {
        VkDescriptorSetLayoutBinding row = {i, shader->bindings[i].type, 1,
                                            VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        if (shader->bindings[i].is_used) {
            rows[count++] = row;
            if (row.descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
                uniforms++;
        }
    }
    const char *name = kernel->facts->name;
    GPU_TRY(check_limit("maxPerStageDescriptorStorageBuffers",
                        max->maxPerStageDescriptorStorageBuffers, count - uniforms, name));
    GPU_TRY(check_limit("maxPerStageDescriptorUniformBuffers",
                        max->maxPerStageDescriptorUniformBuffers, uniforms, name));
    GPU_TRY(check_limit("maxPerStageResources", max->maxPerStageResources, count, name));
    uint32_t push_size = kernel->push_size > 0 ? kernel->push_size : 4; // a range cannot be empty
    return create_layouts(kernel->device, rows, count, push_size, &kernel->pipeline);
}

// Fills in the constants, which settles the workgroup and the other sizes, and compiles the shader.
static VkResult specialize_kernel(const VkPhysicalDeviceLimits *limits, const GpuShader *shader,
                                  const GpuConstant *given, uint32_t count, GpuKernel *kernel) {
    const GpuFacts *facts = shader->facts;
    GpuConstantTable table = {.count = 0};
    for (uint32_t i = 0; i < count; i++)
        GPU_TRY(add_constant(&table, facts, given[i].id, given[i].value));
    // As in gpu_open, `local_size_x_id = 0` gets the workgroup_size, unless the caller gives one.
    if (facts->for_kernels->takes_workgroup_size && !has_constant(&table, 0))
        GPU_TRY(add_constant(&table, facts, 0, shader->workgroup_size));
    VkSpecializationInfo constants = {table.count, table.entries, sizeof table.values,
                                      table.values};

    GpuSizes sizes = facts->measure(&constants);
    GPU_TRY(check_sizes(limits, &sizes, facts->name));
    memcpy(kernel->workgroup, sizes.workgroup, sizeof sizes.workgroup);
    kernel->push_size = (uint32_t)sizes.push;
    uint32_t binding_count = facts->for_kernels->binding_count;
    kernel->least_sizes = (uint64_t *)calloc(binding_count + 1, sizeof(uint64_t));
    if (!kernel->least_sizes)
        return check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    for (uint32_t i = 0; i < binding_count; i++)
        kernel->least_sizes[i] = facts->for_kernels->least_size(&constants, i);

    GPU_TRY(lay_out_kernel(limits, kernel));
    return compile_shader(kernel->device, shader, &constants, &kernel->pipeline);
}

static void destroy_kernel(GpuStream *stream, GpuKernel *kernel) {
    remove_link(&stream->kernels, &kernel->link);
    destroy_pipeline(kernel->device, &kernel->pipeline);
    free(kernel->least_sizes);
    free(kernel);
}

static VkResult add_kernel(GpuStream *stream, const GpuShader *shader, const GpuConstant *constants,
                           uint32_t count, GpuKernel **made) {
    GPU_TRY(check_stream(stream));
    const GpuFacts *facts = shader->facts;
    if (!facts)
        GPU_REFUSE("a kernel needs a NAME_SHADER from vksquare_add_shader");
    if (count > GPU_MAX_CONSTANTS)
        GPU_REFUSE("%s: a kernel takes at most %d constants", facts->name, GPU_MAX_CONSTANTS);
    char need[512];
    const char *left_off = "vksquare does not switch on";
    if (lacks_something(&stream->gpu.info, stream->features, left_off, shader, need, sizeof need))
        GPU_REFUSE("%s needs %s", facts->name, need);
    GpuKernel *kernel = (GpuKernel *)calloc(1, sizeof *kernel);
    if (!kernel)
        return check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    kernel->device = stream->device;
    kernel->facts = facts;
    add_link(&stream->kernels, &kernel->link);

    VkResult result =
        specialize_kernel(&stream->gpu.info.properties.limits, shader, constants, count, kernel);
    if (result != VK_SUCCESS) {
        destroy_kernel(stream, kernel);
        return result;
    }
    if (facts->binding_doubt) {
        report(VK_SUCCESS, "%s: warning: %s", facts->name, facts->binding_doubt);
        kernel->told_of_bindings = true;
    }
    *made = kernel;
    return VK_SUCCESS;
}

// A constant that is not given keeps the shader's default. NULL if the kernel could not be made.
static inline GpuKernel *gpu_kernel(GpuStream *stream, const GpuShader *shader,
                                    const GpuConstant *constants, uint32_t constant_count) {
    GpuKernel *kernel = NULL;
    keep_failure(stream, add_kernel(stream, shader, constants, constant_count, &kernel));
    return kernel;
}

static inline void gpu_free_kernel(GpuStream *stream, GpuKernel *kernel) {
    drain_stream(stream);
    if (stream->kernels && kernel && kernel->device == stream->device)
        destroy_kernel(stream, kernel);
}

// Frees everything, and so waits for the commands that use it. Calling it twice is harmless.
static inline void gpu_disconnect(GpuStream *stream) {
    drain_stream(stream);
    while (stream->arrays)
        destroy_storage(stream, (GpuStorage *)stream->arrays); // the link is its first member
    while (stream->kernels)
        destroy_kernel(stream, (GpuKernel *)stream->kernels);
    VkDevice device = stream->device;
    if (device) {
        for (uint32_t i = 0; i < 2; i++) {
            destroy_batch(device, &stream->submissions[i].batch);
            vkDestroyDescriptorPool(device, stream->submissions[i].descriptor_pool, NULL);
            vkDestroyQueryPool(device, stream->submissions[i].timestamps, NULL);
        }
        vkDestroyDevice(device, NULL);
    }
    if (stream->instance.handle)
        vkDestroyInstance(stream->instance.handle, NULL);
    memset(stream, 0, sizeof *stream);
}

// ================================================================================================
// 6. Commands: each is checked in full before any of it is recorded
// ================================================================================================

static VkResult queue_zero(GpuStream *stream, const GpuArray *array) {
    GPU_TRY(check_operand(stream, array, "gpu_zero"));
    // Vulkan fills whole words. Only at the very end is there padding to take the rest of one.
    bool is_at_end = array->offset + array->size == array->storage->whole.size;
    if (array->offset % 4 != 0 || (array->size % 4 != 0 && !is_at_end))
        GPU_REFUSE("gpu_zero: a slice of %zu bytes at offset %zu is misaligned: both must be "
                   "multiples of 4",
                   array->size, array->offset);
    if (array->size == 0)
        return VK_SUCCESS;
    GpuAccess access = {.array = array, .writes = true};
    GPU_TRY(begin_command(stream, &access, 1, 0));
    vkCmdFillBuffer(stream->commands, array->storage->buffer.handle, array->offset,
                    (array->size + 3) / 4 * 4, 0);
    return VK_SUCCESS;
}

static inline void gpu_zero(GpuStream *stream, GpuArray *array) {
    keep_failure(stream, queue_zero(stream, array));
}

// Lavapipe crashes on a region of 2 GiB, so a large copy goes as several.
static void record_copy(const GpuStream *stream, const GpuArray *to, const GpuArray *from,
                        size_t size) {
    const VkDeviceSize most = 1 << 30;
    for (VkDeviceSize done = 0; done < size; done += most) {
        VkBufferCopy region = {.srcOffset = from->offset + done,
                               .dstOffset = to->offset + done,
                               .size = size - done < most ? size - done : most};
        vkCmdCopyBuffer(stream->commands, from->storage->buffer.handle, to->storage->buffer.handle,
                        1, &region);
    }
}

static VkResult queue_copy(GpuStream *stream, const GpuArray *to, const GpuArray *from,
                           size_t size) {
    GPU_TRY(check_operand(stream, to, "gpu_copy"));
    GPU_TRY(check_operand(stream, from, "gpu_copy"));
    if (size > to->size || size > from->size)
        GPU_REFUSE("cannot copy %zu bytes from an array of %zu to %zu", size, from->size, to->size);
    // Vulkan allows neither an empty copy nor one onto itself, which would both change nothing.
    bool is_one_array = to->storage == from->storage;
    if (size == 0 || (is_one_array && to->offset == from->offset))
        return VK_SUCCESS;
    if (is_one_array && to->offset < from->offset + size && from->offset < to->offset + size)
        GPU_REFUSE("cannot copy %zu bytes from offset %zu to offset %zu of one array: the parts "
                   "overlap",
                   size, from->offset, to->offset);
    GpuAccess accesses[] = {{.array = to, .writes = true}, {.array = from, .writes = false}};
    GPU_TRY(begin_command(stream, accesses, 2, 0));
    record_copy(stream, to, from, size);
    return VK_SUCCESS;
}

// Copies the first `size` bytes. The arguments, here and below, are in the order of memcpy's.
static inline void gpu_copy(GpuStream *stream, GpuArray *to, GpuArray *from, size_t size) {
    keep_failure(stream, queue_copy(stream, to, from, size));
}

// A memcpy for one piece of a transfer of `total` bytes. It is in the appendix.
static void copy_piece(char *to, const char *from, size_t size, size_t total);

static VkResult check_transfer(const GpuStream *stream, const GpuArray *array, const void *memory,
                               size_t size, const char *user) {
    GPU_TRY(check_operand(stream, array, user));
    if (size > array->size)
        GPU_REFUSE("%s: %zu bytes are asked for, but the array has %zu", user, size, array->size);
    if (size > 0 && !memory)
        GPU_REFUSE("%s: the pointer is NULL", user);
    return VK_SUCCESS;
}

// The device cannot reach the caller's memory. So the bytes pass through the two staging buffers,
// a piece at a time: the host copies one piece while the device copies another. This begins the
// command that moves the next piece of the `left` bytes, and sets its place in staging.
static VkResult begin_piece(GpuStream *stream, GpuAccess access, size_t left, GpuArray *piece) {
    for (uint32_t i = 0; i < 2; i++)
        if (!stream->submissions[i].staging)
            stream->submissions[i].staging = gpu_host_array(stream, GPU_STAGING_SIZE);
    GPU_TRY(stream->failure);

    size_t size = left < GPU_STAGING_SIZE ? left : (size_t)GPU_STAGING_SIZE;
    GPU_TRY(begin_command(stream, &access, 1, size));
    const GpuArray *staging = stream->submissions[stream->current].staging;
    GpuArray place = {.data = (char *)staging->data + stream->staged,
                      .size = size,
                      .storage = staging->storage,
                      .offset = stream->staged};
    *piece = place;
    stream->staged += (size + 15) / 16 * 16; // aligned copies are the faster ones
    return VK_SUCCESS;
}

static VkResult queue_write(GpuStream *stream, GpuArray *to, const char *from, size_t size) {
    GPU_TRY(check_transfer(stream, to, from, size, "gpu_write"));
    GpuAccess access = {.array = to, .writes = true};
    // A few whole words can travel in the command buffer itself, which is quicker than a copy.
    if (size > 0 && size <= GPU_SMALL_WRITE && size % 4 == 0 && to->offset % 4 == 0) {
        GPU_TRY(begin_command(stream, &access, 1, 0));
        vkCmdUpdateBuffer(stream->commands, to->storage->buffer.handle, to->offset, size, from);
        return VK_SUCCESS;
    }
    GpuArray piece;
    for (size_t done = 0; done < size; done += piece.size) {
        GPU_TRY(begin_piece(stream, access, size - done, &piece));
        copy_piece((char *)piece.data, from + done, piece.size, size);
        GpuArray target = gpu_slice(to, done, piece.size);
        record_copy(stream, &target, &piece, piece.size);
    }
    return VK_SUCCESS;
}

// Takes effect in order, like any command. `from` may be changed or freed as soon as this returns.
static inline void gpu_write(GpuStream *stream, GpuArray *to, const void *from, size_t size) {
    keep_failure(stream, queue_write(stream, to, (const char *)from, size));
}

static VkResult queue_read(GpuStream *stream, char *to, GpuArray *from, size_t size) {
    GPU_TRY(check_transfer(stream, from, to, size, "gpu_read"));
    if (from->data && size > 0) { // a host array needs no staging, and may even be the target too
        GPU_TRY(finish_commands(stream));
        memmove(to, from->data, size);
        return VK_SUCCESS;
    }
    GpuAccess access = {.array = from, .writes = false};
    GpuArray arrived = {.size = 0}; // the piece before this one, which ends at `done`
    for (size_t done = 0; done < size; done += arrived.size) {
        GpuArray piece;
        GPU_TRY(begin_piece(stream, access, size - done, &piece));
        GpuArray source = gpu_slice(from, done, piece.size);
        record_copy(stream, &piece, &source, piece.size);
        GPU_TRY(submit_for_host(stream));
        if (done > 0)
            copy_piece(to + done - arrived.size, (const char *)arrived.data, arrived.size, size);
        GPU_TRY(finish_commands(stream));
        GPU_VK_TRY(vkInvalidateMappedMemoryRanges(stream->device, 1, &piece.storage->mapping));
        arrived = piece;
    }
    if (size > 0)
        copy_piece(to + size - arrived.size, (const char *)arrived.data, arrived.size, size);
    return VK_SUCCESS;
}

// Waits for all the commands so far, and returns what gpu_wait would.
static inline VkResult gpu_read(GpuStream *stream, void *to, GpuArray *from, size_t size) {
    keep_failure(stream, queue_read(stream, (char *)to, from, size));
    return gpu_wait(stream);
}

static VkResult check_binding(const GpuStream *stream, const GpuKernel *kernel, uint32_t number,
                              const GpuArray *array) {
    const GpuInterface *shader = kernel->facts->for_kernels;
    const char *name = kernel->facts->name;
    const VkPhysicalDeviceLimits *max = &stream->gpu.info.properties.limits;
    VkDeviceSize alignment = max->minStorageBufferOffsetAlignment;
    size_t size = array->size;
    if (shader->bindings[number].type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) {
        alignment = max->minUniformBufferOffsetAlignment;
        GPU_TRY(check_limit("maxUniformBufferRange", max->maxUniformBufferRange, size, name));
    }
    GPU_TRY(check_limit("maxStorageBufferRange", max->maxStorageBufferRange, size, name));
    if (array->offset % alignment != 0)
        GPU_REFUSE("%s: the slice for binding %u is misaligned: its offset is %zu, and this device "
                   "needs a multiple of %" PRIu64 ". A multiple of 256 suits every device",
                   name, number, array->offset, alignment);
    if (size == 0)
        GPU_REFUSE("%s: the slice for binding %u is empty", name, number);
    if (size < kernel->least_sizes[number])
        GPU_REFUSE("%s: binding %u has %zu bytes, but its block takes %" PRIu64, name, number, size,
                   kernel->least_sizes[number]);
    uint64_t whole = shader->next_size(number, size);
    if (whole != size)
        GPU_REFUSE("%s: binding %u has %zu bytes, but whole entries take %" PRIu64, name, number,
                   size, whole);
    return VK_SUCCESS;
}

// Two likely slips that a right program could also show. So they are told once, and not refused.
static void warn_of_slips(GpuKernel *kernel, uint32_t array_count, const GpuAccess *accesses,
                          uint32_t count) {
    const GpuInterface *shader = kernel->facts->for_kernels;
    const char *name = kernel->facts->name;
    if (array_count > shader->binding_count && !kernel->told_of_bindings) {
        kernel->told_of_bindings = true;
        const char *hint = "no harm, if an optimiser took out their bindings";
        report(VK_SUCCESS, "%s: warning: %u arrays for %u bindings, so the rest are not used: %s",
               name, array_count, shader->binding_count, shader->doubled ? shader->doubled : hint);
    }
    for (uint32_t i = 0; i < count && !kernel->told_of_unwritten; i++) {
        const GpuArray *array = accesses[i].array;
        uint32_t binding = accesses[i].binding;
        if (shader->bindings[binding].is_read && !array->data && !array->storage->last_written) {
            kernel->told_of_unwritten = true;
            report(VK_SUCCESS,
                   "%s: warning: it reads binding %u, a device array that nothing has "
                   "written. Is a gpu_write or a gpu_zero missing?",
                   name, binding);
        }
    }
}

// Binds the kernel and a fresh descriptor set that points at the arrays, and pushes the struct.
static VkResult bind_kernel(GpuStream *stream, const GpuKernel *kernel, const GpuAccess *accesses,
                            uint32_t count, const void *push) {
    const GpuPipeline *pipeline = &kernel->pipeline;
    const GpuSubmission *submission = &stream->submissions[stream->current];
    VkDescriptorSetAllocateInfo set_info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = submission->descriptor_pool,
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &pipeline->set_layout};
    VkDescriptorSet set;
    GPU_VK_TRY(vkAllocateDescriptorSets(kernel->device, &set_info, &set));
    const GpuBinding *bindings = kernel->facts->for_kernels->bindings;
    for (uint32_t i = 0; i < count; i++) {
        const GpuArray *array = accesses[i].array;
        VkDescriptorBufferInfo target = {array->storage->buffer.handle, array->offset, array->size};
        VkWriteDescriptorSet update = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set,
                                       .dstBinding = accesses[i].binding,
                                       .descriptorCount = 1,
                                       .descriptorType = bindings[accesses[i].binding].type,
                                       .pBufferInfo = &target};
        vkUpdateDescriptorSets(kernel->device, 1, &update, 0, NULL);
    }
    VkCommandBuffer commands = submission->batch.commands;
    if (stream->bound != kernel)
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    stream->bound = kernel;
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout, 0, 1, &set,
                            0, NULL);
    if (kernel->push_size > 0)
        vkCmdPushConstants(commands, pipeline->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           kernel->push_size, push);
    return VK_SUCCESS;
}

// Along each axis, rounded up.
static VkResult count_groups(const GpuStream *stream, const GpuKernel *kernel,
                             const uint32_t invocations[3], uint32_t groups[3]) {
    const uint32_t *most = stream->gpu.info.properties.limits.maxComputeWorkGroupCount;
    for (uint32_t i = 0; i < 3; i++) {
        uint64_t size = kernel->workgroup[i];
        groups[i] = (uint32_t)((invocations[i] + size - 1) / size);
        GPU_TRY(check_limit("maxComputeWorkGroupCount", most[i], groups[i], kernel->facts->name));
    }
    return VK_SUCCESS;
}

// For gpu_profile, in part 7.
static VkResult record_timed_dispatch(GpuStream *stream, GpuKernel *kernel, const uint32_t *groups);

static VkResult queue_launch(GpuStream *stream, GpuKernel *kernel, GpuArray *const *arrays,
                             uint32_t array_count, const void *push, size_t push_size,
                             const uint32_t invocations[3]) {
    GPU_TRY(check_stream(stream));
    if (!kernel || kernel->device != stream->device)
        GPU_REFUSE("the kernel is NULL, or belongs to another stream");
    const char *name = kernel->facts->name;
    if (push_size < kernel->push_size)
        GPU_REFUSE("%s: the push struct has %zu bytes, but the shader's has %u", name, push_size,
                   kernel->push_size);

    // An empty launch touches nothing, so its arrays may be of any size, and nothing is recorded.
    bool is_empty = invocations[0] == 0 || invocations[1] == 0 || invocations[2] == 0;
    const GpuInterface *shader = kernel->facts->for_kernels;
    GpuAccess accesses[GPU_MAX_BINDINGS];
    uint32_t access_count = 0;
    for (uint32_t i = 0; i < shader->binding_count; i++) {
        if (!shader->bindings[i].is_used)
            continue;
        if (i >= array_count || !arrays[i])
            GPU_REFUSE("%s: the launch has no array for binding %u", name, i);
        GPU_TRY(check_operand(stream, arrays[i], name));
        if (!is_empty)
            GPU_TRY(check_binding(stream, kernel, i, arrays[i]));
        GpuAccess access = {arrays[i], shader->bindings[i].is_written, i};
        accesses[access_count++] = access;
    }
    if (is_empty) {
        kernel->launches += stream->is_timing ? 1 : 0;
        return VK_SUCCESS;
    }

    uint32_t groups[3];
    GPU_TRY(count_groups(stream, kernel, invocations, groups));
    if (stream->is_timing)
        stream->closed_phase = stream->phase; // so that it starts after all that came before
    GPU_TRY(begin_command(stream, accesses, access_count, 0));
    warn_of_slips(kernel, array_count, accesses, access_count); // its own writes are noted by now
    GPU_TRY(bind_kernel(stream, kernel, accesses, access_count, push));
    if (stream->is_timing)
        return record_timed_dispatch(stream, kernel, groups);
    vkCmdDispatch(stream->commands, groups[0], groups[1], groups[2]);
    return VK_SUCCESS;
}

// Runs x by y by z invocations, rounded up to whole workgroups. arrays[i] goes to binding i. The
// list, its slices and the push struct are copied, so all may change as soon as this returns.
static inline void gpu_launch(GpuStream *stream, const GpuKernel *kernel, GpuArray *const *arrays,
                              uint32_t array_count, const void *push, size_t push_size, uint32_t x,
                              uint32_t y, uint32_t z) {
    const uint32_t invocations[] = {x, y, z};
    // All that a launch changes in the kernel is its times, and which warnings have been given.
    keep_failure(stream, queue_launch(stream, (GpuKernel *)kernel, arrays, array_count, push,
                                      push ? push_size : 0, invocations));
}

// ================================================================================================
// 7. Timing: the device reads its own clock before and after a launch
// ================================================================================================

// While this is on, each launch adds to its kernel's `launches` and `seconds`. Read them, or zero
// them, after a wait. Returns false, and times nothing, if the device has no clock.
static inline bool gpu_profile(GpuStream *stream, bool on) {
    bool has_clock = stream->clock_bits > 0;
    stream->is_timing = on && has_clock;
    return has_clock;
}

// A timestamp is a kind of query: a command that leaves a number in a pool, for the host to fetch.
static VkResult record_timed_dispatch(GpuStream *stream, GpuKernel *kernel,
                                      const uint32_t *groups) {
    GpuSubmission *submission = &stream->submissions[stream->current];
    if (!submission->timestamps) {
        VkQueryPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                           .queryCount = 2 * GPU_BATCH};
        VkQueryPool pool;
        GPU_VK_TRY(vkCreateQueryPool(stream->device, &pool_info, NULL, &pool));
        submission->timestamps = pool;
    }
    if (submission->timed_count == 0) // a query must be reset before each use, even the first
        vkCmdResetQueryPool(stream->commands, submission->timestamps, 0, 2 * GPU_BATCH);

    const VkPipelineStageFlagBits stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const uint32_t query = 2 * submission->timed_count;
    vkCmdWriteTimestamp(stream->commands, stage, submission->timestamps, query);
    vkCmdDispatch(stream->commands, groups[0], groups[1], groups[2]);
    vkCmdWriteTimestamp(stream->commands, stage, submission->timestamps, query + 1);
    submission->timed[submission->timed_count++] = kernel;
    stream->closed_phase = stream->phase; // or it would be charged for what ran beside it
    return VK_SUCCESS;
}

// For a batch that has finished. Its kernels still exist, because gpu_free_kernel waits first.
static VkResult collect_times(const GpuStream *stream, GpuSubmission *submission) {
    const uint32_t count = submission->timed_count;
    if (count == 0)
        return VK_SUCCESS;
    uint64_t ticks[GPU_BATCH][2];
    GPU_VK_TRY(vkGetQueryPoolResults(stream->device, submission->timestamps, 0, 2 * count,
                                     sizeof ticks, ticks, sizeof(uint64_t),
                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    // The clock may have as few as 36 bits, and wrap. Masking the difference undoes that.
    uint64_t mask = UINT64_MAX >> (64 - stream->clock_bits);
    double seconds_per_tick = 1e-9 * stream->gpu.info.properties.limits.timestampPeriod;
    for (uint32_t i = 0; i < count; i++) {
        GpuKernel *kernel = submission->timed[i];
        kernel->launches++;
        kernel->seconds += seconds_per_tick * (double)((ticks[i][1] - ticks[i][0]) & mask);
    }
    submission->timed_count = 0;
    return VK_SUCCESS;
}

// ------------------------------------------------------------------------------------------------
// Appendix: a faster copy, and the features that other people's shaders use. The lesson ends above.
// ------------------------------------------------------------------------------------------------

// An ordinary store first fetches the cache line that it is about to overwrite. memcpy avoids that
// only in one very large copy, and ours come in pieces, so on x86 we ask for streaming stores. They
// need an aligned target. Taking four pages at once, and the next four early, keeps memory busy.
// But they bypass the cache, where a smaller transfer would fit and be ready for its next use.
static void copy_piece(char *to, const char *from, size_t size, size_t total) {
    size_t done = 0;
#ifdef __SSE2__
    const size_t line = 64, page = 4096, block = 4 * page, large = 8 << 20;
    if (total >= large && size >= 4 * block) {
        done = line - (uintptr_t)to % line;
        memcpy(to, from, done);
        for (; size - done >= 2 * block; done += block) {
            for (size_t start = done; start < done + page; start += line) {
                for (size_t i = start; i < done + block; i += page) {
                    _mm_prefetch(from + i + block, _MM_HINT_T0);
                    for (size_t k = i; k < i + line; k += sizeof(__m128i))
                        _mm_stream_si128((__m128i *)(to + k),
                                         _mm_loadu_si128((const __m128i *)(from + k)));
                }
            }
        }
        _mm_sfence(); // or later stores could overtake these
    }
#else
    (void)total;
#endif
    memcpy(to + done, from + done, size - done);
}

// Each group of features has a struct. We chain them, have the device tick what it has, and hand
// the same chain back to switch that on. Headers from before 2021 lack the last two.
typedef struct GpuExtras {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDevice16BitStorageFeatures halves;
    VkPhysicalDeviceVariablePointersFeatures pointers;
    VkPhysicalDevice8BitStorageFeatures bytes;
    VkPhysicalDeviceShaderFloat16Int8Features math;
    VkPhysicalDeviceScalarBlockLayoutFeatures packing;
    VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroups;
    VkPhysicalDeviceVulkanMemoryModelFeatures model;
#ifdef VK_EXT_shader_atomic_float2
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic;
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic2;
#endif
} GpuExtras;

static VkResult find_extras(GpuInfo *info, GpuExtras *has) {
    const struct {
        void *features;
        VkStructureType type;
        uint32_t since;        // it may be chained on a device of this Vulkan 1.x or later,
        const char *extension; // or on one with this extension
    } groups[] = {
        {&has->halves, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, 1,
         "VK_KHR_16bit_storage"},
        {&has->pointers, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES, 1,
         "VK_KHR_variable_pointers"},
        {&has->bytes, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, 2,
         "VK_KHR_8bit_storage"},
        {&has->math, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, 2,
         "VK_KHR_shader_float16_int8"},
        {&has->packing, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES, 2,
         "VK_EXT_scalar_block_layout"},
        {&has->subgroups, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
         2, "VK_KHR_shader_subgroup_extended_types"},
        {&has->model, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES, 2,
         "VK_KHR_vulkan_memory_model"},
#ifdef VK_EXT_shader_atomic_float2
        {&has->atomic, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
         UINT32_MAX, "VK_EXT_shader_atomic_float"},
        {&has->atomic2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
         UINT32_MAX, "VK_EXT_shader_atomic_float2"},
#endif
    };
    memset(has, 0, sizeof *has);
    for (size_t i = 0; i < sizeof groups / sizeof groups[0]; i++) {
        bool is_built_in = VK_VERSION_MINOR(info->properties.apiVersion) >= groups[i].since;
        if (!is_built_in)
            GPU_TRY(want_extension(info, groups[i].extension));
        if (is_built_in || is_extension_on(info, groups[i].extension)) {
            // Every such struct starts with an sType and a pNext. It goes to the chain's front.
            VkBaseOutStructure start = {groups[i].type, (VkBaseOutStructure *)has->core.pNext};
            memcpy(groups[i].features, &start, sizeof start);
            has->core.pNext = groups[i].features;
        }
    }
    has->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    vkGetPhysicalDeviceFeatures2(info->handle, &has->core);

    // With the memory model on and its device scope off, an ordinary atomicAdd would be invalid.
    if (!has->model.vulkanMemoryModelDeviceScope) {
        has->model.vulkanMemoryModel = VK_FALSE;
        has->model.vulkanMemoryModelAvailabilityVisibilityChains = VK_FALSE;
    }
    has->halves.pNext = newer_features(info); // the table's first row is the end of the chain
    return VK_SUCCESS;
}

// Adds to the rows of list_features. Images and arrays of buffers are never bound, but a module may
// declare them, or use them in another entry point.
static void list_extras(const GpuExtras *has, GpuFeature *features) {
    const VkPhysicalDeviceFeatures *core = &has->core.features;
    const GpuFeature rows[] = {
        {"ImageGatherExtended", core->shaderImageGatherExtended},
        {"StorageImageMultisample", core->shaderStorageImageMultisample},
        {"ImageMSArray", core->shaderStorageImageMultisample},
        {"ImageCubeArray", core->imageCubeArray},
        {"SampledCubeArray", core->imageCubeArray},
        {"SparseResidency", core->shaderResourceResidency},
        {"MinLod", core->shaderResourceMinLod},
        {"StorageImageReadWithoutFormat", core->shaderStorageImageReadWithoutFormat},
        {"StorageImageWriteWithoutFormat", core->shaderStorageImageWriteWithoutFormat},
        {"UniformBufferArrayDynamicIndexing", core->shaderUniformBufferArrayDynamicIndexing},
        {"StorageBufferArrayDynamicIndexing", core->shaderStorageBufferArrayDynamicIndexing},
        {"SampledImageArrayDynamicIndexing", core->shaderSampledImageArrayDynamicIndexing},
        {"StorageImageArrayDynamicIndexing", core->shaderStorageImageArrayDynamicIndexing},
        {"Int8", has->math.shaderInt8},
        {"Float16", has->math.shaderFloat16},
        {"StorageBuffer8BitAccess", has->bytes.storageBuffer8BitAccess},
        {"UniformAndStorageBuffer8BitAccess", has->bytes.uniformAndStorageBuffer8BitAccess},
        {"StoragePushConstant8", has->bytes.storagePushConstant8},
        {"StorageBuffer16BitAccess", has->halves.storageBuffer16BitAccess},
        {"UniformAndStorageBuffer16BitAccess", has->halves.uniformAndStorageBuffer16BitAccess},
        {"StoragePushConstant16", has->halves.storagePushConstant16},
        {"scalarBlockLayout", has->packing.scalarBlockLayout},
        {"shaderSubgroupExtendedTypes", has->subgroups.shaderSubgroupExtendedTypes},
        {"VariablePointersStorageBuffer", has->pointers.variablePointersStorageBuffer},
        {"VariablePointers", has->pointers.variablePointers},
        {"VulkanMemoryModel", has->model.vulkanMemoryModel},
        {"VulkanMemoryModelDeviceScope", has->model.vulkanMemoryModelDeviceScope},
#ifdef VK_EXT_shader_atomic_float2
        {"shaderBufferFloat16Atomics", has->atomic2.shaderBufferFloat16Atomics},
        {"shaderSharedFloat16Atomics", has->atomic2.shaderSharedFloat16Atomics},
        {"shaderBufferFloat16AtomicAdd", has->atomic2.shaderBufferFloat16AtomicAdd},
        {"shaderSharedFloat16AtomicAdd", has->atomic2.shaderSharedFloat16AtomicAdd},
        {"shaderBufferFloat16AtomicMinMax", has->atomic2.shaderBufferFloat16AtomicMinMax},
        {"shaderSharedFloat16AtomicMinMax", has->atomic2.shaderSharedFloat16AtomicMinMax},
        {"shaderBufferFloat32Atomics", has->atomic.shaderBufferFloat32Atomics},
        {"shaderSharedFloat32Atomics", has->atomic.shaderSharedFloat32Atomics},
        {"shaderBufferFloat32AtomicAdd", has->atomic.shaderBufferFloat32AtomicAdd},
        {"shaderSharedFloat32AtomicAdd", has->atomic.shaderSharedFloat32AtomicAdd},
        {"shaderBufferFloat32AtomicMinMax", has->atomic2.shaderBufferFloat32AtomicMinMax},
        {"shaderSharedFloat32AtomicMinMax", has->atomic2.shaderSharedFloat32AtomicMinMax},
        {"shaderBufferFloat64Atomics", has->atomic.shaderBufferFloat64Atomics},
        {"shaderSharedFloat64Atomics", has->atomic.shaderSharedFloat64Atomics},
        {"shaderBufferFloat64AtomicAdd", has->atomic.shaderBufferFloat64AtomicAdd},
        {"shaderSharedFloat64AtomicAdd", has->atomic.shaderSharedFloat64AtomicAdd},
        {"shaderBufferFloat64AtomicMinMax", has->atomic2.shaderBufferFloat64AtomicMinMax},
        {"shaderSharedFloat64AtomicMinMax", has->atomic2.shaderSharedFloat64AtomicMinMax},
#endif
    };
    // This does not compile unless they fit, with a row to spare that ends the table.
    enum { GPU_ROOM = GPU_MAX_FEATURES - GPU_BASIC_FEATURES };
    (void)sizeof(char[sizeof rows / sizeof rows[0] < GPU_ROOM ? 1 : -1]);
    memcpy(features + GPU_BASIC_FEATURES, rows, sizeof rows);
}

static VkResult create_device_with_extras(GpuStream *stream) {
    GpuExtras extras;
    GPU_TRY(find_extras(&stream->gpu.info, &extras));
    GPU_TRY(create_device(&stream->gpu.info, extras.core.pNext, &stream->device, &stream->queue));
    list_features(&stream->gpu.info, stream->features);
    list_extras(&extras, stream->features);
    return VK_SUCCESS;
}

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif
#endif // VKSQUARE_KERNELS_H
