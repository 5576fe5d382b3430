// Finds the devices, picks one and opens it.

enum { VKSQ_MAX_FAMILIES = 32, VKSQ_MAX_EXTENSIONS = 16 };

// The device extensions that we switch on.
typedef struct VksqExtensions {
    const char *names[VKSQ_MAX_EXTENSIONS];
    uint32_t count;
} VksqExtensions;

static VkResult vksq_report_no_device(VkResult result) {
    vksq_report(result, "no device found (%s): install your GPU's Vulkan driver",
                vksq_name_of_failure(result));
    return result;
}

static VkResult vksq_create_instance(VksqInstance *instance) {
    // apiVersion is an upper limit, so a device with only Vulkan 1.1 still serves.
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    // Without this extension and its flag, the loader hides MoltenVK, the driver for Apple's GPUs.
    // Both are spelt out, because headers before 1.3.208 have no names for them.
    const char *portability = "VK_KHR_portability_enumeration";
    VkInstanceCreateInfo instance_info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags = 0x1, // VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR
        .pApplicationInfo = &application,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = &portability,
    };
    // A failed call may leave garbage in its output. So here and elsewhere, a handle is stored only
    // once it is real, and gpu_disconnect can trust whatever it finds.
    VkInstance handle;
    VkResult result = vkCreateInstance(&instance_info, NULL, &handle);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) { // an older loader, which hides nothing
        instance_info.flags = 0;
        instance_info.enabledExtensionCount = 0;
        result = vkCreateInstance(&instance_info, NULL, &handle);
    }
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return vksq_report_no_device(result);
    VKSQ_TRY(vksq_check_call(result, "vkCreateInstance"));
    instance->handle = handle;

    // Where no driver has a device, some loaders give an empty list, and others fail.
    instance->device_count = VKSQ_MAX_DEVICES;
    result = vkEnumeratePhysicalDevices(handle, &instance->device_count, instance->devices);
    if (result == VK_ERROR_INITIALIZATION_FAILED)
        return vksq_report_no_device(result);
    VKSQ_TRY(vksq_check_call(result, "vkEnumeratePhysicalDevices"));
    if (instance->device_count == 0)
        return vksq_report_no_device(VK_ERROR_INCOMPATIBLE_DRIVER);
    return VK_SUCCESS;
}

// Queues come in families, and some only copy or decode video. One that can compute can copy too.
// One that computes but cannot draw runs a long chain of launches faster on NVIDIA's GPUs.
static void vksq_choose_family(GpuInfo *info) {
    VkQueueFamilyProperties families[VKSQ_MAX_FAMILIES];
    uint32_t count = VKSQ_MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(info->handle, &count, families);
    info->family = -1;
    for (uint32_t i = 0; i < count; i++) {
        bool computes = (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
        bool draws = (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0;
        if (computes && (info->family < 0 || !draws)) {
            info->family = (int32_t)i;
            info->clock_bits = families[i].timestampValidBits;
        }
    }
}

static GpuInfo vksq_describe_device(VkPhysicalDevice handle) {
    GpuInfo info = {.kind = "other", .handle = handle, .rank = 1};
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

    vksq_choose_family(&info);
    if (info.family < 0 || info.properties.apiVersion < VK_API_VERSION_1_1) {
        info.rank = 0;
        return info;
    }

    // Only from Vulkan 1.3 does a device have a limit on buffers, beside that on allocations.
    VkPhysicalDeviceMaintenance3Properties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceMaintenance4Properties newer_sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES,
        .maxBufferSize = UINT64_MAX};
    if (info.properties.apiVersion >= VK_API_VERSION_1_3)
        sizes.pNext = &newer_sizes;
    VkPhysicalDeviceProperties2 chain = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &sizes};
    vkGetPhysicalDeviceProperties2(handle, &chain);
    info.largest_allocation = sizes.maxMemoryAllocationSize;
    info.largest_buffer = newer_sizes.maxBufferSize;
    return info;
}

