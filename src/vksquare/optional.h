// The optional features: switches on those that the device has, and lists them.
#ifndef VKSQUARE_OPTIONAL_H
#define VKSQUARE_OPTIONAL_H

#include "device.h"
#include "spirv/capabilities.h"

enum { VKSQ_MAX_FEATURES = 64 };

// A shader that is compiled for Vulkan 1.3 states its workgroup in a way that needs maintenance4,
// which every such device has. Older headers lack VkPhysicalDeviceMaintenance4Features, so that
// struct and the number of its sType are spelt out.
static void *vksq_newer_features(const GpuInfo *info) {
    static struct {
        VkStructureType sType;
        void *pNext;
        VkBool32 maintenance4;
    } features = {(VkStructureType)1000413000, NULL, VK_TRUE};
    return info->properties.apiVersion >= VK_MAKE_VERSION(1, 3, 0) ? &features : NULL;
}

static bool vksq_is_extension_on(const GpuInfo *info, const char *name) {
    for (uint32_t i = 0; i < info->extension_count; i++)
        if (strcmp(info->extensions[i], name) == 0)
            return true;
    return false;
}

// Each group of features has a struct. We chain them, have the device tick what it has, and hand
// the same chain back to switch that on. Headers from before 2021 lack the last two.
typedef struct VksqExtras {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDevice16BitStorageFeatures halves;
    VkPhysicalDeviceVariablePointersFeatures pointers;
    VkPhysicalDevice8BitStorageFeatures bytes;
    VkPhysicalDeviceShaderFloat16Int8Features math;
    VkPhysicalDeviceScalarBlockLayoutFeatures packing;
    VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroups;
    VkPhysicalDeviceVulkanMemoryModelFeatures model;
#ifdef VK_EXT_shader_atomic_float2
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic;
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic2;
#endif
} VksqExtras;

static VkResult vksq_find_extras(GpuInfo *info, VksqExtras *has) {
    const struct {
        void *features;
        VkStructureType type;
        uint32_t since;        // it may be chained on a device of this Vulkan 1.x or later,
        const char *extension; // or on one with this extension
    } groups[] = {
        {&has->halves, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, 1,
         "VK_KHR_16bit_storage"},
        {&has->pointers, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES, 1,
         "VK_KHR_variable_pointers"},
        {&has->bytes, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, 2,
         "VK_KHR_8bit_storage"},
        {&has->math, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, 2,
         "VK_KHR_shader_float16_int8"},
        {&has->packing, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES, 2,
         "VK_EXT_scalar_block_layout"},
        {&has->subgroups, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
         2, "VK_KHR_shader_subgroup_extended_types"},
        {&has->model, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES, 2,
         "VK_KHR_vulkan_memory_model"},
#ifdef VK_EXT_shader_atomic_float2
        {&has->atomic, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
         UINT32_MAX, "VK_EXT_shader_atomic_float"},
        {&has->atomic2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
         UINT32_MAX, "VK_EXT_shader_atomic_float2"},
#endif
    };
    memset(has, 0, sizeof *has);
    for (size_t i = 0; i < sizeof groups / sizeof groups[0]; i++) {
        bool is_built_in = VK_VERSION_MINOR(info->properties.apiVersion) >= groups[i].since;
        if (!is_built_in)
            VKSQ_TRY(vksq_want_extension(info, groups[i].extension));
        if (is_built_in || vksq_is_extension_on(info, groups[i].extension)) {
            // Every such struct starts with an sType and a pNext. It goes to the chain's front.
            VkBaseOutStructure start = {groups[i].type, (VkBaseOutStructure *)has->core.pNext};
            memcpy(groups[i].features, &start, sizeof start);
            has->core.pNext = groups[i].features;
        }
    }
    has->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    vkGetPhysicalDeviceFeatures2(info->handle, &has->core);

    // With the memory model on and its device scope off, an ordinary atomicAdd would be invalid.
    if (!has->model.vulkanMemoryModelDeviceScope) {
        has->model.vulkanMemoryModel = VK_FALSE;
        has->model.vulkanMemoryModelAvailabilityVisibilityChains = VK_FALSE;
    }
    has->halves.pNext = vksq_newer_features(info); // the table's first row is the end of the chain
    return VK_SUCCESS;
}

