// vksquare: square integers on a GPU, with Vulkan and nothing else.
// From vksquare 1.4.1.
// SPDX-License-Identifier: MIT-0
//
// A GPU is a second computer. You cannot call it: you put data where it can reach it, record a
// list of commands, submit the list to a queue, and wait. The program it runs is a shader, and
// it runs many copies at once. Each copy is an invocation, and they start in equal workgroups.
// Vulkan calls the GPU the device and the CPU the host.
//
// This file is a demo, and the small library that the demo calls. After the types comes main, which
// squares 0 to 9 with three calls. Below main are the six steps that those calls are made of:
// instance, device, buffers, pipeline, dispatch, readback. The data takes one of two paths:
//
//              host memory                 the device                 host memory
//   direct:    gpu.input ------------------> shader ------------------> gpu.output
//   staged:    gpu.input --copy--> local --> shader --> local --copy--> gpu.output
//
// The direct path is also known as zero-copy. On the staged path, gpu.input and gpu.output are
// staging buffers, and the shader works on device-local buffers, in the device's own memory.
//
// To take the library alone, define VKSQUARE_NO_MAIN and include this file.

#ifndef VKSQUARE_MAIN_C
#define VKSQUARE_MAIN_C

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

// A field that we leave out is zero on purpose. C++ compilers would warn of each, so tell them not
// to, until the end of this file.
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

// A shader takes two kinds of argument. Its arrays are storage buffers, each at a numbered binding.
// Its few plain values are push constants. Every device allows four buffers; one is the output.
enum { GPU_MAX_INPUTS = 3, GPU_MAX_DEVICES = 64, GPU_MAX_FAMILIES = 32 };

// A compiled shader, and how much work it covers. An element is any 32-bit value.
typedef struct GpuShader {
    const uint32_t *spirv;            // SPIR-V, the bytecode that every driver accepts
    size_t spirv_size;                // in bytes
    const char *entry_point;          // the function to run
    uint32_t workgroup_size;          // in invocations; every device allows 128
    uint32_t elements_per_invocation; // 1 for an int or a float, 4 for an ivec4 (four ints)
    const struct GpuFacts *facts;     // optional: what the build found out about it, or NULL
} GpuShader;

typedef struct GpuConfig {
    GpuShader shader;
    uint32_t input_count; // the inputs are bindings 0 and up, and the output is the next binding
    uint32_t capacity;    // elements in each buffer
    uint32_t params_size; // bytes of the shader's own push constants, which follow `uint count`
    const char *device;   // an index, or part of a name or kind; NULL picks the best
    bool staged;          // work in device-local memory: pays if data is read more than once
} GpuConfig;

// What each of the steps makes. The steps explain the fields, so for now skip ahead to Gpu. Most
// are handles: as with a FILE *, we pass them back to Vulkan and never look inside.
typedef struct GpuInstance {
    VkInstance handle;
    VkPhysicalDevice devices[GPU_MAX_DEVICES];
    uint32_t device_count;
} GpuInstance;

typedef struct GpuInfo {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkDeviceSize largest_allocation, largest_buffer;
    const char *kind;
    int32_t rank;               // higher is better, and 0 is unusable
    int32_t family;             // a queue family that can compute, or -1
    const char *extensions[16]; // those that we switch on
    uint32_t extension_count;
} GpuInfo;

typedef struct GpuBuffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceSize size;
    void *mapped;
} GpuBuffer;

typedef struct GpuPipeline {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle;
} GpuPipeline;

// A batch is a unit of work for the device. We submit one at a time.
typedef struct GpuBatch {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
} GpuBatch;

typedef struct Gpu {
    // For the caller, who fills the inputs and reads the output in place.
    void *input[GPU_MAX_INPUTS];
    void *output; // never write it: on the staged path, what the host puts here reaches no shader
    GpuInfo info;

    // For the six steps, in the order in which they fill them in.
    GpuConfig config;
    GpuInstance instance;
    VkDevice device;
    VkQueue queue;
    GpuBuffer host[GPU_MAX_INPUTS + 1];  // by binding: the inputs, then the output
    GpuBuffer local[GPU_MAX_INPUTS + 1]; // a device-local buffer for each, when staged
    GpuPipeline pipeline;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet descriptor_set;
    GpuBatch batch;
} Gpu;

// The library is three functions. Open once, run each time that you have filled the buffers, and
// always close. A call that can fail returns a VkResult, which is VK_SUCCESS if it did not.
static inline VkResult gpu_open(Gpu *gpu, const GpuConfig *config);
static inline VkResult gpu_run(Gpu *gpu, uint32_t count, const void *params);
static inline void gpu_close(Gpu *gpu);

// ------------------------------------------------------------------------------------------------
// The demo: the whole program, from top to bottom
// ------------------------------------------------------------------------------------------------
#ifndef VKSQUARE_NO_MAIN

#include "square.spv.h" // the array square_spirv, which the build makes from shaders/square.comp

// The optional command line, in src/cli, joins main at two calls. Without it, they do nothing.
#ifdef VKSQUARE_CLI
#include "cli/cli.h"
#else
#define cli_before_open(argc, argv, config) ((void)(argc), (void)(argv))
#define cli_after_open(gpu, result) ((void)(result))
#endif

static void print_row(const char *label, const int32_t *numbers, uint32_t count) {
    printf("%s", label);
    for (uint32_t i = 0; i < count; i++)
        printf(" %" PRId32, numbers[i]);
    printf("\n");
}

