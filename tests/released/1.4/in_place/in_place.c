// A job in place, on a GpuBuffer that has only its handle.
#define VKSQUARE_NO_MAIN
#include "vksquare/main.c"

#include "../../1.3/guest/application.h"
#include "in_place.spv.h"

enum { COUNT = 1001 };

static VkResult square_in_place(const Application *app, bool *is_right) {
    VkDevice device = app->device;
    GpuInfo info = describe_device(app->physical);
    info.properties.apiVersion = VK_API_VERSION_1_1; // the instance's
    const GpuConfig config = {.shader = IN_PLACE_SHADER, .input_count = 0, .capacity = COUNT};
    int32_t numbers[COUNT];
    for (int32_t i = 0; i < COUNT; i++)
        numbers[i] = i;
    VkDeviceSize size = sizeof numbers;
    uint64_t push_size = sizeof(uint32_t);
    GPU_TRY(fit_shader(&info, &config, &size, &push_size));

    GpuBuffer owned; // stands for the application's
    GPU_TRY(create_buffers(device, &info, &size, 0, &owned));
    const GpuBuffer buffer = {.handle = owned.handle};
    GpuPipeline pipeline;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    GpuBatch batch;
    GPU_TRY(create_pipeline(device, &config.shader, 1, (uint32_t)push_size, &pipeline));
    GPU_TRY(create_descriptors(device, &pipeline, &buffer, 1, &pool, &set));
    GPU_TRY(create_batch(device, (int32_t)app->family, &batch));
    GPU_TRY(begin_commands(device, &batch));
    vkCmdUpdateBuffer(batch.commands, owned.handle, 0, sizeof numbers, numbers);
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT,
                                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vkCmdPipelineBarrier(batch.commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    record_dispatch(batch.commands, &pipeline, set, &config, COUNT, NULL);
    record_readback(batch.commands);
    GPU_TRY(submit_commands(device, app->queue, &batch));
    GPU_TRY(wait_for_output(device, batch.fence, &owned));
    *is_right = size == sizeof numbers;
    for (int32_t i = 0; i < COUNT; i++)
        *is_right &= ((const int32_t *)owned.mapped)[i] == i * i;

    destroy_batch(device, &batch);
    vkDestroyDescriptorPool(device, pool, NULL);
    destroy_pipeline(device, &pipeline);
    destroy_buffer(device, &owned);
    return VK_SUCCESS;
}

int main(void) {
    Application app;
    bool is_right = false;
    if (!start_application(&app) || square_in_place(&app, &is_right) != VK_SUCCESS || !is_right)
        return 1;
    stop_application(&app);
    puts("every square matches the CPU");
    return 0;
}
