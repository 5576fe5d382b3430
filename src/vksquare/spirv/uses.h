// Which global variables the entry point uses, and which of them it may write. That decides where
// barriers go. A read-only mark cannot be trusted: glslang's HLSL lets a shader write through it.

static inline bool vkspv_is_atomic_change(VkspvOp op) {
    return vkspv_is_among(op, VKSPV_OP_ATOMIC_EXCHANGE, VKSPV_OP_ATOMIC_XOR) ||
           vkspv_is_among(op, VKSPV_OP_ATOMIC_F_MIN_EXT, VKSPV_OP_ATOMIC_F_MAX_EXT) ||
           vkspv_opcode(op) == VKSPV_OP_ATOMIC_F_ADD_EXT;
}

// An access chain makes a pointer to a part, such as a[i].x, from the pointer in its word 3.
static inline bool vkspv_derives_pointer(VkspvOp op) {
    return vkspv_is_among(op, VKSPV_OP_ACCESS_CHAIN, VKSPV_OP_PTR_ACCESS_CHAIN) ||
           vkspv_opcode(op) == VKSPV_OP_COPY_OBJECT;
}

// This is a pass of its own, because an OpPhi may name a pointer that is defined further on.
static inline void vkspv_follow_pointers(VkspvModule *module) {
    for (VkspvId *id = module->ids; id < module->ids_end; id++) {
        if (vkspv_is_op(id, VKSPV_OP_VARIABLE) && id < module->locals)
            id->root = id;
        else if (vkspv_derives_pointer(id->op))
            id->root = vkspv_id(module, id->op, 3)->root;
    }
}

static inline void vkspv_touch(VkspvModule *module, VkspvOp op, uint32_t index, bool writes) {
    VkspvId *variable = vkspv_id(module, op, index)->root;
    if (variable) {
        variable->is_used = true;
        variable->is_written |= writes;
        variable->is_added_to |= vkspv_opcode(op) == VKSPV_OP_ATOMIC_I_ADD;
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
    case VKSPV_OP_ARRAY_LENGTH: vkspv_touch(module, op, 3, false); break;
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
        if (vkspv_is_atomic_change(op) || vkspv_derives_pointer(op))
            vkspv_touch(module, op, 3, vkspv_is_atomic_change(op));
    }
}

// From SPIR-V 1.4 on, the entry point lists its global variables after its name. Vulkan counts them
// all as used, and glslang lists even those that no code touches.
static inline void vkspv_read_listed(VkspvModule *module) {
    uint32_t name_words = (uint32_t)strlen(vkspv_string(module->entry, 3)) / 4 + 1;
    for (uint32_t i = 3 + name_words; i < vkspv_length(module->entry); i++)
        vkspv_id(module, module->entry, i)->is_listed = module->minor_version >= 4;
}

static inline void vkspv_read_uses(VkspvModule *module) {
    vkspv_follow_pointers(module);
    vkspv_read_listed(module);
    for (const VkspvId *id = module->ids; id < module->locals; id++)
        if (vkspv_is_op(id, VKSPV_OP_VARIABLE))
            vkspv_note_uses(module, id->op); // it may start as a pointer to another

    // Each function joins the end of the list when it is first called, and so is read once.
    VkspvId *last = vkspv_id(module, module->entry, 2);
    last->is_used = true;
    for (const VkspvId *function = last; function; function = function->next_called) {
        VkspvOp op = function->op;
        for (; vkspv_opcode(op) != VKSPV_OP_FUNCTION_END; op = vkspv_next(op)) {
            vkspv_note_uses(module, op);
            VkspvId *callee = vkspv_id(module, op, 3);
            if (vkspv_opcode(op) == VKSPV_OP_FUNCTION_CALL && !callee->is_used) {
                callee->is_used = true;
                last->next_called = callee;
                last = callee;
            }
        }
    }
}
