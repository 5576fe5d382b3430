// vksquare: square integers on a GPU, with Vulkan and nothing else.
// SPDX-License-Identifier: MIT-0
//
// A GPU is a second computer. You cannot call it: you put data where it can reach it, record a
// list of commands, submit the list to a queue, and wait. The program it runs is a shader, and
// it runs many copies at once. Each copy is an invocation, and they start in equal workgroups.
// Vulkan calls the GPU the device and the CPU the host.
//
// There are six steps, in this order: instance, device, buffers, pipeline, dispatch, readback. The
// main function at the end uses them to square 0 to 9. The data takes one of two paths:
//
//              host memory                 the device                 host memory
//   direct:    gpu.input ------------------> shader ------------------> gpu.output
//   staged:    gpu.input --copy--> local --> shader --> local --copy--> gpu.output
//
// To run a shader of your own, define VKSQUARE_NO_MAIN, include this file, and:
//
//   gpu_open(&gpu, &config);          // once
//   gpu_run(&gpu, count, &params);    // per batch: fill gpu.input before, read gpu.output after
//   gpu_close(&gpu);                  // always, even if gpu_open failed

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

// A shader takes two kinds of argument. Its arrays are storage buffers, each at a numbered binding.
// Its few plain values are push constants. Every device allows four buffers; one is the output.
enum { GPU_MAX_INPUTS = 3, GPU_MAX_DEVICES = 64, GPU_MAX_FAMILIES = 32 };

// What a shader may need beyond 32-bit arithmetic. The lower 16 bits are VkSubgroupFeatureFlags:
// ways for neighbouring invocations to share values. Squaring needs none of this.
static const uint32_t GPU_FLOAT64 = 1U << 16, GPU_INT64 = 1U << 17, GPU_PRINTF = 1U << 18;

// A compiled shader, and how much work it covers. The build fills this in from the shader itself
// (see shaders/embed.cmake), so that the two cannot disagree. An element is any 32-bit value.
typedef struct GpuShader {
    const uint32_t *spirv;            // SPIR-V, the bytecode that every driver accepts
    size_t spirv_size;                // in bytes
    const char *entry_point;          // the function to run
    uint32_t workgroup_size;          // in invocations; every device allows 128
    uint32_t elements_per_invocation; // 1 for an int or a float, 4 for an ivec4 (four ints)

    // Vulkan never checks that a shader gets what it expects; a mismatch just gives wrong numbers.
    // So the build also writes down the answers to these questions. Skip them on a first reading.
    // In a GpuShader that is filled in by hand they are zero, and nothing is checked.

    // How many bytes of push constants does it declare?
    uint32_t push_size;
    // Why can it not run with this config, or with these capabilities? NULL means that it can.
    const char *(*misfit)(uint32_t input_count, uint32_t params_size);
    const char *(*unmet_need)(uint32_t capabilities);
    // How far must a buffer grow to end with a whole entry of its array?
    uint64_t (*whole_entries)(uint32_t binding, uint64_t size);
    // With these constants, what is its workgroup, and how many bytes of memory does that share?
    uint64_t (*measure)(const VkSpecializationInfo *constants, uint32_t workgroup[3]);
    // For kernels.h: what are its bindings, and what bytes does it take for this constant's value?
    const VkDescriptorSetLayoutCreateInfo *bindings;
    size_t (*encode_constant)(uint32_t id, double value, void *bytes);
} GpuShader;

typedef struct GpuConfig {
    GpuShader shader;
    uint32_t input_count; // the inputs are bindings 0 and up, and the output is the next binding
    uint32_t capacity;    // elements in each buffer
    uint32_t params_size; // bytes of the shader's own push constants, which follow `uint count`
    const char *device;   // an index, or part of a name or kind; NULL picks the best
    bool staged;          // work in the device's own memory: pays if data is read more than once
} GpuConfig;

typedef struct GpuInfo {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkQueueFamilyProperties families[GPU_MAX_FAMILIES];
    VkDeviceSize largest_allocation;
    uint32_t capabilities; // what shaders may use: GPU_FLOAT64 and the like
    const char *kind;
    int32_t rank;   // higher is better, and 0 is unusable
    int32_t family; // a queue family that can compute, or -1
} GpuInfo;

typedef struct GpuBuffer {
    VkBuffer handle;
    VkDeviceMemory memory;
} GpuBuffer;

