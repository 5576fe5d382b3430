// OpSpecConstantOp: a constant that is worked out from others, as in `shared float t[WIDTH + 2]`.

// An integer of any width is kept in 64 bits, with zeros above its own.
static inline uint64_t vkspv_cut(uint64_t value, uint32_t bits) {
    return value & (UINT64_MAX >> (64 - bits));
}

static inline int64_t vkspv_with_sign(uint64_t value, uint32_t bits) {
    uint64_t sign = (uint64_t)1 << (bits - 1);
    return (int64_t)((vkspv_cut(value, bits) ^ sign) - sign);
}

// What is made from something unknown is unknown too.
static inline void vkspv_depend_on(VkspvId *result, const VkspvId *operand) {
    result->is_known = result->is_known && operand->is_known;
    if (operand->origin)
        result->origin = operand->origin;
}

// Clears `is_known` for an operation that is not on integers. Dividing by 0 gives 0, and is no
// fault: `N > 0 ? 64 / N : 1` does it, and drops the result. C traps on the least integer over -1.
static inline uint64_t vkspv_operate(uint32_t opcode, uint32_t bits, const uint64_t operands[3],
                                     bool *is_known) {
    const uint64_t a = operands[0], b = operands[1];
    const int64_t x = vkspv_with_sign(a, bits), y = vkspv_with_sign(b, bits);
    const int64_t rest = y == 0 || y == -1 ? 0 : x % y;
    const bool signs_differ = rest != 0 && (rest < 0) != (y < 0);
    switch (opcode) {
    case VKSPV_OP_U_CONVERT: return a;
    case VKSPV_OP_S_CONVERT: return (uint64_t)x;
    case VKSPV_OP_S_NEGATE: return 0U - a;
    case VKSPV_OP_I_ADD: return a + b;
    case VKSPV_OP_I_SUB: return a - b;
    case VKSPV_OP_I_MUL: return a * b;
    case VKSPV_OP_U_DIV: return b ? a / b : 0;
    case VKSPV_OP_S_DIV: return y == -1 ? 0U - a : (uint64_t)(y ? x / y : 0);
    case VKSPV_OP_U_MOD: return b ? a % b : 0;
    case VKSPV_OP_S_REM: return (uint64_t)rest;
    case VKSPV_OP_S_MOD: return (uint64_t)(signs_differ ? rest + y : rest);
    case VKSPV_OP_LOGICAL_EQUAL: return a == b;
    case VKSPV_OP_LOGICAL_NOT_EQUAL: return a != b;
    case VKSPV_OP_LOGICAL_OR: return a || b;
    case VKSPV_OP_LOGICAL_AND: return a && b;
    case VKSPV_OP_LOGICAL_NOT: return !a;
    case VKSPV_OP_SELECT: return a ? b : operands[2];
    case VKSPV_OP_I_EQUAL: return a == b;
    case VKSPV_OP_I_NOT_EQUAL: return a != b;
    case VKSPV_OP_U_GREATER_THAN: return a > b;
    case VKSPV_OP_S_GREATER_THAN: return x > y;
    case VKSPV_OP_U_GREATER_THAN_EQUAL: return a >= b;
    case VKSPV_OP_S_GREATER_THAN_EQUAL: return x >= y;
    case VKSPV_OP_U_LESS_THAN: return a < b;
    case VKSPV_OP_S_LESS_THAN: return x < y;
    case VKSPV_OP_U_LESS_THAN_EQUAL: return a <= b;
    case VKSPV_OP_S_LESS_THAN_EQUAL: return x <= y;
    case VKSPV_OP_SHIFT_RIGHT_LOGICAL: return a >> (b & 63);
    case VKSPV_OP_SHIFT_RIGHT_ARITHMETIC: return (uint64_t)(x >> (b & 63));
    case VKSPV_OP_SHIFT_LEFT_LOGICAL: return a << (b & 63);
    case VKSPV_OP_BITWISE_OR: return a | b;
    case VKSPV_OP_BITWISE_XOR: return a ^ b;
    case VKSPV_OP_BITWISE_AND: return a & b;
    case VKSPV_OP_NOT: return ~a;
    default: *is_known = false; return 0;
    }
}

// A vector is worked out one component, or lane, at a time.
static inline uint32_t vkspv_lane_count(const VkspvModule *module, const VkspvId *value) {
    const VkspvId *type = vkspv_type_of(module, value);
    return vkspv_is_op(type, VKSPV_OP_TYPE_VECTOR) ? vkspv_word(type->op, 3) : 1;
}

// A scalar serves for every lane, as the one condition of a Select between vectors does.
static inline uint64_t vkspv_lane(const VkspvModule *module, const VkspvId *value, uint32_t lane) {
    return value->lanes[vkspv_lane_count(module, value) > 1 ? lane % 4 : 0];
}

// Word 3 is the opcode of the operation, and its operands follow.
static inline void vkspv_read_operation(VkspvModule *module, VkspvId *result) {
    VkspvOp op = result->op;
    uint32_t opcode = vkspv_word(op, 3);
    const VkspvId *a = vkspv_id(module, op, 4), *b = vkspv_id(module, op, 5);
    if (opcode == VKSPV_OP_U_CONVERT && module->minor_version < 4 && a->origin)
        vkspv_note(module->need,
                   "SPIR-V 1.4, to change the width of constant %u, which is unsigned. Declare it "
                   "in the new width, or compile with --target-env vulkan1.2",
                   a->origin->spec_id);
    result->is_known = true;
    vkspv_depend_on(result, a);
    if (opcode == VKSPV_OP_COMPOSITE_EXTRACT) { // as in gl_WorkGroupSize.x
        result->lanes[0] = vkspv_lane(module, a, vkspv_word(op, 5));
    } else if (opcode == VKSPV_OP_VECTOR_SHUFFLE) { // as in gl_WorkGroupSize.yx
        vkspv_depend_on(result, b);
        uint32_t in_a = vkspv_lane_count(module, a);
        for (uint32_t i = 0; i < 4; i++) {
            uint32_t lane = vkspv_word(op, 6 + i);
            result->lanes[i] =
                lane < in_a ? vkspv_lane(module, a, lane) : vkspv_lane(module, b, lane - in_a);
        }
    } else {
        for (uint32_t i = 5; i < vkspv_length(op); i++)
            vkspv_depend_on(result, vkspv_id(module, op, i));
        uint32_t bits = vkspv_bits_of(module, a);
        for (uint32_t i = 0; i < 4; i++) {
            const uint64_t operands[] = {vkspv_lane(module, a, i), vkspv_lane(module, b, i),
                                         vkspv_lane(module, vkspv_id(module, op, 6), i)};
            uint64_t value = vkspv_operate(opcode, bits, operands, &result->is_known);
            result->lanes[i] = vkspv_cut(value, vkspv_bits_of(module, result));
        }
    }
}
