// Steps 3 to 6 of main.c, on a device that the application made. The steps that are called here
// stay compatible from release to release. With volk, include volk.h here, before all else.
#define VKSQUARE_NO_MAIN
#include "vksquare/main.c"

#include "application.h"
#include "guest.spv.h"

enum { COUNT = 1000 };
enum { NUMBERS, SQUARES, BUFFERS }; // the two bindings, and their count

// All that the steps make. It starts as zeros, so it can be destroyed however far they got.
typedef struct Job {
    GpuBuffer buffers[BUFFERS];
    GpuPipeline pipeline;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    GpuBatch batch;
} Job;

static VkResult square(const Application *app, Job *job, const int32_t *numbers, int32_t *squares) {
    // In place of steps 1 and 2: the limits and the memory types of the application's device.
    VkDevice device = app->device;
    const GpuInfo info = describe_device(app->physical);

    // Check the shader. Any optional feature that it uses is the application's to switch on.
    const GpuConfig config = {.shader = GUEST_SHADER, .input_count = 1, .capacity = COUNT};
    VkDeviceSize size = padded_size(&config.shader, COUNT);
    VkDeviceSize sizes[BUFFERS] = {size, size};
    uint64_t push_size = sizeof(uint32_t); // the count
    GPU_TRY(fit_shader(&info, &config, sizes, &push_size));

    // 3. Buffers
    GPU_TRY(create_buffers(device, &info, sizes, config.input_count, job->buffers));
    memcpy(job->buffers[NUMBERS].mapped, numbers, COUNT * sizeof *numbers);

    // 4. Pipeline
    GPU_TRY(create_pipeline(device, &config.shader, BUFFERS, (uint32_t)push_size, &job->pipeline));
    GPU_TRY(
        create_descriptors(device, &job->pipeline, job->buffers, BUFFERS, &job->pool, &job->set));

    // 5. Dispatch. No other thread may use the queue during the submit.
    GPU_TRY(create_batch(device, (int32_t)app->family, &job->batch));
    GPU_TRY(begin_commands(device, &job->batch));
    record_dispatch(job->batch.commands, &job->pipeline, job->set, &config, COUNT, NULL);

    // 6. Readback, whose barrier is the last command to be submitted
    record_readback(job->batch.commands);
    GPU_TRY(submit_commands(device, app->queue, &job->batch));
    GPU_TRY(wait_for_output(device, job->batch.fence, &job->buffers[SQUARES]));
    memcpy(squares, job->buffers[SQUARES].mapped, COUNT * sizeof *squares);
    return VK_SUCCESS;
}

static void destroy_job(const Application *app, const Job *job) {
    vkQueueWaitIdle(app->queue); // after a wait that failed, work may still be running
    destroy_batch(app->device, &job->batch);
    vkDestroyDescriptorPool(app->device, job->pool, NULL);
    destroy_pipeline(app->device, &job->pipeline);
    for (uint32_t i = 0; i < BUFFERS; i++)
        destroy_buffer(app->device, &job->buffers[i]);
}

int main(void) {
    static int32_t numbers[COUNT], squares[COUNT];
    for (int32_t i = 0; i < COUNT; i++)
        numbers[i] = i - COUNT / 2;

    Application app;
    bool ok = start_application(&app);
    if (ok) {
        Job job = {0};
        ok = square(&app, &job, numbers, squares) == VK_SUCCESS;
        destroy_job(&app, &job);
        stop_application(&app);
    }

    for (uint32_t i = 0; ok && i < COUNT; i++)
        ok = squares[i] == numbers[i] * numbers[i];
    puts(ok ? "every square matches the CPU" : "failed");
    return ok ? 0 : 1;
}