typedef struct Gpu {
    // For the caller, who fills the inputs and reads the output in place.
    void *input[GPU_MAX_INPUTS];
    void *output;
    GpuInfo info;

    // For the six steps, in the order in which they fill them in.
    GpuConfig config;
    VkInstance instance;
    VkPhysicalDevice found[GPU_MAX_DEVICES];
    uint32_t found_count;
    const char *extensions[8];
    uint32_t extension_count;
    VkDevice device;
    VkQueue queue;
    GpuBuffer host[GPU_MAX_INPUTS + 1];  // by binding: the inputs, then the output
    GpuBuffer local[GPU_MAX_INPUTS + 1]; // their twins in device memory, when staged
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    VkPipeline pipeline;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet descriptor_set;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
} Gpu;

// The result when it is this file, and not the driver, that turns a request down.
static const VkResult GPU_REFUSED = VK_ERROR_FEATURE_NOT_PRESENT;

// A failure is printed once, where it happens.
static VkResult report(VkResult result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("vksquare: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return result;
}

// Reports a request that we turn down. The result is repeated where a static analyser can see it.
#define REFUSE(...) (report(GPU_REFUSED, __VA_ARGS__), GPU_REFUSED)

// Only negative results are errors: VK_INCOMPLETE, for one, just says that a list was cut short.
static VkResult check_call(VkResult result, const char *call) {
    if (result >= 0)
        return VK_SUCCESS;
    // clang-format off
    const char *names[] = { // the results from -1 down
        "OUT_OF_HOST_MEMORY", "OUT_OF_DEVICE_MEMORY", "INITIALIZATION_FAILED", "DEVICE_LOST",
        "MEMORY_MAP_FAILED", "LAYER_NOT_PRESENT", "EXTENSION_NOT_PRESENT", "FEATURE_NOT_PRESENT",
        "INCOMPATIBLE_DRIVER", "TOO_MANY_OBJECTS", "FORMAT_NOT_SUPPORTED", "FRAGMENTED_POOL"};
    // clang-format on
    const char *name = result >= VK_ERROR_FRAGMENTED_POOL ? names[-1 - result] : "UNKNOWN";
    int length = (int)strcspn(call, "("); // the function's name, without its arguments
    return report(result, "%.*s failed: VK_ERROR_%s (%d)", length, call, name, result);
}

// TRY passes a failure up. VK_CHECK reports one of Vulkan's own calls by name, and VK_TRY does
// both. An assert would not do: a release build drops it.
#define TRY(step)                                                                                  \
    do {                                                                                           \
        VkResult step_result = (step);                                                             \
        if (step_result != VK_SUCCESS)                                                             \
            return step_result;                                                                    \
    } while (0)
#define VK_CHECK(call) check_call(call, #call)
#define VK_TRY(call) TRY(check_call(call, #call))

// Drivers do not check their limits. What works beyond one here gives garbage on the next GPU.
static VkResult check_limit(const char *name, uint64_t limit, uint64_t needed) {
    const char *format = "the device's %s is %" PRIu64 ", but %" PRIu64 " is needed";
    return needed <= limit ? VK_SUCCESS : REFUSE(format, name, limit, needed);
}

// ================================================================================================
// 1. Instance: the connection to the Vulkan loader, which finds the installed drivers
// ================================================================================================

static VkResult create_instance(Gpu *gpu) {
    // Each call takes its arguments as a struct, tagged with its sType. Fields left out are zero.
    // The version is the newest that we may use, not the least that we need: 1.1 will do.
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
    VkInstance instance;
    VkResult result = vkCreateInstance(&instance_info, NULL, &instance);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) { // an older loader, which hides nothing
        instance_info.flags = 0;
        instance_info.enabledExtensionCount = 0;
        result = vkCreateInstance(&instance_info, NULL, &instance);
    }
    TRY(check_call(result, "vkCreateInstance"));
    gpu->instance = instance;

    // A physical device is a GPU as the driver sees it. We pass the length of our array as the
    // count, and the call replaces that with the number of devices that it found.
    gpu->found_count = GPU_MAX_DEVICES;
    VK_TRY(vkEnumeratePhysicalDevices(instance, &gpu->found_count, gpu->found));
    return gpu->found_count ? VK_SUCCESS : report(VK_ERROR_INCOMPATIBLE_DRIVER, "no device found");
}

// ================================================================================================
// 2. Device: choose a physical device, then open it and take a queue to submit work to
// ================================================================================================

