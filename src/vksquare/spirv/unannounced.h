// The needs that no capability announces.

// Vulkan has a feature for each place, width and kind of atomic on floats or 64-bit integers.
// SPIR-V has one capability for both places, and none for a plain load, store or exchange of a
// float.
static inline void vkspv_check_atomic(VkspvModule *module, VkspvOp op) {
    const char *kind = "Atomics";
    if (vkspv_is_among(op, VKSPV_OP_ATOMIC_F_MIN_EXT, VKSPV_OP_ATOMIC_F_MAX_EXT))
        kind = "AtomicMinMax";
    else if (vkspv_opcode(op) == VKSPV_OP_ATOMIC_F_ADD_EXT)
        kind = "AtomicAdd";
    else if (!vkspv_is_among(op, VKSPV_OP_ATOMIC_LOAD, VKSPV_OP_ATOMIC_XOR))
        return;
    bool is_store = vkspv_opcode(op) == VKSPV_OP_ATOMIC_STORE;
    const VkspvId *pointer = vkspv_id(module, op, is_store ? 1 : 3);
    const VkspvId *type = vkspv_pointee(module, pointer);
    bool is_float = vkspv_is_op(type, VKSPV_OP_TYPE_FLOAT);
    uint32_t bits = vkspv_bits(module, type->op);
    if (!is_float && bits != 64)
        return;
    bool is_shared = vkspv_word(vkspv_type_of(module, pointer)->op, 2) == VKSPV_IN_WORKGROUP;
    char name[64];
    snprintf(name, sizeof name, "shader%s%s%u%s", is_shared ? "Shared" : "Buffer",
             is_float ? "Float" : "Int", bits, kind);
    vkspv_require(module, name);
}

static inline void vkspv_check_subgroup(VkspvModule *module, VkspvOp op) {
    if (!vkspv_is_among(op, VKSPV_OP_GROUP_NON_UNIFORM_ELECT, VKSPV_OP_GROUP_NON_UNIFORM_QUAD_SWAP))
        return;
    // Most of these give a result of the type that they take, but a comparison does not.
    uint32_t opcode = vkspv_opcode(op);
    const VkspvId *value =
        vkspv_id(module, op, opcode == VKSPV_OP_GROUP_NON_UNIFORM_ALL_EQUAL ? 4 : 2);
    VkspvOp scalar = vkspv_scalar(module, vkspv_type_of(module, value)->op);
    uint32_t bits = vkspv_bits(module, scalar);
    if (bits < 32 || (bits == 64 && vkspv_opcode(scalar) == VKSPV_OP_TYPE_INT))
        vkspv_require(module, "shaderSubgroupExtendedTypes");

    if ((opcode == VKSPV_OP_GROUP_NON_UNIFORM_BROADCAST ||
         opcode == VKSPV_OP_GROUP_NON_UNIFORM_QUAD_BROADCAST) &&
        !vkspv_is_constant(vkspv_id(module, op, 5)->op))
        vkspv_note(
            module->need,
            "subgroupBroadcastDynamicId, which vksquare does not switch on. Give "
            "subgroupBroadcast or subgroupQuadBroadcast a constant id, or use subgroupShuffle");
}

static inline void vkspv_check_bit_operation(VkspvModule *module, VkspvOp op) {
    if (vkspv_is_among(op, VKSPV_OP_BIT_FIELD_INSERT, VKSPV_OP_BIT_COUNT) &&
        vkspv_bits_of(module, vkspv_id(module, op, 3)) != 32)
        vkspv_note(
            module->need,
            "maintenance9, which vksquare does not switch on. Give bitCount, bitfieldReverse, "
            "bitfieldInsert and bitfieldExtract only 32-bit integers");
}

// What depends on the device counts only in the functions that the entry point reaches, so that a
// module may hold a second kernel for devices that lack it. Validation holds the whole module to
// the rule on bit operations.
static inline void vkspv_check_unannounced(VkspvModule *module) {
    bool is_reached = false;
    for (VkspvOp op = module->first; op < module->end; op = vkspv_next(op)) {
        uint32_t opcode = vkspv_opcode(op);
        if (opcode == VKSPV_OP_FUNCTION)
            is_reached = vkspv_id(module, op, 2)->is_used;
        if (is_reached) {
            vkspv_check_atomic(module, op);
            vkspv_check_subgroup(module, op);
        }
        vkspv_check_bit_operation(module, op);
        if (opcode == VKSPV_OP_EXECUTION_MODE_ID && vkspv_word(op, 2) == VKSPV_MODE_LOCAL_SIZE_ID)
            vkspv_require(module, "LocalSizeId");
        if (opcode == VKSPV_OP_VARIABLE && vkspv_word(op, 3) == VKSPV_IN_WORKGROUP &&
            vkspv_word(op, 4) != 0) // that word is its first value
            vkspv_require(module, "shaderZeroInitializeWorkgroupMemory");
    }
}
