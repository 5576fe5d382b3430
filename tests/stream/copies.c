// Plain copies that go as several regions.

#include <inttypes.h>
#include <stdio.h>
#include <vulkan/vulkan.h>

// With no command buffer, a copy is only printed.
static void print_or_copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                          const VkBufferCopy *list) {
    if (commands)
        vkCmdCopyBuffer(commands, from, to, count, list);
    for (uint32_t i = 0; !commands && i < count; i++)
        printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", list[i].srcOffset, list[i].dstOffset,
               list[i].size);
}
#define vkCmdCopyBuffer print_or_copy

#include "fixture.h"

// Prints each region of each copy: its source offset, its target offset and its size.
void regions_of_large_copies(void) {
    const size_t gib = (size_t)1 << 30;
    const size_t sizes[] = {1, gib, gib + 1, 2 * gib, 3 * gib + 5};
    const GpuStream unconnected = {0};
    VksqStorage storage = {0};
    const GpuArray from = {.storage = &storage, .offset = 3};
    const GpuArray to = {.storage = &storage, .offset = 2 * gib};
    const GpuArray alike = {.storage = &storage, .offset = 2 * gib + 3};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++)
        vksq_record_copy(&unconnected, &to, &from, sizes[i]);
    vksq_record_copy(&unconnected, &alike, &from, 100);
    vksq_record_copy(&unconnected, &alike, &from, gib);
}

// The words on each side of the joint, and the last, must start as zeros, and must arrive.
void copy_of_2_gib(void) {
    const size_t size = (size_t)1 << 31;
    const size_t places[] = {size / 2 - 4, size / 2, size - 4};
    GpuArray *from = gpu_device_array(&stream, size), *to = gpu_device_array(&stream, size);
    for (uint32_t i = 0; i < 3; i++) {
        GpuArray place = gpu_slice(from, places[i], 4);
        uint32_t value = 1;
        OK(gpu_read(&stream, &value, &place, 4));
        EXPECT(value == 0);
        gpu_write(&stream, &place, &(uint32_t){7 + i}, 4);
    }
    gpu_copy(&stream, to, from, size);
    for (uint32_t i = 0; i < 3; i++) {
        GpuArray place = gpu_slice(to, places[i], 4);
        uint32_t value = 0;
        OK(gpu_read(&stream, &value, &place, 4));
        EXPECT(value == 7 + i);
    }
}
