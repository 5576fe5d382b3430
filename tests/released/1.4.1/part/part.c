// A job on part of a buffer, through a descriptor set of the application's own. The other bytes of
// the buffer must not change.
#define VKSQUARE_NO_MAIN
#include "vksquare/main.c"

#include "../../1.3/guest/application.h"
#include "part.spv.h"

// In 32-bit elements: 201 particles of four, from byte 256, which is aligned on every device.
enum { FIRST = 64, COUNT = 201 * 4, TOTAL = 2000 };

static VkResult bind_part(VkDevice device, VkDescriptorSetLayout layout,
                          const VkDescriptorBufferInfo *part, VkDescriptorPool *pool,
                          VkDescriptorSet *set) {
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    const VkDescriptorPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &size,
    };
    GPU_TRY(vkCreateDescriptorPool(device, &pool_info, NULL, pool));
    const VkDescriptorSetAllocateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = *pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &layout,
    };
    GPU_TRY(vkAllocateDescriptorSets(device, &set_info, set));
    const VkWriteDescriptorSet update = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = *set,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .pBufferInfo = part,
    };
    vkUpdateDescriptorSets(device, 1, &update, 0, NULL);
    return VK_SUCCESS;
}

static void record_fill(VkCommandBuffer commands, VkBuffer buffer) {
    int32_t numbers[TOTAL];
    for (int32_t i = 0; i < TOTAL; i++)
        numbers[i] = i;
    vkCmdUpdateBuffer(commands, buffer, 0, sizeof numbers, numbers);
    const VkMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
        VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

static VkResult square_part(const Application *app, bool *is_right) {
    VkDevice device = app->device;
    const GpuInfo info = describe_device(app->physical);
    const VkDeviceSize total_size = TOTAL * sizeof(int32_t);
    GpuBuffer whole; // stands for the application's
    GPU_TRY(create_buffers(device, &info, &total_size, 0, &whole));

    const GpuConfig config = {.shader = PART_SHADER, .input_count = 0, .capacity = COUNT};
    VkDescriptorBufferInfo part = {whole.handle, FIRST * sizeof(int32_t), COUNT * sizeof(int32_t)};
    uint64_t push_size = sizeof(uint32_t);
    GPU_TRY(fit_shader(&info, &config, &part.range, &push_size));

    GpuPipeline pipeline;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    GpuBatch batch;
    GPU_TRY(create_pipeline(device, &config.shader, 1, (uint32_t)push_size, &pipeline));
    GPU_TRY(bind_part(device, pipeline.set_layout, &part, &pool, &set));
    GPU_TRY(create_batch(device, (int32_t)app->family, &batch));
    GPU_TRY(begin_commands(device, &batch));
    record_fill(batch.commands, whole.handle);
    record_dispatch(batch.commands, &pipeline, set, &config, COUNT, NULL);
    record_readback(batch.commands);
    GPU_TRY(submit_commands(device, app->queue, &batch));
    GPU_TRY(wait_for_output(device, batch.fence, &whole));
    const int32_t *numbers = whole.mapped;
    *is_right = part.range == COUNT * sizeof(int32_t);
    for (int32_t i = 0; i < TOTAL; i++)
        *is_right &= numbers[i] == (i >= FIRST && i < FIRST + COUNT ? i * i : i);

    destroy_batch(device, &batch);
    vkDestroyDescriptorPool(device, pool, NULL);
    destroy_pipeline(device, &pipeline);
    destroy_buffer(device, &whole);
    return VK_SUCCESS;
}

int main(void) {
    Application app;
    bool is_right = false;
    if (!start_application(&app) || square_part(&app, &is_right) != VK_SUCCESS || !is_right)
        return 1;
    stop_application(&app);
    puts("the whole buffer matches the CPU");
    return 0;
}