int main(int argc, char **argv) {
    const uint32_t count = 10;

    // The driver never compares the numbers here with shaders/square.comp. Change them together.
    GpuShader shader = {
        .spirv = square_spirv,
        .spirv_size = sizeof square_spirv,
        .entry_point = "main",
        .workgroup_size = 128,        // the shader gets this as local_size_x_id = 0
        .elements_per_invocation = 4, // each invocation takes one ivec4, which is four ints
    };
    GpuConfig config = {
        .shader = shader,
        .input_count = 1, // its input is binding 0, and its output binding 1
        .capacity = count,
    };
    // If the command line is built in, it checks this config against the shader. And if the user
    // gave numbers to square, it squares those and exits.
    cli_before_open(argc, argv, &config);

    // Open: steps 1 to 4.
    Gpu gpu;
    VkResult result = gpu_open(&gpu, &config);
    cli_after_open(&gpu, result);

    if (result == VK_SUCCESS) {
        // Fill the input in place: this pointer leads to memory that the device can reach.
        int32_t *numbers = (int32_t *)gpu.input[0];
        for (uint32_t i = 0; i < count; i++)
            numbers[i] = (int32_t)i;

        // Run: steps 5 and 6.
        result = gpu_run(&gpu, count, NULL);
    }
    if (result == VK_SUCCESS) {
        print_row("input: ", (const int32_t *)gpu.input[0], count);
        print_row("output:", (const int32_t *)gpu.output, count);
    }

    // Close, whatever happened. A step that failed has already said why.
    gpu_close(&gpu);
    return result == VK_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif // VKSQUARE_NO_MAIN

// ------------------------------------------------------------------------------------------------
// The library starts here, with how its steps report a failure
// ------------------------------------------------------------------------------------------------

// The result when it is this file, and not the driver, that turns a request down.
#define GPU_REFUSED VK_ERROR_FEATURE_NOT_PRESENT

// Every message passes through here. A program may define its own before it includes this file.
#ifndef VKSQUARE_LOG
#define VKSQUARE_LOG(result, text) fprintf(stderr, "vksquare: %s\n", text)
#endif

// Has the compiler check report's formats, as it does printf's. MinGW has two dialects of those.
#if defined(__MINGW_PRINTF_FORMAT)
#define GPU_PRINTF_LIKE __attribute__((format(__MINGW_PRINTF_FORMAT, 2, 3)))
#elif defined(__GNUC__) || defined(__clang__)
#define GPU_PRINTF_LIKE __attribute__((format(__printf__, 2, 3)))
#else
#define GPU_PRINTF_LIKE
#endif

// A failure is reported once, where it happens. With VK_SUCCESS, the message is only a warning.
GPU_PRINTF_LIKE static VkResult report(VkResult result, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    VKSQUARE_LOG(result, text);
    return result;
}

static const char *name_of_failure(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "VK_ERROR_OUT_OF_HOST_MEMORY";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
    case VK_ERROR_INITIALIZATION_FAILED: return "VK_ERROR_INITIALIZATION_FAILED";
    case VK_ERROR_DEVICE_LOST: return "VK_ERROR_DEVICE_LOST";
    case VK_ERROR_MEMORY_MAP_FAILED: return "VK_ERROR_MEMORY_MAP_FAILED";
    case VK_ERROR_LAYER_NOT_PRESENT: return "VK_ERROR_LAYER_NOT_PRESENT";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "VK_ERROR_EXTENSION_NOT_PRESENT";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "VK_ERROR_FEATURE_NOT_PRESENT";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "VK_ERROR_INCOMPATIBLE_DRIVER";
    case VK_ERROR_TOO_MANY_OBJECTS: return "VK_ERROR_TOO_MANY_OBJECTS";
    default: return "VK_ERROR_UNKNOWN";
    }
}

// Only negative results are errors: VK_INCOMPLETE, for one, just says that a list was cut short.
static VkResult check_call(VkResult result, const char *call) {
    if (result >= 0)
        return VK_SUCCESS;
    int length = (int)strcspn(call, "("); // the function's name, without its arguments
    report(result, "%.*s failed: %s (%d)", length, call, name_of_failure(result), result);
    return result;
}

// GPU_TRY returns from the function if a step fails. GPU_VK_CHECK reports one of Vulkan's own calls
// by name, and GPU_VK_TRY does both. An assert would not do: a release build drops it.
#define GPU_TRY(step)                                                                              \
    do {                                                                                           \
        VkResult step_result = (step);                                                             \
        if (step_result != VK_SUCCESS)                                                             \
            return step_result;                                                                    \
    } while (0)
#define GPU_VK_CHECK(call) check_call(call, #call)
#define GPU_VK_TRY(call) GPU_TRY(check_call(call, #call))

// GPU_REFUSE says why we turn a request down, and returns from the function.
#define GPU_REFUSE(...)                                                                            \
    do {                                                                                           \
        report(GPU_REFUSED, __VA_ARGS__);                                                          \
        return GPU_REFUSED;                                                                        \
    } while (0)

// ================================================================================================
// 1. Instance: the connection to the Vulkan loader, which finds the installed drivers
// ================================================================================================

static VkResult create_instance(GpuInstance *instance) {
    // Each call takes its arguments as a struct, tagged with its sType. Fields left out are zero.
    // apiVersion is an upper limit: we promise to use nothing newer than Vulkan 1.3. A device with
    // only Vulkan 1.1 still runs this program.
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_MAKE_VERSION(1, 3, 0)};
    // Extensions are Vulkan's optional parts. Without this one and its flag, the loader hides
    // MoltenVK, the driver for Apple's GPUs.
    const char *portability = "VK_KHR_portability_enumeration";
    VkInstanceCreateInfo instance_info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags = 0x1, // VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR, which older headers lack
        .pApplicationInfo = &application,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = &portability,
    };
    // A failed call may leave garbage in its output. So here and below, a handle is stored only
    // once it is real, and gpu_close can trust whatever it finds. The NULL in this and every other
    // create call means that we bring no allocator of our own.
    VkInstance handle;
    VkResult result = vkCreateInstance(&instance_info, NULL, &handle);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) { // an older loader, which hides nothing
        instance_info.flags = 0;
        instance_info.enabledExtensionCount = 0;
        result = vkCreateInstance(&instance_info, NULL, &handle);
    }
    GPU_TRY(check_call(result, "vkCreateInstance"));
    instance->handle = handle;

    // A physical device is a GPU as the driver sees it. We pass the length of our array as the
    // count, and the call replaces that with the number of devices that it found.
    instance->device_count = GPU_MAX_DEVICES;
    GPU_VK_TRY(vkEnumeratePhysicalDevices(handle, &instance->device_count, instance->devices));
    if (instance->device_count == 0)
        return report(VK_ERROR_INCOMPATIBLE_DRIVER, "no device found");
    return VK_SUCCESS;
}

// ================================================================================================
// 2. Device: choose a physical device, open it as a logical device, and take a queue from that
// ================================================================================================

