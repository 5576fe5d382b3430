// Cuts a module into instructions, and notes what each id stands for.
//
// The module may be junk. Two functions keep every later step in bounds: vkspv_word gives 0 for an
// operand that is not there, and vkspv_id gives a blank for an id that is out of range. Nothing
// recurses, so a type that holds itself cannot hang the reader. This is not a validator.
#ifndef VKSQUARE_SPIRV_MODULE_H
#define VKSQUARE_SPIRV_MODULE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "numbers.h"

enum { VKSPV_TEXT = 512 };
typedef const uint32_t *VkspvOp; // an instruction: its first word has its length and its opcode

// Whatever is known of one id: a type, a constant, a variable, a function or a value.
typedef struct VkspvId {
    VkspvOp op; // the instruction that defines it, or NULL
    const char *name;
    uint32_t spec_id, set, binding, array_stride;
    bool has_spec_id, has_binding, is_buffer_block, is_workgroup_size;

    // constants.h
    bool is_known, is_changed; // the second: given a value that is not its default
    uint64_t lanes[4];
    const struct VkspvId *origin; // a specialization constant that it depends on; for types too

    // sizes.h
    uint64_t extent;     // its bytes in a buffer, up to the end of its data
    uint64_t last_entry; // where an array's very last entry starts
    uint64_t shared;     // its bytes in shared memory, which are at most those of std430
    uint64_t packed;     // its bytes with no padding at all
    uint32_t align;      // under std430
    uint32_t innermost;  // what an array holds, however many arrays deep. Otherwise the type itself
    uint32_t last_member;
    bool has_unknown_length;

    // packing.h
    bool breaks_std430, breaks_std140;

    // uses.h
    struct VkspvId *root;        // the global variable that a pointer leads into
    struct VkspvId *next_called; // the list of functions that the entry point reaches
    bool is_used, is_written;
} VkspvId;

typedef struct VkspvMember {
    uint32_t offset, matrix_stride;
    bool has_offset, is_row_major;
} VkspvMember;

typedef struct VkspvModule {
    VkspvOp first, code, end; // the declarations run from `first` to `code`, the first function
    uint32_t minor_version, id_count;
    VkspvId *ids;
    VkspvMember *members; // one for each word: a member's is at the word that names its type
    VkspvId *entry;
    const char *entry_name;
    VkspvOp workgroup_size;   // the constant that is marked as that built-in, or NULL
    char need[VKSPV_TEXT];    // the first thing that it needs and cannot have
    char problem[VKSPV_TEXT]; // the first thing that is wrong with it, or with its constants
} VkspvModule;

// Writes a message, unless there is one already. Returns false.
static inline bool vkspv_note(char text[VKSPV_TEXT], const char *format, ...) {
    if (!text[0]) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, VKSPV_TEXT, format, arguments);
        va_end(arguments);
    }
    return false;
}

static inline uint32_t vkspv_length(VkspvOp op) {
    return op ? op[0] >> 16 : 0;
}

static inline uint32_t vkspv_opcode(VkspvOp op) {
    return op ? op[0] & 0xFFFF : 0;
}

static inline VkspvOp vkspv_next(VkspvOp op) {
    return op + vkspv_length(op);
}

static inline uint32_t vkspv_word(VkspvOp op, uint32_t index) {
    return index < vkspv_length(op) ? op[index] : 0;
}

static inline const char *vkspv_string(VkspvOp op, uint32_t index) {
    uint32_t length = vkspv_length(op);
    bool is_whole = index < length && memchr(op + index, 0, (length - index) * sizeof *op);
    return is_whole ? (const char *)(op + index) : "";
}

// What an operand names. No module defines id 0, so that one is the blank.
static inline VkspvId *vkspv_id(const VkspvModule *module, VkspvOp op, uint32_t index) {
    uint32_t id = vkspv_word(op, index);
    return &module->ids[id < module->id_count ? id : 0];
}

static inline bool vkspv_is(const VkspvId *id, uint32_t opcode) {
    return vkspv_opcode(id->op) == opcode;
}

static inline bool vkspv_is_type(VkspvOp op) {
    return vkspv_opcode(op) >= VKSPV_OP_TYPE_VOID && vkspv_opcode(op) <= VKSPV_OP_TYPE_FUNCTION;
}

