// The workgroup's size, and its shared memory.
//
// An entry point gives the size in an execution mode: LocalSize with numbers, or LocalSizeId with
// constants. But a constant that is marked WorkgroupSize beats that, for the whole module. In all
// three instructions, words 3, 4 and 5 are x, y and z.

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

// `local_size_x_id = 1` declares a constant of its own, even beside a `constant_id = 1`, and its
// default is 1 unless `local_size_x` says otherwise. Returns the size that the author gave to any
// constant with this id, or 0 if there is none.
static inline uint64_t vkspv_stated_size(VkspvModule *module, VkspvOp source, uint32_t spec_id) {
    // In SPIR-V 1.6, and in a linked module, glslang's own constant may have a nameless twin.
    bool may_have_twin = module->minor_version >= 6 || module->entry_count > 1;
    uint64_t stated = 0;
    for (const VkspvId *id = module->ids; id < module->locals; id++) {
        uint64_t size = id->lanes[0];
        bool is_glslangs = may_have_twin && !id->name;
        for (uint32_t axis = 0; axis < 3; axis++)
            is_glslangs |= id == vkspv_id(module, source, 3 + axis);
        if (id->origin != id || id->spec_id != spec_id || (is_glslangs && size == 1))
            continue;
        bool is_size = size > 0 && size <= INT32_MAX;
        if (!is_size || (stated != 0 && stated != size))
            vkspv_note(
                module->problem,
                "constant %u sizes the workgroup, but has %s. Give it a value, or delete its "
                "constant_id and use gl_WorkGroupSize",
                spec_id, is_size ? "two different defaults" : "a default that no size can have");
        stated = size;
    }
    return stated;
}

// We give each side's constant a value, so that all who share its id agree. `local_size_x_id = 0`
// with no size along any axis leaves the choice to us. The constants must have their defaults here.
static inline void vkspv_choose_workgroup(VkspvModule *module, VkspvSettingList *settings) {
    VkspvOp source = vkspv_size_source(module), mode = vkspv_size_mode(module);
    if (mode && module->entry_count > 1)
        vkspv_check_same_size(module, source, mode);
    bool is_left_open = true;
    for (int32_t axis = 2; axis >= 0; axis--) { // x comes last, as it depends on the others
        VkspvId side = vkspv_side(module, source, (uint32_t)axis);
        is_left_open &= side.lanes[0] == 1;
        if (!side.has_spec_id || !side.origin || vkspv_find_setting(settings, side.spec_id))
            continue;
        uint64_t size = vkspv_stated_size(module, source, side.spec_id);
        is_left_open &= size <= 1;
        if (size == 0 && is_left_open && axis == 0 && side.spec_id == 0)
            size = VKSPV_USUAL_WORKGROUP;
        settings->list[settings->count].id = side.spec_id;
        settings->list[settings->count++].value = (double)(size ? size : side.lanes[0]);
    }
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
    }
}

// Vulkan counts a variable even if nothing uses it. Only from SPIR-V 1.4 on does an entry point
// list its own, and before that NVIDIA's driver adds up those of the whole module.
static inline void vkspv_count_shared(VkspvModule *module, VkspvInterface *shader) {
    for (const VkspvId *id = module->ids; id < module->locals; id++) {
        bool is_ours = module->entry_count == 1 || id->is_used || id->is_listed;
        if (vkspv_is_variable_in(id, VKSPV_IN_WORKGROUP) &&
            (is_ours || module->minor_version < 4)) {
            const VkspvId *type =
                is_ours ? vkspv_sized_type(module, id) : vkspv_pointee(module, id);
            shader->shared_size = vkspv_round_up(shader->shared_size, type->align) + type->shared;
            shader->counts_other_kernels |= !is_ours;
        }
    }
}
