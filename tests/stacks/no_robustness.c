// Preloaded into a program, this hides robust buffer access from it. GPU-assisted validation looks
// for overruns only while that is off.

#include <dlfcn.h>
#include <vulkan/vulkan.h>

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *all) {
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    ((PFN_vkGetPhysicalDeviceFeatures2)dlsym(loader, __func__))(device, all);
    all->features.robustBufferAccess = VK_FALSE;
    for (VkBaseOutStructure *link = all->pNext; link; link = link->pNext)
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT)
            ((VkPhysicalDeviceRobustness2FeaturesEXT *)link)->robustBufferAccess2 = VK_FALSE;
}