static inline bool vkspv_is_array(const VkspvId *type) {
    return vkspv_is(type, VKSPV_OP_TYPE_ARRAY) || vkspv_is(type, VKSPV_OP_TYPE_RUNTIME_ARRAY);
}

static inline VkspvId *vkspv_type_of(const VkspvModule *module, const VkspvId *value) {
    return vkspv_id(module, value->op, 1);
}

static inline VkspvId *vkspv_pointee(const VkspvModule *module, const VkspvId *pointer) {
    return vkspv_id(module, vkspv_type_of(module, pointer)->op, 3);
}

// The scalar that a matrix or a vector is made of. Any other type gives itself.
static inline const VkspvId *vkspv_scalar(const VkspvModule *module, const VkspvId *type) {
    if (vkspv_is(type, VKSPV_OP_TYPE_MATRIX))
        type = vkspv_id(module, type->op, 2);
    return vkspv_is(type, VKSPV_OP_TYPE_VECTOR) ? vkspv_id(module, type->op, 2) : type;
}

// Of that scalar: 8, 16, 32 or 64. A bool takes 32.
static inline uint32_t vkspv_bits(const VkspvModule *module, const VkspvId *type) {
    const VkspvId *scalar = vkspv_scalar(module, type);
    bool is_number = vkspv_is(scalar, VKSPV_OP_TYPE_INT) || vkspv_is(scalar, VKSPV_OP_TYPE_FLOAT);
    uint32_t bits = is_number ? vkspv_word(scalar->op, 2) : 32;
    return bits == 8 || bits == 16 || bits == 64 ? bits : 32;
}

static inline uint32_t vkspv_member_count(const VkspvId *type) {
    return vkspv_is(type, VKSPV_OP_TYPE_STRUCT) ? vkspv_length(type->op) - 2 : 0;
}

static inline VkspvMember *vkspv_member(const VkspvModule *module, const VkspvId *type,
                                        uint32_t index) {
    bool exists = index < vkspv_member_count(type);
    return &module->members[exists ? type->op - module->first + 2 + index : 0];
}

// The global variable that this instruction declares, if the entry point uses it. Or else NULL.
static inline const VkspvId *vkspv_used_variable(const VkspvModule *module, VkspvOp op) {
    const VkspvId *variable = vkspv_id(module, op, 2);
    bool is_variable = vkspv_opcode(op) == VKSPV_OP_VARIABLE && variable->op == op;
    return is_variable && variable->is_used ? variable : NULL;
}

// A block with no instance name goes by the name of its type.
static inline const char *vkspv_name(const VkspvModule *module, const VkspvId *variable) {
    const char *name = variable->name;
    if (!name || !name[0])
        name = vkspv_pointee(module, variable)->name;
    return name && name[0] ? name : "unnamed";
}

// A type has its id first. Whatever else starts with a type is a value, and has its id second.
static inline bool vkspv_define(VkspvModule *module, VkspvOp op) {
    bool is_value =
        vkspv_is_type(vkspv_id(module, op, 1)->op) || vkspv_opcode(op) == VKSPV_OP_FUNCTION;
    if (!vkspv_is_type(op) && !is_value)
        return true;
    VkspvId *id = vkspv_id(module, op, vkspv_is_type(op) ? 1 : 2);
    if (id == module->ids || id->op)
        return false;
    id->op = op;
    return true;
}

static inline bool vkspv_split(VkspvModule *module) {
    bool is_in_function = false;
    for (VkspvOp op = module->first; op < module->end; op = vkspv_next(op)) {
        if (vkspv_length(op) == 0 || vkspv_length(op) > (size_t)(module->end - op))
            return false;
        if (!vkspv_define(module, op))
            return false;
        if (vkspv_opcode(op) == VKSPV_OP_FUNCTION && !module->code)
            module->code = op;
        if (vkspv_opcode(op) == VKSPV_OP_FUNCTION || vkspv_opcode(op) == VKSPV_OP_FUNCTION_END)
            is_in_function = vkspv_opcode(op) == VKSPV_OP_FUNCTION;
    }
    return module->code && !is_in_function;
}

