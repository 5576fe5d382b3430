#include "devices.h"

#define VKSQUARE_NO_MAIN
#include "main.c"

#include "output.h"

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
    Gpu gpu = {.instance = VK_NULL_HANDLE};
    VkResult result = create_instance(&gpu);
    for (uint32_t i = 0; result == VK_SUCCESS && i < gpu.found_count; i++) {
        GpuInfo info = describe_device(gpu.found[i]);
        print_device(i, &info);
    }
    Status status = result == VK_SUCCESS ? flush_output() : explain_failure(result);
    gpu_close(&gpu);
    return status;
}

Status explain_failure(VkResult result) {
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED)
        fputs("  Install your GPU's Vulkan driver (macOS: MoltenVK), or lavapipe to use the CPU\n"
              "  (Debian, Ubuntu: mesa-vulkan-drivers).\n",
              stderr);
    return result == GPU_REFUSED ? STATUS_BAD_INPUT : STATUS_FAILED;
}