static GpuInfo describe_device(VkPhysicalDevice handle) {
    GpuInfo info = {.handle = handle, .family = -1};
    vkGetPhysicalDeviceProperties(handle, &info.properties);
    vkGetPhysicalDeviceMemoryProperties(handle, &info.memory);

    // Queues come in families, and some only copy or decode video. Family 0 need not compute.
    // One that can compute can always copy too.
    uint32_t count = GPU_MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, info.families);
    for (uint32_t i = 0; i < count && info.family < 0; i++)
        if (info.families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            info.family = (int32_t)i;

    // Both lists are in the order of VkPhysicalDeviceType.
    const char *kinds[] = {"other", "integrated GPU", "discrete GPU", "virtual GPU", "CPU"};
    const int32_t ranks[] = {1, 4, 5, 3, 2};
    bool usable = info.family >= 0 && info.properties.apiVersion >= VK_API_VERSION_1_1;
    info.kind = kinds[info.properties.deviceType];
    info.rank = usable ? ranks[info.properties.deviceType] : 0;

    // Vulkan adds to an old struct by chaining newer ones to its pNext. These came with 1.1.
    VkPhysicalDeviceMaintenance3Properties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, .pNext = &sizes};
    VkPhysicalDeviceProperties2 chain = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &subgroups};
    if (usable)
        vkGetPhysicalDeviceProperties2(handle, &chain);
    info.largest_allocation = sizes.maxMemoryAllocationSize;
    info.capabilities = subgroups.supportedOperations;
    info.capabilities |= info.properties.apiVersion >= VK_MAKE_VERSION(1, 3, 0) ? GPU_PRINTF : 0U;
    return info;
}

// One or two digits are an index. Anything else, "4090" too, is sought in the text, ignoring case.
static bool device_matches(const char *wanted, uint32_t index, const char *text) {
    size_t length = strlen(wanted);
    if (length > 0 && length <= 2 && strspn(wanted, "0123456789") == length)
        return strtoul(wanted, NULL, 10) == index;
    for (; *text; text++) {
        size_t i = 0;
        while (i < length && tolower((uint8_t)text[i]) == tolower((uint8_t)wanted[i]))
            i++;
        if (i == length)
            return true;
    }
    return false;
}

// Devices come in no promised order: the first may be a CPU that imitates a GPU.
static VkResult pick_device(Gpu *gpu, const char *wanted) {
    // The first pass looks at names. If none matches, the second looks at kinds, such as "CPU".
    for (uint32_t pass = 0; pass < 2 && !gpu->info.handle; pass++)
        for (uint32_t i = 0; i < gpu->found_count; i++) {
            GpuInfo info = describe_device(gpu->found[i]);
            const char *text = pass == 0 ? info.properties.deviceName : info.kind;
            bool better = !gpu->info.handle || info.rank > gpu->info.rank;
            if (better && (!wanted || device_matches(wanted, i, text)))
                gpu->info = info;
        }
    if (!gpu->info.handle) {
        report(GPU_REFUSED, "no device matches \"%s\" among these:", wanted);
        for (uint32_t i = 0; i < gpu->found_count; i++)
            fprintf(stderr, "  %u: %s\n", i, describe_device(gpu->found[i]).properties.deviceName);
        return GPU_REFUSED;
    }
    if (gpu->info.rank == 0)
        return report(VK_ERROR_INCOMPATIBLE_DRIVER, "%s lacks %s", gpu->info.properties.deviceName,
                      gpu->info.family < 0 ? "a compute queue" : "Vulkan 1.1");
    return VK_SUCCESS;
}

// Notes an extension for create_device to switch on, if the device has it. Vulkan hands over a list
// of any length in two calls: one for the count, one for the items.
static VkResult want_extension(Gpu *gpu, const char *name, uint32_t capability) {
    uint32_t count;
    VK_TRY(vkEnumerateDeviceExtensionProperties(gpu->info.handle, NULL, &count, NULL));
    VkExtensionProperties *list = (VkExtensionProperties *)calloc(count + 1, sizeof *list);
    if (!list)
        return check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    VkResult result = vkEnumerateDeviceExtensionProperties(gpu->info.handle, NULL, &count, list);
    for (uint32_t i = 0; result >= 0 && i < count; i++) {
        if (strcmp(list[i].extensionName, name) == 0) {
            gpu->extensions[gpu->extension_count++] = name;
            gpu->info.capabilities |= capability;
        }
    }
    free(list);
    return check_call(result, "vkEnumerateDeviceExtensionProperties");
}

