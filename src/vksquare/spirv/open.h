// Cuts a module into instructions, notes what each id stands for, and finds the entry point.

enum { VKSPV_MAX_MIB = 64 }; // the largest module that we read

// Returns how many instructions there are, or 0 unless they and the functions are all whole.
static inline size_t vkspv_split(VkspvModule *module) {
    size_t count = 0;
    bool is_in_function = false;
    for (VkspvOp op = module->first; op < module->end; op = vkspv_next(op), count++) {
        if (vkspv_length(op) == 0 || vkspv_length(op) > (size_t)(module->end - op))
            return 0;
        bool starts = vkspv_opcode(op) == VKSPV_OP_FUNCTION;
        if (starts && is_in_function)
            return 0;
        if (starts || vkspv_opcode(op) == VKSPV_OP_FUNCTION_END)
            is_in_function = starts;
        if (starts && !module->code)
            module->code = op;
    }
    return module->code && !is_in_function ? count : 0;
}

// A type has its id first. Whatever else starts with a type is a value, and has its id second.
// Returns false if that id is out of range, or taken.
static inline bool vkspv_define(VkspvModule *module, VkspvOp op) {
    if (op == module->code)
        module->locals = module->ids_end;
    bool is_value =
        vkspv_is_type(vkspv_id(module, op, 1)->op) || vkspv_opcode(op) == VKSPV_OP_FUNCTION;
    if (!vkspv_is_type(op) && !is_value)
        return true;
    uint32_t number = vkspv_word(op, vkspv_is_type(op) ? 1 : 2);
    if (number == 0 || number >= module->bound || module->places[number] != 0)
        return false;
    VkspvId *id = module->ids_end++;
    id->op = op;
    if (vkspv_opcode(op) == VKSPV_OP_TYPE_STRUCT) {
        id->members = &module->members[op - module->first];
        id->member_count = vkspv_length(op) - 2;
    }
    for (uint32_t i = 0; i < id->member_count; i++) {
        id->members[i].type = vkspv_id(module, op, 2 + i);
        id->members[i].index = i;
    }
    module->places[number] = (uint32_t)(id - module->ids);
    return true;
}

// A module that is cut between two functions looks whole, but for the functions that it names.
static inline bool vkspv_define_all(VkspvModule *module) {
    module->ids_end = module->ids + 1;
    for (VkspvOp op = module->first; op < module->end; op = vkspv_next(op))
        if (!vkspv_define(module, op))
            return false;
    for (VkspvOp op = module->first; op < module->end; op = vkspv_next(op)) {
        bool is_call = vkspv_opcode(op) == VKSPV_OP_FUNCTION_CALL;
        if ((is_call || vkspv_opcode(op) == VKSPV_OP_ENTRY_POINT) &&
            !vkspv_is_op(vkspv_id(module, op, is_call ? 3 : 2), VKSPV_OP_FUNCTION))
            return false;
    }
    return true;
}

static inline void vkspv_decorate(VkspvModule *module, VkspvId *id, uint32_t decoration,
                                  uint32_t value) {
    switch (decoration) {
    case VKSPV_SPEC_ID:
        id->has_spec_id = true;
        id->spec_id = value;
        break;
    case VKSPV_BINDING:
        id->has_binding = true;
        id->binding = value;
        break;
    case VKSPV_BUILT_IN:
        id->is_workgroup_size = value == VKSPV_BUILT_IN_WORKGROUP_SIZE && vkspv_is_constant(id->op);
        if (id->is_workgroup_size)
            module->workgroup_size = id->op;
        break;
    case VKSPV_DESCRIPTOR_SET: id->set = value; break;
    case VKSPV_ARRAY_STRIDE: id->array_stride = value; break;
    case VKSPV_BUFFER_BLOCK: id->is_buffer_block = true; break;
    default: break;
    }
}

static inline void vkspv_decorate_member(VkspvMember *member, uint32_t decoration, uint32_t value) {
    switch (decoration) {
    case VKSPV_OFFSET: member->offset = value; break;
    case VKSPV_MATRIX_STRIDE: member->matrix_stride = value; break;
    case VKSPV_ROW_MAJOR: member->is_row_major = true; break;
    default: break;
    }
}

