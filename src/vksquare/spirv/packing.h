// Whether a block is packed more tightly than Vulkan allows without scalarBlockLayout.
#ifndef VKSQUARE_SPIRV_PACKING_H
#define VKSQUARE_SPIRV_PACKING_H

#include "bindings.h"
#include "capabilities.h"

static inline bool vkspv_is_misaligned(uint64_t offset, uint32_t align) {
    return align != 0 && offset % align != 0;
}

static inline void vkspv_pack_struct(const VkspvModule *module, VkspvId *type) {
    uint64_t gap_start = 0, gap_end = 0; // the padding at the end of a struct, array or matrix
    for (uint32_t i = 0; i < vkspv_member_count(type); i++) {
        VkspvPlace place = vkspv_place(module, type, i);
        const VkspvId *part = place.type;
        type->breaks_std430 |= part->breaks_std430 ||
                               vkspv_is_misaligned(place.line_stride, place.align) ||
                               (place.offset >= gap_start && place.offset < gap_end);
        type->breaks_std140 |= part->breaks_std140 || place.line_stride % 16 != 0;
        if (vkspv_is_array(part) || vkspv_is(part, VKSPV_OP_TYPE_STRUCT) || place.line_stride) {
            type->breaks_std430 |= vkspv_is_misaligned(place.offset, place.align);
            type->breaks_std140 |= place.offset % 16 != 0;
            gap_start = place.end;
            gap_end = vkspv_round_up(place.end, place.align);
        } else if (part->extent <= 16) { // a vector may start anywhere that keeps it in 16 bytes
            type->breaks_std430 |= place.offset % 16 + part->extent > 16;
        } else {
            type->breaks_std430 |= place.offset % 16 != 0;
        }
    }
}

static inline void vkspv_check_packing(VkspvModule *module, const VksqFeature *features) {
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        VkspvId *type = vkspv_id(module, op, 1);
        const VkspvId *variable = vkspv_used_variable(module, op);
        if (vkspv_opcode(op) == VKSPV_OP_TYPE_STRUCT) {
            vkspv_pack_struct(module, type);
        } else if (type->op == op && vkspv_is_array(type)) {
            const VkspvId *entry = vkspv_id(module, op, 2);
            bool holds_matrices = vkspv_is(&module->ids[type->innermost], VKSPV_OP_TYPE_MATRIX);
            type->breaks_std430 =
                entry->breaks_std430 ||
                (!holds_matrices && vkspv_is_misaligned(type->array_stride, entry->align));
            type->breaks_std140 = entry->breaks_std140 || type->array_stride % 16 != 0;
        } else if (variable && vkspv_is_from_host(variable)) {
            const VkspvId *block = vkspv_pointee(module, variable);
            if (block->breaks_std430 ||
                (block->breaks_std140 && vkspv_is_uniform(module, variable)))
                vkspv_require(module, features, "scalarBlockLayout");
        }
    }
}

#endif