// A VkDevice is our own connection to the GPU, and owns every object made from here on. Its queues,
// extensions and features cannot be added later, so we ask for them now.
static VkResult create_device(Gpu *gpu, const void *more_features) {
    // A device that lists the first, as MoltenVK's do, must have it on. The second lets a shader
    // print, on a device from before Vulkan 1.3.
    TRY(want_extension(gpu, "VK_KHR_portability_subset", 0));
    TRY(want_extension(gpu, "VK_KHR_shader_non_semantic_info", GPU_PRINTF));

    // Squaring needs no optional feature, but the next shader may: even doubles are off unless we
    // ask. So we ask for what the device has, less the one that slows every access with a check.
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(gpu->info.handle, &features);
    features.robustBufferAccess = VK_FALSE;
    gpu->info.capabilities |= features.shaderFloat64 ? GPU_FLOAT64 : 0U;
    gpu->info.capabilities |= features.shaderInt64 ? GPU_INT64 : 0U;

    float priority = 1.0F; // required, though one queue has no rival
    VkDeviceQueueCreateInfo queue_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = (uint32_t)gpu->info.family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = more_features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
        .enabledExtensionCount = gpu->extension_count,
        .ppEnabledExtensionNames = gpu->extensions,
        .pEnabledFeatures = &features,
    };
    VkDevice device;
    VK_TRY(vkCreateDevice(gpu->info.handle, &device_info, NULL, &device));
    gpu->device = device;
    vkGetDeviceQueue(device, queue_info.queueFamilyIndex, 0, &gpu->queue);
    return VK_SUCCESS;
}

// ================================================================================================
// 3. Buffers: a buffer is only a size and a purpose; its memory is allocated apart and bound to it
// ================================================================================================

// A device has a few heaps of memory, and a table of memory types: ways to use one of the heaps.
// Take the first type that has all these flags and has room. Plainer types are listed first.
static VkResult allocate_memory(const Gpu *gpu, const VkMemoryRequirements *needs,
                                VkMemoryPropertyFlags flags, VkDeviceMemory *memory) {
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    uint32_t count = gpu->info.memory.memoryTypeCount;
    for (uint32_t i = 0; i < count && result == VK_ERROR_OUT_OF_DEVICE_MEMORY; i++) {
        VkMemoryType type = gpu->info.memory.memoryTypes[i];
        // Some types are for images only. Those with a flag above HOST_CACHED (protected, AMD's
        // device-coherent) need a feature switched on. And asking for more than a heap is invalid.
        bool allowed = (needs->memoryTypeBits & (1U << i)) != 0;
        bool ordinary = type.propertyFlags < 2 * VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
        bool fits = needs->size <= gpu->info.memory.memoryHeaps[type.heapIndex].size;
        VkMemoryAllocateInfo allocate_info = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .allocationSize = needs->size,
            .memoryTypeIndex = i,
        };
        if ((type.propertyFlags & flags) == flags && allowed && ordinary && fits)
            result = vkAllocateMemory(gpu->device, &allocate_info, NULL, memory);
    }
    return result;
}

// A buffer must declare every use. Ours may be a shader's storage or its small, read-only
// ("uniform") settings, and either end of a copy.
static VkResult create_buffer(const Gpu *gpu, VkDeviceSize size, VkMemoryPropertyFlags required,
                              VkMemoryPropertyFlags preferred, GpuBuffer *buffer) {
    TRY(check_limit("maxMemoryAllocationSize", gpu->info.largest_allocation, size));
    VkBufferCreateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer handle;
    VK_TRY(vkCreateBuffer(gpu->device, &buffer_info, NULL, &handle));
    buffer->handle = handle;

    // The driver may want more bytes than the buffer holds.
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, handle, &needs);
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkResult result = allocate_memory(gpu, &needs, required | preferred, &memory);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY && preferred)
        result = allocate_memory(gpu, &needs, required, &memory);
    TRY(check_call(result, "vkAllocateMemory"));
    buffer->memory = memory;
    return VK_CHECK(vkBindBufferMemory(gpu->device, handle, memory, 0));
}

// A shader touches a whole ivec4 even if only one element of it counts, and an access that is
// partly out of bounds is undefined. So pad to whole invocations, to 16 bytes, and to whole
// entries of the shader's array.
static VkDeviceSize padded_size(const GpuConfig *config, uint32_t binding) {
    uint64_t size = config->capacity * (uint64_t)sizeof(uint32_t);
    uint64_t step = 16 * (uint64_t)config->shader.elements_per_invocation;
    uint64_t padded = (size + step - 1) / step * step;
    uint64_t whole = config->shader.whole_entries ? config->shader.whole_entries(binding, size) : 0;
    return whole > padded ? whole : padded;
}

