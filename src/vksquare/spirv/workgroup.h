// The workgroup's size, and its shared memory.
#ifndef VKSQUARE_SPIRV_WORKGROUP_H
#define VKSQUARE_SPIRV_WORKGROUP_H

#include "constants.h"
#include "sizes.h"

enum { VKSPV_USUAL_WORKGROUP = 128 }; // the most that every device allows

// The entry point's LocalSize or LocalSizeId, or NULL.
static inline VkspvOp vkspv_size_mode(const VkspvModule *module) {
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        uint32_t opcode = vkspv_opcode(op), mode = vkspv_word(op, 2);
        bool is_size = (opcode == VKSPV_OP_EXECUTION_MODE && mode == VKSPV_MODE_LOCAL_SIZE) ||
                       (opcode == VKSPV_OP_EXECUTION_MODE_ID && mode == VKSPV_MODE_LOCAL_SIZE_ID);
        if (is_size && vkspv_id(module, op, 1) == module->entry)
            return op;
    }
    return NULL;
}

// The instruction whose words 3, 4 and 5 give the size. The built-in constant beats the mode.
static inline VkspvOp vkspv_size_source(const VkspvModule *module) {
    return module->workgroup_size ? module->workgroup_size : vkspv_size_mode(module);
}

// `local_size_x_id = 0` alone leaves the size to us. This must come before vkspv_read_constants.
static inline void vkspv_choose_workgroup(const VkspvModule *module, VkspvSettings *settings) {
    VkspvOp source = vkspv_size_source(module);
    const VkspvId *x = vkspv_id(module, source, 3);
    if (vkspv_opcode(source) == VKSPV_OP_EXECUTION_MODE || !x->has_spec_id || x->spec_id != 0 ||
        vkspv_find_setting(settings, 0))
        return;
    bool is_left_open = true;
    for (uint32_t axis = 0; axis < 3; axis++)
        is_left_open &= vkspv_word(vkspv_id(module, source, 3 + axis)->op, 3) == 1;
    VkspvConstant *size = &settings->list[settings->count++].given;
    size->id = 0;
    size->value = is_left_open ? (uint32_t)VKSPV_USUAL_WORKGROUP : vkspv_word(x->op, 3);
}

static inline void vkspv_read_workgroup(VkspvModule *module, uint32_t size[3]) {
    VkspvOp source = vkspv_size_source(module);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const VkspvId *constant = vkspv_id(module, source, 3 + axis);
        if (vkspv_opcode(source) == VKSPV_OP_EXECUTION_MODE)
            size[axis] = vkspv_word(source, 3 + axis);
        else if (constant->is_known)
            size[axis] = (uint32_t)constant->lanes[0];
        else
            vkspv_note(module->problem, "its workgroup's size cannot be worked out");
        if (size[axis] == 0)
            vkspv_note(module->problem,
                       "a workgroup must be at least 1 invocation along each axis");
        bool has_id = vkspv_opcode(source) != VKSPV_OP_EXECUTION_MODE && constant->has_spec_id;
        for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
            const VkspvId *other = vkspv_id(module, op, 2);
            if (other->op == op && other->is_workgroup_size && other->lanes[axis] != size[axis])
                vkspv_note(module->problem, "its kernels have two workgroup sizes, which a driver "
                                            "cannot tell apart: keep them in separate modules");
            if (other->op == op && has_id && other->has_spec_id &&
                other->spec_id == constant->spec_id && other->lanes[0] != size[axis])
                vkspv_note(module->problem, "constant %u has two different defaults: give it",
                           constant->spec_id);
        }
    }
}

static inline uint64_t vkspv_shared_size(const VkspvModule *module) {
    uint64_t size = 0;
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        const VkspvId *variable = vkspv_used_variable(module, op);
        if (variable && vkspv_word(op, 3) == VKSPV_IN_WORKGROUP) {
            const VkspvId *type = vkspv_pointee(module, variable);
            size = vkspv_round_up(size, type->align) + type->shared;
        }
    }
    return size;
}

#endif
