#include "rig.h"

static const uint32_t NINES[] = {
#include "nines.comp.words"
};

Rig rig;

void open_instance(void) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    OK(vkCreateInstance(&info, NULL, &rig.instance));
    uint32_t count;
    OK(vkEnumeratePhysicalDevices(rig.instance, &count, NULL));
    EXPECT(count == 1);
    OK(vkEnumeratePhysicalDevices(rig.instance, &count, &rig.physical));
}

bool has_extension(const char *name) {
    static VkExtensionProperties list[512];
    uint32_t count = COUNT(list);
    OK(vkEnumerateDeviceExtensionProperties(rig.physical, NULL, &count, list));
    while (count > 0 && strcmp(list[count - 1].extensionName, name) != 0)
        count--;
    return count > 0;
}

VkResult create_device(VkDeviceCreateInfo info) {
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &priority};
    info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    VkDevice device;
    VkResult result = vkCreateDevice(rig.physical, &info, NULL, &device);
    if (result == VK_SUCCESS)
        rig.device = device;
    return result;
}

VkShaderModule make_module(const uint32_t *code, size_t size) {
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size,
                                     .pCode = code};
    VkShaderModule module;
    OK(vkCreateShaderModule(rig.device, &info, NULL, &module));
    return module;
}

VkShaderModule make_nines(void) {
    return make_module(NINES, sizeof NINES);
}

VkComputePipelineCreateInfo describe_pipeline(VkShaderModule module) {
    return (VkComputePipelineCreateInfo){
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main"},
        .layout = rig.layout,
    };
}

static void create_nines(void) {
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = 1, .pBindings = &binding};
    OK(vkCreateDescriptorSetLayout(rig.device, &set, NULL, &rig.set_layout));
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1, .pSetLayouts = &rig.set_layout};
    OK(vkCreatePipelineLayout(rig.device, &layout, NULL, &rig.layout));
    VkComputePipelineCreateInfo info = describe_pipeline(make_nines());
    OK(vkCreateComputePipelines(rig.device, VK_NULL_HANDLE, 1, &info, NULL, &rig.nines));
    vkDestroyShaderModule(rig.device, info.stage.module, NULL);
}

void open_device(const char *extension) {
    if (extension && !has_extension(extension))
        _Exit(SKIPPED);
    VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                            .timelineSemaphore = VK_TRUE};
    VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                            &v12, .pipelineCreationCacheControl = VK_TRUE,
                                            .synchronization2 = VK_TRUE};
    OK(create_device((VkDeviceCreateInfo){.pNext = &v13,
                                          .enabledExtensionCount = extension ? 1 : 0,
                                          .ppEnabledExtensionNames = &extension}));
    vkGetDeviceQueue(rig.device, 0, 0, &rig.queue);
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    OK(vkCreateFence(rig.device, &fence, NULL, &rig.fence));
    VkCommandPoolCreateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    OK(vkCreateCommandPool(rig.device, &commands, NULL, &rig.command_pool));
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 16};
    VkDescriptorPoolCreateInfo descriptors = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = 16, .poolSizeCount = 1,
                                              .pPoolSizes = &size};
    OK(vkCreateDescriptorPool(rig.device, &descriptors, NULL, &rig.descriptor_pool));
    create_nines();
}

void close_rig(void) {
    if (rig.device) {
        vkDestroyCommandPool(rig.device, rig.command_pool, NULL);
        vkDestroyDescriptorPool(rig.device, rig.descriptor_pool, NULL);
        for (uint32_t i = 0; i < rig.buffer_count; i++) {
            vkDestroyBuffer(rig.device, rig.buffers[i].buffer, NULL);
            vkFreeMemory(rig.device, rig.buffers[i].memory, NULL);
        }
        vkDestroyPipeline(rig.device, rig.nines, NULL);
        vkDestroyPipelineLayout(rig.device, rig.layout, NULL);
        vkDestroyDescriptorSetLayout(rig.device, rig.set_layout, NULL);
        vkDestroyFence(rig.device, rig.fence, NULL);
        vkDestroyDevice(rig.device, NULL);
    }
    vkDestroyInstance(rig.instance, NULL);
}

Mapped map_new_buffer(VkBufferCreateInfo info) {
    EXPECT(rig.buffer_count < COUNT(rig.buffers));
    Mapped *made = &rig.buffers[rig.buffer_count++];
    info.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO;
    OK(vkCreateBuffer(rig.device, &info, NULL, &made->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(rig.device, made->buffer, &needs);
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(rig.physical, &memory);
    uint32_t type = 0;
    while (!(memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT))
        EXPECT(++type < memory.memoryTypeCount);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       type};
    OK(vkAllocateMemory(rig.device, &allocation, NULL, &made->memory));
    OK(vkBindBufferMemory(rig.device, made->buffer, made->memory, 0));
    OK(vkMapMemory(rig.device, made->memory, 0, VK_WHOLE_SIZE, 0, (void **)&made->words));
    return *made;
}

Mapped make_buffer(uint32_t words) {
    return map_new_buffer((VkBufferCreateInfo){
        .size = words * sizeof(uint32_t),
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    });
}

VkDescriptorSet describe_buffer(VkBuffer buffer, VkDeviceSize range) {
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        rig.descriptor_pool, 1, &rig.set_layout};
    VkDescriptorSet set;
    OK(vkAllocateDescriptorSets(rig.device, &info, &set));
    VkDescriptorBufferInfo target = {buffer, 0, range};
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &target};
    vkUpdateDescriptorSets(rig.device, 1, &write, 0, NULL);
    return set;
}

void begin(void) {
    VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              rig.command_pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    OK(vkAllocateCommandBuffers(rig.device, &allocation, &rig.commands));
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    OK(vkBeginCommandBuffer(rig.commands, &info));
}

void write_nines(Mapped target, uint32_t count) {
    const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
    VkDescriptorSet set = describe_buffer(target.buffer, count * sizeof(uint32_t));
    vkCmdBindPipeline(rig.commands, point, rig.nines);
    vkCmdBindDescriptorSets(rig.commands, point, rig.layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(rig.commands, count, 1, 1);
}

void barrier(VkFlags from, VkFlags writes, VkFlags to, VkFlags reads) {
    VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, writes, reads};
    vkCmdPipelineBarrier(rig.commands, from, to, 0, 1, &all, 0, NULL, 0, NULL);
}

void barrier_to_host(VkFlags from, VkFlags writes) {
    barrier(from, writes, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

void submit(VkSubmitInfo info, VkFence fence) {
    OK(vkEndCommandBuffer(rig.commands));
    info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
    info.commandBufferCount = 1;
    info.pCommandBuffers = &rig.commands;
    OK(vkQueueSubmit(rig.queue, 1, &info, fence));
}

void finish(void) {
    submit((VkSubmitInfo){0}, rig.fence);
    OK(vkWaitForFences(rig.device, 1, &rig.fence, VK_TRUE, UINT64_MAX));
    OK(vkResetFences(rig.device, 1, &rig.fence));
}

uint32_t read_word(Mapped source, uint32_t index) {
    VkMappedMemoryRange range = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, source.memory, 0,
                                 VK_WHOLE_SIZE};
    OK(vkInvalidateMappedMemoryRanges(rig.device, 1, &range));
    return source.words[index];
}