static VkResult create_buffers(Gpu *gpu) {
    // Host-visible memory can be mapped: we get a pointer to it, good until the memory is freed.
    // Coherent memory also passes our writes on with no flush, and every device has some.
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    const VkMemoryPropertyFlags coherent = visible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    // The CPU's reads of uncached memory can be very slow, and NVIDIA and AMD list that kind first.
    // But cached can only be a preference: a Raspberry Pi has none.
    const VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    const VkPhysicalDeviceLimits *limits = &gpu->info.properties.limits;

    for (uint32_t i = 0; i <= gpu->config.input_count; i++) {
        VkDeviceSize size = padded_size(&gpu->config, i);
        TRY(check_limit("maxStorageBufferRange", limits->maxStorageBufferRange, size));
        bool is_input = i < gpu->config.input_count;
        TRY(create_buffer(gpu, size, is_input ? coherent : visible, cached, &gpu->host[i]));
        void **mapped = is_input ? &gpu->input[i] : &gpu->output;
        VK_TRY(vkMapMemory(gpu->device, gpu->host[i].memory, 0, VK_WHOLE_SIZE, 0, mapped));
        if (gpu->config.staged)
            TRY(create_buffer(gpu, size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0, &gpu->local[i]));
    }
    return VK_SUCCESS;
}

// ================================================================================================
// 4. Pipeline: the shader compiled for this device, and the arguments that it is called with
// ================================================================================================

// The layouts are the shader's prototype. It takes buffers, through a set of descriptors (think of
// pointers), and push constants: a few bytes that travel by value with the commands.
static VkResult create_layouts(Gpu *gpu, const VkDescriptorSetLayoutCreateInfo *set_info) {
    VkDescriptorSetLayout set_layout;
    VK_TRY(vkCreateDescriptorSetLayout(gpu->device, set_info, NULL, &set_layout));
    gpu->set_layout = set_layout;

    // Where the push constants end: after the count and the params, or after all that the shader
    // declares, which may be more than it reads.
    uint64_t end = sizeof(uint32_t) + (uint64_t)gpu->config.params_size;
    end = end > gpu->config.shader.push_size ? end : gpu->config.shader.push_size;
    TRY(check_limit("maxPushConstantsSize", gpu->info.properties.limits.maxPushConstantsSize, end));
    VkPushConstantRange push_range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, (uint32_t)end};
    VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &push_range,
    };
    VkPipelineLayout pipeline_layout;
    VK_TRY(vkCreatePipelineLayout(gpu->device, &layout_info, NULL, &pipeline_layout));
    gpu->pipeline_layout = pipeline_layout;
    return VK_SUCCESS;
}

// A shader that asks too much of the device may well compile, and then do anything. Skip this check
// on a first reading.
static VkResult check_needs(const Gpu *gpu, const VkSpecializationInfo *constants) {
    const GpuShader *shader = &gpu->config.shader;
    const char *need = shader->unmet_need ? shader->unmet_need(gpu->info.capabilities) : NULL;
    if (need)
        return REFUSE("the shader needs %s", need);
    const VkPhysicalDeviceLimits *max = &gpu->info.properties.limits;
    uint32_t size[3] = {shader->workgroup_size, 1, 1};
    uint64_t shared = shader->measure ? shader->measure(constants, size) : 0;
    uint64_t total = (uint64_t)size[0] * size[1] * size[2];
    TRY(check_limit("maxComputeWorkGroupInvocations", max->maxComputeWorkGroupInvocations, total));
    for (uint32_t i = 0; i < 3; i++)
        TRY(check_limit("maxComputeWorkGroupSize", max->maxComputeWorkGroupSize[i], size[i]));
    return check_limit("maxComputeSharedMemorySize", max->maxComputeSharedMemorySize, shared);
}

// A module only holds the SPIR-V. Making the pipeline is what turns it into the device's own code.
static VkResult compile_shader(Gpu *gpu, const VkSpecializationInfo *constants) {
    TRY(check_needs(gpu, constants));
    VkShaderModuleCreateInfo module_info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = gpu->config.shader.spirv_size,
        .pCode = gpu->config.shader.spirv,
    };
    VkShaderModule shader_module;
    VK_TRY(vkCreateShaderModule(gpu->device, &module_info, NULL, &shader_module));

    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .module = shader_module,
        .pName = gpu->config.shader.entry_point,
        .pSpecializationInfo = constants,
    };
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage,
        .layout = gpu->pipeline_layout,
    };
    // This call is one of the few that promise a null handle when they fail.
    VkResult result =
        vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &gpu->pipeline);
    vkDestroyShaderModule(gpu->device, shader_module, NULL); // the pipeline has what it needs
    return check_call(result, "vkCreateComputePipelines");
}

