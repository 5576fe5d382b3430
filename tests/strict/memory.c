// Allocations. The program never gets a pointer to the memory that shaders work on:
//
//                  --flush-->           --submit------------->
//   cache (if not coherent)     ram                              device
//                  <--invalidate--      <--host barrier, wait--

#include <inttypes.h>

#include "strict.h"

static VkDeviceSize heap_used[VK_MAX_MEMORY_HEAPS];

static VkMemoryType type_of(uint32_t index) {
    return profile()->memory.memoryTypes[index];
}

uint32_t buffer_memory_types(void) {
    return ((1U << profile()->memory.memoryTypeCount) - 1) & ~profile()->image_only_types;
}

static bool can_allocate(const VkMemoryAllocateInfo *info) {
    if (info->memoryTypeIndex >= profile()->memory.memoryTypeCount) {
        complain("there is no memory type %u", info->memoryTypeIndex);
        return false;
    }
    VkMemoryType type = type_of(info->memoryTypeIndex);
    VkMemoryHeap heap = profile()->memory.memoryHeaps[type.heapIndex];
    if (type.propertyFlags & VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD) {
        complain("memory type %u needs the deviceCoherentMemory feature", info->memoryTypeIndex);
        return false;
    }
    if (info->allocationSize > heap.size)
        complain("%" PRIu64 " bytes are more than heap %u has", info->allocationSize,
                 type.heapIndex);
    bool full = (profile()->main_heap_full && type.heapIndex == 0) ||
                (profile()->device_heaps_full && (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT));
    return !full && info->allocationSize <= heap.size - heap_used[type.heapIndex];
}

