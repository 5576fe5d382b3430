// What the cases share: a device, mapped buffers and one shader, in plain Vulkan 1.3.
#ifndef STRICT_CASES_RIG_H
#define STRICT_CASES_RIG_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

#include "support/cases.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const uint32_t POISON = 0xFFBADBAD;
enum { SKIPPED = 77 }; // the exit status where lavapipe lacks what a case is about
enum {
    COMPUTE = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
    TRANSFER = VK_PIPELINE_STAGE_TRANSFER_BIT,
    SHADER_WRITE = VK_ACCESS_SHADER_WRITE_BIT,
    TRANSFER_WRITE = VK_ACCESS_TRANSFER_WRITE_BIT,
};

typedef struct Mapped {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint32_t *words;
} Mapped;

typedef struct Rig {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkFence fence;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkPipelineLayout layout;
    VkPipeline nines;
    Mapped buffers[8];
    uint32_t buffer_count;
} Rig;
extern Rig rig;

// Each file's cases, up to one with no name. main() opens the instance first, and closes all after.
extern const Case barrier_cases[], limit_cases[], memory_cases[], object_cases[], query_cases[],
    wait_cases[];

void open_instance(void);
bool has_extension(const char *name);
VkResult create_device(VkDeviceCreateInfo info); // adds the queue
void open_device(const char *extension);         // or NULL
void close_rig(void);

VkShaderModule make_module(const uint32_t *code, size_t size);
VkShaderModule make_nines(void);
VkComputePipelineCreateInfo describe_pipeline(VkShaderModule module);
Mapped map_new_buffer(VkBufferCreateInfo info); // in cached memory
Mapped make_buffer(uint32_t words);             // for shaders and transfers
VkDescriptorSet describe_buffer(VkBuffer buffer, VkDeviceSize range);

void begin(void);                                // a fresh rig.commands
void write_nines(Mapped target, uint32_t count); // by a dispatch
void barrier(VkFlags from, VkFlags writes, VkFlags to, VkFlags reads);
void barrier_to_host(VkFlags from, VkFlags writes);
void submit(VkSubmitInfo info, VkFence fence);     // adds rig.commands
void finish(void);                                 // submits, and waits for the fence
uint32_t read_word(Mapped source, uint32_t index); // after an invalidate

#endif
