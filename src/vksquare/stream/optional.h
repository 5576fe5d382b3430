// The optional features: switches on those that the device has, and lists them.

enum { VKSQ_FLOAT_ATOMICS = 18 };

static bool vksq_is_extension_on(const VksqExtensions *extensions, const char *name) {
    for (uint32_t i = 0; i < extensions->count; i++)
        if (strcmp(extensions->names[i], name) == 0)
            return true;
    return false;
}

// Each group of features has a struct. We chain them, have the device tick what it has, and hand
// the same chain back to switch that on.
typedef struct VksqExtras {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDevice16BitStorageFeatures halves;
    VkPhysicalDeviceVariablePointersFeatures pointers;
    VkPhysicalDevice8BitStorageFeatures bytes;
    VkPhysicalDeviceShaderFloat16Int8Features math;
    VkPhysicalDeviceScalarBlockLayoutFeatures packing;
    VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroups;
    VkPhysicalDeviceVulkanMemoryModelFeatures model;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic;
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic2;
    VkPhysicalDeviceMaintenance4Features maintenance;
    VksqExtensions extensions; // those that the chain needs
} VksqExtras;

static VkResult vksq_find_extras(const GpuInfo *info, VksqExtras *has) {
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
        {&has->atomic, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
         UINT32_MAX, "VK_EXT_shader_atomic_float"},
        {&has->atomic2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
         UINT32_MAX, "VK_EXT_shader_atomic_float2"},
    };
    memset(has, 0, sizeof *has);
    // A shader that is compiled for Vulkan 1.3 states its workgroup in a way that needs this one.
    has->maintenance.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES;
    if (info->properties.apiVersion >= VK_API_VERSION_1_3)
        has->core.pNext = &has->maintenance;
    for (size_t i = 0; i < sizeof groups / sizeof groups[0]; i++) {
        bool is_built_in = VK_API_VERSION_MINOR(info->properties.apiVersion) >= groups[i].since;
        if (!is_built_in)
            VKSQ_TRY(vksq_want_extension(info, groups[i].extension, &has->extensions));
        if (is_built_in || vksq_is_extension_on(&has->extensions, groups[i].extension)) {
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
    return VK_SUCCESS;
}

// Each kind of atomic on floats is a feature of its own. These rows end the table below.
static void vksq_list_float_atomics(const VksqExtras *has, VkspvFeature *features) {
    const VkspvFeature rows[VKSQ_FLOAT_ATOMICS] = {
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
    };
    memcpy(features, rows, sizeof rows);
}

// What a shader may use: each row has a name for messages, whether it is on, and the number of the
// SPIR-V capability that it allows. Images are never bound, but a module may declare them.
static void vksq_list_features(const GpuInfo *info, const VksqExtras *has, VkspvFeature *features) {
    const VkPhysicalDeviceFeatures *core = &has->core.features;
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 chain = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(info->handle, &chain);
    VkSubgroupFeatureFlags operations = subgroups.supportedOperations;
    bool is_1_3 = info->properties.apiVersion >= VK_API_VERSION_1_3;
    const VkspvFeature rows[] = {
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
         is_1_3 || vksq_is_extension_on(&has->extensions, "VK_KHR_shader_non_semantic_info"), 0},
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
    };
    // This does not compile unless they fit, with a row to spare that ends the table.
    (void)sizeof(
        char[sizeof rows / sizeof *rows + VKSQ_FLOAT_ATOMICS < VKSQ_MAX_FEATURES ? 1 : -1]);
    memcpy(features, rows, sizeof rows);
    vksq_list_float_atomics(has, features + sizeof rows / sizeof *rows);
}