static GpuInfo describe_device(VkPhysicalDevice handle) {
    GpuInfo info = {.handle = handle, .kind = "other", .rank = 1, .family = -1};
    vkGetPhysicalDeviceProperties(handle, &info.properties);
    vkGetPhysicalDeviceMemoryProperties(handle, &info.memory);

    const struct {
        VkPhysicalDeviceType type;
        const char *name;
        int32_t rank;
    } kinds[] = {{VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, "discrete GPU", 5},
                 {VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, "integrated GPU", 4},
                 {VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, "virtual GPU", 3},
                 {VK_PHYSICAL_DEVICE_TYPE_CPU, "CPU", 2}};
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
        if (kinds[i].type == info.properties.deviceType) {
            info.kind = kinds[i].name;
            info.rank = kinds[i].rank;
        }
    }

    // Queues come in families, and some only copy or decode video. Family 0 need not compute.
    // One that can compute can always copy too.
    VkQueueFamilyProperties families[GPU_MAX_FAMILIES];
    uint32_t count = GPU_MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families);
    for (uint32_t i = 0; i < count && info.family < 0; i++)
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            info.family = (int32_t)i;
    if (info.family < 0 || info.properties.apiVersion < VK_API_VERSION_1_1) {
        info.rank = 0;
        return info;
    }

    // Vulkan adds to an old struct by chaining newer ones to its pNext. The first of these came
    // with 1.1. The second, VkPhysicalDeviceMaintenance4Properties, is spelt out for headers
    // before 1.3.
    VkPhysicalDeviceMaintenance3Properties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    struct {
        VkStructureType sType;
        void *pNext;
        VkDeviceSize maxBufferSize;
    } newer_sizes = {(VkStructureType)1000413001, NULL, UINT64_MAX};
    if (info.properties.apiVersion >= VK_MAKE_VERSION(1, 3, 0))
        sizes.pNext = &newer_sizes;
    VkPhysicalDeviceProperties2 chain = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &sizes};
    vkGetPhysicalDeviceProperties2(handle, &chain);
    info.largest_allocation = sizes.maxMemoryAllocationSize;
    info.largest_buffer = newer_sizes.maxBufferSize;
    return info;
}

static bool contains_in_any_case(const char *text, const char *part) {
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((uint8_t)text[i]) == tolower((uint8_t)part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

// How well a device answers to what the caller wants, from worst to best.
typedef enum GpuMatch { GPU_NO_MATCH, GPU_KIND_MATCHES, GPU_MATCHES } GpuMatch;

// One or two digits are an index. Anything else, "4090" too, is part of a name or of a kind.
static GpuMatch match_device(const char *wanted, uint32_t index, const GpuInfo *info) {
    size_t length = strlen(wanted);
    if (length > 0 && length <= 2 && strspn(wanted, "0123456789") == length)
        return strtoul(wanted, NULL, 10) == index ? GPU_MATCHES : GPU_NO_MATCH;
    if (contains_in_any_case(info->properties.deviceName, wanted))
        return GPU_MATCHES;
    return contains_in_any_case(info->kind, wanted) ? GPU_KIND_MATCHES : GPU_NO_MATCH;
}

// Devices come in no promised order: the first may be a CPU that imitates a GPU. So take the best
// match, and among equal matches the best kind.
static VkResult pick_device(const GpuInstance *instance, const char *wanted, GpuInfo *best) {
    GpuMatch best_match = GPU_NO_MATCH;
    best->rank = 0;
    char names[2048] = "";
    for (uint32_t i = 0; i < instance->device_count; i++) {
        GpuInfo info = describe_device(instance->devices[i]);
        GpuMatch match = wanted ? match_device(wanted, i, &info) : GPU_MATCHES;
        if (match > best_match || (match == best_match && info.rank > best->rank)) {
            best_match = match;
            *best = info;
        }
        size_t end = strlen(names);
        snprintf(names + end, sizeof names - end, "\n  %u: %s", i, info.properties.deviceName);
    }
    if (best_match == GPU_NO_MATCH)
        GPU_REFUSE("no device matches \"%s\" among these:%s", wanted ? wanted : "", names);
    if (best->rank == 0)
        return report(VK_ERROR_INCOMPATIBLE_DRIVER, "%s lacks %s", best->properties.deviceName,
                      best->family < 0 ? "a compute queue" : "Vulkan 1.1");
    return VK_SUCCESS;
}

// Notes an extension for create_device to switch on, if the device has it. Vulkan hands over a list
// of any length in two calls: one for the count, one for the items. We allocate one item to spare,
// because calloc may answer a request for none with NULL.
static VkResult want_extension(GpuInfo *info, const char *name) {
    uint32_t count;
    GPU_VK_TRY(vkEnumerateDeviceExtensionProperties(info->handle, NULL, &count, NULL));
    VkExtensionProperties *list = (VkExtensionProperties *)calloc(count + 1, sizeof *list);
    if (!list)
        return check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    VkResult result = vkEnumerateDeviceExtensionProperties(info->handle, NULL, &count, list);
    for (uint32_t i = 0; result >= 0 && i < count; i++)
        if (strcmp(list[i].extensionName, name) == 0)
            info->extensions[info->extension_count++] = name;
    free(list);
    return check_call(result, "vkEnumerateDeviceExtensionProperties");
}

// A logical device, VkDevice, is our own connection to the physical one, and owns every object made
// from here on. Its queues, extensions and features cannot be added later, so we ask for them now.
// `more_features` is a pNext chain of those that came after Vulkan 1.0, and may be empty.
static VkResult create_device(GpuInfo *info, const void *more_features, VkDevice *device,
                              VkQueue *queue) {
    // A device that lists the first, as MoltenVK's do, must have it on. The second lets a shader
    // print, on a device from before Vulkan 1.3.
    GPU_TRY(want_extension(info, "VK_KHR_portability_subset"));
    GPU_TRY(want_extension(info, "VK_KHR_shader_non_semantic_info"));

    // Squaring needs no optional feature, but the next shader may: even doubles are off unless we
    // ask. So we ask for all that the device has, except robustBufferAccess. That one adds a bounds
    // check to every access of a buffer, which costs time.
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(info->handle, &features);
    features.robustBufferAccess = VK_FALSE;

    float priority = 1.0F; // required, though one queue has no rival
    VkDeviceQueueCreateInfo queue_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = (uint32_t)info->family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = more_features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
        .enabledExtensionCount = info->extension_count,
        .ppEnabledExtensionNames = info->extensions,
        .pEnabledFeatures = &features,
    };
    VkDevice handle;
    GPU_VK_TRY(vkCreateDevice(info->handle, &device_info, NULL, &handle));
    *device = handle;
    vkGetDeviceQueue(handle, queue_info.queueFamilyIndex, 0, queue);
    return VK_SUCCESS;
}

// ================================================================================================
// 3. Buffers: a buffer is only a size and a purpose; its memory is allocated apart and bound to it
// ================================================================================================

// Drivers do not check their limits. To go beyond one is undefined behaviour: it may work here, and
// give garbage on the next GPU.
static VkResult check_limit(const char *name, uint64_t limit, uint64_t needed, const char *user) {
    if (needed > limit)
        GPU_REFUSE("the device's %s is %" PRIu64 ", but %" PRIu64 " is needed for %s", name, limit,
                   needed, user);
    return VK_SUCCESS;
}

// A device has a few heaps of memory, and a table of memory types: ways to use one of the heaps.
// Take the first type that has all these flags and has room. Vulkan lists a type before those that
// have the same flags and more, so we get the extra flags only if we must.
static VkResult allocate_memory(VkDevice device, const VkPhysicalDeviceMemoryProperties *table,
                                const VkMemoryRequirements *needs, VkMemoryPropertyFlags flags,
                                VkDeviceMemory *memory) {
    // A type with any other flag (protected, AMD's device-coherent) needs a feature switched on.
    const VkMemoryPropertyFlags ordinary_flags =
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    for (uint32_t i = 0; i < table->memoryTypeCount; i++) {
        VkMemoryType type = table->memoryTypes[i];
        bool has_flags = (type.propertyFlags & flags) == flags;
        bool is_ordinary = (type.propertyFlags & ~ordinary_flags) == 0;
        bool is_allowed = (needs->memoryTypeBits & (1U << i)) != 0; // some are for images only
        bool fits = needs->size <= table->memoryHeaps[type.heapIndex].size; // more is invalid
        if (has_flags && is_ordinary && is_allowed && fits) {
            VkMemoryAllocateInfo allocate_info = {
                .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                .allocationSize = needs->size,
                .memoryTypeIndex = i,
            };
            VkResult result = vkAllocateMemory(device, &allocate_info, NULL, memory);
            if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY)
                return result;
        }
    }
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

// A buffer must declare every use. Ours may be a storage buffer, a uniform buffer (a shader's
// small, read-only settings), and the source or destination of a transfer, which is a copy.
static VkResult create_buffer(VkDevice device, const GpuInfo *info, VkDeviceSize size,
                              VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred,
                              GpuBuffer *buffer) {
    GPU_TRY(check_limit("maxMemoryAllocationSize", info->largest_allocation, size, "a buffer"));
    GPU_TRY(check_limit("maxBufferSize", info->largest_buffer, size, "a buffer"));
    VkBufferCreateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer handle;
    GPU_VK_TRY(vkCreateBuffer(device, &buffer_info, NULL, &handle));
    buffer->handle = handle;
    buffer->size = size;

    // The driver may want more bytes than the buffer holds.
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, handle, &needs);
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkResult result = allocate_memory(device, &info->memory, &needs, required | preferred, &memory);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY && preferred)
        result = allocate_memory(device, &info->memory, &needs, required, &memory);
    GPU_TRY(check_call(result, "vkAllocateMemory"));
    buffer->memory = memory;
    return GPU_VK_CHECK(vkBindBufferMemory(device, handle, memory, 0));
}

