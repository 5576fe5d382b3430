// What a module says that it needs: its capabilities and extensions.
#ifndef VKSQUARE_SPIRV_CAPABILITIES_H
#define VKSQUARE_SPIRV_CAPABILITIES_H

#include "module.h"

// Something optional that we switch on where a device has it. A row with no name ends a table.
typedef struct VksqFeature {
    const char *name;
    uint32_t is_on;
    uint32_t capability; // the one that it allows, or 0
} VksqFeature;

static inline void vkspv_require(VkspvModule *module, const VksqFeature *features,
                                 const char *name) {
    while (features->name && strcmp(features->name, name) != 0)
        features++;
    if (!features->is_on)
        vkspv_note(module->need, "%s, which %s", name,
                   features->name ? "the device lacks" : "vksquare does not switch on");
}

// Only for messages: the likelier ones among those that we never switch on.
static inline const char *vkspv_refused_capability(uint32_t number) {
    switch (number) {
    case 4: return "Addresses";
    case 5: return "Linkage";
    case 6: return "Kernel";
    case 12: return "Int64Atomics";
    case 4423: return "SubgroupBallotKHR";
    case 4428: return "WorkgroupMemoryExplicitLayoutKHR";
    case 4472: return "RayQueryKHR";
    case 5055: return "ShaderClockKHR";
    case 5301: return "ShaderNonUniform";
    case 5302: return "RuntimeDescriptorArray";
    case 5347: return "PhysicalStorageBufferAddresses";
    case 6019: return "DotProduct";
    case 6022: return "CooperativeMatrixKHR";
    default: return NULL;
    }
}

// Several rows may allow one capability, as those for atomics on floats do. Any one is enough.
static inline void vkspv_check_capability(VkspvModule *module, const VksqFeature *features,
                                          uint32_t number) {
    static const uint32_t always_on[] = {0, 1, 40, 43, 44, 46, 47, 49, 50, 51, 4437};
    for (size_t i = 0; i < sizeof always_on / sizeof always_on[0]; i++)
        if (always_on[i] == number)
            return;
    const char *name = vkspv_refused_capability(number);
    for (const VksqFeature *row = features; row->name; row++) {
        if (row->capability == number && row->is_on)
            return;
        if (row->capability == number && !name)
            name = row->name;
    }
    if (name)
        vkspv_require(module, features, name);
    else
        vkspv_note(module->need, "SPIR-V capability %u, which vksquare does not switch on", number);
}

// Every Vulkan 1.1 device has these, or else their capabilities decide.
static inline bool vkspv_is_plain_extension(const char *name) {
    static const char *const names[] = {"SPV_KHR_storage_buffer_storage_class",
                                        "SPV_KHR_variable_pointers",
                                        "SPV_KHR_16bit_storage",
                                        "SPV_KHR_8bit_storage",
                                        "SPV_KHR_device_group",
                                        "SPV_KHR_multiview",
                                        "SPV_KHR_shader_draw_parameters",
                                        "SPV_KHR_vulkan_memory_model",
                                        "SPV_EXT_shader_atomic_float_add",
                                        "SPV_EXT_shader_atomic_float16_add",
                                        "SPV_EXT_shader_atomic_float_min_max"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

static inline void vkspv_check_capabilities(VkspvModule *module, const VksqFeature *features) {
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        uint32_t opcode = vkspv_opcode(op);
        if (opcode == VKSPV_OP_CAPABILITY)
            vkspv_check_capability(module, features, vkspv_word(op, 1));
        else if (opcode == VKSPV_OP_EXTENSION && !vkspv_is_plain_extension(vkspv_string(op, 1)))
            vkspv_require(module, features, vkspv_string(op, 1));
    }
}

#endif
