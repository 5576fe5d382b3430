// Written by vksquare_add_shader. Edit the shader, not this file.
#ifndef VKSQUARE_SHADER_346a0bc2d1108b9fee3274bda6543057
#define VKSQUARE_SHADER_346a0bc2d1108b9fee3274bda6543057
#ifdef KEPT_SHADER
#error "kept.spv.h and another shader both define KEPT_SHADER: give one a NAME in vksquare_add_shader"
#endif
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <vulkan/vulkan.h>

#ifndef VKSQUARE_FACTS // main.c explains these
#define VKSQUARE_FACTS
typedef struct GpuSizes {
    uint32_t workgroup[3];
    uint64_t shared;
    uint64_t push, push_read, push_reach;
    const char *problem;
} GpuSizes;

typedef struct GpuFacts {
    const char *name;
    const char *obstacle;
    const char *const *features;
    int32_t input_count;
    const char *misfit;
    const char *binding_doubt;
    const char *workgroup_doubt;
    GpuSizes (*measure)(const VkSpecializationInfo *constants);
    uint64_t (*whole_entries)(const VkSpecializationInfo *constants, uint32_t binding,
                              uint64_t size);
    const struct GpuInterface *for_kernels;
} GpuFacts;
#endif

#ifndef VKSQUARE_INTERFACE // kernels.h explains these
#define VKSQUARE_INTERFACE
typedef struct GpuBinding {
    VkDescriptorType type;
    bool is_used, is_read, is_written;
} GpuBinding;

typedef struct GpuInterface {
    const GpuBinding *bindings;
    uint32_t binding_count;
    const char *doubled;
    bool takes_workgroup_size;
    uint64_t (*least_size)(const VkSpecializationInfo *constants, uint32_t binding);
    uint64_t (*next_size)(uint32_t binding, uint64_t size);
    size_t (*encode_constant)(uint32_t id, double value, void *bytes);
} GpuInterface;
#endif

#ifndef VKSQUARE_SHADER_HELPERS
#define VKSQUARE_SHADER_HELPERS
static inline uint64_t vksquare_larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t vksquare_smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// The least size, from `size` up, that is `head` bytes and then whole entries.
static inline uint64_t vksquare_fit(uint64_t size, uint64_t head, uint64_t entry) {
    return size <= head ? head : head + (size - head + entry - 1) / entry * entry;
}

// An integer of any width is kept in 64 bits, with zeros above its own.
static inline uint64_t vksquare_cut(uint64_t value, size_t size) {
    return value & (UINT64_MAX >> (64 - 8 * size));
}

// What the host passes for a specialisation constant, or else its default.
static inline uint64_t vksquare_constant(const VkSpecializationInfo *constants, uint32_t id,
                                         uint64_t value) {
    for (uint32_t i = 0; i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        union { uint8_t byte; uint16_t half; uint32_t word; uint64_t wide; } given;
        if (entry->constantID == id) {
            memcpy(&given, (const char *)constants->pData + entry->offset, entry->size);
            switch (entry->size) {
            case 1: return given.byte;
            case 2: return given.half;
            case 4: return given.word;
            default: return given.wide;
            }
        }
    }
    return value;
}

// SPIR-V's arithmetic on constants of `size` bytes, by opcode. x and y are a and b with their signs.
static inline uint64_t vksquare_operate(uint32_t opcode, size_t size, uint64_t a, uint64_t b,
                                        uint64_t c) {
    const uint64_t sign = (uint64_t)1 << (8 * size - 1);
    const int64_t x = (int64_t)((vksquare_cut(a, size) ^ sign) - sign);
    const int64_t y = (int64_t)((vksquare_cut(b, size) ^ sign) - sign);
    const int64_t rest = y == 0 || y == -1 ? 0 : x % y;
    switch (opcode) {
    case 114: return (uint64_t)x;
    case 126: return 0U - a;
    case 128: return a + b;
    case 130: return a - b;
    case 132: return a * b;
    case 134: return b ? a / b : 0;
    case 135: return y == -1 ? 0U - a : (uint64_t)(y ? x / y : 0);
    case 137: return b ? a % b : 0;
    case 138: return (uint64_t)rest;
    case 139: return (uint64_t)(rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest);
    case 164: case 170: return x == y;
    case 165: case 171: return x != y;
    case 166: case 197: return a | b;
    case 167: case 199: return a & b;
    case 168: return !a;
    case 169: return a ? b : c;
    case 172: return a > b;
    case 173: return x > y;
    case 174: return a >= b;
    case 175: return x >= y;
    case 176: return a < b;
    case 177: return x < y;
    case 178: return a <= b;
    case 179: return x <= y;
    case 194: return a >> (b & 63);
    case 195: return (uint64_t)(x >> (b & 63));
    case 196: return a << (b & 63);
    case 198: return a ^ b;
    case 200: return ~a;
    default: return a; // an unsigned conversion, or a part taken out of a vector
    }
}