static void destroy_buffer(VkDevice device, const GpuBuffer *buffer) {
    vkDestroyBuffer(device, buffer->handle, NULL);
    vkFreeMemory(device, buffer->memory, NULL);
}

// A shader touches a whole ivec4 even if only one element of it counts, and an access that is
// partly out of bounds is undefined behaviour. So pad to whole invocations, and to 16 bytes.
static VkDeviceSize padded_size(const GpuShader *shader, uint32_t count) {
    uint64_t size = count * (uint64_t)sizeof(uint32_t);
    uint64_t step = 16 * (uint64_t)shader->elements_per_invocation; // a multiple of both
    return (size + step - 1) / step * step;
}

// The buffers in host memory: one for each input, and then one for the output.
static VkResult create_buffers(VkDevice device, const GpuInfo *info, const VkDeviceSize *sizes,
                               uint32_t input_count, GpuBuffer *buffers) {
    // Host-visible memory can be mapped: we get a pointer to it, good until the memory is freed.
    // Coherent memory also passes our writes on to the device unasked, and every device has some.
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    const VkMemoryPropertyFlags coherent = visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    // On some devices the CPU reads uncached memory very slowly, and it is often listed first.
    // But cached can only be a preference: a Raspberry Pi has none.
    const VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    uint32_t largest = info->properties.limits.maxStorageBufferRange;

    for (uint32_t i = 0; i <= input_count; i++) {
        GPU_TRY(check_limit("maxStorageBufferRange", largest, sizes[i], "a buffer"));
        bool is_input = i < input_count;
        VkMemoryPropertyFlags required = is_input ? coherent : visible;
        GPU_TRY(create_buffer(device, info, sizes[i], required, cached, &buffers[i]));
        GPU_VK_TRY(vkMapMemory(device, buffers[i].memory, 0, VK_WHOLE_SIZE, 0, &buffers[i].mapped));
    }
    return VK_SUCCESS;
}

// On the staged path those are staging buffers. Each gets a device-local buffer of the same size,
// which the host never touches.
static VkResult create_twin(VkDevice device, const GpuInfo *info, const GpuBuffer *host,
                            GpuBuffer *local) {
    return create_buffer(device, info, host->size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0, local);
}

// ================================================================================================
// 4. Pipeline: the shader compiled for this device, and the arguments that it is called with
// ================================================================================================

// The layouts are the shader's prototype. It takes storage buffers, through a descriptor set (think
// of pointers), and push constants: a few bytes that travel by value with the commands.
static VkResult create_layouts(VkDevice device, const VkDescriptorSetLayoutBinding *bindings,
                               uint32_t binding_count, uint32_t push_size, GpuPipeline *pipeline) {
    VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = binding_count,
        .pBindings = bindings,
    };
    VkDescriptorSetLayout set_layout;
    GPU_VK_TRY(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
    pipeline->set_layout = set_layout;

    // A shader stage is a kind of shader, such as vertex or compute. Barriers never take one.
    VkPushConstantRange push_range = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = push_size};
    VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &push_range,
    };
    VkPipelineLayout layout;
    GPU_VK_TRY(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
    pipeline->layout = layout;
    return VK_SUCCESS;
}

