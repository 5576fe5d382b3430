// Which global variables the entry point uses, and which of them it may write.
#ifndef VKSQUARE_SPIRV_USES_H
#define VKSQUARE_SPIRV_USES_H

#include "module.h"

static inline bool vkspv_is_atomic_change(uint32_t opcode) {
    return (opcode >= VKSPV_OP_ATOMIC_EXCHANGE && opcode <= VKSPV_OP_ATOMIC_XOR) ||
           opcode == VKSPV_OP_ATOMIC_FLOAT_MIN || opcode == VKSPV_OP_ATOMIC_FLOAT_MAX ||
           opcode == VKSPV_OP_ATOMIC_FLOAT_ADD;
}

// The instruction after `op` in a function, or NULL at its end.
static inline VkspvOp vkspv_next_in_function(const VkspvModule *module, VkspvOp op) {
    op = vkspv_next(op);
    return op < module->end && vkspv_opcode(op) != VKSPV_OP_FUNCTION_END ? op : NULL;
}

// This is a pass of its own, because an OpPhi may name a pointer that is defined further on.
static inline void vkspv_follow_pointers(VkspvModule *module) {
    for (VkspvOp op = module->first; op < module->end; op = vkspv_next(op)) {
        VkspvId *result = vkspv_id(module, op, 2);
        switch (result->op == op ? vkspv_opcode(op) : 0) {
        case VKSPV_OP_VARIABLE: result->root = op < module->code ? result : NULL; break;
        case VKSPV_OP_ACCESS_CHAIN:
        case VKSPV_OP_IN_BOUNDS_ACCESS_CHAIN:
        case VKSPV_OP_PTR_ACCESS_CHAIN:
        case VKSPV_OP_COPY_OBJECT: result->root = vkspv_id(module, op, 3)->root; break;
        default: break;
        }
    }
}

static inline void vkspv_touch(VkspvModule *module, VkspvOp op, uint32_t index, bool writes) {
    VkspvId *variable = vkspv_id(module, op, index)->root;
    if (variable) {
        variable->is_used = true;
        variable->is_written |= writes;
    }
}

// Pointers among the operands from `first` on go where we cannot follow, and so count as written.
static inline void vkspv_escape(VkspvModule *module, VkspvOp op, uint32_t first) {
    for (uint32_t i = first; i < vkspv_length(op); i++)
        vkspv_touch(module, op, i, true);
}

static inline void vkspv_note_uses(VkspvModule *module, VkspvOp op) {
    switch (vkspv_opcode(op)) {
    case VKSPV_OP_LOAD:
    case VKSPV_OP_ATOMIC_LOAD:
    case VKSPV_OP_ARRAY_LENGTH:
    case VKSPV_OP_ACCESS_CHAIN:
    case VKSPV_OP_IN_BOUNDS_ACCESS_CHAIN:
    case VKSPV_OP_PTR_ACCESS_CHAIN:
    case VKSPV_OP_COPY_OBJECT: vkspv_touch(module, op, 3, false); break;
    case VKSPV_OP_ATOMIC_STORE:
    case VKSPV_OP_RETURN_VALUE: vkspv_touch(module, op, 1, true); break;
    case VKSPV_OP_STORE:
    case VKSPV_OP_COPY_MEMORY: // a pointer that is itself stored escapes
        vkspv_touch(module, op, 1, true);
        vkspv_touch(module, op, 2, vkspv_opcode(op) == VKSPV_OP_STORE);
        break;
    case VKSPV_OP_IMAGE_TEXEL_POINTER:
    case VKSPV_OP_SELECT:
    case VKSPV_OP_PHI:
    case VKSPV_OP_PTR_EQUAL:
    case VKSPV_OP_PTR_NOT_EQUAL:
    case VKSPV_OP_PTR_DIFF: vkspv_escape(module, op, 3); break;
    case VKSPV_OP_VARIABLE:
    case VKSPV_OP_FUNCTION_CALL: vkspv_escape(module, op, 4); break;
    case VKSPV_OP_EXT_INST: vkspv_escape(module, op, 5); break; // modf and frexp write
    default:
        if (vkspv_is_atomic_change(vkspv_opcode(op)))
            vkspv_touch(module, op, 3, true);
    }
}

// Also lists the functions that the entry point reaches, from module->entry on.
static inline bool vkspv_read_uses(VkspvModule *module) {
    vkspv_follow_pointers(module);
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op))
        if (vkspv_opcode(op) == VKSPV_OP_VARIABLE)
            vkspv_note_uses(module, op); // it may start as a pointer to another

    VkspvId *last = module->entry;
    last->is_used = true;
    for (const VkspvId *function = module->entry; function; function = function->next_called) {
        if (!vkspv_is(function, VKSPV_OP_FUNCTION))
            return vkspv_note(module->problem, "it is cut short, or damaged");
        for (VkspvOp op = function->op; op; op = vkspv_next_in_function(module, op)) {
            vkspv_note_uses(module, op);
            VkspvId *callee = vkspv_id(module, op, 3);
            if (vkspv_opcode(op) == VKSPV_OP_FUNCTION_CALL && !callee->is_used) {
                callee->is_used = true;
                last->next_called = callee;
                last = callee;
            }
        }
    }
    return true;
}

#endif
