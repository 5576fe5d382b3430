// How many bytes each type takes: in a buffer, and in shared memory.

// Sizes stop here, far above any device's limit, so that adding them up cannot wrap.
#define VKSPV_HUGE ((uint64_t)1 << 40)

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
    uint64_t end;
    uint32_t align;
} VkspvPlace;

static inline VkspvPlace vkspv_place(const VkspvModule *module, const VkspvMember *member) {
    VkspvPlace place = {member->offset + member->type->extent, member->type->align};
    VkspvOp matrix = member->type->innermost;
    if (vkspv_opcode(matrix) == VKSPV_OP_TYPE_MATRIX && member->matrix_stride > 0) {
        uint32_t columns = vkspv_word(matrix, 3);
        uint32_t rows = vkspv_word(vkspv_id(module, matrix, 2)->op, 3);
        uint32_t lines = member->is_row_major ? rows : columns;
        uint32_t width = member->is_row_major ? columns : rows;
        uint32_t scalar_size = vkspv_bits(module, matrix) / 8;
        place.align = vkspv_vector_align(width, scalar_size);
        place.end = member->offset + member->type->last_entry +
                    vkspv_times(lines - 1, member->matrix_stride) + vkspv_times(width, scalar_size);
    }
    return place;
}

// Offsets and strides are plain numbers, so what follows an array stays put when it grows.
static inline void vkspv_note_growth(VkspvModule *module, const VkspvId *grown, const char *into,
                                     const char *name) {
    vkspv_note(module->problem,
               "an array whose length comes from constant %u grows into the next %s%s, whose place "
               "is fixed. Put the array at the end of the block, or take its length straight from "
               "a constant whose default is its largest value",
               grown->origin->spec_id, into, name ? name : "");
}

// An array with no length counts as one entry, and so does one whose length we cannot work out.
static inline uint64_t vkspv_entry_count(VkspvModule *module, const VkspvId *length) {
    bool is_signed = vkspv_word(vkspv_type_of(module, length)->op, 3) != 0;
    bool is_negative = is_signed && length->lanes[0] >> (vkspv_bits_of(module, length) - 1) != 0;
    bool has_wrapped = length->lanes[0] > INT32_MAX; // as an unsigned N - 2 does
    if (length->is_known && length->origin && (length->lanes[0] == 0 || is_negative || has_wrapped))
        vkspv_note(module->problem,
                   "an array whose length comes from constant %u has a length of 0, or less",
                   length->origin->spec_id);
    return length->is_known && length->lanes[0] > 0 ? length->lanes[0] : 1;
}

static inline void vkspv_size_array(VkspvModule *module, VkspvId *array) {
    const VkspvId *entry = vkspv_id(module, array->op, 2);
    const VkspvId *length = vkspv_id(module, array->op, 3);
    uint64_t count = vkspv_entry_count(module, length);
    if (entry->origin && array->array_stride > 0 && entry->extent > array->array_stride)
        vkspv_note_growth(module, entry, "entry of the array around it", NULL);

    uint64_t before_last = vkspv_times(count - 1, array->array_stride);
    array->extent = before_last + entry->extent;
    array->last_entry = before_last + entry->last_entry;
    array->shared = vkspv_times(count, vkspv_round_up(entry->shared, entry->align));
    array->align = entry->align;
    array->innermost = entry->innermost;
    array->origin = entry->origin ? entry->origin : length->origin;
    array->has_unknown_length =
        entry->has_unknown_length || (vkspv_is_op(array, VKSPV_OP_TYPE_ARRAY) && !length->is_known);
}

static inline int vkspv_compare_members(const void *first, const void *second) {
    const VkspvMember *a = (const VkspvMember *)first, *b = (const VkspvMember *)second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (int)a->index - (int)b->index;
}

// A shader may place its members in any order. From here on they are in that of their offsets.
// Outside a buffer they have none, and stay as they were declared.
static inline void vkspv_size_struct(VkspvModule *module, VkspvId *type) {
    qsort(type->members, type->member_count, sizeof *type->members, vkspv_compare_members);
    for (uint32_t i = 0; i < type->member_count; i++) {
        const VkspvMember *member = &type->members[i];
        const VkspvId *part = member->type;
        VkspvPlace place = vkspv_place(module, member);
        uint32_t next_offset = i + 1 < type->member_count ? member[1].offset : 0;
        if (part->origin && next_offset > member->offset && next_offset < place.end)
            vkspv_note_growth(module, part, "member of struct ", type->name);

        type->extent = place.end;
        type->shared = vkspv_round_up(type->shared, place.align) + part->shared;
        if (place.align > type->align)
            type->align = place.align;
        if (part->origin)
            type->origin = part->origin;
        type->has_unknown_length |= part->has_unknown_length;
    }
    type->shared = vkspv_round_up(type->shared, type->align);
}

// A scalar, a vector or a matrix. Only vkspv_place knows the gaps in a buffer's matrix.
static inline void vkspv_size_numbers(const VkspvModule *module, VkspvId *type) {
    const VkspvId *part = vkspv_id(module, type->op, 2);
    uint32_t count = vkspv_word(type->op, 3);
    type->align = vkspv_bits(module, type->op) / 8;
    type->extent = type->shared = type->align;
    if (vkspv_is_op(type, VKSPV_OP_TYPE_VECTOR)) {
        type->extent = type->shared = vkspv_times(count, type->align);
        type->align = vkspv_vector_align(count, type->align);
    } else if (vkspv_is_op(type, VKSPV_OP_TYPE_MATRIX)) {
        type->extent = vkspv_times(count, part->extent);
        type->shared = vkspv_times(count, part->align);
        type->align = part->align;
    }
}

static inline void vkspv_read_sizes(VkspvModule *module) {
    for (VkspvId *type = module->ids; type < module->locals; type++) {
        type->innermost = type->op;
        if (vkspv_is_array(type))
            vkspv_size_array(module, type);
        else if (vkspv_is_op(type, VKSPV_OP_TYPE_STRUCT))
            vkspv_size_struct(module, type);
        else if (vkspv_is_among(type->op, VKSPV_OP_TYPE_BOOL, VKSPV_OP_TYPE_MATRIX))
            vkspv_size_numbers(module, type);
    }
}

// No check of a size would mean anything, if we only guessed at one of its lengths.
static inline const VkspvId *vkspv_sized_type(VkspvModule *module, const VkspvId *variable) {
    const VkspvId *type = vkspv_pointee(module, variable);
    if (type->has_unknown_length)
        vkspv_note(module->problem,
                   "a length in %s cannot be worked out: make it a constant of its own",
                   vkspv_name(module, variable));
    return type;
}