// A shader module only holds the SPIR-V. Making the pipeline turns it into the device's own code.
static VkResult compile_shader(VkDevice device, const GpuShader *shader,
                               const VkSpecializationInfo *constants, GpuPipeline *pipeline) {
    VkShaderModuleCreateInfo module_info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = shader->spirv_size,
        .pCode = shader->spirv,
    };
    VkShaderModule shader_module;
    GPU_VK_TRY(vkCreateShaderModule(device, &module_info, NULL, &shader_module));

    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .module = shader_module,
        .pName = shader->entry_point,
        .pSpecializationInfo = constants,
    };
    VkComputePipelineCreateInfo pipeline_info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage,
        .layout = pipeline->layout,
    };
    // This call is one of the few that promise a null handle when they fail.
    VkResult result = vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline_info, NULL,
                                               &pipeline->handle);
    vkDestroyShaderModule(device, shader_module, NULL); // the pipeline has what it needs
    return check_call(result, "vkCreateComputePipelines");
}

// A specialization constant is a value that the SPIR-V leaves open until the driver compiles it.
// Number 0 is the workgroup size, so the shader gets the very value that step 5 divides by.
static VkSpecializationInfo workgroup_constant(const GpuShader *shader) {
    static const VkSpecializationMapEntry entry = {.constantID = 0, .size = sizeof(uint32_t)};
    VkSpecializationInfo constants = {
        .mapEntryCount = 1,
        .pMapEntries = &entry,
        .dataSize = entry.size,
        .pData = &shader->workgroup_size,
    };
    return constants;
}

// Our shader takes a storage buffer for each input, and one for the output.
static VkResult create_pipeline(VkDevice device, const GpuShader *shader, uint32_t buffer_count,
                                uint32_t push_size, GpuPipeline *pipeline) {
    if (buffer_count > GPU_MAX_INPUTS + 1)
        GPU_REFUSE("buffer_count is %u, but must be at most %d", buffer_count, GPU_MAX_INPUTS + 1);
    VkDescriptorSetLayoutBinding bindings[GPU_MAX_INPUTS + 1] = {{0}};
    for (uint32_t i = 0; i < buffer_count; i++) {
        bindings[i].binding = i;
        bindings[i].descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        bindings[i].descriptorCount = 1;
        bindings[i].stageFlags = VK_SHADER_STAGE_COMPUTE_BIT;
    }
    GPU_TRY(create_layouts(device, bindings, buffer_count, push_size, pipeline));
    VkSpecializationInfo constants = workgroup_constant(shader);
    return compile_shader(device, shader, &constants, pipeline);
}

static void destroy_pipeline(VkDevice device, const GpuPipeline *pipeline) {
    vkDestroyPipeline(device, pipeline->handle, NULL);
    vkDestroyPipelineLayout(device, pipeline->layout, NULL);
    vkDestroyDescriptorSetLayout(device, pipeline->set_layout, NULL);
}

// Point each of the shader's bindings at a whole buffer. The descriptor set comes from a descriptor
// pool, and is freed with it. Sets have numbers, and record_dispatch binds this one as set 0.
static VkResult create_descriptors(VkDevice device, const GpuPipeline *pipeline,
                                   const GpuBuffer *buffers, uint32_t buffer_count,
                                   VkDescriptorPool *pool, VkDescriptorSet *set) {
    VkDescriptorPoolSize pool_size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffer_count};
    VkDescriptorPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &pool_size,
    };
    VkDescriptorPool new_pool;
    GPU_VK_TRY(vkCreateDescriptorPool(device, &pool_info, NULL, &new_pool));
    *pool = new_pool;

    VkDescriptorSetAllocateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = new_pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &pipeline->set_layout,
    };
    GPU_VK_TRY(vkAllocateDescriptorSets(device, &set_info, set));

    for (uint32_t i = 0; i < buffer_count; i++) {
        VkDescriptorBufferInfo target = {.buffer = buffers[i].handle, .range = VK_WHOLE_SIZE};
        VkWriteDescriptorSet update = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = *set,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &target,
        };
        vkUpdateDescriptorSets(device, 1, &update, 0, NULL);
    }
    return VK_SUCCESS;
}

// ================================================================================================
// 5. Dispatch: record the work in a command buffer; a vkCmd call runs nothing until it is submitted
// ================================================================================================

// A command buffer comes from a command pool, which owns its memory and ties it to the queue family
// that will run it.
static VkResult create_batch(VkDevice device, int32_t family, GpuBatch *batch) {
    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = (uint32_t)family};
    VkCommandPool pool;
    GPU_VK_TRY(vkCreateCommandPool(device, &pool_info, NULL, &pool));
    batch->pool = pool;

    // Its level is left at zero, "primary": the kind that can be submitted.
    VkCommandBufferAllocateInfo commands_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1,
    };
    GPU_VK_TRY(vkAllocateCommandBuffers(device, &commands_info, &batch->commands));

    // The device signals a fence when it has finished the batch.
    VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    GPU_VK_TRY(vkCreateFence(device, &fence_info, NULL, &fence));
    batch->fence = fence;
    return VK_SUCCESS;
}

static void destroy_batch(VkDevice device, const GpuBatch *batch) {
    vkDestroyFence(device, batch->fence, NULL);
    vkDestroyCommandPool(device, batch->pool, NULL);
}

// Recording afresh for each batch costs microseconds, and lets the count and params change.
static VkResult begin_commands(VkDevice device, const GpuBatch *batch) {
    VkCommandBufferBeginInfo begin_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    GPU_VK_TRY(vkResetCommandPool(device, batch->pool, 0));
    return GPU_VK_CHECK(vkBeginCommandBuffer(batch->commands, &begin_info));
}

// Commands may overlap, and need not see each other's writes. So if two use the same memory, and
// either writes it, a pipeline barrier must come between them, even if both are dispatches.
// Work happens in pipeline stages: ours are the compute shader, transfer (copies) and the host.
// The barrier has later work in the destination stages wait for earlier work in the source stages,
// which is an execution dependency. It also has the source's writes made visible to the
// destination's accesses, which is a memory dependency.
static void record_barrier(VkCommandBuffer commands, VkPipelineStageFlags src_stages,
                           VkAccessFlags src_access, VkPipelineStageFlags dst_stages,
                           VkAccessFlags dst_access) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = src_access,
                               .dstAccessMask = dst_access};
    vkCmdPipelineBarrier(commands, src_stages, dst_stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

// What the host wrote needs no barrier, because submitting hands it to the device. A copy does.
// Whole buffers travel, whatever the count: a shader may use more than its own element.
static void record_upload(VkCommandBuffer commands, const GpuBuffer *host, const GpuBuffer *local,
                          uint32_t input_count) {
    for (uint32_t i = 0; i < input_count; i++) {
        VkBufferCopy all = {.size = host[i].size};
        vkCmdCopyBuffer(commands, host[i].handle, local[i].handle, 1, &all);
    }
    record_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                   VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT);
}

