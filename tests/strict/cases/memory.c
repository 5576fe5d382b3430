// Mapping, flushing and invalidating.

#include "rig.h"

static void map_device_memory(void) {
    open_device(NULL);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, 256, 1};
    VkDeviceMemory memory;
    OK(vkAllocateMemory(rig.device, &info, NULL, &memory));
    void *pointer;
    EXPECT(vkMapMemory(rig.device, memory, 0, VK_WHOLE_SIZE, 0, &pointer) < 0);
    vkFreeMemory(rig.device, memory, NULL);
}

static void flush_and_invalidate_by_the_atom(void) {
    open_device(NULL);
    Mapped out = make_buffer(1024);
    VkMappedMemoryRange range = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, out.memory, 0, 256};
    out.words[0] = out.words[64] = 7;
    OK(vkFlushMappedMemoryRanges(rig.device, 1, &range));
    EXPECT(read_word(out, 0) == 7 && read_word(out, 64) == POISON);

    begin();
    write_nines(out, 1024);
    barrier_to_host(COMPUTE, SHADER_WRITE);
    finish();
    range.size = 300;
    OK(vkInvalidateMappedMemoryRanges(rig.device, 1, &range));
    EXPECT(out.words[63] == 9 && out.words[64] == POISON);
}

// Clears an image in mapped memory of type 0, which is uncached, and reads the first word there.
static uint32_t clear_mapped_image(VkImageTiling tiling) {
    open_device(NULL);
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R32_UINT,
                              .extent = {16, 16, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .tiling = tiling,
                              .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImage image;
    OK(vkCreateImage(rig.device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(rig.device, image, &needs);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
    VkDeviceMemory memory;
    OK(vkAllocateMemory(rig.device, &allocation, NULL, &memory));
    OK(vkBindImageMemory(rig.device, image, memory, 0));
    void *pointer;
    OK(vkMapMemory(rig.device, memory, 0, VK_WHOLE_SIZE, 0, &pointer));

    begin();
    VkImageMemoryBarrier layout = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .dstAccessMask = TRANSFER_WRITE,
                                   .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image,
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(rig.commands, TRANSFER, TRANSFER, 0, 0, NULL, 0, NULL, 1, &layout);
    vkCmdClearColorImage(rig.commands, image, layout.newLayout, &(VkClearColorValue){.uint32 = {7}},
                         1, &layout.subresourceRange);
    barrier_to_host(TRANSFER, TRANSFER_WRITE);
    finish();
    uint32_t word = *(uint32_t *)pointer;
    vkDestroyImage(rig.device, image, NULL);
    vkFreeMemory(rig.device, memory, NULL);
    return word;
}

static void linear_image(void) {
    EXPECT(clear_mapped_image(VK_IMAGE_TILING_LINEAR) == 7);
}

static void optimal_image(void) {
    EXPECT(clear_mapped_image(VK_IMAGE_TILING_OPTIMAL) == POISON);
}

const Case memory_cases[] = {
    CASE(map_device_memory),
    CASE(flush_and_invalidate_by_the_atom),
    CASE(linear_image),
    CASE(optimal_image),
    {NULL, NULL},
};
