// What the device says about itself: features, extensions, limits and the time.

#include "rig.h"

#define TYPE(NAME) .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##NAME

// Lavapipe has all of these, so each answer must be `offered`.
static void expect_features(VkBool32 offered) {
    VkPhysicalDevice16BitStorageFeatures bits16 = {TYPE(16BIT_STORAGE_FEATURES)};
    VkPhysicalDevice8BitStorageFeatures bits8 = {TYPE(8BIT_STORAGE_FEATURES), &bits16};
    VkPhysicalDeviceShaderFloat16Int8Features narrow = {TYPE(SHADER_FLOAT16_INT8_FEATURES), &bits8};
    VkPhysicalDeviceShaderAtomicInt64Features atomics = {TYPE(SHADER_ATOMIC_INT64_FEATURES),
                                                         &narrow};
    VkPhysicalDeviceVulkan11Features v11 = {TYPE(VULKAN_1_1_FEATURES), &atomics};
    VkPhysicalDeviceVulkan12Features v12 = {TYPE(VULKAN_1_2_FEATURES), &v11};
    VkPhysicalDeviceFeatures2 all = {TYPE(FEATURES_2), &v12};
    vkGetPhysicalDeviceFeatures2(rig.physical, &all);
    VkPhysicalDeviceFeatures v10;
    vkGetPhysicalDeviceFeatures(rig.physical, &v10);
    const VkBool32 answers[] = {
        v10.shaderFloat64,
        v10.shaderInt64,
        v10.shaderInt16,
        all.features.shaderFloat64,
        all.features.shaderInt16,
        bits16.storageBuffer16BitAccess,
        v11.storageBuffer16BitAccess,
        bits8.storagePushConstant8,
        v12.storageBuffer8BitAccess,
        narrow.shaderInt8,
        v12.shaderInt8,
        atomics.shaderBufferInt64Atomics,
        has_extension("VK_KHR_16bit_storage"),
        has_extension("VK_KHR_8bit_storage"),
        has_extension("VK_KHR_shader_float16_int8"),
    };
    for (size_t i = 0; i < COUNT(answers); i++)
        EXPECT(answers[i] == offered);
    EXPECT(v10.robustBufferAccess && v11.multiview && v12.timelineSemaphore);

    VkPhysicalDeviceSubgroupProperties subgroups = {TYPE(SUBGROUP_PROPERTIES)};
    VkPhysicalDeviceVulkan11Properties version = {TYPE(VULKAN_1_1_PROPERTIES), &subgroups};
    VkPhysicalDeviceProperties2 properties = {TYPE(PROPERTIES_2), &version};
    vkGetPhysicalDeviceProperties2(rig.physical, &properties);
    EXPECT((subgroups.supportedOperations != VK_SUBGROUP_FEATURE_BASIC_BIT) == offered);
    EXPECT(version.subgroupSupportedOperations == subgroups.supportedOperations);
}

static void features_are_offered(void) {
    expect_features(VK_TRUE);
    VkPhysicalDeviceFeatures wanted = {.shaderInt64 = VK_TRUE};
    OK(create_device((VkDeviceCreateInfo){.pEnabledFeatures = &wanted}));
}

static void features_are_refused(void) {
    expect_features(VK_FALSE);
    EXPECT(!has_extension("VK_KHR_shader_non_semantic_info"));
    VkPhysicalDeviceFeatures wanted = {.shaderInt64 = VK_TRUE};
    EXPECT(create_device((VkDeviceCreateInfo){.pEnabledFeatures = &wanted}) ==
           VK_ERROR_FEATURE_NOT_PRESENT);
    VkPhysicalDeviceVulkan12Features v12 = {TYPE(VULKAN_1_2_FEATURES), .shaderInt8 = VK_TRUE};
    EXPECT(create_device((VkDeviceCreateInfo){.pNext = &v12}) == VK_ERROR_FEATURE_NOT_PRESENT);
    open_device(NULL);
}

static void minimum_sizes(void) {
    VkPhysicalDeviceMaintenance3Properties third = {TYPE(MAINTENANCE_3_PROPERTIES)};
    VkPhysicalDeviceMaintenance4Properties fourth = {TYPE(MAINTENANCE_4_PROPERTIES), &third};
    VkPhysicalDeviceVulkan11Properties v11 = {TYPE(VULKAN_1_1_PROPERTIES), &fourth};
    VkPhysicalDeviceVulkan13Properties v13 = {TYPE(VULKAN_1_3_PROPERTIES), &v11};
    VkPhysicalDeviceProperties2 all = {TYPE(PROPERTIES_2), &v13};
    vkGetPhysicalDeviceProperties2(rig.physical, &all);
    EXPECT(third.maxMemoryAllocationSize == 1 << 30 && v11.maxMemoryAllocationSize == 1 << 30);
    EXPECT(fourth.maxBufferSize == 1 << 30 && v13.maxBufferSize == 1 << 30);
    EXPECT(all.properties.limits.maxUniformBufferRange == 16384);
    EXPECT(all.properties.limits.maxPerStageDescriptorUniformBuffers == 12);
}

static void timestamps_wrap(void) {
    open_device(NULL);
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    VkQueryPool pool;
    OK(vkCreateQueryPool(rig.device, &info, NULL, &pool));
    begin();
    vkCmdResetQueryPool(rig.commands, pool, 0, 2);
    vkCmdWriteTimestamp(rig.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 0);
    write_nines(make_buffer(1024), 1024);
    vkCmdWriteTimestamp(rig.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 1);
    finish();
    uint64_t ticks[2];
    OK(vkGetQueryPoolResults(rig.device, pool, 0, 2, sizeof ticks, ticks, sizeof ticks[0],
                             VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    EXPECT(ticks[1] < ticks[0] && ticks[0] < 1ULL << 36);
    vkDestroyQueryPool(rig.device, pool, NULL);
}

static void unhooked_extensions(void) {
    open_device("VK_KHR_maintenance5"); // an older lavapipe has none of them
    const char *names[] = {"VK_KHR_maintenance6",         "VK_EXT_device_generated_commands",
                           "VK_KHR_copy_memory_indirect", "VK_KHR_device_address_commands",
                           "VK_KHR_ray_tracing_pipeline", "VK_KHR_map_memory2"};
    for (size_t i = 0; i < COUNT(names); i++)
        EXPECT(!has_extension(names[i]));
}

const Case query_cases[] = {
    CASE(features_are_offered), CASE(features_are_refused), CASE(minimum_sizes),
    CASE(timestamps_wrap),      CASE(unhooked_extensions),  {NULL, NULL},
};
