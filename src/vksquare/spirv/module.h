// A module while it is being read, and the safe ways to look into it.
//
// After a header, SPIR-V is a list of instructions: first the declarations, then the functions.
// Each type, constant, variable, function and value has a number, its id, by which others name it.
//
// The module may be junk, and three things keep every step safe. vkspv_word gives 0 for an operand
// that is not there. vkspv_id gives a blank for an id that nothing defines. And no step recurses or
// searches from inside a pass, so a type that holds itself cannot hang it.

enum { VKSPV_TEXT = 1024 };      // the room for a message
typedef const uint32_t *VkspvOp; // an instruction: its first word has its length and its opcode

// Something optional that we switch on where a device has it. A row with no name ends a table.
typedef struct VkspvFeature {
    const char *name;
    uint32_t is_on;
} VkspvFeature;

// One member of a struct.
typedef struct VkspvMember {
    const struct VkspvId *type;
    uint32_t index, offset, matrix_stride;
    bool is_row_major;
} VkspvMember;

// Whatever is known of one id. Each group of fields is filled in by the file that it names.
typedef struct VkspvId {
    // open.h
    VkspvOp op; // the instruction that defines it, or NULL for the blank
    const char *name;
    VkspvMember *members;
    uint32_t member_count, spec_id, set, binding, array_stride;
    bool has_spec_id, has_binding, is_buffer_block, is_workgroup_size;

    // uses.h
    struct VkspvId *root;        // the global variable that a pointer leads into
    struct VkspvId *next_called; // the list of functions that the entry point reaches
    bool is_used, is_written;    // by the code of those functions
    bool is_added_to;            // by an atomic there
    bool is_listed;              // by the entry point, from SPIR-V 1.4 on

    // constants.h
    bool is_known;
    uint64_t lanes[4];            // the value: one lane for a scalar, and more for a vector
    const struct VkspvId *origin; // a specialization constant that it depends on; for types too

    // sizes.h
    uint64_t extent;     // its bytes in a buffer, up to the end of its data
    uint64_t last_entry; // where an array's very last entry starts
    uint64_t shared;     // its bytes in shared memory, which are at most those of std430
    uint32_t align;
    VkspvOp innermost; // what an array holds, however many arrays deep. Otherwise the type itself
    bool has_unknown_length;

    // packing.h
    bool breaks_std430, breaks_std140;
    uint32_t straddles; // bit k is set if a vector in it straddles when it starts at byte k of 16

    // copies.h
    uint32_t copied; // how many of an array's entries are copied one by one
} VkspvId;

typedef struct VkspvModule {
    VkspvOp first, code, end; // the declarations run from `first` to `code`, the first function
    uint32_t minor_version;
    const VkspvFeature *features;

    // Ids are kept in the order of their definitions, as their numbers may be few and far between.
    VkspvId *ids, *locals, *ids_end; // the blank, then the declared, then those from `code` on
    uint32_t *places, bound;         // for each number below the bound, its place in `ids`
    VkspvMember *members;            // one for each word, as every member takes a word

    VkspvOp entry; // the chosen entry point
    uint32_t entry_count;
    bool has_variable_pointers;
    VkspvOp workgroup_size;     // the constant that is marked as that built-in, or NULL
    char need[VKSPV_TEXT];      // the first thing that it needs and cannot have
    char problem[VKSPV_TEXT];   // the first thing that is wrong with it, or with its constants
    char label[VKSPV_TEXT / 4]; // the text that vkspv_name returned last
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

static inline bool vkspv_is_among(VkspvOp op, uint32_t first_opcode, uint32_t last_opcode) {
    return vkspv_opcode(op) >= first_opcode && vkspv_opcode(op) <= last_opcode;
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

// What an operand names.
static inline VkspvId *vkspv_id(const VkspvModule *module, VkspvOp op, uint32_t index) {
    uint32_t number = vkspv_word(op, index);
    return &module->ids[number < module->bound ? module->places[number] : 0];
}

static inline bool vkspv_is_op(const VkspvId *id, uint32_t opcode) {
    return vkspv_opcode(id->op) == opcode;
}

static inline bool vkspv_is_type(VkspvOp op) {
    return vkspv_is_among(op, VKSPV_OP_TYPE_VOID, VKSPV_OP_TYPE_FUNCTION);
}

static inline bool vkspv_is_constant(VkspvOp op) {
    return vkspv_is_among(op, VKSPV_OP_CONSTANT_TRUE, VKSPV_OP_SPEC_CONSTANT_OP);
}

static inline bool vkspv_is_array(const VkspvId *type) {
    return vkspv_is_op(type, VKSPV_OP_TYPE_ARRAY) || vkspv_is_op(type, VKSPV_OP_TYPE_RUNTIME_ARRAY);
}

static inline bool vkspv_is_variable_in(const VkspvId *id, uint32_t storage_class) {
    return vkspv_is_op(id, VKSPV_OP_VARIABLE) && vkspv_word(id->op, 3) == storage_class;
}

static inline VkspvId *vkspv_type_of(const VkspvModule *module, const VkspvId *value) {
    return vkspv_id(module, value->op, 1);
}

// The type that a pointer points to. A variable is a pointer too.
static inline VkspvId *vkspv_pointee(const VkspvModule *module, const VkspvId *pointer) {
    return vkspv_id(module, vkspv_type_of(module, pointer)->op, 3);
}

// The scalar that a matrix or a vector is made of. Any other type gives itself.
static inline VkspvOp vkspv_scalar(const VkspvModule *module, VkspvOp type) {
    if (vkspv_opcode(type) == VKSPV_OP_TYPE_MATRIX)
        type = vkspv_id(module, type, 2)->op;
    return vkspv_opcode(type) == VKSPV_OP_TYPE_VECTOR ? vkspv_id(module, type, 2)->op : type;
}

// The width of that scalar: 8, 16, 32 or 64. A bool takes 32.
static inline uint32_t vkspv_bits(const VkspvModule *module, VkspvOp type) {
    VkspvOp scalar = vkspv_scalar(module, type);
    bool is_number = vkspv_is_among(scalar, VKSPV_OP_TYPE_INT, VKSPV_OP_TYPE_FLOAT);
    uint32_t bits = is_number ? vkspv_word(scalar, 2) : 32;
    return bits == 8 || bits == 16 || bits == 64 ? bits : 32;
}

static inline uint32_t vkspv_bits_of(const VkspvModule *module, const VkspvId *value) {
    return vkspv_bits(module, vkspv_type_of(module, value)->op);
}

// For messages. A block with no instance name goes by the name of its type. An optimiser strips
// both, and then only the binding tells one variable from another.
static inline const char *vkspv_name(VkspvModule *module, const VkspvId *variable) {
    const char *name = variable->name;
    if (!name || !name[0])
        name = vkspv_pointee(module, variable)->name;
    if (!name || !name[0])
        name = "a nameless variable";
    snprintf(module->label, sizeof module->label, "%.200s at binding %u", name, variable->binding);
    return variable->has_binding ? module->label : name;
}