// Our shader takes a storage buffer for each input, and one for the output.
static VkResult create_pipeline(Gpu *gpu) {
    VkDescriptorSetLayoutBinding bindings[GPU_MAX_INPUTS + 1] = {{0}};
    for (uint32_t i = 0; i <= gpu->config.input_count; i++) {
        bindings[i].binding = i;
        bindings[i].descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        bindings[i].descriptorCount = 1;
        bindings[i].stageFlags = VK_SHADER_STAGE_COMPUTE_BIT;
    }
    VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = gpu->config.input_count + 1,
        .pBindings = bindings,
    };
    TRY(create_layouts(gpu, &set_info));

    // A specialisation constant is a blank in the SPIR-V, filled in before the driver compiles it.
    // Number 0 is the workgroup size, so the shader gets the very value that step 5 divides by.
    VkSpecializationMapEntry constant = {.constantID = 0, .size = sizeof(uint32_t)};
    VkSpecializationInfo constants = {
        .mapEntryCount = 1,
        .pMapEntries = &constant,
        .dataSize = constant.size,
        .pData = &gpu->config.shader.workgroup_size,
    };
    return compile_shader(gpu, &constants);
}

// Point each of the shader's bindings at a buffer. The set comes from a pool, and goes with it.
static VkResult create_descriptors(Gpu *gpu) {
    VkDescriptorPoolSize pool_size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, GPU_MAX_INPUTS + 1};
    VkDescriptorPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &pool_size,
    };
    VkDescriptorPool pool;
    VK_TRY(vkCreateDescriptorPool(gpu->device, &pool_info, NULL, &pool));
    gpu->descriptor_pool = pool;

    VkDescriptorSetAllocateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &gpu->set_layout,
    };
    VK_TRY(vkAllocateDescriptorSets(gpu->device, &set_info, &gpu->descriptor_set));

    // This one choice is all that the shader's side knows of the two paths.
    const GpuBuffer *buffers = gpu->config.staged ? gpu->local : gpu->host;
    for (uint32_t i = 0; i <= gpu->config.input_count; i++) {
        VkDescriptorBufferInfo target = {.buffer = buffers[i].handle, .range = VK_WHOLE_SIZE};
        VkWriteDescriptorSet update = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = gpu->descriptor_set,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &target,
        };
        vkUpdateDescriptorSets(gpu->device, 1, &update, 0, NULL);
    }
    return VK_SUCCESS;
}

// ================================================================================================
// 5. Dispatch: record the work in a command buffer; a vkCmd call runs nothing until it is submitted
// ================================================================================================

// A command buffer also comes from a pool, which ties it to the queue family that will run it.
static VkResult create_commands(Gpu *gpu) {
    VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = (uint32_t)gpu->info.family};
    VkCommandPool pool;
    VK_TRY(vkCreateCommandPool(gpu->device, &pool_info, NULL, &pool));
    gpu->command_pool = pool;

    // Its level is left at zero, "primary": the kind that can be submitted.
    VkCommandBufferAllocateInfo commands_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1,
    };
    VK_TRY(vkAllocateCommandBuffers(gpu->device, &commands_info, &gpu->commands));

    // The device signals a fence when it has finished a submission.
    VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    VK_TRY(vkCreateFence(gpu->device, &fence_info, NULL, &fence));
    gpu->fence = fence;
    return VK_SUCCESS;
}

// Recording afresh for each batch costs microseconds, and lets the count and params change.
static VkResult begin_commands(const Gpu *gpu) {
    VkCommandBufferBeginInfo begin_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VK_TRY(vkResetCommandPool(gpu->device, gpu->command_pool, 0));
    return VK_CHECK(vkBeginCommandBuffer(gpu->commands, &begin_info));
}

// Commands may overlap, and each stage (the copier, the shader, the host) may have its own cache.
// A barrier says: what the one stage has written, the other must see, and must wait for.
static void record_barrier(const Gpu *gpu, VkPipelineStageFlags writer, VkAccessFlags writes,
                           VkPipelineStageFlags reader, VkAccessFlags reads) {
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = writes,
        .dstAccessMask = reads,
    };
    vkCmdPipelineBarrier(gpu->commands, writer, reader, 0, 1, &barrier, 0, NULL, 0, NULL);
}

