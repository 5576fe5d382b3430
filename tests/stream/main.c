// Connects the stream and runs one case, whose messages test_stream.py checks. The cases that are
// about connecting are here too, so that a mutant of this one file reaches them.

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

GpuStream stream;
Calls calls;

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

// The build lists the cases in case_list.h.
#define LISTED(name) void name(void);
#include "case_list.h"
#undef LISTED

int main(int argc, char **argv) {
    const Case cases[] = {
#define LISTED(name) CASE(name),
#include "case_list.h"
    };
    memset(&stream, 0xAB, sizeof stream);
    gpu_connect(&stream, NULL);
    int status = run_case(cases, sizeof cases / sizeof cases[0], argc, argv);
    gpu_disconnect(&stream);
    gpu_disconnect(&stream);
    return status;
}
