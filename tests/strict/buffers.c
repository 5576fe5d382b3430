// Which memory a buffer may be bound to, and the guard behind each buffer. Lavapipe
// drops a write that is out of bounds, so with `guard` its buffers are longer than was asked for.

#include <inttypes.h>

#include "strict.h"

enum { GUARD_BYTES = 16384 };

static VkBufferCreateInfo with_guard(const VkBufferCreateInfo *info) {
    VkBufferCreateInfo real = *info;
    real.size += profile()->guard ? GUARD_BYTES : 0;
    return real;
}

static Span guard_of(const Buffer *buffer) {
    VkDeviceSize end = buffer->offset + buffer->size;
    return (Span){(end + 3) / 4, profile()->guard ? (end + GUARD_BYTES) / 4 : 0};
}

void check_guard(void *data, const void *unused) {
    const Buffer *buffer = data;
    const Memory *memory = data_of(buffer->memory);
    Span guard = guard_of(buffer);
    for (size_t i = guard.first; memory && i < guard.end; i++) {
        if (memory->device[i] != POISON) {
            complain("the device wrote past the end of a %" PRIu64 "-byte buffer", buffer->size);
            poison(memory->device, guard);
        }
    }
}

// VkBufferUsageFlags2CreateInfo overrides the member. Older headers do not have it.
static VkFlags64 usage_of(const VkBufferCreateInfo *info) {
    const struct {
        VkStructureType sType;
        const void *pNext;
        VkFlags64 usage;
    } *chained = find_in_chain(info, (VkStructureType)1000470006);
    return chained ? chained->usage : info->usage;
}

static void free_buffer(void *data) {
    free(((Buffer *)data)->writes);
    free(data);
}

static VkResult CreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkBuffer *handle) {
    MAY_FAIL(handle, HANDLE_SIZE);
    VkBufferCreateInfo real = with_guard(info);
    VkResult result = REAL(CreateBuffer)(device, &real, allocator, handle);
    if (result == VK_SUCCESS) {
        const VkBufferUsageFlags storage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
        Buffer *buffer = allocate(sizeof *buffer);
        buffer->handle = *handle;
        buffer->size = info->size;
        buffer->is_storage = (usage_of(info) & storage) != 0;
        track("Buffer", *handle, device, buffer, free_buffer);
    }
    return result;
}

// The driver may ask for more bytes than the buffer has, and this one does.
static void tighten(VkMemoryRequirements *needs) {
    needs->memoryTypeBits = buffer_memory_types();
    needs->alignment = 256;
    needs->size = (needs->size + 255) / 256 * 256;
}

static void GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer,
                                        VkMemoryRequirements *needs) {
    REAL(GetBufferMemoryRequirements)(device, buffer, needs);
    tighten(needs);
}

static void GetBufferMemoryRequirements2(VkDevice device,
                                         const VkBufferMemoryRequirementsInfo2 *info,
                                         VkMemoryRequirements2 *needs) {
    REAL(GetBufferMemoryRequirements2)(device, info, needs);
    tighten(&needs->memoryRequirements);
}

static void GetDeviceBufferMemoryRequirements(VkDevice device,
                                              const VkDeviceBufferMemoryRequirements *info,
                                              VkMemoryRequirements2 *needs) {
    VkBufferCreateInfo buffer = with_guard(info->pCreateInfo);
    VkDeviceBufferMemoryRequirements real = *info;
    real.pCreateInfo = &buffer;
    REAL(GetDeviceBufferMemoryRequirements)(device, &real, needs);
    tighten(&needs->memoryRequirements);
}

static VkResult BindBufferMemory(VkDevice device, VkBuffer handle, VkDeviceMemory memory_handle,
                                 VkDeviceSize offset) {
    MAY_FAIL(NULL, 0);
    Buffer *buffer = data_of(handle);
    const Memory *memory = data_of(memory_handle);
    VkMemoryRequirements needs;
    GetBufferMemoryRequirements(device, handle, &needs);
    if (offset % needs.alignment != 0 || offset + needs.size > memory->size) {
        complain("the memory does not meet the buffer's required size and alignment");
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    buffer->wrongly_bound = !(needs.memoryTypeBits >> memory->type & 1);
    if (buffer->wrongly_bound)
        complain("memory type %u is not in the buffer's memoryTypeBits", memory->type);
    buffer->memory = memory_handle;
    buffer->offset = offset;
    poison(memory->device, guard_of(buffer));
    return REAL(BindBufferMemory)(device, handle, memory_handle, offset);
}

static VkResult BindBufferMemory2(VkDevice device, uint32_t count,
                                  const VkBindBufferMemoryInfo *binds) {
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = BindBufferMemory(device, binds[i].buffer, binds[i].memory, binds[i].memoryOffset);
    return result;
}

const Hook buffer_hooks[] = {
    HOOK(CreateBuffer),
    HOOK(GetBufferMemoryRequirements),
    HOOK(GetBufferMemoryRequirements2),
    HOOK(GetDeviceBufferMemoryRequirements),
    HOOK(BindBufferMemory),
    HOOK(BindBufferMemory2),
    END_OF_HOOKS,
};
