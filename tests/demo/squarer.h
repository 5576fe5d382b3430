// Keeps the device open from one batch to the next, as docs/reuse.md shows. It follows main.c.
#ifndef TESTS_SQUARER_H
#define TESTS_SQUARER_H

typedef struct Squarer {
    VkInstance instance;
    Gpu gpu;
    Buffer input, output;
    Pipeline pipeline;
    VkDescriptorPool set_pool;
    VkDescriptorSet set;
} Squarer;

static Squarer open_squarer(uint32_t largest_count) {
    Squarer s = {.instance = create_instance()};
    s.gpu = open_gpu(s.instance);
    size_t size = largest_count * sizeof(int32_t);
    s.input = create_buffer(&s.gpu, size);
    s.output = create_buffer(&s.gpu, size);
    s.pipeline = create_pipeline(s.gpu.device, square_spirv, sizeof square_spirv);
    VkDescriptorBufferInfo buffers[] = {{s.input.handle, 0, size}, {s.output.handle, 0, size}};
    s.set = create_descriptors(s.gpu.device, s.pipeline.set_layout, buffers, &s.set_pool);
    return s;
}

static void square_batch(Squarer *s, uint32_t count, const int32_t *numbers, int32_t *squares) {
    write_buffer(s->gpu.device, &s->input, numbers, count * sizeof *numbers);
    VkCommandPool command_pool;
    VkCommandBuffer commands = begin_commands(s->gpu.device, s->gpu.family, &command_pool);
    Push push = {.count = count};
    record_dispatch(commands, &s->pipeline, s->set, push, count_workgroups(count), 1, 1);
    record_host_barrier(commands);
    submit_and_wait(s->gpu.device, s->gpu.queue, commands);
    read_buffer(s->gpu.device, &s->output, squares, count * sizeof *squares);
    vkDestroyCommandPool(s->gpu.device, command_pool, NULL);
}

static void close_squarer(const Squarer *s) {
    vkDestroyDescriptorPool(s->gpu.device, s->set_pool, NULL);
    destroy_pipeline(s->gpu.device, &s->pipeline);
    destroy_buffer(s->gpu.device, &s->output);
    destroy_buffer(s->gpu.device, &s->input);
    vkDestroyDevice(s->gpu.device, NULL);
    vkDestroyInstance(s->instance, NULL);
}

#endif
