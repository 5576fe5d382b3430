// What main.c does for a program that pastes it, and the command line cannot ask of it.

#include "support/cases.h"
#include "engine.h"

// Stands in for a loader from before VK_KHR_portability_enumeration. A layer that will not load
// fails only after the extensions have been checked.
static int loader_is_old, layer_is_broken;
static VkResult create_on_loader(const VkInstanceCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkInstance *instance) {
    if (loader_is_old && info->enabledExtensionCount > 0)
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    EXPECT(!loader_is_old || info->flags == 0);
    if (layer_is_broken && info->enabledLayerCount > 0)
        return VK_ERROR_LAYER_NOT_PRESENT;
    return vkCreateInstance(info, allocator, instance);
}

#define vkCreateInstance create_on_loader
#define main demo_main
#include "main.c"
#undef main

#include "squarer.h"

// Over all of int32, where the product wraps.
static int32_t number_at(uint32_t i) {
    return (int32_t)((i + 1) * 2654435761U);
}

static int32_t wrapped_square(int32_t x) {
    return (int32_t)((uint32_t)x * (uint32_t)x);
}

static void square_and_check(uint32_t count) {
    int32_t *numbers = calloc(2 * (size_t)count, sizeof *numbers);
    EXPECT(numbers);
    int32_t *squares = numbers + count;
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = number_at(i);
    square(count, numbers, squares);
    for (uint32_t i = 0; i < count; i++)
        EXPECT(squares[i] == wrapped_square(numbers[i]));
    free(numbers);
}

static void no_numbers(void) {
    square(0, NULL, NULL);
}

// More than 65,535 workgroups of 128 can take in one go.
static void nine_million(void) {
    square_and_check(9000000);
}

static void old_loader(void) {
    loader_is_old = 1;
    square_and_check(10);
}

static void old_loader_and_broken_layer(void) {
    layer_is_broken = 1;
    old_loader();
}

enum { LARGEST = 1000 };
static int32_t batch[LARGEST + 1], results[LARGEST + 1];

static void batches(void) {
    Squarer squarer = open_squarer(LARGEST);
    const uint32_t counts[] = {3, LARGEST, 0, 129, 1};
    for (uint32_t turn = 0; turn < sizeof counts / sizeof *counts; turn++) {
        for (uint32_t i = 0; i < counts[turn]; i++)
            batch[i] = number_at(i + turn);
        square_batch(&squarer, counts[turn], batch, results);
        for (uint32_t i = 0; i < counts[turn]; i++)
            EXPECT(results[i] == wrapped_square(batch[i]));
    }
    close_squarer(&squarer);
}

static void batch_too_large(void) {
    Squarer squarer = open_squarer(LARGEST);
    square_batch(&squarer, LARGEST + 1, batch, results);
}

static void read_too_much(void) {
    Squarer squarer = open_squarer(LARGEST);
    read_buffer(squarer.gpu.device, &squarer.output, results, LARGEST * sizeof *results + 1);
    EXPECT(!"the read to be refused");
}

static Gpu application;

// The first buffer is as large as can be, and the second must end the program.
static void make_buffers(VkDeviceSize largest, VkDeviceSize too_large) {
    Buffer buffer = create_buffer(&application, largest);
    destroy_buffer(application.device, &buffer);
    puts("made the first");
    create_buffer(&application, too_large);
    EXPECT(!"the second to be refused");
}

static void over_the_range(void) {
    application = open_gpu(create_instance());
    VkDeviceSize range = application.properties.limits.maxStorageBufferRange;
    make_buffers(range, range + 4);
}

// For the strict device's Raspberry Pi, whose one heap has 1 GiB.
static void over_the_heap(void) {
    application = open_gpu(create_instance());
    make_buffers(4, (1 << 30) + 4);
}

void finish_frame(VkCommandBuffer commands) {
    submit_and_wait(application.device, application.queue, commands);
}

// This file plays the application. engine.c sees only its handles.
static void run_engine(uint32_t from, uint32_t to) {
    enum { WORDS = 4096, COUNT = 1001 };
    static int32_t before[WORDS], after[WORDS];
    for (uint32_t i = 0; i < WORDS; i++)
        before[i] = number_at(i);
    VkInstance instance = create_instance();
    application = open_gpu(instance);
    VkDevice device = application.device;
    Buffer buffer = create_buffer(&application, sizeof before);
    write_buffer(device, &buffer, before, sizeof before);
    VkCommandPool pool;
    VkCommandBuffer commands = begin_commands(device, application.family, &pool);

    square_part(device, commands, buffer.handle, 4ULL * from, 4ULL * to, COUNT);

    read_buffer(device, &buffer, after, sizeof after);
    for (uint32_t i = 0; i < WORDS; i++) {
        bool is_result = i >= to && i < to + COUNT;
        EXPECT(after[i] == (is_result ? wrapped_square(before[i - to + from]) : before[i]));
    }
    vkDestroyCommandPool(device, pool, NULL);
    destroy_buffer(device, &buffer);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

// Apart, and then in place. The offsets are multiples of 256 bytes.
static void engine(void) {
    run_engine(64, 2048);
    run_engine(64, 64);
}

int main(int argc, char **argv) {
    const Case cases[] = {CASE(no_numbers),    CASE(nine_million),
                          CASE(old_loader),    CASE(old_loader_and_broken_layer),
                          CASE(batches),       CASE(batch_too_large),
                          CASE(read_too_much), CASE(over_the_range),
                          CASE(over_the_heap), CASE(engine)};
    return run_case(cases, sizeof cases / sizeof cases[0], argc, argv);
}
