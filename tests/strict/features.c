// The features and extensions that a device keeps back, though lavapipe has them.

#include <stddef.h>

#include "strict.h"

// Neighbouring members of one structure, which `no-features` turns off.
typedef struct Features {
    VkStructureType type;
    size_t first, last;
} Features;
// clang-format off
#define FEATURES(TYPE, Type, first, last)                                                          \
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##TYPE, offsetof(VkPhysicalDevice##Type, first),            \
     offsetof(VkPhysicalDevice##Type, last)}
static const Features OPTIONAL[] = {
    FEATURES(FEATURES_2, Features2, features.shaderFloat64, features.shaderInt16),
    FEATURES(VULKAN_1_1_FEATURES, Vulkan11Features, storageBuffer16BitAccess, storageInputOutput16),
    FEATURES(VULKAN_1_2_FEATURES, Vulkan12Features, storageBuffer8BitAccess, shaderInt8),
    FEATURES(16BIT_STORAGE_FEATURES, 16BitStorageFeatures,
             storageBuffer16BitAccess, storageInputOutput16),
    FEATURES(8BIT_STORAGE_FEATURES, 8BitStorageFeatures,
             storageBuffer8BitAccess, storagePushConstant8),
    FEATURES(SHADER_FLOAT16_INT8_FEATURES, ShaderFloat16Int8Features, shaderFloat16, shaderInt8),
    FEATURES(SHADER_ATOMIC_INT64_FEATURES, ShaderAtomicInt64Features,
             shaderBufferInt64Atomics, shaderSharedInt64Atomics),
    FEATURES(SHADER_INTEGER_DOT_PRODUCT_FEATURES, ShaderIntegerDotProductFeatures,
             shaderIntegerDotProduct, shaderIntegerDotProduct),
    FEATURES(VULKAN_1_3_FEATURES, Vulkan13Features,
             shaderIntegerDotProduct, shaderIntegerDotProduct),
    FEATURES(VARIABLE_POINTERS_FEATURES, VariablePointersFeatures,
             variablePointersStorageBuffer, variablePointers),
    FEATURES(VULKAN_MEMORY_MODEL_FEATURES, VulkanMemoryModelFeatures,
             vulkanMemoryModel, vulkanMemoryModelAvailabilityVisibilityChains),
};
// clang-format on

// The members that a structure must have off, and their count.
static size_t lacking(const void *structure, VkBool32 **members) {
    VkStructureType type;
    memcpy(&type, structure, sizeof type);
    for (size_t i = 0; profile()->no_features && i < COUNT(OPTIONAL); i++) {
        if (OPTIONAL[i].type == type) {
            *members = (VkBool32 *)((char *)structure + OPTIONAL[i].first);
            return (OPTIONAL[i].last - OPTIONAL[i].first) / sizeof(VkBool32) + 1;
        }
    }
    return 0;
}

static void GetPhysicalDeviceFeatures2(VkPhysicalDevice handle, VkPhysicalDeviceFeatures2 *all) {
    REAL(GetPhysicalDeviceFeatures2)(handle, all);
    for (void *link = all; link; link = next_in_chain(link)) {
        VkBool32 *members;
        for (size_t i = lacking(link, &members); i > 0; i--)
            members[i - 1] = VK_FALSE;
    }
}

static void GetPhysicalDeviceFeatures(VkPhysicalDevice handle, VkPhysicalDeviceFeatures *features) {
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    GetPhysicalDeviceFeatures2(handle, &all);
    *features = all.features;
}

bool has_features(const VkDeviceCreateInfo *info) {
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = (void *)info->pNext};
    if (info->pEnabledFeatures)
        all.features = *info->pEnabledFeatures;
    for (const void *link = &all; link; link = next_in_chain(link)) {
        VkBool32 *members;
        for (size_t i = lacking(link, &members); i > 0; i--)
            if (members[i - 1])
                return false;
    }
    return true;
}

static bool contains_any(const char *name, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strstr(name, parts[i]))
            return true;
    return false;
}

bool is_hidden(const char *extension) {
    // These would let a program reach memory, or make or bind an object, by a way that has no hook.
    const char *unhooked[] = {
        "map_memory",         "external_",      "host_image_copy",        "memory_budget",
        "swapchain",          "present",        "address_commands",       "copy_memory_indirect",
        "generated_commands", "shader_enqueue", "acceleration_structure", "_ray_",
        "group_handles",      "maintenance6"};
    // These bring what `no-features` lacks, or build on it.
    const char *optional[] = {"bit_storage",     "float16",       "float8",          "int64",
                              "atomic_float",    "cooperative_",  "explicit_layout", "non_semantic",
                              "subgroup_ballot", "subgroup_vote", "subgroup_rotate", "quad_control",
                              "dot_product"};
    return contains_any(extension, unhooked, COUNT(unhooked)) ||
           (profile()->no_features && contains_any(extension, optional, COUNT(optional)));
}

const Hook feature_hooks[] = {
    HOOK(GetPhysicalDeviceFeatures),
    HOOK(GetPhysicalDeviceFeatures2),
    END_OF_HOOKS,
};
