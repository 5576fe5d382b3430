// The numbers of the SPIR-V specification that the reader uses. They never change.

enum {
    VKSPV_MAGIC = 0x07230203, // a module's first word. Its version and the bound on its ids follow
    VKSPV_HEADER_WORDS = 5,
    VKSPV_MAX_BOUND = 0x3FFFFF,
    VKSPV_MODEL_GL_COMPUTE = 5,
    VKSPV_MODE_LOCAL_SIZE = 17,
    VKSPV_MODE_LOCAL_SIZE_ID = 38,
    VKSPV_BUILT_IN_WORKGROUP_SIZE = 25,
};

// Storage classes: where a variable lives.
enum {
    VKSPV_IN_UNIFORM_CONSTANT = 0,
    VKSPV_IN_UNIFORM = 2,
    VKSPV_IN_WORKGROUP = 4,
    VKSPV_IN_PUSH_CONSTANT = 9,
    VKSPV_IN_STORAGE_BUFFER = 12,
};

// Decorations: notes that are attached to an id, or to a member of a struct.
enum {
    VKSPV_SPEC_ID = 1,
    VKSPV_BUFFER_BLOCK = 3,
    VKSPV_ROW_MAJOR = 4,
    VKSPV_ARRAY_STRIDE = 6,
    VKSPV_MATRIX_STRIDE = 7,
    VKSPV_BUILT_IN = 11,
    VKSPV_BINDING = 33,
    VKSPV_DESCRIPTOR_SET = 34,
    VKSPV_OFFSET = 35,
};

// Opcodes, as the specification names them: VKSPV_OP_I_ADD is OpIAdd. Where only two of a family
// are here, they are its first and its last.
enum {
    VKSPV_OP_NAME = 5,
    VKSPV_OP_EXTENSION = 10,
    VKSPV_OP_EXT_INST_IMPORT = 11,
    VKSPV_OP_EXT_INST = 12,
    VKSPV_OP_ENTRY_POINT = 15,
    VKSPV_OP_EXECUTION_MODE = 16,
    VKSPV_OP_CAPABILITY = 17,
    VKSPV_OP_TYPE_VOID = 19,
    VKSPV_OP_TYPE_BOOL = 20,
    VKSPV_OP_TYPE_INT = 21,
    VKSPV_OP_TYPE_FLOAT = 22,
    VKSPV_OP_TYPE_VECTOR = 23,
    VKSPV_OP_TYPE_MATRIX = 24,
    VKSPV_OP_TYPE_IMAGE = 25,
    VKSPV_OP_TYPE_SAMPLED_IMAGE = 27,
    VKSPV_OP_TYPE_ARRAY = 28,
    VKSPV_OP_TYPE_RUNTIME_ARRAY = 29,
    VKSPV_OP_TYPE_STRUCT = 30,
    VKSPV_OP_TYPE_FUNCTION = 33,
    VKSPV_OP_CONSTANT_TRUE = 41,
    VKSPV_OP_CONSTANT_COMPOSITE = 44,
    VKSPV_OP_SPEC_CONSTANT_TRUE = 48,
    VKSPV_OP_SPEC_CONSTANT_COMPOSITE = 51,
    VKSPV_OP_SPEC_CONSTANT_OP = 52,
    VKSPV_OP_FUNCTION = 54,
    VKSPV_OP_FUNCTION_END = 56,
    VKSPV_OP_FUNCTION_CALL = 57,
    VKSPV_OP_VARIABLE = 59,
    VKSPV_OP_IMAGE_TEXEL_POINTER = 60,
    VKSPV_OP_LOAD = 61,
    VKSPV_OP_STORE = 62,
    VKSPV_OP_COPY_MEMORY = 63,
    VKSPV_OP_ACCESS_CHAIN = 65,
    VKSPV_OP_PTR_ACCESS_CHAIN = 67,
    VKSPV_OP_ARRAY_LENGTH = 68,
    VKSPV_OP_DECORATE = 71,
    VKSPV_OP_MEMBER_DECORATE = 72,
    VKSPV_OP_DECORATION_GROUP = 73,
    VKSPV_OP_VECTOR_SHUFFLE = 79,
    VKSPV_OP_COMPOSITE_CONSTRUCT = 80,
    VKSPV_OP_COMPOSITE_EXTRACT = 81,
    VKSPV_OP_COPY_OBJECT = 83,
    VKSPV_OP_U_CONVERT = 113,
    VKSPV_OP_S_CONVERT = 114,
    VKSPV_OP_S_NEGATE = 126,
    VKSPV_OP_I_ADD = 128,
    VKSPV_OP_I_SUB = 130,
    VKSPV_OP_I_MUL = 132,
    VKSPV_OP_U_DIV = 134,
    VKSPV_OP_S_DIV = 135,
    VKSPV_OP_U_MOD = 137,
    VKSPV_OP_S_REM = 138,
    VKSPV_OP_S_MOD = 139,
    VKSPV_OP_LOGICAL_EQUAL = 164,
    VKSPV_OP_LOGICAL_NOT_EQUAL = 165,
    VKSPV_OP_LOGICAL_OR = 166,
    VKSPV_OP_LOGICAL_AND = 167,
    VKSPV_OP_LOGICAL_NOT = 168,
    VKSPV_OP_SELECT = 169,
    VKSPV_OP_I_EQUAL = 170,
    VKSPV_OP_I_NOT_EQUAL = 171,
    VKSPV_OP_U_GREATER_THAN = 172,
    VKSPV_OP_S_GREATER_THAN = 173,
    VKSPV_OP_U_GREATER_THAN_EQUAL = 174,
    VKSPV_OP_S_GREATER_THAN_EQUAL = 175,
    VKSPV_OP_U_LESS_THAN = 176,
    VKSPV_OP_S_LESS_THAN = 177,
    VKSPV_OP_U_LESS_THAN_EQUAL = 178,
    VKSPV_OP_S_LESS_THAN_EQUAL = 179,
    VKSPV_OP_SHIFT_RIGHT_LOGICAL = 194,
    VKSPV_OP_SHIFT_RIGHT_ARITHMETIC = 195,
    VKSPV_OP_SHIFT_LEFT_LOGICAL = 196,
    VKSPV_OP_BITWISE_OR = 197,
    VKSPV_OP_BITWISE_XOR = 198,
    VKSPV_OP_BITWISE_AND = 199,
    VKSPV_OP_NOT = 200,
    VKSPV_OP_BIT_FIELD_INSERT = 201,
    VKSPV_OP_BIT_COUNT = 205,
    VKSPV_OP_ATOMIC_LOAD = 227,
    VKSPV_OP_ATOMIC_STORE = 228,
    VKSPV_OP_ATOMIC_EXCHANGE = 229,
    VKSPV_OP_ATOMIC_I_ADD = 234,
    VKSPV_OP_ATOMIC_XOR = 242,
    VKSPV_OP_PHI = 245,
    VKSPV_OP_RETURN_VALUE = 254,
    VKSPV_OP_EXECUTION_MODE_ID = 331,
    VKSPV_OP_GROUP_NON_UNIFORM_ELECT = 333,
    VKSPV_OP_GROUP_NON_UNIFORM_ALL_EQUAL = 336,
    VKSPV_OP_GROUP_NON_UNIFORM_BROADCAST = 337,
    VKSPV_OP_GROUP_NON_UNIFORM_QUAD_BROADCAST = 365,
    VKSPV_OP_GROUP_NON_UNIFORM_QUAD_SWAP = 366,
    VKSPV_OP_PTR_EQUAL = 401,
    VKSPV_OP_PTR_NOT_EQUAL = 402,
    VKSPV_OP_PTR_DIFF = 403,
    VKSPV_OP_ATOMIC_F_MIN_EXT = 5614,
    VKSPV_OP_ATOMIC_F_MAX_EXT = 5615,
    VKSPV_OP_ATOMIC_F_ADD_EXT = 6035,
};

