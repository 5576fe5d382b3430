// Squares part of an application's buffer, with nothing but the lines lifted from main.c.

#include "engine.h"

#include <lifted.h>

void square_part(VkDevice device, VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize from,
                 VkDeviceSize to, uint32_t count) {
    Pipeline pipeline = create_pipeline(device, square_spirv, sizeof square_spirv);
    VkDeviceSize size = count * sizeof(int32_t);
    VkDescriptorBufferInfo parts[] = {{buffer, from, size}, {buffer, to, size}};
    VkDescriptorPool pool;
    VkDescriptorSet set = create_descriptors(device, pipeline.set_layout, parts, &pool);

    record_barrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
                   VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                   VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
    Push push = {.count = count};
    record_dispatch(commands, &pipeline, set, push, count_workgroups(count), 1, 1);
    record_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                   VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    finish_frame(commands);

    vkDestroyDescriptorPool(device, pool, NULL);
    destroy_pipeline(device, &pipeline);
}
