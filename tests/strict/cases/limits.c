// The limits that the device enforces, all on `minimum-limits`.

#include "rig.h"

static const uint32_t NINES[] = {
#include "nines.words"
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

// `value` is for specialisation constant 0.
static bool pipeline_is_made(const uint32_t *code, size_t size, uint32_t value) {
    VkSpecializationMapEntry entry = {0, 0, sizeof value};
    VkSpecializationInfo constants = {1, &entry, sizeof value, &value};
    VkComputePipelineCreateInfo info = describe_pipeline(make_module(code, size));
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
    EXPECT(!pipeline_is_made(NINES, sizeof NINES, 129));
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

const Case limit_cases[] = {
    CASE(too_many_workgroups),
    CASE(over_the_other_limits),
    {NULL, NULL},
};
