// Stands for the Vulkan set-up that your application already has. It knows nothing of vksquare.
#ifndef APPLICATION_H
#define APPLICATION_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

// At most 16,384: begin_frame fills the buffer by vkCmdUpdateBuffer, which takes 65,536 bytes.
enum { NUMBER_COUNT = 1001 };

typedef struct Application {
    VkInstance instance;
    uint32_t api_version; // the instance's: Vulkan 1.1 or later
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t family; // one that can compute
    VkQueue queue;

    VkBuffer buffer; // NUMBER_COUNT ints, with storage buffer usage
    VkDeviceSize buffer_size;
    VkDeviceMemory memory;
    void *mapped;
    VkCommandPool pool;
    VkCommandBuffer commands;
} Application;

bool start_application(Application *app);
void stop_application(const Application *app);

// Between these two, others may record compute work on the buffer into `commands`.
bool begin_frame(const Application *app, const int32_t *numbers);
bool end_frame(const Application *app, int32_t *results);

#endif
