// How many bytes each type takes, in a buffer and in shared memory.
#ifndef VKSQUARE_SPIRV_SIZES_H
#define VKSQUARE_SPIRV_SIZES_H

#include "module.h"

// Sizes stop here, far above any device's limit, so that adding them up cannot wrap.
#define VKSPV_HUGE ((uint64_t)1 << 46)
#define VKSPV_FIXED_LAYOUT                                                                         \
    "The layout is fixed by the constant's default: make that its largest value"

static inline uint64_t vkspv_times(uint64_t a, uint64_t b) {
    return b != 0 && a > VKSPV_HUGE / b ? VKSPV_HUGE : a * b;
}

static inline uint64_t vkspv_round_up(uint64_t size, uint32_t step) {
    return step == 0 ? size : vkspv_times((size + step - 1) / step, step);
}

// A vec3 is aligned as a vec4 is.
static inline uint32_t vkspv_vector_align(uint32_t count, uint32_t scalar_size) {
    return (count == 2 ? 2 : 4) * scalar_size;
}

// A member as it lies in its struct. A matrix lies as lines, its columns or else its rows. SPIR-V
// gives their stride on the member that holds it, however many arrays deep, and not on its type.
typedef struct VkspvPlace {
    const VkspvId *type;
    uint64_t offset, end;
    uint32_t align;
    uint32_t line_size, line_stride; // 0 if it holds no matrix
} VkspvPlace;

static inline VkspvPlace vkspv_place(const VkspvModule *module, const VkspvId *parent,
                                     uint32_t index) {
    const VkspvMember *member = vkspv_member(module, parent, index);
    const VkspvId *type = vkspv_id(module, parent->op, 2 + index);
    VkspvPlace place = {type, member->offset, member->offset + type->extent, type->align, 0, 0};
    const VkspvId *matrix = &module->ids[type->innermost];
    if (vkspv_is(matrix, VKSPV_OP_TYPE_MATRIX) && member->matrix_stride > 0) {
        uint32_t columns = vkspv_word(matrix->op, 3);
        uint32_t rows = vkspv_word(vkspv_id(module, matrix->op, 2)->op, 3);
        uint32_t lines = member->is_row_major ? rows : columns;
        uint32_t width = member->is_row_major ? columns : rows;
        uint32_t scalar_size = vkspv_bits(module, matrix) / 8;
        place.line_size = width * scalar_size;
        place.line_stride = member->matrix_stride;
        place.align = vkspv_vector_align(width, scalar_size);
        place.end = place.offset + type->last_entry + vkspv_times(lines - 1, place.line_stride) +
                    place.line_size;
    }
    return place;
}

// An array with no length counts as one entry, and so does one whose length we cannot work out.
static inline uint64_t vkspv_entry_count(const VkspvModule *module, const VkspvId *array) {
    const VkspvId *length = vkspv_id(module, array->op, 3);
    return length->is_known && length->lanes[0] > 0 ? length->lanes[0] : 1;
}

static inline void vkspv_size_array(VkspvModule *module, VkspvId *array) {
    const VkspvId *entry = vkspv_id(module, array->op, 2);
    const VkspvId *length = vkspv_id(module, array->op, 3);
    bool is_signed = vkspv_word(vkspv_type_of(module, length)->op, 3) != 0;
    uint32_t bits = vkspv_bits(module, vkspv_type_of(module, length));
    bool is_negative = is_signed && length->lanes[0] >> (bits - 1) != 0;
    if (length->is_known && length->origin && (is_negative || length->lanes[0] - 1 >= INT32_MAX))
        vkspv_note(module->problem,
                   "an array whose length comes from constant %u has a length of 0, or less",
                   length->origin->spec_id);
    if (entry->origin && array->array_stride > 0 && entry->extent > array->array_stride)
        vkspv_note(module->problem,
                   "an array whose length comes from constant %u grows into the next entry of the "
                   "array around it. " VKSPV_FIXED_LAYOUT,
                   entry->origin->spec_id);

    uint64_t count = vkspv_entry_count(module, array);
    uint64_t before_last = vkspv_times(count - 1, array->array_stride);
    array->extent = before_last + entry->extent;
    array->last_entry = before_last + entry->last_entry;
    array->shared = vkspv_times(count, vkspv_round_up(entry->shared, entry->align));
    array->packed = vkspv_times(count, entry->packed);
    array->align = entry->align;
    array->innermost = entry->innermost;
    array->origin = entry->origin ? entry->origin : length->origin;
    array->has_unknown_length =
        entry->has_unknown_length || (vkspv_is(array, VKSPV_OP_TYPE_ARRAY) && !length->is_known);
}

// A member's offset is a plain number, so what follows an array stays put when a constant grows it.
static inline void vkspv_check_growth(VkspvModule *module, const VkspvId *type, VkspvPlace grown) {
    for (uint32_t i = 0; i < vkspv_member_count(type); i++) {
        uint32_t offset = vkspv_member(module, type, i)->offset;
        if (offset > grown.offset && offset < grown.end)
            vkspv_note(module->problem,
                       "an array whose length comes from constant %u grows into the next member of "
                       "struct %s. " VKSPV_FIXED_LAYOUT,
                       grown.type->origin->spec_id, type->name ? type->name : "");
    }
}

static inline void vkspv_size_struct(VkspvModule *module, VkspvId *type) {
    for (uint32_t i = 0; i < vkspv_member_count(type); i++) {
        VkspvPlace place = vkspv_place(module, type, i);
        if (place.offset >= vkspv_member(module, type, type->last_member)->offset) {
            type->last_member = i;
            type->extent = place.end;
        }
        if (place.type->origin) {
            type->origin = place.type->origin;
            vkspv_check_growth(module, type, place);
        }
        if (place.align > type->align)
            type->align = place.align;
        type->shared = vkspv_round_up(type->shared, place.align) + place.type->shared;
        type->packed += place.type->packed;
        type->has_unknown_length |= place.type->has_unknown_length;
    }
}

static inline void vkspv_read_sizes(VkspvModule *module) {
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        if (!vkspv_is_type(op))
            continue;
        VkspvId *type = vkspv_id(module, op, 1);
        const VkspvId *part = vkspv_id(module, op, 2);
        type->innermost = vkspv_word(op, 1);
        switch (vkspv_opcode(op)) {
        case VKSPV_OP_TYPE_ARRAY:
        case VKSPV_OP_TYPE_RUNTIME_ARRAY: vkspv_size_array(module, type); continue;
        case VKSPV_OP_TYPE_STRUCT: vkspv_size_struct(module, type); continue;
        case VKSPV_OP_TYPE_VECTOR:
            type->align = vkspv_vector_align(vkspv_word(op, 3), part->align);
            type->extent = vkspv_times(vkspv_word(op, 3), part->align);
            break;
        case VKSPV_OP_TYPE_MATRIX:
            type->align = part->align;
            type->extent = vkspv_times(vkspv_word(op, 3), part->align);
            break;
        case VKSPV_OP_TYPE_POINTER: type->extent = type->align = 8; break;
        default: type->extent = type->align = vkspv_bits(module, type) / 8; break;
        }
        type->shared = type->extent;
        bool is_matrix = vkspv_is(type, VKSPV_OP_TYPE_MATRIX);
        type->packed = is_matrix ? vkspv_times(vkspv_word(op, 3), part->packed) : type->extent;
    }
}

#endif
