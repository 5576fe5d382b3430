// Makes, slices, zeroes and frees arrays.

// A device has a few heaps of memory, and a table of memory types: ways to use one of the heaps.
// We take the first that has all these flags and has room. Drivers list plainer types first, and a
// flag that we did not ask for could put us in a small heap.
static VkResult vksq_allocate_memory(const VksqStorage *storage,
                                     const VkPhysicalDeviceMemoryProperties *table,
                                     const VkMemoryRequirements *needs, VkMemoryPropertyFlags flags,
                                     VkDeviceMemory *memory) {
    // NVIDIA's driver allocates and frees many times faster if it knows what the memory is for.
    VkMemoryDedicatedAllocateInfo purpose = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .buffer = storage->buffer};
    // A type with any other flag (protected, AMD's device-coherent) needs a feature switched on.
    const VkMemoryPropertyFlags ordinary_flags =
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    for (uint32_t i = 0; i < table->memoryTypeCount; i++) {
        VkMemoryType type = table->memoryTypes[i];
        bool has_flags = (type.propertyFlags & flags) == flags;
        bool is_ordinary = (type.propertyFlags & ~ordinary_flags) == 0;
        bool is_allowed = (needs->memoryTypeBits & (1U << i)) != 0; // some are for images only
        bool fits = needs->size <= table->memoryHeaps[type.heapIndex].size; // more is invalid
        if (has_flags && is_ordinary && is_allowed && fits) {
            VkMemoryAllocateInfo allocate_info = {
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                .pNext = &purpose,
                .allocationSize = needs->size,
                .memoryTypeIndex = i,
            };
            VkResult result = vkAllocateMemory(storage->device, &allocate_info, NULL, memory);
            if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY)
                return result;
        }
    }
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

// Gives the storage its buffer and memory. After a failure too, call vksq_destroy_storage.
static VkResult vksq_allocate_storage(const GpuInfo *info, VksqStorage *storage,
                                      VkMemoryPropertyFlags required,
                                      VkMemoryPropertyFlags preferred) {
    // The padding is for gpu_zero, which fills whole words. A shader sees the exact size.
    VkDeviceSize size = (storage->whole.size + 3) / 4 * 4;
    VKSQ_TRY(
        vksq_check_limit("maxMemoryAllocationSize", info->largest_allocation, size, "a buffer"));
    VKSQ_TRY(vksq_check_limit("maxBufferSize", info->largest_buffer, size, "a buffer"));
    // A buffer must declare every use, and any of ours may go to any command.
    VkBufferCreateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkDevice device = storage->device;
    VkBuffer buffer;
    VKSQ_VK_TRY(vkCreateBuffer(device, &buffer_info, NULL, &buffer));
    storage->buffer = buffer;

    // The driver may want more bytes than the buffer holds.
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkResult result =
        vksq_allocate_memory(storage, &info->memory, &needs, required | preferred, &memory);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY && preferred)
        result = vksq_allocate_memory(storage, &info->memory, &needs, required, &memory);
    VKSQ_TRY(vksq_check_call(result, "vkAllocateMemory"));
    storage->memory = storage->mapping.memory = memory;
    storage->mapping.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE;
    storage->mapping.size = VK_WHOLE_SIZE;
    VKSQ_VK_TRY(vkBindBufferMemory(device, buffer, memory, 0));
    if (required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        VKSQ_VK_TRY(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &storage->whole.data));
    return VK_SUCCESS;
}

static void vksq_destroy_storage(GpuStream *stream, VksqStorage *storage) {
    vksq_remove_link(&stream->arrays, &storage->link);
    stream->array_count--;
    vkDestroyBuffer(storage->device, storage->buffer, NULL);
    vkFreeMemory(storage->device, storage->memory, NULL);
    free(storage);
}

static VkResult vksq_add_array(GpuStream *stream, size_t size, VkMemoryPropertyFlags required,
                               VkMemoryPropertyFlags preferred, GpuArray **array) {
    if (size == 0 || size > SIZE_MAX - 3)
        VKSQ_REFUSE("an array cannot have %zu bytes", size);
    uint32_t most = stream->gpu.info.properties.limits.maxMemoryAllocationCount;
    VKSQ_TRY(vksq_check_limit("maxMemoryAllocationCount", most, stream->array_count + 1ULL,
                              "the arrays: make fewer, and cut them with gpu_slice"));
    VksqStorage *storage = (VksqStorage *)calloc(1, sizeof *storage);
    if (!storage)
        return vksq_check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    storage->whole.size = size;
    storage->whole.storage = storage;
    storage->device = stream->device;
    vksq_add_link(&stream->arrays, &storage->link);
    stream->array_count++;

    VkResult result = vksq_allocate_storage(&stream->gpu.info, storage, required, preferred);
    if (result == VK_SUCCESS)
        *array = &storage->whole;
    else
        vksq_destroy_storage(stream, storage);
    return result;
}