// Rounded down, the elements after the last full workgroup would never be computed.
static uint32_t count_workgroups(const GpuShader *shader, uint32_t count) {
    uint64_t per_workgroup = (uint64_t)shader->workgroup_size * shader->elements_per_invocation;
    return (uint32_t)((count + per_workgroup - 1) / per_workgroup);
}

// The function call itself: name the shader, pass its arguments, and say how many workgroups run.
static void record_dispatch(VkCommandBuffer commands, const GpuPipeline *pipeline,
                            VkDescriptorSet set, const GpuConfig *config, uint32_t count,
                            const void *params) {
    VkPipelineLayout layout = pipeline->layout;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof count, &count);
    if (params)
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, sizeof count,
                           config->params_size, params);
    vkCmdDispatch(commands, count_workgroups(&config->shader, count), 1, 1);
}

// Only now does the device see any of it. This returns at once, and the fence is signalled later.
// Each VkSubmitInfo is a batch. A submission may hold several, and ours holds one.
static VkResult submit_commands(VkDevice device, VkQueue queue, const GpuBatch *batch) {
    VkSubmitInfo submit_info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &batch->commands,
    };
    GPU_VK_TRY(vkEndCommandBuffer(batch->commands));
    GPU_VK_TRY(vkResetFences(device, 1, &batch->fence)); // still signalled from the last time
    return GPU_VK_CHECK(vkQueueSubmit(queue, 1, &submit_info, batch->fence));
}

// ================================================================================================
// 6. Readback: a barrier to the host, a fence, and an invalidate; it takes all three
// ================================================================================================

// First, the barrier to the host, as the last command. A fence says that the device has finished,
// not that its writes have left its caches and are available to the host. Even the validation
// layer, Vulkan's optional checker, does not notice if this barrier is missing.
static void record_readback(VkCommandBuffer commands) {
    record_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                   VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

// On the staged path a copy comes between the shader and the host, with a barrier on each side.
static void record_staged_readback(VkCommandBuffer commands, const GpuBuffer *local,
                                   const GpuBuffer *host) {
    record_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                   VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT);
    VkBufferCopy all = {.size = host->size};
    vkCmdCopyBuffer(commands, local->handle, host->handle, 1, &all);
    record_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                   VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

static VkResult wait_for_output(VkDevice device, VkFence fence, const GpuBuffer *output) {
    // Second, the fence. Until it is signalled, the device is still at work.
    GPU_VK_TRY(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));

    // Third, the invalidate, which makes the writes visible to the host. On phones and some
    // integrated GPUs cached memory is not coherent, and the CPU would read stale lines from its
    // own cache. Elsewhere this call is harmless. Taking the whole range spares us from aligning it
    // to nonCoherentAtomSize.
    VkMappedMemoryRange range = {
        .sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
        .memory = output->memory,
        .size = VK_WHOLE_SIZE,
    };
    return GPU_VK_CHECK(vkInvalidateMappedMemoryRanges(device, 1, &range));
}

// ------------------------------------------------------------------------------------------------
// The six steps put together: the three functions that main calls
// ------------------------------------------------------------------------------------------------

// Our demo could do without these three, which are in the appendix. They are for other shaders.
static VkResult check_config(const GpuConfig *config);
static void *newer_features(const GpuInfo *info);
static VkResult fit_shader(const GpuInfo *info, const GpuConfig *config, VkDeviceSize *buffer_sizes,
                           uint64_t *push_size);

// Does all the slow work, once. Call gpu_close afterwards, whatever the result.
static inline VkResult gpu_open(Gpu *gpu, const GpuConfig *config) {
    memset(gpu, 0, sizeof *gpu);
    gpu->config = *config;
    GPU_TRY(check_config(config));

    GPU_TRY(create_instance(&gpu->instance));
    GPU_TRY(pick_device(&gpu->instance, config->device, &gpu->info));
    GPU_TRY(create_device(&gpu->info, newer_features(&gpu->info), &gpu->device, &gpu->queue));

    uint32_t buffer_count = config->input_count + 1;
    VkDeviceSize buffer_sizes[GPU_MAX_INPUTS + 1] = {0};
    for (uint32_t i = 0; i < buffer_count; i++)
        buffer_sizes[i] = padded_size(&config->shader, config->capacity);
    uint64_t push_size = sizeof(uint32_t) + (uint64_t)config->params_size; // the count comes first
    GPU_TRY(fit_shader(&gpu->info, config, buffer_sizes, &push_size));
    GPU_TRY(create_buffers(gpu->device, &gpu->info, buffer_sizes, config->input_count, gpu->host));
    for (uint32_t i = 0; i < config->input_count; i++)
        gpu->input[i] = gpu->host[i].mapped;
    gpu->output = gpu->host[config->input_count].mapped;
    if (config->staged)
        for (uint32_t i = 0; i < buffer_count; i++)
            GPU_TRY(create_twin(gpu->device, &gpu->info, &gpu->host[i], &gpu->local[i]));

    GPU_TRY(create_pipeline(gpu->device, &config->shader, buffer_count, (uint32_t)push_size,
                            &gpu->pipeline));
    // This one choice is all that the shader's side knows of the two paths.
    const GpuBuffer *buffers = config->staged ? gpu->local : gpu->host;
    GPU_TRY(create_descriptors(gpu->device, &gpu->pipeline, buffers, buffer_count,
                               &gpu->descriptor_pool, &gpu->descriptor_set));
    return create_batch(gpu->device, gpu->info.family, &gpu->batch);
}

// Computes the first `count` elements of gpu->output, and returns when they can be read.
static inline VkResult gpu_run(Gpu *gpu, uint32_t count, const void *params) {
    const GpuConfig *config = &gpu->config;
    if (!gpu->batch.fence) // the last thing that gpu_open makes
        GPU_REFUSE("the Gpu is not open: gpu_open failed, or it has been closed");
    if (count > config->capacity)
        GPU_REFUSE("count %u is over the capacity, %u", count, config->capacity);
    if ((params != NULL) != (config->params_size > 0))
        GPU_REFUSE("params must be NULL if the config's params_size is 0, and only then");

    VkCommandBuffer commands = gpu->batch.commands;
    uint32_t output = config->input_count; // its binding
    GPU_TRY(begin_commands(gpu->device, &gpu->batch));
    if (config->staged)
        record_upload(commands, gpu->host, gpu->local, config->input_count);
    record_dispatch(commands, &gpu->pipeline, gpu->descriptor_set, config, count, params);
    if (config->staged)
        record_staged_readback(commands, &gpu->local[output], &gpu->host[output]);
    else
        record_readback(commands);
    GPU_TRY(submit_commands(gpu->device, gpu->queue, &gpu->batch));
    return wait_for_output(gpu->device, gpu->batch.fence, &gpu->host[output]);
}