// A capability is a part of SPIR-V that a module declares it will use.
typedef struct VkspvCapability {
    uint32_t number;
    const char *name;
} VkspvCapability;

// clang-format off
// Every Vulkan 1.1 device has these.
static const VkspvCapability VKSPV_BASIC_CAPABILITIES[] = {
    {0, "Matrix"}, {1, "Shader"}, {40, "InputAttachment"}, {43, "Sampled1D"}, {44, "Image1D"},
    {46, "SampledBuffer"}, {47, "ImageBuffer"}, {49, "StorageImageExtendedFormats"},
    {50, "ImageQuery"}, {51, "DerivativeControl"}, {4437, "DeviceGroup"},
    {0, NULL}};

// Each of these needs a feature of the same name to be on. Nearly all that are left out come with
// an extension, by whose name they are refused.
static const VkspvCapability VKSPV_OPTIONAL_CAPABILITIES[] = {
    {5, "Linkage"}, {9, "Float16"}, {10, "Float64"}, {11, "Int64"}, {12, "Int64Atomics"},
    {22, "Int16"}, {25, "ImageGatherExtended"}, {27, "StorageImageMultisample"},
    {28, "UniformBufferArrayDynamicIndexing"}, {29, "SampledImageArrayDynamicIndexing"},
    {30, "StorageBufferArrayDynamicIndexing"}, {31, "StorageImageArrayDynamicIndexing"},
    {34, "ImageCubeArray"}, {39, "Int8"}, {41, "SparseResidency"}, {42, "MinLod"},
    {45, "SampledCubeArray"}, {48, "ImageMSArray"}, {55, "StorageImageReadWithoutFormat"},
    {56, "StorageImageWriteWithoutFormat"}, {61, "GroupNonUniform"}, {62, "GroupNonUniformVote"},
    {63, "GroupNonUniformArithmetic"}, {64, "GroupNonUniformBallot"},
    {65, "GroupNonUniformShuffle"}, {66, "GroupNonUniformShuffleRelative"},
    {67, "GroupNonUniformClustered"}, {68, "GroupNonUniformQuad"},
    {4433, "StorageBuffer16BitAccess"}, {4434, "UniformAndStorageBuffer16BitAccess"},
    {4435, "StoragePushConstant16"}, {4441, "VariablePointersStorageBuffer"},
    {4442, "VariablePointers"}, {4448, "StorageBuffer8BitAccess"},
    {4449, "UniformAndStorageBuffer8BitAccess"}, {4450, "StoragePushConstant8"},
    {4464, "DenormPreserve"}, {4465, "DenormFlushToZero"}, {4466, "SignedZeroInfNanPreserve"},
    {4467, "RoundingModeRTE"}, {4468, "RoundingModeRTZ"}, {5301, "ShaderNonUniform"},
    {5302, "RuntimeDescriptorArray"}, {5345, "VulkanMemoryModel"},
    {5346, "VulkanMemoryModelDeviceScope"}, {5347, "PhysicalStorageBufferAddresses"},
    {5612, "AtomicFloat32MinMaxEXT"}, {5613, "AtomicFloat64MinMaxEXT"},
    {5616, "AtomicFloat16MinMaxEXT"}, {6016, "DotProductInputAll"}, {6017, "DotProductInput4x8Bit"},
    {6018, "DotProductInput4x8BitPacked"}, {6019, "DotProduct"}, {6033, "AtomicFloat32AddEXT"},
    {6034, "AtomicFloat64AddEXT"}, {6095, "AtomicFloat16AddEXT"},
    {0, NULL}};
// clang-format on
