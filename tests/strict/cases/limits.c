// The limits that the device enforces, all on `minimum-limits`.

#include "rig.h"

static const uint32_t SHARED[] = {
#include "shared.comp.words"
};
static const uint32_t ALIASED[] = {
#include "aliased.comp.words"
};

static void too_many_workgroups(void) {
    open_device(NULL);
    Mapped out = make_buffer(65536);
    begin();
    write_nines(out, 65536);
    barrier_to_host(COMPUTE, SHADER_WRITE);
    finish();
    EXPECT(read_word(out, 65534) == 9 && read_word(out, 65535) == POISON);
}

static bool layout_is_made(VkPipelineLayoutCreateInfo info) {
    info.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO;
    VkPipelineLayout layout;
    if (vkCreatePipelineLayout(rig.device, &info, NULL, &layout) != VK_SUCCESS)
        return false;
    vkDestroyPipelineLayout(rig.device, layout, NULL);
    return true;
}

// `value` is for specialization constant 0. Destroys the module.
static bool pipeline_is_made(VkShaderModule module, uint32_t value) {
    VkSpecializationMapEntry entry = {0, 0, sizeof value};
    VkSpecializationInfo constants = {1, &entry, sizeof value, &value};
    VkComputePipelineCreateInfo info = describe_pipeline(module);
    info.stage.pSpecializationInfo = &constants;
    VkPipeline pipeline;
    VkResult result =
        vkCreateComputePipelines(rig.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    vkDestroyPipeline(rig.device, pipeline, NULL);
    vkDestroyShaderModule(rig.device, info.stage.module, NULL);
    return result == VK_SUCCESS;
}

static void over_the_other_limits(void) {
    open_device(NULL);
    EXPECT(!pipeline_is_made(make_nines(), 129));
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 132};
    EXPECT(!layout_is_made(
        (VkPipelineLayoutCreateInfo){.pushConstantRangeCount = 1, .pPushConstantRanges = &range}));

    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = (1 << 27) + 4,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VkBuffer buffer;
    OK(vkCreateBuffer(rig.device, &info, NULL, &buffer));
    describe_buffer(buffer, VK_WHOLE_SIZE);
    vkDestroyBuffer(rig.device, buffer, NULL);
}

static bool buffers_fit(uint32_t count, VkShaderStageFlags stage,
                        VkDescriptorSetLayoutCreateFlags flags) {
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count, stage, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 0, stage, NULL},
        {2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stage, NULL},
    };
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            NULL, flags, COUNT(bindings), bindings};
    VkDescriptorSetLayout sets[2] = {rig.set_layout}; // which has one more
    OK(vkCreateDescriptorSetLayout(rig.device, &info, NULL, &sets[1]));
    bool made =
        layout_is_made((VkPipelineLayoutCreateInfo){.setLayoutCount = 2, .pSetLayouts = sets});
    vkDestroyDescriptorSetLayout(rig.device, sets[1], NULL);
    return made;
}

static void buffers_that_do_not_count(void) {
    open_device(NULL);
    EXPECT(buffers_fit(3, VK_SHADER_STAGE_COMPUTE_BIT, 0));
    EXPECT(buffers_fit(8, VK_SHADER_STAGE_COMPUTE_BIT,
                       VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT));
    EXPECT(buffers_fit(4, VK_SHADER_STAGE_FRAGMENT_BIT, 0));
}

static void too_many_buffers(void) {
    open_device(NULL);
    EXPECT(!buffers_fit(4, VK_SHADER_STAGE_COMPUTE_BIT, 0));
}

static void shared_memory(void) {
    open_device(NULL);
    EXPECT(pipeline_is_made(make_module(SHARED, sizeof SHARED), 1023));
    EXPECT(!pipeline_is_made(make_module(SHARED, sizeof SHARED), 1024));
}

static void aliased_shared_memory(void) {
    open_device("VK_KHR_workgroup_memory_explicit_layout");
    EXPECT(pipeline_is_made(make_module(ALIASED, sizeof ALIASED), 0));
}

static void two_entry_points(void) {
    // clang-format off
    const uint32_t code[] = {
        0x07230203, 0x10000, 0, 7, 0,
        0x20011, 1, 0x3000E, 0, 1,                               // a shader
        0x4000F, 5, 1, 0x676962, 0x5000F, 5, 2, 0x6E69616D, 0,   // "big" and "main"
        0x60010, 1, 17, 256, 1, 1, 0x60010, 2, 17, 64, 1, 1,     // of 256 and 64 invocations,
        0x20013, 3, 0x30021, 4, 3,                               // both void()
        0x50036, 3, 1, 0, 4, 0x200F8, 5, 0x100FD, 0x10038,       // and empty
        0x50036, 3, 2, 0, 4, 0x200F8, 6, 0x100FD, 0x10038,
    };
    // clang-format on
    open_device(NULL);
    EXPECT(pipeline_is_made(make_module(code, sizeof code), 0));
}

const Case limit_cases[] = {
    CASE(too_many_workgroups),
    CASE(over_the_other_limits),
    CASE(buffers_that_do_not_count),
    CASE(too_many_buffers),
    CASE(shared_memory),
    CASE(aliased_shared_memory),
    CASE(two_entry_points),
    {NULL, NULL},
};