// What the host wrote needs no barrier, because submitting hands it to the device. A copy does.
// Whole buffers travel, whatever the count: a shader may use more than its own element.
static void record_upload(const Gpu *gpu) {
    for (uint32_t i = 0; i < gpu->config.input_count; i++) {
        VkBufferCopy all = {.size = padded_size(&gpu->config, i)};
        vkCmdCopyBuffer(gpu->commands, gpu->host[i].handle, gpu->local[i].handle, 1, &all);
    }
    record_barrier(gpu, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                   VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT);
}

// Rounded down, the elements after the last full workgroup would never be computed.
static uint32_t count_workgroups(const GpuShader *shader, uint32_t count) {
    uint64_t per_workgroup = (uint64_t)shader->workgroup_size * shader->elements_per_invocation;
    return (uint32_t)((count + per_workgroup - 1) / per_workgroup);
}

// The function call itself: name the shader, pass its arguments, and say how many workgroups run.
static void record_dispatch(const Gpu *gpu, uint32_t count, const void *params) {
    VkPipelineLayout layout = gpu->pipeline_layout;
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->pipeline);
    vkCmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                            &gpu->descriptor_set, 0, NULL);
    vkCmdPushConstants(gpu->commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof count, &count);
    if (params)
        vkCmdPushConstants(gpu->commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, sizeof count,
                           gpu->config.params_size, params);
    vkCmdDispatch(gpu->commands, count_workgroups(&gpu->config.shader, count), 1, 1);
}

// Only now does the device see any of it. This returns at once, and the fence is signalled later.
static VkResult submit_commands(const Gpu *gpu) {
    VkSubmitInfo submit_info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &gpu->commands,
    };
    VK_TRY(vkEndCommandBuffer(gpu->commands));
    VK_TRY(vkResetFences(gpu->device, 1, &gpu->fence)); // still signalled from the last batch
    return VK_CHECK(vkQueueSubmit(gpu->queue, 1, &submit_info, gpu->fence));
}

// ================================================================================================
// 6. Readback: a barrier to the host, a fence, and an invalidate; it takes all three
// ================================================================================================