// The host reads memory that is not cached many times more slowly.
static VkResult vksq_add_host_array(GpuStream *stream, size_t size, GpuArray **array) {
    return vksq_add_array(stream, size, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
                          VK_MEMORY_PROPERTY_HOST_CACHED_BIT, array);
}

// A slice has nothing to free, and after gpu_disconnect the array is gone and must not be read.
static inline void gpu_free_array(GpuStream *stream, GpuArray *array) {
    vksq_drain_stream(stream);
    VksqStorage *storage = stream->arrays && array ? array->storage : NULL;
    if (storage && array == &storage->whole && storage->device == stream->device)
        vksq_destroy_storage(stream, storage);
}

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

static VkResult vksq_check_operand(const GpuStream *stream, const GpuArray *array,
                                   const char *user) {
    VKSQ_TRY(vksq_check_stream(stream));
    if (!array || !array->storage)
        VKSQ_REFUSE("%s: an array is NULL, or a slice of NULL", user);
    if (array->storage->device != stream->device)
        VKSQ_REFUSE("%s: an array belongs to another stream", user);
    if (array->is_outside)
        VKSQ_REFUSE("%s: a slice of %zu bytes at offset %zu is out of range: it was cut from %zu "
                    "bytes",
                    user, array->size, array->offset, array->room);
    return VK_SUCCESS;
}

// The sizes from which it pays to cut the ragged ends off a copy, and off a fill.
enum { VKSQ_CUT_COPY = 2 << 20, VKSQ_CUT_FILL = 16 << 20 };

// NVIDIA's driver fills and copies several times more slowly unless the offset and the size are
// multiples of 16. So ragged ends go as parts of their own, if the range is `large` enough to pay
// for the extra commands. Lavapipe crashes on a copy of 2 GiB, so no part has more than 1 GiB.
// Returns the size of the next part.
static size_t vksq_next_part(size_t offset, size_t left, size_t large) {
    const size_t most = 1 << 30;
    if (left >= large)
        left = offset % 16 != 0 ? 16 - offset % 16 : left - left % 16;
    return left < most ? left : most;
}

static VkResult vksq_queue_zero(GpuStream *stream, const GpuArray *array) {
    VKSQ_TRY(vksq_check_operand(stream, array, "gpu_zero"));
    // Vulkan fills whole words. Only at the very end is there padding to take the rest of one.
    bool is_at_end = array->offset + array->size == array->storage->whole.size;
    if (array->offset % 4 != 0 || (array->size % 4 != 0 && !is_at_end))
        VKSQ_REFUSE("gpu_zero: a slice of %zu bytes at offset %zu is misaligned: both must be "
                    "multiples of 4",
                    array->size, array->offset);
    if (array->size == 0)
        return VK_SUCCESS;
    VksqAccess access = {.array = array, .writes = true};
    VKSQ_TRY(vksq_begin_command(stream, &access, 1, 0));
    size_t end = array->offset + (array->size + 3) / 4 * 4;
    for (size_t offset = array->offset, part; offset < end; offset += part) {
        part = vksq_next_part(offset, end - offset, VKSQ_CUT_FILL);
        vkCmdFillBuffer(stream->commands, array->storage->buffer, offset, part, 0);
    }
    return VK_SUCCESS;
}

static inline void gpu_zero(GpuStream *stream, GpuArray *array) {
    vksq_keep_failure(stream, vksq_queue_zero(stream, array));
}

static GpuArray *vksq_make_array(GpuStream *stream, size_t size, bool is_for_host) {
    GpuArray *array = NULL;
    VkResult result = vksq_check_stream(stream);
    if (result == VK_SUCCESS && is_for_host)
        result = vksq_add_host_array(stream, size, &array);
    else if (result == VK_SUCCESS)
        result = vksq_add_array(stream, size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0, &array);
    vksq_keep_mild_failure(stream, result);
    return array;
}

static inline GpuArray *gpu_device_array(GpuStream *stream, size_t size) {
    GpuArray *array = vksq_make_array(stream, size, false);
    if (array)
        gpu_zero(stream, array);
    return stream->failure == VK_SUCCESS ? array : NULL;
}

static inline GpuArray *gpu_host_array(GpuStream *stream, size_t size) {
    GpuArray *array = vksq_make_array(stream, size, true);
    if (array)
        memset(array->data, 0, size); // the first command that names the array flushes these
    return array;
}
