// The optional features: switches on those that the device has, and lists them.

enum { VKSQ_ATOMIC_ROWS = 30 };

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
    VkPhysicalDeviceShaderIntegerDotProductFeatures dots;
    VkPhysicalDeviceShaderAtomicInt64Features longs;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic;
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic2;
    VkPhysicalDeviceRobustness2FeaturesEXT bounds; // keeps a stray access out of other slices too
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
        {&has->dots, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES, 3,
         "VK_KHR_shader_integer_dot_product"},
        {&has->longs, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES, 2,
         "VK_KHR_shader_atomic_int64"},
        {&has->atomic, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
         UINT32_MAX, "VK_EXT_shader_atomic_float"},
        {&has->atomic2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
         UINT32_MAX, "VK_EXT_shader_atomic_float2"},
        {&has->bounds, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT, UINT32_MAX,
         "VK_EXT_robustness2"},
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

// Each kind of atomic is one feature in buffers, and another in shared memory. Its capability, if
// it has one, needs only one of the two. Three rows for each kind end the table below.
static void vksq_list_atomics(const VksqExtras *has, VkspvFeature *features) {
    // clang-format off
#define VKSQ_KIND(capability, group, kind)                                                         \
    {capability, has->group.shaderBuffer##kind || has->group.shaderShared##kind},                  \
    {"shaderBuffer" #kind, has->group.shaderBuffer##kind},                                         \
    {"shaderShared" #kind, has->group.shaderShared##kind}
    // clang-format on
    const VkspvFeature rows[VKSQ_ATOMIC_ROWS] = {
        VKSQ_KIND("Int64Atomics", longs, Int64Atomics),
        VKSQ_KIND("Float16Atomics", atomic2, Float16Atomics),
        VKSQ_KIND("Float32Atomics", atomic, Float32Atomics),
        VKSQ_KIND("Float64Atomics", atomic, Float64Atomics),
        VKSQ_KIND("AtomicFloat16AddEXT", atomic2, Float16AtomicAdd),
        VKSQ_KIND("AtomicFloat32AddEXT", atomic, Float32AtomicAdd),
        VKSQ_KIND("AtomicFloat64AddEXT", atomic, Float64AtomicAdd),
        VKSQ_KIND("AtomicFloat16MinMaxEXT", atomic2, Float16AtomicMinMax),
        VKSQ_KIND("AtomicFloat32MinMaxEXT", atomic2, Float32AtomicMinMax),
        VKSQ_KIND("AtomicFloat64MinMaxEXT", atomic2, Float64AtomicMinMax),
    };
#undef VKSQ_KIND
    memcpy(features, rows, sizeof rows);
}

// What a shader may use, and whether it is on. A row that stands for a SPIR-V capability has its
// name. Images are never bound, but a module may declare them.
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
        {"Float64", core->shaderFloat64},
        {"Int64", core->shaderInt64},
        {"Int16", core->shaderInt16},
        {"GroupNonUniform", operations & VK_SUBGROUP_FEATURE_BASIC_BIT},
        {"GroupNonUniformVote", operations & VK_SUBGROUP_FEATURE_VOTE_BIT},
        {"GroupNonUniformArithmetic", operations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT},
        {"GroupNonUniformBallot", operations & VK_SUBGROUP_FEATURE_BALLOT_BIT},
        {"GroupNonUniformShuffle", operations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT},
        {"GroupNonUniformShuffleRelative", operations & VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT},
        {"GroupNonUniformClustered", operations & VK_SUBGROUP_FEATURE_CLUSTERED_BIT},
        {"GroupNonUniformQuad", operations & VK_SUBGROUP_FEATURE_QUAD_BIT},
        {"LocalSizeId", is_1_3},
        {"SPV_KHR_non_semantic_info",
         is_1_3 || vksq_is_extension_on(&has->extensions, "VK_KHR_shader_non_semantic_info")},
        {"ImageGatherExtended", core->shaderImageGatherExtended},
        {"StorageImageMultisample", core->shaderStorageImageMultisample},
        {"ImageMSArray", core->shaderStorageImageMultisample},
        {"ImageCubeArray", core->imageCubeArray},
        {"SampledCubeArray", core->imageCubeArray},
        {"SparseResidency", core->shaderResourceResidency},
        {"MinLod", core->shaderResourceMinLod},
        {"StorageImageReadWithoutFormat", core->shaderStorageImageReadWithoutFormat},
        {"StorageImageWriteWithoutFormat", core->shaderStorageImageWriteWithoutFormat},
        {"UniformBufferArrayDynamicIndexing", core->shaderUniformBufferArrayDynamicIndexing},
        {"StorageBufferArrayDynamicIndexing", core->shaderStorageBufferArrayDynamicIndexing},
        {"SampledImageArrayDynamicIndexing", core->shaderSampledImageArrayDynamicIndexing},
        {"StorageImageArrayDynamicIndexing", core->shaderStorageImageArrayDynamicIndexing},
        {"Int8", has->math.shaderInt8},
        {"Float16", has->math.shaderFloat16},
        {"StorageBuffer8BitAccess", has->bytes.storageBuffer8BitAccess},
        {"UniformAndStorageBuffer8BitAccess", has->bytes.uniformAndStorageBuffer8BitAccess},
        {"StoragePushConstant8", has->bytes.storagePushConstant8},
        {"StorageBuffer16BitAccess", has->halves.storageBuffer16BitAccess},
        {"UniformAndStorageBuffer16BitAccess", has->halves.uniformAndStorageBuffer16BitAccess},
        {"StoragePushConstant16", has->halves.storagePushConstant16},
        {"scalarBlockLayout", has->packing.scalarBlockLayout},
        {"shaderSubgroupExtendedTypes", has->subgroups.shaderSubgroupExtendedTypes},
        {"DotProduct", has->dots.shaderIntegerDotProduct},
        {"DotProductInputAll", has->dots.shaderIntegerDotProduct},
        {"DotProductInput4x8Bit", has->dots.shaderIntegerDotProduct},
        {"DotProductInput4x8BitPacked", has->dots.shaderIntegerDotProduct},
        {"VariablePointersStorageBuffer", has->pointers.variablePointersStorageBuffer},
        {"VariablePointers", has->pointers.variablePointers},
        {"VulkanMemoryModel", has->model.vulkanMemoryModel},
        {"VulkanMemoryModelDeviceScope", has->model.vulkanMemoryModelDeviceScope},
    };
    // This does not compile unless they fit, with a row to spare that ends the table.
    (void)sizeof(char[sizeof rows / sizeof *rows + VKSQ_ATOMIC_ROWS < VKSQ_MAX_FEATURES ? 1 : -1]);
    memcpy(features, rows, sizeof rows);
    vksq_list_atomics(has, features + sizeof rows / sizeof *rows);
}
