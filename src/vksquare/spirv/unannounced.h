// The needs that no capability announces.
#ifndef VKSQUARE_SPIRV_UNANNOUNCED_H
#define VKSQUARE_SPIRV_UNANNOUNCED_H

#include "capabilities.h"
#include "uses.h"
#include "workgroup.h"

// Vulkan has a feature for each place, width and kind of atomic on floats, where SPIR-V has one
// capability for both places, and none for a plain load, store or exchange.
static inline void vkspv_check_atomic(VkspvModule *module, const VksqFeature *features,
                                      VkspvOp op) {
    const char *kind;
    switch (vkspv_opcode(op)) {
    case VKSPV_OP_ATOMIC_LOAD:
    case VKSPV_OP_ATOMIC_STORE:
    case VKSPV_OP_ATOMIC_EXCHANGE: kind = "Atomics"; break;
    case VKSPV_OP_ATOMIC_FLOAT_MIN:
    case VKSPV_OP_ATOMIC_FLOAT_MAX: kind = "AtomicMinMax"; break;
    case VKSPV_OP_ATOMIC_FLOAT_ADD: kind = "AtomicAdd"; break;
    default: return;
    }
    bool is_store = vkspv_opcode(op) == VKSPV_OP_ATOMIC_STORE;
    const VkspvId *pointer = vkspv_id(module, op, is_store ? 1 : 3);
    const VkspvId *type = vkspv_pointee(module, pointer);
    if (!vkspv_is(type, VKSPV_OP_TYPE_FLOAT))
        return;
    bool is_shared = vkspv_word(vkspv_type_of(module, pointer)->op, 2) == VKSPV_IN_WORKGROUP;
    char name[64];
    snprintf(name, sizeof name, "shader%sFloat%u%s", is_shared ? "Shared" : "Buffer",
             vkspv_bits(module, type), kind);
    vkspv_require(module, features, name);
}

// Most subgroup operations give a result of the type that they take, but a comparison does not.
static inline void vkspv_check_subgroup(VkspvModule *module, const VksqFeature *features,
                                        VkspvOp op) {
    uint32_t opcode = vkspv_opcode(op);
    if (opcode < VKSPV_OP_SUBGROUP_ELECT || opcode > VKSPV_OP_SUBGROUP_QUAD_SWAP)
        return;
    const VkspvId *value = vkspv_id(module, op, opcode == VKSPV_OP_SUBGROUP_ALL_EQUAL ? 4 : 2);
    const VkspvId *scalar = vkspv_scalar(module, vkspv_type_of(module, value));
    uint32_t bits = vkspv_bits(module, scalar);
    if (bits < 32 || (bits == 64 && vkspv_is(scalar, VKSPV_OP_TYPE_INT)))
        vkspv_require(module, features, "shaderSubgroupExtendedTypes");
}

// Below SPIR-V 1.4, glslang copies an array entry by entry, and only up to its default length.
static inline void vkspv_check_copy(VkspvModule *module, VkspvOp op) {
    const VkspvId *type = vkspv_type_of(module, vkspv_id(module, op, 3));
    const VkspvId *constant = vkspv_id(module, type->op, 3)->origin;
    if (vkspv_opcode(op) == VKSPV_OP_COMPOSITE_EXTRACT && vkspv_is(type, VKSPV_OP_TYPE_ARRAY) &&
        constant && constant->is_changed && module->minor_version < 4)
        vkspv_note(module->problem,
                   "an array whose length comes from constant %u is copied at its default length. "
                   "Index it in place, or compile with --target-env vulkan1.2",
                   constant->spec_id);
}

static inline void vkspv_check_unannounced(VkspvModule *module, const VksqFeature *features) {
    for (const VkspvId *function = module->entry; function; function = function->next_called) {
        for (VkspvOp op = function->op; op; op = vkspv_next_in_function(module, op)) {
            vkspv_check_atomic(module, features, op);
            vkspv_check_subgroup(module, features, op);
            vkspv_check_copy(module, op);
        }
    }
    if (vkspv_opcode(vkspv_size_mode(module)) == VKSPV_OP_EXECUTION_MODE_ID)
        vkspv_require(module, features, "LocalSizeId");
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op))
        if (vkspv_used_variable(module, op) && vkspv_word(op, 3) == VKSPV_IN_WORKGROUP &&
            vkspv_word(op, 4))
            vkspv_require(module, features, "shaderZeroInitializeWorkgroupMemory");
}

#endif