static bool vksq_contains_in_any_case(const char *text, const char *part) {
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
typedef enum VksqMatchQuality { VKSQ_NO_MATCH, VKSQ_KIND_MATCHES, VKSQ_MATCHES } VksqMatchQuality;

// One or two digits are an index. Anything else, "4090" too, is part of a name or of a kind.
static VksqMatchQuality vksq_match_device(const char *wanted, uint32_t index, const GpuInfo *info) {
    size_t length = strlen(wanted);
    if (length > 0 && length <= 2 && strspn(wanted, "0123456789") == length)
        return strtoul(wanted, NULL, 10) == index ? VKSQ_MATCHES : VKSQ_NO_MATCH;
    if (vksq_contains_in_any_case(info->properties.deviceName, wanted))
        return VKSQ_MATCHES;
    return vksq_contains_in_any_case(info->kind, wanted) ? VKSQ_KIND_MATCHES : VKSQ_NO_MATCH;
}

// Devices come in no promised order: the first may be a CPU that imitates a GPU. So take the best
// match, and among equal matches the best kind.
static VkResult vksq_pick_device(const VksqInstance *instance, const char *wanted, GpuInfo *best) {
    VksqMatchQuality best_match = VKSQ_NO_MATCH;
    best->rank = 0;
    char names[2048] = "";
    for (uint32_t i = 0; i < instance->device_count; i++) {
        GpuInfo info = vksq_describe_device(instance->devices[i]);
        VksqMatchQuality match = wanted ? vksq_match_device(wanted, i, &info) : VKSQ_MATCHES;
        if (match > best_match || (match == best_match && info.rank > best->rank)) {
            best_match = match;
            *best = info;
        }
        size_t end = strlen(names);
        snprintf(names + end, sizeof names - end, "\n  %u: %s", i, info.properties.deviceName);
    }
    if (best_match == VKSQ_NO_MATCH)
        VKSQ_REFUSE("no device matches \"%s\" among these:%s", wanted ? wanted : "", names);
    if (best->rank == 0)
        return vksq_report(VK_ERROR_INCOMPATIBLE_DRIVER, "%s lacks %s", best->properties.deviceName,
                           best->family < 0 ? "a compute queue" : "Vulkan 1.1");
    return VK_SUCCESS;
}

// Adds an extension to those that we switch on, if the device has it. We allocate one item to
// spare, because calloc may answer a request for none with NULL.
static VkResult vksq_want_extension(const GpuInfo *info, const char *name,
                                    VksqExtensions *extensions) {
    uint32_t count;
    VKSQ_VK_TRY(vkEnumerateDeviceExtensionProperties(info->handle, NULL, &count, NULL));
    VkExtensionProperties *list = (VkExtensionProperties *)calloc(count + 1, sizeof *list);
    if (!list)
        return vksq_check_call(VK_ERROR_OUT_OF_HOST_MEMORY, "calloc");
    VkResult result = vkEnumerateDeviceExtensionProperties(info->handle, NULL, &count, list);
    for (uint32_t i = 0; result >= 0 && i < count; i++)
        if (strcmp(list[i].extensionName, name) == 0)
            extensions->names[extensions->count++] = name;
    free(list);
    return vksq_check_call(result, "vkEnumerateDeviceExtensionProperties");
}

// `supported` has the features of Vulkan 1.0, and in its pNext chain those that came later. A
// feature cannot be added once a shader turns out to need it, so we ask for them all. Among them is
// robustBufferAccess, which keeps a shader that lacks its bounds check out of other arrays.
static VkResult vksq_create_device(const GpuInfo *info, VksqExtensions *extensions,
                                   const VkPhysicalDeviceFeatures2 *supported, VkDevice *device,
                                   VkQueue *queue) {
    // A device that lists the first, as MoltenVK's do, must have it on. The second lets a shader
    // print, on a device from before Vulkan 1.3.
    VKSQ_TRY(vksq_want_extension(info, "VK_KHR_portability_subset", extensions));
    VKSQ_TRY(vksq_want_extension(info, "VK_KHR_shader_non_semantic_info", extensions));

    float priority = 1.0F; // required, though it means nothing with only one queue
    VkDeviceQueueCreateInfo queue_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = (uint32_t)info->family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = supported->pNext,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
        .enabledExtensionCount = extensions->count,
        .ppEnabledExtensionNames = extensions->names,
        .pEnabledFeatures = &supported->features,
    };
    VkDevice handle;
    VKSQ_VK_TRY(vkCreateDevice(info->handle, &device_info, NULL, &handle));
    *device = handle;
    vkGetDeviceQueue(handle, queue_info.queueFamilyIndex, 0, queue);
    return VK_SUCCESS;
}