// Each of these stores a value in `size` bytes and returns that size, or 0 if it cannot hold it.
static inline size_t vksquare_integer(double value, double least, double limit, size_t size,
                                      void *bytes) {
    if (!(value >= least && value < limit))
        return 0;
    const uint64_t wide = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    const uint32_t word = (uint32_t)wide;
    const uint16_t half = (uint16_t)wide;
    const uint8_t byte = (uint8_t)wide;
    const double whole = value < 0 ? (double)(int64_t)value : (double)wide;
    const void *by_size[] = {&byte, &half, &word, NULL, &wide};
    memcpy(bytes, by_size[size / 2], size);
    return whole < value || whole > value ? 0 : size;
}

static inline size_t vksquare_float(double value, size_t size, void *bytes) {
    if (size == sizeof value) {
        memcpy(bytes, &value, size);
        return size;
    }
    const float single = (float)value;
    memcpy(bytes, &single, sizeof single);
    return size == sizeof single ? size : 0;
}
#endif

static const uint32_t kept_spirv[] = {
0x07230203,0x00010300,0x0008000b,0x00000030,0x00000000,0x00020011,0x00000001,0x0006000b,
0x00000001,0x4c534c47,0x6474732e,0x3035342e,0x00000000,0x0003000e,0x00000000,0x00000001,
0x0006000f,0x00000005,0x00000004,0x6e69616d,0x00000000,0x00000009,0x00060010,0x00000004,
0x00000011,0x00000001,0x00000001,0x00000001,0x00030003,0x00000002,0x000001c2,0x00040005,
0x00000004,0x6e69616d,0x00000000,0x00080005,0x00000009,0x475f6c67,0x61626f6c,0x766e496c,
0x7461636f,0x496e6f69,0x00000044,0x00040005,0x0000000e,0x68737550,0x00000000,0x00050006,
0x0000000e,0x00000000,0x6e756f63,0x00000074,0x00030005,0x00000010,0x00000000,0x00040005,
0x0000001b,0x54444957,0x00000048,0x00040005,0x00000021,0x656c6974,0x00000000,0x00040005,
0x00000027,0x7074754f,0x00007475,0x00050006,0x00000027,0x00000000,0x676e656c,0x00736874,
0x00030005,0x00000029,0x00000000,0x00040047,0x00000009,0x0000000b,0x0000001c,0x00050048,
0x0000000e,0x00000000,0x00000023,0x00000000,0x00030047,0x0000000e,0x00000002,0x00040047,
0x0000001b,0x00000001,0x00000001,0x00040047,0x00000026,0x00000006,0x00000004,0x00040048,
0x00000027,0x00000000,0x00000019,0x00050048,0x00000027,0x00000000,0x00000023,0x00000000,
0x00030047,0x00000027,0x00000002,0x00040047,0x00000029,0x00000022,0x00000000,0x00040047,
0x00000029,0x00000021,0x00000000,0x00040047,0x0000002e,0x00000001,0x00000000,0x00040047,
0x0000002f,0x0000000b,0x00000019,0x00020013,0x00000002,0x00030021,0x00000003,0x00000002,
0x00040015,0x00000006,0x00000020,0x00000000,0x00040017,0x00000007,0x00000006,0x00000003,
0x00040020,0x00000008,0x00000001,0x00000007,0x0004003b,0x00000008,0x00000009,0x00000001,
0x0004002b,0x00000006,0x0000000a,0x00000000,0x00040020,0x0000000b,0x00000001,0x00000006,
0x0003001e,0x0000000e,0x00000006,0x00040020,0x0000000f,0x00000009,0x0000000e,0x0004003b,
0x0000000f,0x00000010,0x00000009,0x00040015,0x00000011,0x00000020,0x00000001,0x0004002b,
0x00000011,0x00000012,0x00000000,0x00040020,0x00000013,0x00000009,0x00000006,0x00020014,
0x00000016,0x0004002b,0x00000006,0x0000001a,0x00000003,0x00040032,0x00000006,0x0000001b,
0x00000002,0x00060034,0x00000006,0x0000001c,0x00000084,0x0000001a,0x0000001b,0x0004002b,
0x00000006,0x0000001d,0x00000001,0x00060034,0x00000006,0x0000001e,0x00000080,0x0000001c,
0x0000001d,0x0004001c,0x0000001f,0x00000006,0x0000001e,0x00040020,0x00000020,0x00000004,
0x0000001f,0x0004003b,0x00000020,0x00000021,0x00000004,0x00060034,0x00000006,0x00000022,
0x00000084,0x0000001a,0x0000001b,0x00060034,0x00000006,0x00000023,0x00000080,0x00000022,
0x0000001d,0x00040020,0x00000024,0x00000004,0x00000006,0x0003001d,0x00000026,0x00000006,
0x0003001e,0x00000027,0x00000026,0x00040020,0x00000028,0x0000000c,0x00000027,0x0004003b,
0x00000028,0x00000029,0x0000000c,0x00040020,0x0000002c,0x0000000c,0x00000006,0x00040032,
0x00000006,0x0000002e,0x00000001,0x00060033,0x00000007,0x0000002f,0x0000002e,0x0000001d,
0x0000001d,0x00050036,0x00000002,0x00000004,0x00000000,0x00000003,0x000200f8,0x00000005,
0x00050041,0x0000000b,0x0000000c,0x00000009,0x0000000a,0x0004003d,0x00000006,0x0000000d,
0x0000000c,0x00050041,0x00000013,0x00000014,0x00000010,0x00000012,0x0004003d,0x00000006,
0x00000015,0x00000014,0x000500b0,0x00000016,0x00000017,0x0000000d,0x00000015,0x000300f7,
0x00000019,0x00000000,0x000400fa,0x00000017,0x00000018,0x00000019,0x000200f8,0x00000018,
0x00050041,0x00000024,0x00000025,0x00000021,0x00000012,0x0003003e,0x00000025,0x00000023,
0x00050041,0x00000024,0x0000002a,0x00000021,0x00000012,0x0004003d,0x00000006,0x0000002b,
0x0000002a,0x00060041,0x0000002c,0x0000002d,0x00000029,0x00000012,0x00000012,0x0003003e,
0x0000002d,0x0000002b,0x000200f9,0x00000019,0x000200f8,0x00000019,0x000100fd,0x00010038,

};