// First, the barrier to the host, as the last command. A fence says that the device has finished,
// not that its writes have left its caches. Even the validation layer, Vulkan's optional checker,
// does not notice if this barrier is missing.
static void record_readback(const Gpu *gpu) {
    if (gpu->config.staged) {
        uint32_t last = gpu->config.input_count;
        VkBufferCopy all = {.size = padded_size(&gpu->config, last)};
        record_barrier(gpu, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                       VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT);
        vkCmdCopyBuffer(gpu->commands, gpu->local[last].handle, gpu->host[last].handle, 1, &all);
        record_barrier(gpu, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    } else {
        record_barrier(gpu, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    }
}

static VkResult wait_for_output(const Gpu *gpu) {
    // Second, the fence. Until it is signalled, the device is still at work.
    VK_TRY(vkWaitForFences(gpu->device, 1, &gpu->fence, VK_TRUE, UINT64_MAX));

    // Third, the invalidate. On phones and some integrated GPUs cached memory is not coherent, and
    // the CPU would read stale lines from its own cache. Elsewhere this call is harmless. Taking
    // the whole range spares us from aligning it to nonCoherentAtomSize.
    VkMappedMemoryRange range = {
        .sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
        .memory = gpu->host[gpu->config.input_count].memory,
        .size = VK_WHOLE_SIZE,
    };
    return VK_CHECK(vkInvalidateMappedMemoryRanges(gpu->device, 1, &range));
}

// ------------------------------------------------------------------------------------------------
// The six steps put together: the three functions that a program calls
// ------------------------------------------------------------------------------------------------

static VkResult check_config(const GpuConfig *config) {
    GpuShader shader = config->shader;
    if (!shader.spirv || !shader.entry_point || !shader.workgroup_size ||
        !shader.elements_per_invocation || !shader.spirv_size)
        return REFUSE("every field of the config's shader must be set");
    if (config->input_count > GPU_MAX_INPUTS)
        return REFUSE("input_count must be at most %d", GPU_MAX_INPUTS);
    if (config->params_size % 4 != 0 || shader.spirv_size % 4 != 0)
        return REFUSE("params_size and spirv_size must be multiples of 4 bytes");
    if (shader.misfit && shader.misfit(config->input_count, config->params_size))
        return REFUSE("the config has input_count %u and params_size %u, but %s",
                      config->input_count, config->params_size,
                      shader.misfit(config->input_count, config->params_size));
    return config->capacity > 0 ? VK_SUCCESS : REFUSE("capacity must be at least 1");
}

// Does all the slow work, once. Call gpu_close afterwards, whatever the result.
static inline VkResult gpu_open(Gpu *gpu, const GpuConfig *config) {
    memset(gpu, 0, sizeof *gpu);
    gpu->config = *config;
    TRY(check_config(config));
    TRY(create_instance(gpu));
    TRY(pick_device(gpu, config->device));
    TRY(create_device(gpu, NULL));
    TRY(create_buffers(gpu));

    // Refuse now a capacity that gpu_run could not cover with one dispatch.
    uint32_t limit = gpu->info.properties.limits.maxComputeWorkGroupCount[0];
    uint32_t needed = count_workgroups(&config->shader, config->capacity);
    const char *too_many = "the device's maxComputeWorkGroupCount is %u, but %u is needed, as a "
                           "workgroup is %u invocation(s): raise local_size_x, or lower capacity";
    if (needed > limit)
        return REFUSE(too_many, limit, needed, config->shader.workgroup_size);

    TRY(create_pipeline(gpu));
    TRY(create_descriptors(gpu));
    return create_commands(gpu);
}

// Computes the first `count` elements of gpu->output, and returns when they can be read.
static inline VkResult gpu_run(Gpu *gpu, uint32_t count, const void *params) {
    if (!gpu->fence) // the last thing that gpu_open makes
        return REFUSE("the Gpu is not open: gpu_open failed, or it has been closed");
    if (count > gpu->config.capacity)
        return REFUSE("count %u is over the capacity, %u", count, gpu->config.capacity);
    if ((params != NULL) != (gpu->config.params_size > 0))
        return REFUSE("params and the config's params_size go together");
    TRY(begin_commands(gpu));
    if (gpu->config.staged)
        record_upload(gpu);
    record_dispatch(gpu, count, params);
    record_readback(gpu);
    TRY(submit_commands(gpu));
    return wait_for_output(gpu);
}

// Destroying a null handle does nothing, so this also cleans up after a gpu_open that failed.
static inline void gpu_close(Gpu *gpu) {
    if (gpu->device) {
        vkDeviceWaitIdle(gpu->device); // after a wait that failed, work may still be running
        vkDestroyFence(gpu->device, gpu->fence, NULL);
        vkDestroyCommandPool(gpu->device, gpu->command_pool, NULL);
        vkDestroyDescriptorPool(gpu->device, gpu->descriptor_pool, NULL);
        vkDestroyPipeline(gpu->device, gpu->pipeline, NULL);
        vkDestroyPipelineLayout(gpu->device, gpu->pipeline_layout, NULL);
        vkDestroyDescriptorSetLayout(gpu->device, gpu->set_layout, NULL);
        for (uint32_t i = 0; i <= gpu->config.input_count; i++) {
            vkDestroyBuffer(gpu->device, gpu->host[i].handle, NULL);
            vkFreeMemory(gpu->device, gpu->host[i].memory, NULL);
            vkDestroyBuffer(gpu->device, gpu->local[i].handle, NULL);
            vkFreeMemory(gpu->device, gpu->local[i].memory, NULL);
        }
        vkDestroyDevice(gpu->device, NULL);
    }
    if (gpu->instance) // null is allowed here too, but Wine crashes on it
        vkDestroyInstance(gpu->instance, NULL);
    memset(gpu, 0, sizeof *gpu);
}

// ------------------------------------------------------------------------------------------------
// The demo
// ------------------------------------------------------------------------------------------------
#ifndef VKSQUARE_NO_MAIN

#include "square.spv.h" // made from shaders/square.comp by the build; defines SQUARE_SHADER

static void print_ten(const char *label, const int32_t *numbers) {
    printf("%s", label);
    for (int32_t i = 0; i < 10; i++)
        printf(" %" PRId32, numbers[i]);
    printf("\n");
}

int main(void) {
    // Open: steps 1 to 4.
    GpuConfig config = {.shader = SQUARE_SHADER, .input_count = 1, .capacity = 10};
    Gpu gpu;
    bool ok = gpu_open(&gpu, &config) == VK_SUCCESS;

    // Fill the input in place: this pointer leads to memory that the device can reach.
    int32_t *numbers = (int32_t *)gpu.input[0];
    for (int32_t i = 0; ok && i < 10; i++)
        numbers[i] = i;

    // Run: steps 5 and 6.
    ok = ok && gpu_run(&gpu, 10, NULL) == VK_SUCCESS;

    // Print, and close whatever happened. A step that failed has already said why.
    if (ok) {
        print_ten("input: ", numbers);
        print_ten("output:", (const int32_t *)gpu.output);
    }
    gpu_close(&gpu);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif // VKSQUARE_NO_MAIN
#endif // VKSQUARE_MAIN_C
