// The value of every constant, once the caller's specialization constants are filled in.
#ifndef VKSQUARE_SPIRV_CONSTANTS_H
#define VKSQUARE_SPIRV_CONSTANTS_H

#include "arithmetic.h"

enum { VKSQ_MAX_CONSTANTS = 64 };

// A specialization constant, as the caller gives it.
typedef struct VkspvConstant {
    uint32_t id;
    double value;
} VkspvConstant;

// One that is given, and then its bytes as the driver takes them.
typedef struct VkspvSetting {
    VkspvConstant given;
    uint32_t size; // 0 until the module is found to have it
    union {
        uint8_t byte;
        uint16_t half;
        uint32_t word;
        uint64_t wide;
        float single;
        double real;
    } as;
} VkspvSetting;

typedef struct VkspvSettings {
    VkspvSetting list[VKSQ_MAX_CONSTANTS + 1]; // one more, for the workgroup's size
    uint32_t count;
} VkspvSettings;

static inline VkspvSetting *vkspv_find_setting(VkspvSettings *settings, uint32_t id) {
    for (uint32_t i = 0; i < settings->count; i++)
        if (settings->list[i].given.id == id)
            return &settings->list[i];
    return NULL;
}

static inline bool vkspv_integer_fits(const VkspvId *type, uint32_t bits, double value) {
    double half_range = (double)((uint64_t)1 << (bits - 1));
    double least = vkspv_word(type->op, 3) ? -half_range : 0; // that word says if it is signed
    double limit = vkspv_is(type, VKSPV_OP_TYPE_BOOL) ? 2 : least + 2 * half_range;
    if (!(value >= least && value < limit))
        return false;
    double whole = value < 0 ? (double)(int64_t)value : (double)(uint64_t)value;
    return !(whole < value || whole > value);
}

static inline void vkspv_apply_setting(VkspvModule *module, VkspvId *constant,
                                       VkspvSetting *setting) {
    const VkspvId *type = vkspv_type_of(module, constant);
    uint32_t bits = vkspv_bits(module, type);
    double value = setting->given.value;
    setting->size = bits / 8;
    if (vkspv_is(type, VKSPV_OP_TYPE_FLOAT)) { // no size can depend on a float
        if (bits == 64)
            setting->as.real = value;
        else if (bits == 32)
            setting->as.single = (float)value;
        else
            vkspv_note(module->problem, "constant %u is a 16-bit float, which cannot be given",
                       constant->spec_id);
    } else if (vkspv_integer_fits(type, bits, value)) {
        uint64_t wide = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
        if (value >= 0x1p53 || value <= -0x1p53)
            vkspv_note(module->problem, "constant %u is too large for a double to hold exactly",
                       constant->spec_id);
        constant->is_changed = constant->lanes[0] != vkspv_cut(wide, bits);
        constant->lanes[0] = vkspv_cut(wide, bits);
        switch (bits) {
        case 8: setting->as.byte = (uint8_t)wide; break;
        case 16: setting->as.half = (uint16_t)wide; break;
        case 32: setting->as.word = (uint32_t)wide; break;
        default: setting->as.wide = wide; break;
        }
    } else {
        vkspv_note(module->problem, "the type of constant %u cannot hold %.15g", constant->spec_id,
                   value);
    }
}

static inline void vkspv_read_composite(const VkspvModule *module, VkspvId *constant) {
    constant->is_known = vkspv_is(vkspv_type_of(module, constant), VKSPV_OP_TYPE_VECTOR);
    for (uint32_t i = 0; i < 4 && 3 + i < vkspv_length(constant->op); i++) {
        const VkspvId *part = vkspv_id(module, constant->op, 3 + i);
        vkspv_depend_on(constant, part);
        constant->lanes[i] = part->lanes[0];
    }
}

// Whatever is declared comes after all that it is made from, so one pass in order will do.
static inline void vkspv_read_constants(VkspvModule *module, VkspvSettings *settings) {
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        VkspvId *constant = vkspv_id(module, op, 2);
        if (constant->op != op)
            continue;
        uint64_t literal = vkspv_word(op, 3) | (uint64_t)vkspv_word(op, 4) << 32;
        switch (vkspv_opcode(op)) {
        case VKSPV_OP_CONSTANT_TRUE:
        case VKSPV_OP_SPEC_CONSTANT_TRUE: literal = 1; break;
        case VKSPV_OP_CONSTANT_FALSE:
        case VKSPV_OP_SPEC_CONSTANT_FALSE:
        case VKSPV_OP_CONSTANT_NULL:
        case VKSPV_OP_CONSTANT:
        case VKSPV_OP_SPEC_CONSTANT: break;
        case VKSPV_OP_CONSTANT_COMPOSITE:
        case VKSPV_OP_SPEC_CONSTANT_COMPOSITE: vkspv_read_composite(module, constant); continue;
        case VKSPV_OP_SPEC_CONSTANT_OP: vkspv_read_operation(module, constant); continue;
        default: continue;
        }
        constant->is_known = true;
        constant->lanes[0] = vkspv_cut(literal, vkspv_bits(module, vkspv_id(module, op, 1)));
        if (constant->has_spec_id) { // several constants may have the same one
            constant->origin = constant;
            VkspvSetting *setting = vkspv_find_setting(settings, constant->spec_id);
            if (setting)
                vkspv_apply_setting(module, constant, setting);
        }
    }
    for (uint32_t i = 0; i < settings->count; i++) {
        uint32_t id = settings->list[i].given.id;
        if (vkspv_find_setting(settings, id) != &settings->list[i])
            vkspv_note(module->problem, "constant %u is given twice", id);
        else if (settings->list[i].size == 0)
            vkspv_note(module->problem, "the shader has no constant %u", id);
    }
}

#endif
