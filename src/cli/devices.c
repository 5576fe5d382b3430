#include "devices.h"

#define VKSQUARE_NO_MAIN
#include "../main.c"

#include "output.h"

// For a failure to start, which main.c has reported: adds advice, and chooses the exit status.
static Status explain_failure(VkResult result) {
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED)
        fputs("  Install your GPU's Vulkan driver (macOS: MoltenVK), or lavapipe to use the CPU\n"
              "  (Debian, Ubuntu: mesa-vulkan-drivers).\n",
              stderr);
    return result == GPU_REFUSED ? STATUS_BAD_INPUT : STATUS_FAILED;
}

static void print_device(uint32_t index, const GpuInfo *info) {
    uint32_t version = info->properties.apiVersion;
    printf("%" PRIu32 ": %s (%s)\n", index, info->properties.deviceName, info->kind);
    printf("   Vulkan: %" PRIu32 ".%" PRIu32 ".%" PRIu32 "\n", VK_VERSION_MAJOR(version),
           VK_VERSION_MINOR(version), VK_VERSION_PATCH(version));
    if (info->family < 0)
        printf("   compute queue family: none\n");
    else
        printf("   compute queue family: %" PRId32 "\n", info->family);
    printf("   shared memory: %" PRIu32 " bytes\n",
           info->properties.limits.maxComputeSharedMemorySize);
    for (uint32_t i = 0; i < info->memory.memoryHeapCount; i++) {
        VkMemoryHeap heap = info->memory.memoryHeaps[i];
        printf("   heap %" PRIu32 ": %" PRIu64 " MiB, %s\n", i, heap.size >> 20,
               heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT ? "device-local" : "host");
    }
}

Status list_devices(void) {
    GpuInstance instance = {.handle = VK_NULL_HANDLE};
    VkResult result = create_instance(&instance);
    for (uint32_t i = 0; result == VK_SUCCESS && i < instance.device_count; i++) {
        GpuInfo info = describe_device(instance.devices[i]);
        print_device(i, &info);
    }
    Status status = result == VK_SUCCESS ? flush_output() : explain_failure(result);
    if (instance.handle)
        vkDestroyInstance(instance.handle, NULL);
    return status;
}

void choose_device(GpuConfig *config, const Options *options) {
    if (options->device)
        config->device = options->device;
    if (options->staged)
        config->staged = true;
}

Status name_device(Gpu *gpu, VkResult result) {
    if (result != VK_SUCCESS) {
        gpu_close(gpu);
        return explain_failure(result);
    }
    fprintf(stderr, "device: %s (%s)\n", gpu->info.properties.deviceName, gpu->info.kind);
    return STATUS_OK;
}
