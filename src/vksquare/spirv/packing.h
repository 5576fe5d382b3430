// Whether a block is packed more tightly than Vulkan allows without scalarBlockLayout. No
// capability says so: only the offsets and strides show it.
//
// A storage buffer and the push constants must keep to std430, where a struct, an array or a matrix
// is aligned as the widest vector in it. A uniform block must also keep to std140, which raises
// those alignments to 16. Under both, nothing may start in the padding at the end of one,
// and no vector may straddle a multiple of 16 bytes, counted from the start of the block.

static inline bool vkspv_is_misaligned(uint64_t offset, uint32_t align) {
    return align != 0 && offset % align != 0;
}

// Where a vector straddles: bit k stands for a start at byte k of 16. One that is longer than 16
// bytes must start at byte 0.
static inline uint32_t vkspv_straddling_starts(uint64_t size) {
    uint32_t starts = 0;
    for (uint32_t k = 1; k < 16; k++)
        if (k + size > 16)
            starts |= 1U << k;
    return starts;
}

// The same bits for whatever holds this part, `offset` bytes from its own start. They are
// rotated by that offset.
static inline uint32_t vkspv_straddles_from(const VkspvId *part, uint64_t offset) {
    uint64_t shift = offset % 16;
    return ((part->straddles >> shift) | (part->straddles << (16 - shift))) & 0xFFFF;
}

static inline void vkspv_pack_struct(const VkspvModule *module, VkspvId *type) {
    uint64_t free_in_430 = 0, free_in_140 = 0; // where the last padding ends
    for (uint32_t i = 0; i < type->member_count; i++) {
        const VkspvMember *member = &type->members[i];
        const VkspvId *part = member->type;
        uint32_t offset = member->offset;
        type->breaks_std430 |= part->breaks_std430 || offset < free_in_430;
        type->breaks_std140 |= part->breaks_std140 || offset < free_in_140;
        type->straddles |= vkspv_straddles_from(part, offset);
        if (vkspv_is_among(part->op, VKSPV_OP_TYPE_MATRIX, VKSPV_OP_TYPE_STRUCT)) {
            VkspvPlace place = vkspv_place(module, member);
            type->breaks_std430 |= vkspv_is_misaligned(offset, place.align) ||
                                   vkspv_is_misaligned(member->matrix_stride, place.align);
            type->breaks_std140 |= offset % 16 != 0 || member->matrix_stride % 16 != 0;
            free_in_430 = vkspv_round_up(place.end, place.align);
            free_in_140 = vkspv_round_up(place.end, 16);
        }
    }
}

// The alignment of a matrix depends on its member, so its lines are checked there.
static inline void vkspv_pack_array(const VkspvModule *module, VkspvId *array) {
    const VkspvId *entry = vkspv_id(module, array->op, 2);
    bool holds_matrices = vkspv_opcode(array->innermost) == VKSPV_OP_TYPE_MATRIX;
    array->breaks_std430 =
        entry->breaks_std430 ||
        (!holds_matrices && vkspv_is_misaligned(array->array_stride, entry->align));
    array->breaks_std140 = entry->breaks_std140 || array->array_stride % 16 != 0;
    const VkspvId *length = vkspv_id(module, array->op, 3);
    // After 16 entries, they start at the same bytes of 16 again.
    uint64_t count = length->is_known && length->lanes[0] < 16 ? length->lanes[0] : 16;
    for (uint64_t i = 0; i < count; i++)
        array->straddles |= vkspv_straddles_from(entry, i * array->array_stride);
}

// The rule is for the whole module, so a block that nothing uses counts too.
static inline void vkspv_check_packing(VkspvModule *module) {
    for (VkspvId *id = module->ids; id < module->locals; id++) {
        if (vkspv_is_op(id, VKSPV_OP_TYPE_VECTOR)) {
            id->straddles = vkspv_straddling_starts(id->extent);
        } else if (vkspv_is_op(id, VKSPV_OP_TYPE_STRUCT)) {
            vkspv_pack_struct(module, id);
        } else if (vkspv_is_array(id)) {
            vkspv_pack_array(module, id);
        } else if (vkspv_is_resource(id) || vkspv_is_variable_in(id, VKSPV_IN_PUSH_CONSTANT)) {
            const VkspvId *block = vkspv_block(module, id);
            if (block->breaks_std430 || (block->straddles & 1) ||
                (block->breaks_std140 && vkspv_is_uniform(module, id)))
                vkspv_require(module, "scalarBlockLayout");
        }
    }
}