static inline void vkspv_read_decorations(VkspvModule *module) {
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        VkspvId *id = vkspv_id(module, op, 1);
        uint32_t opcode = vkspv_opcode(op);
        if (opcode == VKSPV_OP_NAME && id->op)
            id->name = vkspv_string(op, 2);
        else if (opcode == VKSPV_OP_DECORATE && id->op)
            vkspv_decorate(module, id, vkspv_word(op, 2), vkspv_word(op, 3));
        else if (opcode == VKSPV_OP_MEMBER_DECORATE && vkspv_word(op, 2) < id->member_count)
            vkspv_decorate_member(&id->members[vkspv_word(op, 2)], vkspv_word(op, 3),
                                  vkspv_word(op, 4));
        else if (opcode == VKSPV_OP_DECORATION_GROUP) // deprecated, and would hide sizes from us
            vkspv_note(module->need, "decoration groups: run spirv-opt --flatten-decorations");
    }
}

// With no name asked for, it takes the only compute entry point, or else main.
static inline bool vkspv_find_entry(VkspvModule *module, const char *wanted) {
    const char *sought = wanted ? wanted : "main";
    char names[VKSPV_TEXT / 2] = "";
    uint32_t count = 0;
    VkspvOp only = NULL;
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        if (vkspv_opcode(op) != VKSPV_OP_ENTRY_POINT)
            continue;
        module->entry_count++;
        if (vkspv_word(op, 1) != VKSPV_MODEL_GL_COMPUTE)
            continue;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", count ? ", " : "", vkspv_string(op, 3));
        only = count++ == 0 ? op : NULL;
        if (strcmp(vkspv_string(op, 3), sought) == 0)
            module->entry = op;
    }
    if (!module->entry && !wanted)
        module->entry = only;
    if (count == 0)
        vkspv_note(module->problem, "it has no compute shader for Vulkan. For OpenCL C, use clspv");
    else if (!module->entry)
        vkspv_note(module->problem,
                   "it has no entry point %s. Set entry_point, or ENTRY_POINT in CMake, to one of "
                   "these: %s",
                   sought, names);
    return module->entry != NULL;
}

// Words 1 and 3 of the header are the version, as 0x00010300 for 1.3, and the bound on the ids.
static inline bool vkspv_read_header(VkspvModule *module, const uint32_t *words, size_t size) {
    if (!words)
        return vkspv_note(module->problem, "its spirv is NULL");
    if (size > (size_t)VKSPV_MAX_MIB << 20)
        return vkspv_note(module->problem, "it is over %d MiB, the most that a module may have",
                          VKSPV_MAX_MIB);
    if (size < VKSPV_HEADER_WORDS * sizeof *words || words[0] != VKSPV_MAGIC || words[1] >> 16 != 1)
        return vkspv_note(module->problem,
                          "it is not a SPIR-V module. Compile the shader first, with glslang -V");
    module->minor_version = (words[1] >> 8) & 0xFF;
    module->bound = words[3];
    module->first = words + VKSPV_HEADER_WORDS;
    module->end = words + size / sizeof *words;
    return true;
}

// The module must start as zeros. Call vkspv_close afterwards, whatever the result.
static inline bool vkspv_open(VkspvModule *module, const uint32_t *words, size_t size) {
    const char *damaged = "it is cut short, or damaged. Is spirv_size its whole size, in bytes?";
    if (!vkspv_read_header(module, words, size))
        return false;
    size_t count = vkspv_split(module);
    if (count == 0 || size % sizeof *words != 0 || module->bound > VKSPV_MAX_BOUND)
        return vkspv_note(module->problem, "%s", damaged);
    size_t most_ids = count < module->bound ? count : module->bound;
    module->ids = (VkspvId *)calloc(most_ids + 1, sizeof *module->ids);
    module->places = (uint32_t *)calloc(module->bound + 1, sizeof *module->places);
    module->members = (VkspvMember *)calloc(size / sizeof *words, sizeof *module->members);
    if (!module->ids || !module->places || !module->members)
        return vkspv_note(module->problem, "there is no memory to read it in");
    return vkspv_define_all(module) || vkspv_note(module->problem, "%s", damaged);
}

static inline void vkspv_close(VkspvModule *module) {
    free(module->ids);
    free(module->places);
    free(module->members);
}
