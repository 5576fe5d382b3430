// The two ends of the driver: what the loader calls, and lavapipe underneath.

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>

#include "strict.h"

#define EXPORT __attribute__((visibility("default")))

static void say(const char *format, va_list arguments) {
    fputs("strict: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    _Exit(3);
}

void *allocate(size_t size) {
    void *block = calloc(1, size + 1);
    if (!block)
        give_up("out of memory");
    return block;
}

void *reallocate(void *block, size_t size) {
    void *moved = realloc(block, size);
    if (!moved)
        give_up("out of memory");
    return moved;
}

PFN_vkVoidFunction real_function(VkInstance instance, const char *name) {
    static PFN_vkGetInstanceProcAddr lookup;
    if (!lookup) {
        void *library = dlopen("libvulkan_lvp.so", RTLD_NOW);
        if (!library)
            give_up("lavapipe is needed (Debian, Ubuntu: mesa-vulkan-drivers): %s", dlerror());
        VkResult (*negotiate)(uint32_t *);
        *(void **)&negotiate = dlsym(library, "vk_icdNegotiateLoaderICDInterfaceVersion");
        *(void **)&lookup = dlsym(library, "vk_icdGetInstanceProcAddr");
        uint32_t version = 5;
        negotiate(&version);
    }
    return lookup(instance, name);
}

// An extension's function shares the hook of the core function that it became.
static PFN_vkVoidFunction find_hook(const char *name) {
    const Hook *tables[] = {buffer_hooks,  command_hooks,  device_hooks,   fault_hooks,
                            feature_hooks, image_hooks,    instance_hooks, limit_hooks,
                            memory_hooks,  object_hooks,   physical_hooks, pipeline_hooks,
                            queue_hooks,   timestamp_hooks};
    for (size_t i = 0; i < COUNT(tables); i++) {
        for (const Hook *hook = tables[i]; hook->name; hook++) {
            size_t length = strlen(hook->name);
            if (strncmp(name, hook->name, length) == 0 &&
                (!name[length] || strcmp(name + length, "KHR") == 0))
                return hook->function;
        }
    }
    return NULL;
}

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name) {
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)GetDeviceProcAddr;
    PFN_vkVoidFunction real = REAL(GetDeviceProcAddr)(device, name);
    PFN_vkVoidFunction hook = find_hook(name);
    return real && hook ? hook : real;
}

EXPORT PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)GetDeviceProcAddr;
    PFN_vkVoidFunction hook = find_hook(name);
    return hook || !instance ? hook : real_function(backend_instance(), name);
}

EXPORT PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    return NULL; // for functions that the loader does not know, and there are none
}

EXPORT VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    if (*version > 5)
        *version = 5;
    return VK_SUCCESS;
}