// Destroying a null handle does nothing, so this also cleans up after a gpu_open that failed.
static inline void gpu_close(Gpu *gpu) {
    if (gpu->device) {
        vkDeviceWaitIdle(gpu->device); // after a wait that failed, work may still be running
        destroy_batch(gpu->device, &gpu->batch);
        vkDestroyDescriptorPool(gpu->device, gpu->descriptor_pool, NULL);
        destroy_pipeline(gpu->device, &gpu->pipeline);
        for (uint32_t i = 0; i <= gpu->config.input_count; i++) {
            destroy_buffer(gpu->device, &gpu->host[i]);
            destroy_buffer(gpu->device, &gpu->local[i]);
        }
        vkDestroyDevice(gpu->device, NULL);
    }
    if (gpu->instance.handle) // null is allowed here too, but Wine crashes on it
        vkDestroyInstance(gpu->instance.handle, NULL);
    memset(gpu, 0, sizeof *gpu);
}

// ------------------------------------------------------------------------------------------------
// Appendix: other people's shaders. The lesson ends above.
// ------------------------------------------------------------------------------------------------
// A driver never checks that a shader gets what it expects: a mismatch just gives wrong numbers.
// The validation layer reports bindings and push constants that the pipeline layout lacks, but only
// while it is on. So vksquare_add_shader writes down what the compiled shader needs, and the code
// below compares.

// A shader's header may be included before this file, so it defines these two structs too. People
// keep those headers from release to release, so the structs must never change.
#ifndef VKSQUARE_FACTS
#define VKSQUARE_FACTS
// All that depends on the specialization constants. Sizes are in bytes.
typedef struct GpuSizes {
    uint32_t workgroup[3];                // in invocations
    uint64_t shared;                      // the workgroup's shared memory
    uint64_t push, push_read, push_reach; // declared; certainly read; perhaps read
    const char *problem;                  // what is wrong with the constants, or NULL
} GpuSizes;

typedef struct GpuFacts {
    const char *name;
    const char *obstacle;        // something that it needs and we never provide, or NULL
    const char *const *features; // the optional ones that it needs, and then NULL
    int32_t input_count;         // the one that fits it, or -1 if none does
    const char *misfit;          // what to say if the config has another
    const char *binding_doubt;   // what looks like a slip in its bindings, or NULL
    const char *workgroup_doubt; // why it may be meant for more than one dimension, or NULL
    GpuSizes (*measure)(const VkSpecializationInfo *constants);
    // How far a buffer must grow from `size` to end with a whole entry of the shader's array.
    uint64_t (*whole_entries)(const VkSpecializationInfo *constants, uint32_t binding,
                              uint64_t size);
    const struct GpuInterface *for_kernels;
} GpuFacts;
#endif

static VkResult check_config(const GpuConfig *config) {
    const GpuShader *shader = &config->shader;
    if (!shader->spirv || !shader->spirv_size || !shader->entry_point || !shader->workgroup_size ||
        !shader->elements_per_invocation)
        GPU_REFUSE("every field of the config's shader must be set");
    if (config->input_count > GPU_MAX_INPUTS)
        GPU_REFUSE("input_count must be at most %d", GPU_MAX_INPUTS);
    if (config->params_size % 4 != 0 || shader->spirv_size % 4 != 0)
        GPU_REFUSE("params_size and spirv_size must be multiples of 4 bytes");
    if (config->capacity == 0)
        GPU_REFUSE("capacity must be at least 1");
    return VK_SUCCESS;
}

// A shader that is compiled for Vulkan 1.3 states its workgroup in a way that needs maintenance4,
// which every such device has. Older headers lack VkPhysicalDeviceMaintenance4Features, so that
// struct and the number of its sType are spelt out.
static void *newer_features(const GpuInfo *info) {
    static struct {
        VkStructureType sType;
        void *pNext;
        VkBool32 maintenance4;
    } features = {(VkStructureType)1000413000, NULL, VK_TRUE};
    return info->properties.apiVersion >= VK_MAKE_VERSION(1, 3, 0) ? &features : NULL;
}

static bool is_extension_on(const GpuInfo *info, const char *name) {
    for (uint32_t i = 0; i < info->extension_count; i++)
        if (strcmp(info->extensions[i], name) == 0)
            return true;
    return false;
}

// Something optional that we switch on where a device has it, by the name that embed.cmake uses.
typedef struct GpuFeature {
    const char *name;
    VkBool32 is_on;
} GpuFeature;
enum { GPU_BASIC_FEATURES = 13, GPU_MAX_FEATURES = 64 }; // here, and with those of kernels.h

// Fills in those that create_device switches on. The rows after them are left with no name.
static void list_features(const GpuInfo *info, GpuFeature features[GPU_MAX_FEATURES]) {
    VkPhysicalDeviceFeatures core;
    vkGetPhysicalDeviceFeatures(info->handle, &core);
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 chain = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(info->handle, &chain);
    VkSubgroupFeatureFlags has = subgroups.supportedOperations;
    bool is_1_3 = info->properties.apiVersion >= VK_MAKE_VERSION(1, 3, 0);
    const GpuFeature rows[] = {
        {"Float64", core.shaderFloat64},
        {"Int64", core.shaderInt64},
        {"Int16", core.shaderInt16},
        {"GroupNonUniform", has & VK_SUBGROUP_FEATURE_BASIC_BIT},
        {"GroupNonUniformVote", has & VK_SUBGROUP_FEATURE_VOTE_BIT},
        {"GroupNonUniformArithmetic", has & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT},
        {"GroupNonUniformBallot", has & VK_SUBGROUP_FEATURE_BALLOT_BIT},
        {"GroupNonUniformShuffle", has & VK_SUBGROUP_FEATURE_SHUFFLE_BIT},
        {"GroupNonUniformShuffleRelative", has & VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT},
        {"GroupNonUniformClustered", has & VK_SUBGROUP_FEATURE_CLUSTERED_BIT},
        {"GroupNonUniformQuad", has & VK_SUBGROUP_FEATURE_QUAD_BIT},
        {"LocalSizeId", is_1_3},
        {"SPV_KHR_non_semantic_info",
         is_1_3 || is_extension_on(info, "VK_KHR_shader_non_semantic_info")},
    };
    // C99 has no static_assert, but an array of length -1 does not compile either.
    (void)sizeof(char[sizeof rows / sizeof rows[0] == GPU_BASIC_FEATURES ? 1 : -1]);
    memset(features, 0, GPU_MAX_FEATURES * sizeof *features);
    memcpy(features, rows, sizeof rows);
}

