// Reads a module: the steps in their order. Nothing in this folder calls Vulkan, or prints.
#ifndef VKSQUARE_SPIRV_READ_H
#define VKSQUARE_SPIRV_READ_H

#include "packing.h"
#include "unannounced.h"

// Returns false if the module is damaged. If not, look at its `need` and `problem`.
static inline bool vkspv_read(VkspvModule *module, const VksqFeature *features,
                              VkspvSettings *settings, VkspvInterface *shader) {
    if (!vkspv_read_uses(module))
        return false;
    vkspv_choose_workgroup(module, settings);
    vkspv_read_constants(module, settings);
    vkspv_read_workgroup(module, shader->workgroup);
    vkspv_read_sizes(module);
    shader->shared_size = vkspv_shared_size(module);
    if (!vkspv_read_bindings(module, shader))
        return false;
    vkspv_check_unannounced(module, features);
    vkspv_check_capabilities(module, features);
    vkspv_check_packing(module, features);
    return true;
}

static inline void vkspv_free_interface(VkspvInterface *shader) {
    free(shader->bindings);
    free(shader->views);
}

#endif
