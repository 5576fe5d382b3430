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

const Case memory_cases[] = {
    CASE(map_device_memory),
    CASE(flush_and_invalidate_by_the_atom),
    {NULL, NULL},
};
