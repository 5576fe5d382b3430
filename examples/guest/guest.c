// The steps of main.c, on a logical device that the application made. The first job has buffers and
// a command buffer of its own, and the second uses the application's. The steps that are called
// here stay compatible from release to release. With volk, include volk.h here, before all else.
#define VKSQUARE_NO_MAIN
#include "vksquare/main.c"

#include "application.h"
#include "guest.spv.h"
#include "in_place.spv.h"

enum { COUNT = NUMBER_COUNT };      // in 32-bit elements, whatever the shader's arrays hold
enum { NUMBERS, SQUARES, BUFFERS }; // the two bindings, and their count

// All that the steps make. It starts as zeros, so it can be destroyed however far they got.
typedef struct Job {
    GpuBuffer buffers[BUFFERS];
    GpuPipeline pipeline;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    GpuBatch batch;
} Job;

// In place of steps 1 and 2: the limits and the memory types of the application's device. The
// version that we may use is the lower of the instance's and the physical device's.
static GpuInfo describe_application(const Application *app) {
    GpuInfo info = describe_device(app->physical);
    if (info.properties.apiVersion > app->api_version)
        info.properties.apiVersion = app->api_version;
    return info;
}

static VkResult square(const Application *app, Job *job, const int32_t *numbers, int32_t *squares) {
    VkDevice device = app->device;
    const GpuInfo info = describe_application(app);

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

static VkResult square_in_place(const Application *app, Job *job, const int32_t *numbers,
                                int32_t *squares) {
    // With no inputs, binding 0 is the output, which a shader may also read.
    const GpuInfo info = describe_application(app);
    const GpuConfig config = {.shader = IN_PLACE_SHADER, .input_count = 0, .capacity = COUNT};

    // fit_shader enlarges the size to what the shader may touch, such as the whole of a last ivec4,
    // and still succeeds. But this buffer exists already, and validation would miss the overrun.
    VkDeviceSize size = app->buffer_size;
    uint64_t push_size = sizeof(uint32_t);
    GPU_TRY(fit_shader(&info, &config, &size, &push_size));
    if (size > app->buffer_size) {
        fprintf(stderr,
                "guest: the shader needs %" PRIu64 " bytes, but the buffer has %" PRIu64 "\n", size,
                app->buffer_size);
        return GPU_REFUSED;
    }

    // Only the handle is needed. The whole buffer is bound, so it must fit maxStorageBufferRange.
    // For part of one, allocate a set from job->pipeline.set_layout, and write its descriptor.
    const GpuBuffer buffer = {.handle = app->buffer};
    GPU_TRY(create_pipeline(app->device, &config.shader, 1, (uint32_t)push_size, &job->pipeline));
    GPU_TRY(create_descriptors(app->device, &job->pipeline, &buffer, 1, &job->pool, &job->set));

    // The command buffer must be outside a render pass, and from a queue family that can compute.
    // record_dispatch records no barrier. It replaces the bound compute pipeline, descriptor set
    // and push constants, so the application must redo its own.
    if (!begin_frame(app, numbers))
        return VK_ERROR_INITIALIZATION_FAILED;
    record_dispatch(app->commands, &job->pipeline, job->set, &config, COUNT, NULL);
    return end_frame(app, squares) ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED;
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
    static int32_t numbers[COUNT], squares[COUNT], in_place[COUNT];
    for (int32_t i = 0; i < COUNT; i++)
        numbers[i] = i - COUNT / 2;

    Application app;
    bool ok = start_application(&app);
    if (ok) {
        Job first = {0}, second = {0};
        ok = square(&app, &first, numbers, squares) == VK_SUCCESS &&
             square_in_place(&app, &second, numbers, in_place) == VK_SUCCESS;
        destroy_job(&app, &first);
        destroy_job(&app, &second);
        stop_application(&app);
    }

    for (uint32_t i = 0; ok && i < COUNT; i++)
        ok = squares[i] == numbers[i] * numbers[i] && in_place[i] == squares[i];
    puts(ok ? "every square matches the CPU" : "failed");
    return ok ? 0 : 1;
}
