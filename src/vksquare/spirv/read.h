// Reads a SPIR-V module for what it needs from the device and from a launch. This file has the
// steps in their order. Nothing in this folder calls Vulkan, or prints.
//
// It is no validator: spirv-val is. Any bytes are safe to read, and time and memory grow in line
// with their number, but a module that passes may still be invalid.

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each of these uses only what stands above it.
// clang-format off
#include "numbers.h"
#include "module.h"
#include "open.h"
#include "capabilities.h"
#include "unannounced.h"
#include "uses.h"
#include "arithmetic.h"
#include "constants.h"
#include "sizes.h"
#include "copies.h"
#include "bindings.h"
#include "workgroup.h"
#include "packing.h"
// clang-format on

// A module, and the device that is to run it.
typedef struct VkspvRequest {
    const uint32_t *words;
    size_t size;             // in bytes
    const char *entry_point; // or NULL
    uint32_t vulkan_minor;   // 2 for Vulkan 1.2
    const VkspvFeature *features;
} VkspvRequest;

static inline bool vkspv_run_steps(VkspvModule *module, const VkspvRequest *request,
                                   VkspvSettingList *settings, VkspvInterface *shader) {
    if (!vkspv_open(module, request->words, request->size) ||
        !vkspv_find_entry(module, request->entry_point))
        return false;
    vkspv_check_version(module, request->vulkan_minor);
    vkspv_read_decorations(module);
    vkspv_read_uses(module);

    // The defaults decide the workgroup's size, which a length may depend on.
    vkspv_read_constants(module, NULL);
    vkspv_choose_workgroup(module, settings);
    vkspv_read_constants(module, settings);
    vkspv_check_settings(module, settings);
    vkspv_read_workgroup(module, shader->workgroup);
    vkspv_read_sizes(module);
    vkspv_check_copies(module);
    vkspv_count_shared(module, shader);
    if (!vkspv_read_bindings(module, shader))
        return false;

    vkspv_check_unannounced(module);
    vkspv_check_capabilities(module);
    vkspv_check_packing(module);
    shader->has_variable_pointers = module->has_variable_pointers;
    return true;
}

// Returns false, with the module's `problem`, if it cannot be read at all. Otherwise it may run if
// it has neither a `need` nor a `problem`. Call vkspv_free_interface later, whatever the result.
static inline bool vkspv_read(VkspvModule *module, const VkspvRequest *request,
                              VkspvSettingList *settings, VkspvInterface *shader) {
    memset(module, 0, sizeof *module);
    memset(shader, 0, sizeof *shader);
    module->features = request->features;
    bool is_read = vkspv_run_steps(module, request, settings, shader);
    vkspv_close(module);
    return is_read;
}

static inline void vkspv_free_interface(VkspvInterface *shader) {
    free(shader->bindings);
    free(shader->views);
}
