// Reads what a shader's workgroup needs. After a header, SPIR-V is a list of instructions; the
// first word of each holds its length and its opcode.

#include "strict.h"

enum { HEADER_WORDS = 5 };
enum {
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_MATRIX = 24,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT = 43,
    OP_CONSTANT_COMPOSITE = 44,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_CONSTANT_COMPOSITE = 51,
    OP_VARIABLE = 59,
    OP_ARRAY_LENGTH = 68,
    OP_DECORATE = 71,
    OP_EXECUTION_MODE_ID = 331
};
enum { SPEC_ID = 1, BLOCK = 2, BUILT_IN = 11 };              // decorations
enum { LOCAL_SIZE = 17, LOCAL_SIZE_ID = 38 };                // execution modes
enum { WORKGROUP = 4, GL_COMPUTE = 5, WORKGROUP_SIZE = 25 }; // a storage class, a model, a built-in
static const uint32_t ANY = UINT32_MAX;

typedef struct Code {
    const uint32_t *first, *end;
    const VkSpecializationInfo *constants;
} Code;

static uint32_t count_operands(const uint32_t *operands) {
    return (operands[-1] >> 16) - 1;
}

// The operands of the first instruction with this opcode whose first three match, or NULL.
static const uint32_t *find(Code code, uint32_t opcode, uint32_t a, uint32_t b, uint32_t c) {
    for (const uint32_t *word = code.first; code.end - word > 3 && *word >> 16; word += *word >> 16)
        if ((*word & 0xFFFF) == opcode && (a == ANY || word[1] == a) &&
            (b == ANY || word[2] == b) && (c == ANY || word[3] == c))
            return word + 1;
    return NULL;
}

static Code after(Code code, const uint32_t *operands) {
    code.first = operands + count_operands(operands);
    return code;
}

// An expression on specialization constants counts as 1, the least that a size can be.
static uint32_t constant_value(Code code, uint32_t id) {
    const uint32_t *constant = find(code, OP_CONSTANT, ANY, id, ANY);
    if (!constant)
        constant = find(code, OP_SPEC_CONSTANT, ANY, id, ANY);
    uint32_t value = constant ? constant[2] : 1;
    const uint32_t *spec_id = find(code, OP_DECORATE, id, SPEC_ID, ANY);
    for (uint32_t i = 0; spec_id && code.constants && i < code.constants->mapEntryCount; i++) {
        VkSpecializationMapEntry entry = code.constants->pMapEntries[i];
        if (entry.constantID == spec_id[2]) {
            value = 1;
            if (entry.size == sizeof value)
                memcpy(&value, (const char *)code.constants->pData + entry.offset, sizeof value);
        }
    }
    return value;
}

// Without padding, which a driver is free to leave out.
static uint64_t size_of(Code code, uint32_t id) {
    const uint32_t opcodes[] = {OP_TYPE_BOOL,   OP_TYPE_INT,   OP_TYPE_FLOAT, OP_TYPE_VECTOR,
                                OP_TYPE_MATRIX, OP_TYPE_ARRAY, OP_TYPE_STRUCT};
    const uint32_t *type = NULL;
    for (size_t i = 0; !type && i < COUNT(opcodes); i++)
        type = find(code, opcodes[i], id, ANY, ANY);
    if (!type)
        return 0;
    switch (type[-1] & 0xFFFF) {
    case OP_TYPE_BOOL: return 4;
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT: return type[1] / 8;
    case OP_TYPE_VECTOR:
    case OP_TYPE_MATRIX: return size_of(code, type[1]) * type[2];
    case OP_TYPE_ARRAY: return size_of(code, type[1]) * constant_value(code, type[2]);
    default: break;
    }
    uint64_t sum = 0;
    for (uint32_t member = 1; member < count_operands(type); member++)
        sum += size_of(code, type[member]);
    return sum;
}

// A variable counts even if it is unused. Those that are blocks overlap, so the largest counts.
static uint64_t shared_bytes(Code code) {
    uint64_t sum = 0, largest_block = 0;
    for (const uint32_t *variable = find(code, OP_VARIABLE, ANY, ANY, WORKGROUP); variable;
         variable = find(after(code, variable), OP_VARIABLE, ANY, ANY, WORKGROUP)) {
        const uint32_t *pointer = find(code, OP_TYPE_POINTER, variable[0], ANY, ANY);
        if (!pointer)
            continue;
        uint64_t size = size_of(code, pointer[2]);
        if (!find(code, OP_DECORATE, pointer[2], BLOCK, ANY))
            sum += size;
        else if (size > largest_block)
            largest_block = size;
    }
    return sum + largest_block;
}

static uint32_t entry_point(Code code, const char *name) {
    const uint32_t *entry = find(code, OP_ENTRY_POINT, GL_COMPUTE, ANY, ANY);
    while (entry && strcmp((const char *)&entry[2], name) != 0)
        entry = find(after(code, entry), OP_ENTRY_POINT, GL_COMPUTE, ANY, ANY);
    return entry ? entry[1] : 0;
}

bool takes_array_length(const uint32_t *words, size_t count) {
    Code code = {words + HEADER_WORDS, words + count, NULL};
    return find(code, OP_ARRAY_LENGTH, ANY, ANY, ANY) != NULL;
}

Workgroup find_workgroup(const uint32_t *words, size_t count,
                         const VkPipelineShaderStageCreateInfo *stage) {
    Code code = {words + HEADER_WORDS, words + count, stage->pSpecializationInfo};
    uint32_t entry = entry_point(code, stage->pName);
    const uint32_t *literal = find(code, OP_EXECUTION_MODE, entry, LOCAL_SIZE, ANY);
    const uint32_t *ids = find(code, OP_EXECUTION_MODE_ID, entry, LOCAL_SIZE_ID, ANY);
    // A constant marked WorkgroupSize overrides the execution mode.
    const uint32_t *marked = find(code, OP_DECORATE, ANY, BUILT_IN, WORKGROUP_SIZE);
    if (marked) {
        ids = find(code, OP_SPEC_CONSTANT_COMPOSITE, ANY, marked[0], ANY);
        if (!ids)
            ids = find(code, OP_CONSTANT_COMPOSITE, ANY, marked[0], ANY);
    }
    Workgroup group = {{1, 1, 1}, 0};
    for (uint32_t axis = 0; axis < 3 && (ids || literal); axis++)
        group.size[axis] = ids ? constant_value(code, ids[2 + axis]) : literal[2 + axis];

    // With several entry points, a variable may belong to another.
    const uint32_t *first = find(code, OP_ENTRY_POINT, ANY, ANY, ANY);
    if (first && !find(after(code, first), OP_ENTRY_POINT, ANY, ANY, ANY))
        group.shared_bytes = shared_bytes(code);
    return group;
}