// Images and arrays of buffers are never bound, but a module may declare them.
static void vksq_list_features(const GpuInfo *info, const VksqExtras *has, VksqFeature *features) {
    const VkPhysicalDeviceFeatures *core = &has->core.features;
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 chain = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(info->handle, &chain);
    VkSubgroupFeatureFlags operations = subgroups.supportedOperations;
    bool is_1_3 = info->properties.apiVersion >= VK_MAKE_VERSION(1, 3, 0);
    const VksqFeature rows[] = {
        {"Float64", core->shaderFloat64, 10},
        {"Int64", core->shaderInt64, 11},
        {"Int16", core->shaderInt16, 22},
        {"GroupNonUniform", operations & VK_SUBGROUP_FEATURE_BASIC_BIT, 61},
        {"GroupNonUniformVote", operations & VK_SUBGROUP_FEATURE_VOTE_BIT, 62},
        {"GroupNonUniformArithmetic", operations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, 63},
        {"GroupNonUniformBallot", operations & VK_SUBGROUP_FEATURE_BALLOT_BIT, 64},
        {"GroupNonUniformShuffle", operations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT, 65},
        {"GroupNonUniformShuffleRelative", operations & VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT,
         66},
        {"GroupNonUniformClustered", operations & VK_SUBGROUP_FEATURE_CLUSTERED_BIT, 67},
        {"GroupNonUniformQuad", operations & VK_SUBGROUP_FEATURE_QUAD_BIT, 68},
        {"LocalSizeId", is_1_3, 0},
        {"SPV_KHR_non_semantic_info",
         is_1_3 || vksq_is_extension_on(info, "VK_KHR_shader_non_semantic_info"), 0},
        {"ImageGatherExtended", core->shaderImageGatherExtended, 25},
        {"StorageImageMultisample", core->shaderStorageImageMultisample, 27},
        {"ImageMSArray", core->shaderStorageImageMultisample, 48},
        {"ImageCubeArray", core->imageCubeArray, 34},
        {"SampledCubeArray", core->imageCubeArray, 45},
        {"SparseResidency", core->shaderResourceResidency, 41},
        {"MinLod", core->shaderResourceMinLod, 42},
        {"StorageImageReadWithoutFormat", core->shaderStorageImageReadWithoutFormat, 55},
        {"StorageImageWriteWithoutFormat", core->shaderStorageImageWriteWithoutFormat, 56},
        {"UniformBufferArrayDynamicIndexing", core->shaderUniformBufferArrayDynamicIndexing, 28},
        {"StorageBufferArrayDynamicIndexing", core->shaderStorageBufferArrayDynamicIndexing, 30},
        {"SampledImageArrayDynamicIndexing", core->shaderSampledImageArrayDynamicIndexing, 29},
        {"StorageImageArrayDynamicIndexing", core->shaderStorageImageArrayDynamicIndexing, 31},
        {"Int8", has->math.shaderInt8, 39},
        {"Float16", has->math.shaderFloat16, 9},
        {"StorageBuffer8BitAccess", has->bytes.storageBuffer8BitAccess, 4448},
        {"UniformAndStorageBuffer8BitAccess", has->bytes.uniformAndStorageBuffer8BitAccess, 4449},
        {"StoragePushConstant8", has->bytes.storagePushConstant8, 4450},
        {"StorageBuffer16BitAccess", has->halves.storageBuffer16BitAccess, 4433},
        {"UniformAndStorageBuffer16BitAccess", has->halves.uniformAndStorageBuffer16BitAccess,
         4434},
        {"StoragePushConstant16", has->halves.storagePushConstant16, 4435},
        {"scalarBlockLayout", has->packing.scalarBlockLayout, 0},
        {"shaderSubgroupExtendedTypes", has->subgroups.shaderSubgroupExtendedTypes, 0},
        {"VariablePointersStorageBuffer", has->pointers.variablePointersStorageBuffer, 4441},
        {"VariablePointers", has->pointers.variablePointers, 4442},
        {"VulkanMemoryModel", has->model.vulkanMemoryModel, 5345},
        {"VulkanMemoryModelDeviceScope", has->model.vulkanMemoryModelDeviceScope, 5346},
#ifdef VK_EXT_shader_atomic_float2
        {"shaderBufferFloat16Atomics", has->atomic2.shaderBufferFloat16Atomics, 0},
        {"shaderSharedFloat16Atomics", has->atomic2.shaderSharedFloat16Atomics, 0},
        {"shaderBufferFloat16AtomicAdd", has->atomic2.shaderBufferFloat16AtomicAdd, 6095},
        {"shaderSharedFloat16AtomicAdd", has->atomic2.shaderSharedFloat16AtomicAdd, 6095},
        {"shaderBufferFloat16AtomicMinMax", has->atomic2.shaderBufferFloat16AtomicMinMax, 5616},
        {"shaderSharedFloat16AtomicMinMax", has->atomic2.shaderSharedFloat16AtomicMinMax, 5616},
        {"shaderBufferFloat32Atomics", has->atomic.shaderBufferFloat32Atomics, 0},
        {"shaderSharedFloat32Atomics", has->atomic.shaderSharedFloat32Atomics, 0},
        {"shaderBufferFloat32AtomicAdd", has->atomic.shaderBufferFloat32AtomicAdd, 6033},
        {"shaderSharedFloat32AtomicAdd", has->atomic.shaderSharedFloat32AtomicAdd, 6033},
        {"shaderBufferFloat32AtomicMinMax", has->atomic2.shaderBufferFloat32AtomicMinMax, 5612},
        {"shaderSharedFloat32AtomicMinMax", has->atomic2.shaderSharedFloat32AtomicMinMax, 5612},
        {"shaderBufferFloat64Atomics", has->atomic.shaderBufferFloat64Atomics, 0},
        {"shaderSharedFloat64Atomics", has->atomic.shaderSharedFloat64Atomics, 0},
        {"shaderBufferFloat64AtomicAdd", has->atomic.shaderBufferFloat64AtomicAdd, 6034},
        {"shaderSharedFloat64AtomicAdd", has->atomic.shaderSharedFloat64AtomicAdd, 6034},
        {"shaderBufferFloat64AtomicMinMax", has->atomic2.shaderBufferFloat64AtomicMinMax, 5613},
        {"shaderSharedFloat64AtomicMinMax", has->atomic2.shaderSharedFloat64AtomicMinMax, 5613},
#endif
    };
    // This does not compile unless they fit, with a row to spare that ends the table.
    (void)sizeof(char[sizeof rows / sizeof rows[0] < VKSQ_MAX_FEATURES ? 1 : -1]);
    memcpy(features, rows, sizeof rows);
}

#endif
