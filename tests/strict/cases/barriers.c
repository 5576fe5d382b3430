// Which writes a barrier takes to the host.

#include "rig.h"

static void barriers_that_miss(void) {
    open_device(NULL);
    Mapped out = make_buffer(16);
    begin();
    barrier_to_host(COMPUTE, SHADER_WRITE); // too early
    write_nines(out, 16);
    barrier_to_host(TRANSFER, TRANSFER_WRITE);
    barrier(COMPUTE, SHADER_WRITE, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT);
    finish();
    EXPECT(read_word(out, 0) == POISON);
}

static void buffer_barriers(void) {
    open_device(NULL);
    Mapped named = make_buffer(16), other = make_buffer(16);
    begin();
    write_nines(named, 16);
    write_nines(other, 16);
    VkBufferMemoryBarrier one = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
        .buffer = named.buffer,
        .size = VK_WHOLE_SIZE,
    };
    vkCmdPipelineBarrier(rig.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 0, NULL, 1, &one, 0, NULL);
    finish();
    EXPECT(read_word(named, 0) == 9 && read_word(other, 0) == POISON);
}

static void chained_barriers(void) {
    open_device(NULL);
    Mapped out = make_buffer(16);
    begin();
    write_nines(out, 16);
    barrier(COMPUTE, SHADER_WRITE, TRANSFER, 0);
    barrier_to_host(TRANSFER, 0);
    finish();
    EXPECT(read_word(out, 0) == 9);
}

static void fill(Mapped target, uint32_t first, uint32_t count, uint32_t word) {
    vkCmdFillBuffer(rig.commands, target.buffer, first * sizeof word, count * sizeof word, word);
}

static void disjoint_ranges(void) {
    open_device(NULL);
    Mapped out = make_buffer(16), source = make_buffer(16);
    begin();
    fill(source, 0, 16, 6);
    barrier(TRANSFER, TRANSFER_WRITE, TRANSFER, VK_ACCESS_TRANSFER_READ_BIT);
    fill(out, 0, 4, 5);
    barrier_to_host(TRANSFER, TRANSFER_WRITE);
    fill(out, 4, 4, 6);
    vkCmdCopyBuffer(rig.commands, source.buffer, out.buffer, 1, &(VkBufferCopy){0, 32, 16});
    vkCmdUpdateBuffer(rig.commands, out.buffer, 48, 4, &(uint32_t){6});
    finish();
    for (uint32_t i = 0; i <= 12; i++)
        EXPECT(read_word(out, i) == (i < 4 ? 5 : POISON));
}

static void overwritten_after_the_barrier(void) {
    open_device(NULL);
    Mapped out = make_buffer(16), source = make_buffer(16);
    begin();
    write_nines(out, 16);
    write_nines(source, 16);
    barrier(COMPUTE, SHADER_WRITE, VK_PIPELINE_STAGE_HOST_BIT | TRANSFER,
            VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT | TRANSFER_WRITE);
    fill(out, 10, 1, 6);
    vkCmdCopyBuffer(rig.commands, source.buffer, out.buffer, 1, &(VkBufferCopy){0, 20, 4});
    vkCmdUpdateBuffer(rig.commands, out.buffer, 60, 4, &(uint32_t){6});
    finish();
    for (uint32_t i = 1; i < 16; i++)
        EXPECT(read_word(out, i) == (i % 5 == 0 ? POISON : 9));
}

// The barrier names only the transfer, and the dispatch wrote elsewhere.
static void one_of_two_writers(void) {
    open_device(NULL);
    Mapped out = make_buffer(16);
    begin();
    write_nines(out, 8);
    fill(out, 8, 8, 6);
    barrier_to_host(TRANSFER, TRANSFER_WRITE);
    finish();
    EXPECT(read_word(out, 7) == POISON && read_word(out, 8) == 6);
}

// Usage in a structure of its own, which overrides the member. Older headers do not have it.
static void usage_in_the_chain(void) {
    open_device("VK_KHR_maintenance5");
    struct {
        VkStructureType sType;
        const void *pNext;
        VkFlags64 usage;
    } usage = {(VkStructureType)1000470006, NULL, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    Mapped out = map_new_buffer((VkBufferCreateInfo){.pNext = &usage, .size = 64});
    begin();
    write_nines(out, 16);
    barrier_to_host(COMPUTE, SHADER_WRITE);
    finish();
    EXPECT(read_word(out, 0) == 9);
}

const Case barrier_cases[] = {
    CASE(barriers_that_miss),
    CASE(buffer_barriers),
    CASE(chained_barriers),
    CASE(disjoint_ranges),
    CASE(overwritten_after_the_barrier),
    CASE(one_of_two_writers),
    CASE(usage_in_the_chain),
    {NULL, NULL},
};
