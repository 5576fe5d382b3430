// Which memory an image may be bound to, and whether the host can read it there.

#include "strict.h"

static VkResult CreateImage(VkDevice device, const VkImageCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkImage *image) {
    MAY_FAIL(image, HANDLE_SIZE);
    VkResult result = REAL(CreateImage)(device, info, allocator, image);
    if (result == VK_SUCCESS) {
        VkImageTiling *tiling = allocate(sizeof *tiling);
        *tiling = info->tiling;
        track("Image", *image, device, tiling, free);
    }
    return result;
}

static uint32_t image_memory_types(void) {
    return buffer_memory_types() | profile()->image_only_types;
}

static void GetImageMemoryRequirements(VkDevice device, VkImage image,
                                       VkMemoryRequirements *needs) {
    REAL(GetImageMemoryRequirements)(device, image, needs);
    needs->memoryTypeBits = image_memory_types();
}

static void GetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                        VkMemoryRequirements2 *needs) {
    REAL(GetImageMemoryRequirements2)(device, info, needs);
    needs->memoryRequirements.memoryTypeBits = image_memory_types();
}

static void GetDeviceImageMemoryRequirements(VkDevice device,
                                             const VkDeviceImageMemoryRequirements *info,
                                             VkMemoryRequirements2 *needs) {
    REAL(GetDeviceImageMemoryRequirements)(device, info, needs);
    needs->memoryRequirements.memoryTypeBits = image_memory_types();
}

static VkResult BindImageMemory(VkDevice device, VkImage image, VkDeviceMemory memory,
                                VkDeviceSize offset) {
    MAY_FAIL(NULL, 0);
    if (*(VkImageTiling *)data_of(image) == VK_IMAGE_TILING_LINEAR)
        ((Memory *)data_of(memory))->holds_linear_image = true;
    return REAL(BindImageMemory)(device, image, memory, offset);
}

static VkResult BindImageMemory2(VkDevice device, uint32_t count,
                                 const VkBindImageMemoryInfo *binds) {
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = BindImageMemory(device, binds[i].image, binds[i].memory, binds[i].memoryOffset);
    return result;
}

const Hook image_hooks[] = {
    HOOK(CreateImage),
    HOOK(GetImageMemoryRequirements),
    HOOK(GetImageMemoryRequirements2),
    HOOK(GetDeviceImageMemoryRequirements),
    HOOK(BindImageMemory),
    HOOK(BindImageMemory2),
    END_OF_HOOKS,
};
