// The workgroup's size, and its shared memory.
//
// An entry point gives the size in an execution mode: LocalSize with numbers, or LocalSizeId with
// constants. But a constant that is marked WorkgroupSize beats that, for the whole module. In all
// three instructions, words 3, 4 and 5 are x, y and z.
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
        if (is_size && vkspv_word(op, 1) == vkspv_word(module->entry, 2))
            return op;
    }
    return NULL;
}

static inline VkspvOp vkspv_size_source(const VkspvModule *module) {
    return module->workgroup_size ? module->workgroup_size : vkspv_size_mode(module);
}

// The size along one axis, as a constant even where the instruction has a plain number. A formula
// for the whole vector has no word for an axis, and gives the blank.
static inline VkspvId vkspv_side(const VkspvModule *module, VkspvOp source, uint32_t axis) {
    if (vkspv_opcode(source) == VKSPV_OP_SPEC_CONSTANT_OP)
        return module->ids[0];
    if (vkspv_opcode(source) != VKSPV_OP_EXECUTION_MODE)
        return *vkspv_id(module, source, 3 + axis);
    VkspvId number = module->ids[0];
    number.is_known = true;
    number.lanes[0] = vkspv_word(source, 3 + axis);
    return number;
}

// spirv-link makes such modules. One of its kernels would run with the other's size.
static inline void vkspv_check_same_size(VkspvModule *module, VkspvOp source, VkspvOp other) {
    for (uint32_t axis = 0; axis < 3; axis++)
        if (vkspv_side(module, source, axis).lanes[0] != vkspv_side(module, other, axis).lanes[0])
            vkspv_note(module->problem, "its kernels have two workgroup sizes, which a driver "
                                        "cannot tell apart: keep them in separate modules");
}

// `local_size_x_id = 0` alone leaves the size to us. The constants must have their defaults here.
// Constant 0 is given even where it keeps its default, so that all who share that id agree.
static inline void vkspv_choose_workgroup(VkspvModule *module, VkspvSettingList *settings) {
    VkspvOp source = vkspv_size_source(module), mode = vkspv_size_mode(module);
    if (mode && module->entry_count > 1)
        vkspv_check_same_size(module, source, mode);
    VkspvId x = vkspv_side(module, source, 0);
    if (!x.has_spec_id || x.spec_id != 0 || vkspv_find_setting(settings, 0))
        return;
    bool is_left_open = true;
    for (uint32_t axis = 0; axis < 3; axis++)
        is_left_open &= vkspv_side(module, source, axis).lanes[0] == 1;
    VkspvSetting *size = &settings->list[settings->count++];
    size->id = 0;
    size->value = is_left_open ? (double)VKSPV_USUAL_WORKGROUP : (double)x.lanes[0];
}

// `local_size_x_id = 1` declares a constant of its own, with a default of 1, even beside a
// `constant_id = 1`. Unless that id is given, the code and the workgroup then disagree.
static inline void vkspv_check_one_default(VkspvModule *module, const VkspvId *constant) {
    for (const VkspvId *id = module->ids; id < module->locals; id++)
        if (id->origin == id && id->spec_id == constant->spec_id &&
            id->lanes[0] != constant->lanes[0])
            vkspv_note(module->problem,
                       "constant %u sizes the workgroup, and is declared twice, with different "
                       "defaults. Give it a value, or use gl_WorkGroupSize in place of the second",
                       constant->spec_id);
}

static inline void vkspv_read_workgroup(VkspvModule *module, uint32_t size[3]) {
    VkspvOp source = vkspv_size_source(module);
    for (const VkspvId *id = module->ids; id < module->locals; id++)
        if (id->is_workgroup_size)
            vkspv_check_same_size(module, source, id->op);
    for (uint32_t axis = 0; axis < 3; axis++) {
        VkspvId side = vkspv_side(module, source, axis);
        size[axis] = (uint32_t)side.lanes[0];
        if (!side.is_known)
            vkspv_note(module->problem, "its workgroup's size is missing, or cannot be worked out: "
                                        "give each axis a number or a plain constant");
        else if (size[axis] == 0)
            vkspv_note(module->problem,
                       "a workgroup must be at least 1 invocation along each axis");
        else if (side.origin)
            vkspv_check_one_default(module, side.origin);
    }
}

// Vulkan counts a variable even if nothing uses it. But with several entry points, such a one is
// taken to be another's.
static inline uint64_t vkspv_shared_size(VkspvModule *module) {
    uint64_t size = 0;
    for (const VkspvId *id = module->ids; id < module->locals; id++) {
        if (vkspv_is_variable_in(id, VKSPV_IN_WORKGROUP) &&
            (module->entry_count == 1 || id->is_used || id->is_listed)) {
            const VkspvId *type = vkspv_sized_type(module, id);
            size = vkspv_round_up(size, type->align) + type->shared;
        }
    }
    return size;
}

#endif
