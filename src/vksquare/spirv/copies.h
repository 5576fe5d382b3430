// Finds an array that glslang copies at the wrong length.
//
// To pass an array from a buffer to a function, or back, glslang writes out one copy for each
// entry. It does so below SPIR-V 1.4, and for bools in any version. But it cannot know a length
// that comes from a specialization constant. It takes the default, or 1 for a formula such as 2 *
// N, and the other entries are lost. The module is valid, so nothing else would tell. For bools it
// may instead build the whole array from that many entries, which crashes the driver.

// The specialization constant, or the formula, that is this type's length. Or else NULL.
static inline const VkspvId *vkspv_open_length(const VkspvModule *module, const VkspvId *type) {
    const VkspvId *length = vkspv_id(module, type->op, 3);
    return vkspv_is_op(type, VKSPV_OP_TYPE_ARRAY) && length->origin ? length : NULL;
}

// Each of those copies takes the next entry out of the array, converts it if it is a bool, and
// then points into another array of the same length. That one's type differs, because an array in a
// block has a stride, and a local one has none. An OpFunctionEnd is still to come after `op`.
static inline void vkspv_count_copy(VkspvModule *module, VkspvOp op) {
    VkspvOp next = vkspv_next(op);
    if (vkspv_is_among(next, VKSPV_OP_SELECT, VKSPV_OP_I_NOT_EQUAL))
        next = vkspv_next(next);
    VkspvId *array = vkspv_id(module, op, 3);
    const VkspvId *source = vkspv_type_of(module, array);
    const VkspvId *target = vkspv_pointee(module, vkspv_id(module, next, 3));
    const VkspvId *from = vkspv_open_length(module, source);
    const VkspvId *to = vkspv_open_length(module, target);
    bool crosses = source != target && (source->array_stride || target->array_stride);
    if (vkspv_opcode(next) == VKSPV_OP_ACCESS_CHAIN && crosses && from && to &&
        from->lanes[0] == to->lanes[0] && vkspv_word(op, 4) == array->copied)
        array->copied++;
}

static inline void vkspv_check_copies(VkspvModule *module) {
    const VkspvId *function = vkspv_id(module, module->entry, 2);
    for (; function; function = function->next_called)
        for (VkspvOp op = function->op; vkspv_opcode(op) != VKSPV_OP_FUNCTION_END;
             op = vkspv_next(op))
            if (vkspv_opcode(op) == VKSPV_OP_COMPOSITE_EXTRACT)
                vkspv_count_copy(module, op);

    for (const VkspvId *array = module->locals; array < module->ids_end; array++) {
        const VkspvId *length = vkspv_open_length(module, vkspv_type_of(module, array));
        bool is_built = vkspv_is_op(array, VKSPV_OP_COMPOSITE_CONSTRUCT);
        uint32_t count = is_built ? vkspv_length(array->op) - 3 : array->copied;
        if (length && length->is_known && count > 0 && count != length->lanes[0])
            vkspv_note(module->problem,
                       "an array whose length comes from constant %u is copied as if that length "
                       "were %u. Index it in place, and do not pass it to a function%s",
                       length->origin->spec_id, count,
                       module->minor_version < 4 && !is_built
                           ? ", or compile with --target-env vulkan1.2"
                           : "");
    }
}