static inline void vkspv_decorate(VkspvModule *module, VkspvOp op) {
    VkspvId *id = vkspv_id(module, op, 1);
    uint32_t value = vkspv_word(op, 3);
    switch (vkspv_word(op, 2)) {
    case VKSPV_SPEC_ID:
        id->has_spec_id = true;
        id->spec_id = value;
        break;
    case VKSPV_BINDING:
        id->has_binding = true;
        id->binding = value;
        break;
    case VKSPV_BUILT_IN:
        if (value == VKSPV_BUILT_IN_WORKGROUP_SIZE && !vkspv_is(id, VKSPV_OP_VARIABLE)) {
            module->workgroup_size = id->op;
            id->is_workgroup_size = true;
        }
        break;
    case VKSPV_DESCRIPTOR_SET: id->set = value; break;
    case VKSPV_ARRAY_STRIDE: id->array_stride = value; break;
    case VKSPV_BUFFER_BLOCK: id->is_buffer_block = true; break;
    default: break;
    }
}

static inline void vkspv_decorate_member(VkspvModule *module, VkspvOp op) {
    VkspvMember *member = vkspv_member(module, vkspv_id(module, op, 1), vkspv_word(op, 2));
    switch (vkspv_word(op, 3)) {
    case VKSPV_OFFSET:
        member->has_offset = true;
        member->offset = vkspv_word(op, 4);
        break;
    case VKSPV_MATRIX_STRIDE: member->matrix_stride = vkspv_word(op, 4); break;
    case VKSPV_ROW_MAJOR: member->is_row_major = true; break;
    default: break;
    }
}

// With no name asked for, it takes the only compute function, or else main.
static inline bool vkspv_find_entry(VkspvModule *module, const char *wanted) {
    uint32_t count = 0;
    VkspvOp only = NULL, named = NULL;
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        if (vkspv_opcode(op) != VKSPV_OP_ENTRY_POINT || vkspv_word(op, 1) != VKSPV_MODEL_COMPUTE)
            continue;
        only = count++ == 0 ? op : NULL;
        if (strcmp(vkspv_string(op, 3), wanted ? wanted : "main") == 0)
            named = op;
    }
    VkspvOp chosen = named || wanted ? named : only;
    if (count == 0)
        return vkspv_note(module->problem,
                          "it has no compute shader for Vulkan. For OpenCL C, use clspv");
    if (!chosen)
        return vkspv_note(module->problem, "it has no function %s: name one with ENTRY_POINT",
                          wanted ? wanted : "main");
    module->entry = vkspv_id(module, chosen, 2);
    module->entry_name = vkspv_string(chosen, 3);
    return true;
}

// Call vkspv_close afterwards, whatever the result.
static inline bool vkspv_open(VkspvModule *module, const uint32_t *words, size_t size,
                              const char *entry_point) {
    memset(module, 0, sizeof *module);
    size_t count = size / sizeof *words;
    if (!words || size % sizeof *words || count <= VKSPV_HEADER_WORDS || words[0] != VKSPV_MAGIC ||
        words[3] == 0 || words[3] > VKSPV_MAX_IDS)
        return vkspv_note(module->problem, "it is not a SPIR-V module");
    module->minor_version = (words[1] >> 8) & 0xFF;
    module->id_count = words[3];
    module->first = words + VKSPV_HEADER_WORDS;
    module->end = words + count;
    module->ids = (VkspvId *)calloc(module->id_count, sizeof *module->ids);
    module->members = (VkspvMember *)calloc(count, sizeof *module->members);
    if (!module->ids || !module->members)
        return vkspv_note(module->problem, "there is no memory to read it in");
    if (!vkspv_split(module))
        return vkspv_note(module->problem, "it is cut short, or damaged");

    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        if (vkspv_opcode(op) == VKSPV_OP_NAME)
            vkspv_id(module, op, 1)->name = vkspv_string(op, 2);
        else if (vkspv_opcode(op) == VKSPV_OP_DECORATE)
            vkspv_decorate(module, op);
        else if (vkspv_opcode(op) == VKSPV_OP_MEMBER_DECORATE)
            vkspv_decorate_member(module, op);
    }
    return vkspv_find_entry(module, entry_point);
}

static inline void vkspv_close(VkspvModule *module) {
    free(module->ids);
    free(module->members);
}

#endif