static void free_memory(void *data) {
    Memory *memory = data;
    __atomic_sub_fetch(&heap_used[type_of(memory->type).heapIndex], memory->size, __ATOMIC_RELAXED);
    free_mirror(&memory->cache);
    free_mirror(&memory->ram);
    free(memory);
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *handle) {
    MAY_FAIL(handle, HANDLE_SIZE);
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = 0;
    real.allocationSize = (info->allocationSize + 3) / 4 * 4;
    if (!can_allocate(info) || REAL(AllocateMemory)(device, &real, allocator, handle) < 0) {
        memset(handle, 0xBD, HANDLE_SIZE);
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    Memory *memory = allocate(sizeof *memory);
    memory->type = info->memoryTypeIndex;
    memory->size = info->allocationSize;
    memory->all.end = real.allocationSize / 4;
    if (REAL(MapMemory)(device, *handle, 0, VK_WHOLE_SIZE, 0, (void **)&memory->device) < 0)
        give_up("lavapipe could not map its memory");
    poison(memory->device, memory->all);

    VkMemoryType type = type_of(memory->type);
    if (type.propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) {
        memory->ram = make_mirror(memory->device, memory->all.end);
        if (!(type.propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
            memory->cache = make_mirror(memory->ram.words, memory->all.end);
    }
    __atomic_add_fetch(&heap_used[type.heapIndex], memory->size, __ATOMIC_RELAXED);
    track("DeviceMemory", *handle, device, memory, free_memory);
    return VK_SUCCESS;
}

static void FreeMemory(VkDevice device, VkDeviceMemory handle,
                       const VkAllocationCallbacks *allocator) {
    if (untrack("DeviceMemory", handle))
        REAL(FreeMemory)(device, handle, allocator);
}

// Reported once both have happened, in either order: the device's writes have reached the host's
// side, and the program has mapped it.
static void check_readback(Memory *memory) {
    const VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    if (!memory->has_results || !memory->mapped_end ||
        (type_of(memory->type).propertyFlags & cached))
        return;
    for (uint32_t i = 0; i < VK_MAX_MEMORY_TYPES && !memory->reported_uncached; i++) {
        if ((buffer_memory_types() >> i & 1) && (type_of(i).propertyFlags & cached)) {
            complain("readback from uncached memory type %u, though type %u is cached",
                     memory->type, i);
            memory->reported_uncached = true;
        }
    }
}

static VkResult MapMemory(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset,
                          VkDeviceSize size, VkMemoryMapFlags flags, void **pointer) {
    MAY_FAIL(pointer, sizeof *pointer);
    Memory *memory = data_of(handle);
    if (!memory->ram.words) {
        complain("memory type %u is not HOST_VISIBLE, and cannot be mapped", memory->type);
        return VK_ERROR_MEMORY_MAP_FAILED;
    }
    memory->mapped_end = size == VK_WHOLE_SIZE ? memory->size : offset + size;
    check_readback(memory);
    *pointer = (char *)(memory->cache.words ? memory->cache.words : memory->ram.words) + offset;
    return VK_SUCCESS;
}

static void UnmapMemory(VkDevice device, VkDeviceMemory handle) {
    ((Memory *)data_of(handle))->mapped_end = 0;
}

// A cache moves whole atoms, so those that the range covers only in part are left out.
static Span whole_atoms(const Memory *memory, const VkMappedMemoryRange *range) {
    VkDeviceSize atom = device_limits().nonCoherentAtomSize;
    VkDeviceSize end =
        range->size == VK_WHOLE_SIZE ? memory->mapped_end : range->offset + range->size;
    if (end == 0 || end > memory->mapped_end) {
        complain("a range to flush or invalidate is not mapped");
        return (Span){0, 0};
    }
    if (range->offset % atom != 0 || (end % atom != 0 && end != memory->size))
        complain("a range to flush or invalidate is not aligned to nonCoherentAtomSize");
    return (Span){(range->offset + atom - 1) / atom * atom / 4,
                  end == memory->size ? memory->all.end : end / atom * atom / 4};
}

static VkResult FlushMappedMemoryRanges(VkDevice device, uint32_t count,
                                        const VkMappedMemoryRange *ranges) {
    MAY_FAIL(NULL, 0);
    for (uint32_t i = 0; i < count; i++) {
        Memory *memory = data_of(ranges[i].memory);
        push_writes(&memory->cache, whole_atoms(memory, &ranges[i]));
    }
    return VK_SUCCESS;
}

static VkResult InvalidateMappedMemoryRanges(VkDevice device, uint32_t count,
                                             const VkMappedMemoryRange *ranges) {
    MAY_FAIL(NULL, 0);
    for (uint32_t i = 0; i < count; i++) {
        Memory *memory = data_of(ranges[i].memory);
        Span span = whole_atoms(memory, &ranges[i]);
        // Unlike pull_changes, this drops what the host has written and not flushed.
        for (size_t w = span.first; memory->cache.words && w < span.end; w++)
            memory->cache.words[w] = memory->cache.agreed[w] = memory->ram.words[w];
    }
    return VK_SUCCESS;
}

void hand_to_device(void *data, const void *unused) {
    Memory *memory = data;
    push_writes(&memory->ram, memory->all);
}

void hide_device_writes(void *data, const void *unused) {
    Memory *memory = data;
    spoil_stale(&memory->ram, memory->all);
    spoil_stale(&memory->cache, memory->all);
}

void hand_to_host(Memory *memory, Span span) {
    memory->has_results |= pull_changes(&memory->ram, span);
    check_readback(memory);
}

// Barriers on images are not followed, so a wait is all that a mapped linear image needs.
void hand_images_to_host(void *data, const void *unused) {
    Memory *memory = data;
    if (memory->holds_linear_image)
        hand_to_host(memory, memory->all);
}

const Hook memory_hooks[] = {
    HOOK(AllocateMemory),
    HOOK(FreeMemory),
    HOOK(MapMemory),
    HOOK(UnmapMemory),
    HOOK(FlushMappedMemoryRanges),
    HOOK(InvalidateMappedMemoryRanges),
    END_OF_HOOKS,
};
