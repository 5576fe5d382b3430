// Calls that make several objects at once, and the clean-up that is valid after each outcome.

#include "rig.h"

static const uint32_t POINT[] = {
#include "point.vert.words"
};

static void failed_command_buffers(void) {
    open_device(NULL);
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                        rig.command_pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 2};
    VkCommandBuffer list[2];
    memset(list, 1, sizeof list);
    EXPECT(vkAllocateCommandBuffers(rig.device, &info, list) < 0);
    EXPECT(!list[0] && !list[1]);
    vkFreeCommandBuffers(rig.device, rig.command_pool, 2, list);
}

static void failed_descriptor_sets(void) {
    open_device(NULL);
    VkDescriptorSetLayout layouts[] = {rig.set_layout, rig.set_layout};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        rig.descriptor_pool, 2, layouts};
    VkDescriptorSet list[2];
    memset(list, 1, sizeof list);
    EXPECT(vkAllocateDescriptorSets(rig.device, &info, list) < 0);
    EXPECT(!list[0] && !list[1]);
}

static void one_pipeline_of_two(void) {
    open_device(NULL);
    VkShaderModule module = make_nines();
    VkComputePipelineCreateInfo infos[] = {describe_pipeline(module), describe_pipeline(module)};
    infos[1].flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    VkPipeline list[2];
    EXPECT(vkCreateComputePipelines(rig.device, VK_NULL_HANDLE, 2, infos, NULL, list) ==
           VK_PIPELINE_COMPILE_REQUIRED);
    EXPECT(list[0] && !list[1]);
    vkDestroyPipeline(rig.device, list[0], NULL);
    vkDestroyShaderModule(rig.device, module, NULL);
}

static VkResult make_and_destroy_graphics_pipeline(void) {
    open_device(NULL);
    VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS};
    VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, .subpassCount = 1,
                                   .pSubpasses = &subpass};
    VkPipelineShaderStageCreateInfo stage =
        describe_pipeline(make_module(POINT, sizeof POINT)).stage;
    stage.stage = VK_SHADER_STAGE_VERTEX_BIT;
    VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = VK_TRUE, .lineWidth = 1};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 1,
        .pStages = &stage,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pRasterizationState = &raster,
        .layout = rig.layout,
    };
    OK(vkCreateRenderPass(rig.device, &pass, NULL, &info.renderPass));
    VkPipeline pipeline;
    memset(&pipeline, 1, sizeof(VkPipeline));
    VkResult result =
        vkCreateGraphicsPipelines(rig.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    vkDestroyPipeline(rig.device, pipeline, NULL);
    vkDestroyRenderPass(rig.device, info.renderPass, NULL);
    vkDestroyShaderModule(rig.device, stage.module, NULL);
    return result;
}

static void graphics_pipeline(void) {
    OK(make_and_destroy_graphics_pipeline());
}

static void graphics_pipeline_fails(void) {
    EXPECT(make_and_destroy_graphics_pipeline() < 0);
}

const Case object_cases[] = {
    CASE(failed_command_buffers), CASE(failed_descriptor_sets),  CASE(one_pipeline_of_two),
    CASE(graphics_pipeline),      CASE(graphics_pipeline_fails), {NULL, NULL},
};