// Whether the device, as we have opened it, lacks something that the shader needs. If so, `need`
// gets the words that follow "needs". `left_off` is what to say of a feature that has no row.
static bool lacks_something(const GpuInfo *info, const GpuFeature *features, const char *left_off,
                            const GpuShader *shader, char *need, size_t size) {
    // Vulkan 1.1 takes up to SPIR-V 1.3, Vulkan 1.2 up to 1.5, and later ones up to 1.6.
    uint32_t vulkan = VK_VERSION_MINOR(info->properties.apiVersion);
    uint32_t newest = vulkan == 1 ? 3 : (vulkan == 2 ? 5 : 6);
    uint32_t spirv = shader->spirv_size >= 8 ? (shader->spirv[1] >> 8) & 0xFF : 0;
    if (spirv > newest) {
        snprintf(need, size, "SPIR-V 1.%u, but the device's Vulkan 1.%u takes at most 1.%u", spirv,
                 vulkan, newest);
        return true;
    }
    const GpuFacts *facts = shader->facts;
    if (facts && facts->obstacle) {
        snprintf(need, size, "%s", facts->obstacle);
        return true;
    }
    for (uint32_t i = 0; facts && facts->features[i]; i++) {
        const GpuFeature *row = features;
        while (row->name && strcmp(row->name, facts->features[i]) != 0)
            row++;
        if (!row->is_on) {
            snprintf(need, size, "%s, which %s", facts->features[i],
                     row->name ? "the device lacks" : left_off);
            return true;
        }
    }
    return false;
}

// A shader that asks too much of the device may well compile, and then do anything.
static VkResult check_sizes(const VkPhysicalDeviceLimits *max, const GpuSizes *sizes,
                            const char *name) {
    const uint32_t *size = sizes->workgroup;
    if (sizes->problem)
        GPU_REFUSE("%s: %s", name, sizes->problem);
    GPU_TRY(check_limit("maxComputeWorkGroupInvocations", max->maxComputeWorkGroupInvocations,
                        (uint64_t)size[0] * size[1] * size[2], name));
    const uint32_t *longest = max->maxComputeWorkGroupSize;
    for (uint32_t i = 0; i < 3; i++)
        GPU_TRY(check_limit("maxComputeWorkGroupSize", longest[i], size[i], name));
    GPU_TRY(check_limit("maxPushConstantsSize", max->maxPushConstantsSize, sizes->push, name));
    return check_limit("maxComputeSharedMemorySize", max->maxComputeSharedMemorySize, sizes->shared,
                       name);
}

// Compares the facts with the config, fills in `sizes`, and enlarges the buffers where need be.
static VkResult apply_facts(const GpuFacts *facts, const GpuConfig *config, GpuSizes *sizes,
                            VkDeviceSize *buffer_sizes) {
    bool fits = facts->input_count == (int32_t)config->input_count;
    if (!fits && (facts->input_count < 0 || facts->binding_doubt)) // the config may well be right
        GPU_REFUSE("%s: %s", facts->name, facts->misfit);
    if (!fits)
        GPU_REFUSE("%s: the config has input_count %u, but %s", facts->name, config->input_count,
                   facts->misfit);
    if (facts->binding_doubt)
        report(VK_SUCCESS, "%s: warning: %s", facts->name, facts->binding_doubt);
    if (facts->workgroup_doubt)
        report(VK_SUCCESS, "%s: warning: %s", facts->name, facts->workgroup_doubt);

    VkSpecializationInfo constants = workgroup_constant(&config->shader);
    *sizes = facts->measure(&constants);
    uint64_t passed = sizeof(uint32_t) + (uint64_t)config->params_size;
    if (sizes->push_read > passed)
        GPU_REFUSE("%s: the config has params_size %u, but the shader reads %" PRIu64 " bytes of "
                   "push constants, 4 of them the count. Pass them all, and mind that GLSL aligns "
                   "vectors: a vec2 to 8 bytes, a vec3 or vec4 to 16",
                   facts->name, config->params_size, sizes->push_read);
    if (sizes->push_reach > passed)
        report(VK_SUCCESS, "%s: warning: it may read params past params_size", facts->name);

    for (uint32_t i = 0; i <= config->input_count; i++) {
        uint64_t whole =
            facts->whole_entries(&constants, i, config->capacity * (uint64_t)sizeof(uint32_t));
        if (whole > buffer_sizes[i])
            buffer_sizes[i] = whole;
    }
    return VK_SUCCESS;
}

// Refuses a shader that does not fit the device or the config, and makes room for one that does.
static VkResult fit_shader(const GpuInfo *info, const GpuConfig *config, VkDeviceSize *buffer_sizes,
                           uint64_t *push_size) {
    const GpuShader *shader = &config->shader;
    const char *name = shader->facts ? shader->facts->name : "the shader";
    GpuFeature features[GPU_MAX_FEATURES];
    list_features(info, features);
    char need[512];
    const char *left_off = "is not switched on; kernels.h switches on more than gpu_open";
    if (lacks_something(info, features, left_off, shader, need, sizeof need))
        GPU_REFUSE("%s needs %s", name, need);

    GpuSizes sizes = {.workgroup = {shader->workgroup_size, 1, 1}};
    if (shader->facts)
        GPU_TRY(apply_facts(shader->facts, config, &sizes, buffer_sizes));
    // The layout must cover all the push constants that are passed, and all that are declared.
    if (*push_size > sizes.push)
        sizes.push = *push_size;
    *push_size = sizes.push;
    GPU_TRY(check_sizes(&info->properties.limits, &sizes, name));

    // Refuse now a capacity that gpu_run could not cover with one dispatch.
    uint32_t limit = info->properties.limits.maxComputeWorkGroupCount[0];
    uint32_t needed = count_workgroups(shader, config->capacity);
    if (needed > limit)
        GPU_REFUSE("the device's maxComputeWorkGroupCount is %u, but %u is needed for %s, as a "
                   "workgroup is %u invocation(s): lower capacity, or raise workgroup_size (in the "
                   "shader too, unless it takes the size from the host)",
                   limit, needed, name, shader->workgroup_size);
    return VK_SUCCESS;
}

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif
#endif // VKSQUARE_MAIN_C
