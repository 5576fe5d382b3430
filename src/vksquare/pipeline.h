// A shader, compiled for the device.
#ifndef VKSQUARE_PIPELINE_H
#define VKSQUARE_PIPELINE_H

#include "report.h"

// The layouts are the shader's prototype. It takes buffers, through a descriptor set, and push
// constants: a few bytes that travel by value with the commands.
static VkResult vksq_create_layouts(VkDevice device, const VkDescriptorSetLayoutBinding *bindings,
                                    uint32_t binding_count, uint32_t push_size,
                                    VksqPipeline *pipeline) {
    VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = binding_count,
        .pBindings = bindings,
    };
    VkDescriptorSetLayout set_layout;
    VKSQ_VK_TRY(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
    pipeline->set_layout = set_layout;

    VkPushConstantRange push_range = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = push_size};
    VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &push_range,
    };
    VkPipelineLayout layout;
    VKSQ_VK_TRY(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
    pipeline->layout = layout;
    return VK_SUCCESS;
}

// A shader module only holds the SPIR-V. Making the pipeline turns it into the device's own code.
static VkResult vksq_compile_shader(VkDevice device, const GpuShader *shader,
                                    const VkSpecializationInfo *constants, VksqPipeline *pipeline) {
    VkShaderModuleCreateInfo module_info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = shader->spirv_size,
        .pCode = shader->spirv,
    };
    VkShaderModule shader_module;
    VKSQ_VK_TRY(vkCreateShaderModule(device, &module_info, NULL, &shader_module));

    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .module = shader_module,
        .pName = shader->entry_point,
        .pSpecializationInfo = constants,
    };
    VkComputePipelineCreateInfo pipeline_info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage,
        .layout = pipeline->layout,
    };
    // This call is one of the few that promise a null handle when they fail.
    VkResult result = vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline_info, NULL,
                                               &pipeline->handle);
    vkDestroyShaderModule(device, shader_module, NULL); // the pipeline has what it needs
    return vksq_check_call(result, "vkCreateComputePipelines");
}

static void vksq_destroy_pipeline(VkDevice device, const VksqPipeline *pipeline) {
    vkDestroyPipeline(device, pipeline->handle, NULL);
    vkDestroyPipelineLayout(device, pipeline->layout, NULL);
    vkDestroyDescriptorSetLayout(device, pipeline->set_layout, NULL);
}

#endif