static inline void vksquare_kept_evaluate(const VkSpecializationInfo *constants, uint64_t *n) {
    (void)constants, (void)n;
    n[0] = vksquare_constant(constants, 1U, 0x00000002U);
    n[1] = vksquare_cut(vksquare_operate(132, 4, 0x00000003U, n[0], 0), 4);
    n[2] = vksquare_cut(vksquare_operate(128, 4, n[1], 0x00000001U, 0), 4);
    n[3] = (n[2] - 1) * 4 + 4;
    n[4] = 4 * n[2];
    n[5] = vksquare_cut(vksquare_operate(132, 4, 0x00000003U, n[0], 0), 4);
    n[6] = vksquare_cut(vksquare_operate(128, 4, n[5], 0x00000001U, 0), 4);
    n[7] = vksquare_constant(constants, 0U, 0x00000001U);
    n[8] = 0 + n[4];
}

static inline GpuSizes vksquare_kept_measure(const VkSpecializationInfo *constants) {
    uint64_t n[9 + 1];
    vksquare_kept_evaluate(constants, n);
    GpuSizes sizes = {
        {(uint32_t)n[7], (uint32_t)0x00000001U, (uint32_t)0x00000001U},
        n[8], 4, 4, 0, NULL};
    if (!sizes.workgroup[0] || !sizes.workgroup[1] || !sizes.workgroup[2])
        sizes.problem = "a workgroup must be at least 1 invocation along each axis";
    if (!sizes.problem && n[2] - 1 >= INT32_MAX)
        sizes.problem = "an array whose length comes from constant 1 has a length of 0, or less";
    return sizes;
}

static inline uint64_t vksquare_kept_least_size(const VkSpecializationInfo *constants, uint32_t binding) {
    uint64_t n[9 + 1];
    vksquare_kept_evaluate(constants, n);
    (void)binding;
    if (binding == 0)
        return 0;
    return 0;
}

static inline uint64_t vksquare_kept_whole_entries(const VkSpecializationInfo *constants, uint32_t binding,
                                              uint64_t size) {
    size = vksquare_larger(size, vksquare_kept_least_size(constants, binding));
    if (binding == 0)
        return vksquare_fit(size, 0, 4);
    return size;
}

static inline uint64_t vksquare_kept_next_size(uint32_t binding, uint64_t size) {
    (void)binding;
    if (binding == 0)
        return vksquare_fit(size, 0, 4);
    return size;
}

static inline size_t vksquare_kept_encode_constant(uint32_t id, double value, void *bytes) {
    (void)id, (void)value, (void)bytes;
    if (id == 1)
        return vksquare_integer(value, 0, 4 * 1073741824.0, 4, bytes);
    if (id == 0)
        return vksquare_integer(value, 0, 4 * 1073741824.0, 4, bytes);
    return 0;
}

static const GpuBinding vksquare_kept_bindings[] = {
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, true, false, true},
    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, false, false, false},
};
static const GpuInterface vksquare_kept_interface = {
    vksquare_kept_bindings, 1, NULL, true,
    vksquare_kept_least_size, vksquare_kept_next_size, vksquare_kept_encode_constant};
static const char *const vksquare_kept_features[] = {NULL};
static const GpuFacts vksquare_kept_facts = {
    .name = "kept.comp",
    .obstacle = NULL,
    .features = vksquare_kept_features,
    .input_count = 0,
    .misfit = "the shader uses binding 0 (Output, written). The output must be binding input_count. Write to a second buffer, or use kernels.h to work in place",
    .binding_doubt = NULL,
    .workgroup_doubt = NULL,
    .measure = vksquare_kept_measure,
    .whole_entries = vksquare_kept_whole_entries,
    .for_kernels = &vksquare_kept_interface,
};

#define KEPT_SHADER { \
    .spirv = kept_spirv, \
    .spirv_size = sizeof kept_spirv, \
    .entry_point = "main", \
    .workgroup_size = 128, \
    .elements_per_invocation = 1, \
    .facts = &vksquare_kept_facts, \
}
#endif
