// A stand-in for volk. Like it, this hides Vulkan's prototypes, and has a global pointer under the
// name of each function. test_host.py lists those that are used in functions.h.
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <vulkan/vulkan.h>

#define FUNCTION(name) PFN_##name name;
#include "functions.h"
#undef FUNCTION

// With no instance, only the functions that make one are found.
static void load_functions(VkInstance instance) {
    PFN_vkGetInstanceProcAddr find;
    *(void **)&find = dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
#define FUNCTION(name) name = (PFN_##name)find(instance, #name);
#include "functions.h"
#undef FUNCTION
}
