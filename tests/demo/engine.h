// What an application has of its own when it lifts steps 4 and 5 out of main.c.
#ifndef TESTS_ENGINE_H
#define TESTS_ENGINE_H

#include <vulkan/vulkan.h>

void square_part(VkDevice device, VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize from,
                 VkDeviceSize to, uint32_t count);
void finish_frame(VkCommandBuffer commands);

#endif
