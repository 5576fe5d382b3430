// Reads a shader's workgroup size. After a header, SPIR-V is a list of instructions; the first word
// of each holds its length and its opcode.

#include "strict.h"

enum { HEADER_WORDS = 5 };
enum {
    OP_EXECUTION_MODE = 16,
    OP_CONSTANT = 43,
    OP_CONSTANT_COMPOSITE = 44,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_CONSTANT_COMPOSITE = 51,
    OP_DECORATE = 71,
    OP_EXECUTION_MODE_ID = 331
};
enum { SPEC_ID = 1, BUILT_IN = 11, LOCAL_SIZE = 17, WORKGROUP_SIZE = 25, LOCAL_SIZE_ID = 38 };
static const uint32_t ANY = UINT32_MAX;

typedef struct Code {
    const uint32_t *words;
    size_t count;
} Code;

// The operands of the first instruction with this opcode whose first three match, or NULL.
static const uint32_t *find(Code code, uint32_t opcode, uint32_t a, uint32_t b, uint32_t c) {
    for (size_t i = HEADER_WORDS; i + 3 < code.count && code.words[i] >> 16;
         i += code.words[i] >> 16) {
        const uint32_t *operands = &code.words[i + 1];
        if ((code.words[i] & 0xFFFF) == opcode && (a == ANY || operands[0] == a) &&
            (b == ANY || operands[1] == b) && (c == ANY || operands[2] == c))
            return operands;
    }
    return NULL;
}

static uint32_t constant_value(Code code, uint32_t id, const VkSpecializationInfo *constants) {
    const uint32_t *constant = find(code, OP_CONSTANT, ANY, id, ANY);
    if (!constant)
        constant = find(code, OP_SPEC_CONSTANT, ANY, id, ANY);
    uint32_t value = constant ? constant[2] : 1;
    const uint32_t *spec_id = find(code, OP_DECORATE, id, SPEC_ID, ANY);
    for (uint32_t i = 0; spec_id && constants && i < constants->mapEntryCount; i++) {
        VkSpecializationMapEntry entry = constants->pMapEntries[i];
        if (entry.constantID == spec_id[2] && entry.size == sizeof value)
            memcpy(&value, (const char *)constants->pData + entry.offset, sizeof value);
    }
    return value;
}

// A constant marked WorkgroupSize overrides the execution mode.
void find_workgroup_size(const uint32_t *words, size_t count, const VkSpecializationInfo *constants,
                         uint32_t size[3]) {
    Code code = {words, count};
    const uint32_t *literal = find(code, OP_EXECUTION_MODE, ANY, LOCAL_SIZE, ANY);
    const uint32_t *ids = find(code, OP_EXECUTION_MODE_ID, ANY, LOCAL_SIZE_ID, ANY);
    const uint32_t *marked = find(code, OP_DECORATE, ANY, BUILT_IN, WORKGROUP_SIZE);
    if (marked) {
        ids = find(code, OP_SPEC_CONSTANT_COMPOSITE, ANY, marked[0], ANY);
        if (!ids)
            ids = find(code, OP_CONSTANT_COMPOSITE, ANY, marked[0], ANY);
    }
    for (uint32_t axis = 0; axis < 3 && (ids || literal); axis++)
        size[axis] = ids ? constant_value(code, ids[2 + axis], constants) : literal[2 + axis];
}
