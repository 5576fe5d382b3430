// The guest example, in an application that loads its functions itself.
#include "volk.h"

static VkResult create_instance_and_load(const VkInstanceCreateInfo *info,
                                         const VkAllocationCallbacks *allocator,
                                         VkInstance *instance) {
    load_functions(VK_NULL_HANDLE);
    VkResult result = vkCreateInstance(info, allocator, instance);
    if (result == VK_SUCCESS)
        load_functions(*instance);
    return result;
}
#define vkCreateInstance create_instance_and_load
#include "guest/application.c"
#undef vkCreateInstance

#include "guest/guest.c"
