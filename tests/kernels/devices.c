// Which device a stream connects to, and which memory it takes there.

#include <stdbool.h>
#include <vulkan/vulkan.h>

// A loader from before VK_KHR_portability_enumeration, for the case that asks for one.
static bool is_loader_old;
static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance) {
    if (is_loader_old && (info->enabledExtensionCount > 0 || info->flags != 0))
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    return vkCreateInstance(info, allocator, instance);
}
#define vkCreateInstance create_instance

#include "fixture.h"

void old_loader(void) {
    is_loader_old = true;
    gpu_disconnect(&stream);
    OK(gpu_connect(&stream, NULL));
}

static void print_device(VkResult result) {
    if (result == VK_SUCCESS)
        printf("%s (%s)\n", stream.gpu.info.properties.deviceName, stream.gpu.info.kind);
    else
        printf("%d\n", result);
}

// Prints the best device, and then the one that each line of the input asks for.
void choose_devices(void) {
    print_device(gpu_wait(&stream));
    char wanted[64];
    while (fgets(wanted, sizeof wanted, stdin)) {
        wanted[strcspn(wanted, "\n")] = 0;
        gpu_disconnect(&stream);
        print_device(gpu_connect(&stream, wanted));
    }
}

// Where the device's own heaps are full, a host array still serves.
void device_heaps_full(void) {
    GpuArray *array = counting(1, 2);
    step(step_kernel(), array, array, 1);
    OK(gpu_wait(&stream));
    EXPECT(word(array, 0) == 7);
    EXPECT(!gpu_device_array(&stream, 4) && gpu_wait(&stream) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
}

// The one device-local heap with room has 214 MiB.
void larger_than_the_heap(void) {
    EXPECT(gpu_device_array(&stream, 4));
    EXPECT(!gpu_device_array(&stream, 215 << 20));
    EXPECT(gpu_wait(&stream) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
}
