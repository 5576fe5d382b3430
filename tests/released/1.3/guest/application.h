// Stands for the Vulkan set-up that your application already has. It knows nothing of vksquare.
#ifndef APPLICATION_H
#define APPLICATION_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

typedef struct Application {
    VkInstance instance; // made for Vulkan 1.1 or later
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t family; // one that can compute
    VkQueue queue;
} Application;

bool start_application(Application *app);
void stop_application(const Application *app);

#endif
