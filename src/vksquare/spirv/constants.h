// The value of every constant, once the caller's specialization constants are filled in.

// The caller gives up to this many constants, and we may add one for each axis of the workgroup.
enum { VKSPV_MAX_CONSTANTS = 64, VKSPV_MAX_SETTINGS = VKSPV_MAX_CONSTANTS + 3 };

// A specialization constant that is given, and then its bytes as the driver takes them.
typedef struct VkspvSetting {
    uint32_t id;
    double value;
    uint32_t size; // 0 until the module is found to have it
    bool is_float;
    union {
        uint8_t byte;
        uint16_t half;
        uint32_t word;
        uint64_t wide;
        float single;
        double real;
    } as;
} VkspvSetting;

typedef struct VkspvSettingList {
    VkspvSetting list[VKSPV_MAX_SETTINGS];
    uint32_t count;
} VkspvSettingList;

static inline VkspvSetting *vkspv_find_setting(VkspvSettingList *settings, uint32_t id) {
    for (uint32_t i = 0; settings && i < settings->count; i++)
        if (settings->list[i].id == id)
            return &settings->list[i];
    return NULL;
}

// The range comes first, as C leaves it undefined to convert a double that is outside it.
static inline bool vkspv_integer_fits(const VkspvId *type, uint32_t bits, double value) {
    double half_range = (double)((uint64_t)1 << (bits - 1));
    double least = vkspv_word(type->op, 3) ? -half_range : 0; // that word says if it is signed
    double limit = vkspv_is_op(type, VKSPV_OP_TYPE_BOOL) ? 2 : least + 2 * half_range;
    if (!(value >= least && value < limit))
        return false;
    double whole = (double)(int64_t)value;
    return !(whole < value || whole > value);
}

static inline void vkspv_set_integer(VkspvModule *module, VkspvId *constant,
                                     VkspvSetting *setting) {
    uint32_t bits = vkspv_bits_of(module, constant);
    double value = setting->value;
    if (bits == 64 && (value >= 0x1p53 || value <= -0x1p53)) { // it may have been rounded already
        vkspv_note(module->problem,
                   "constant %u is 2^53 or more from zero, where a double drops digits. Pass it as "
                   "a push constant, or as two halves",
                   setting->id);
    } else if (!vkspv_integer_fits(vkspv_type_of(module, constant), bits, value)) {
        vkspv_note(module->problem, "the type of constant %u cannot hold %.15g", setting->id,
                   value);
    } else {
        uint64_t wide = (uint64_t)(int64_t)value;
        constant->lanes[0] = vkspv_cut(wide, bits);
        switch (bits) {
        case 8: setting->as.byte = (uint8_t)wide; break;
        case 16: setting->as.half = (uint16_t)wide; break;
        case 32: setting->as.word = (uint32_t)wide; break;
        default: setting->as.wide = wide; break;
        }
    }
}

// Several constants may have one id, as local_size_x_id and a constant_id can. All get the same
// bytes. No size can depend on a float, so the lanes of one are left as they are.
static inline void vkspv_apply_setting(VkspvModule *module, VkspvId *constant,
                                       VkspvSetting *setting) {
    uint32_t size = vkspv_bits_of(module, constant) / 8;
    bool is_float = vkspv_is_op(vkspv_type_of(module, constant), VKSPV_OP_TYPE_FLOAT);
    if (setting->size != 0 && (setting->size != size || setting->is_float != is_float))
        vkspv_note(module->problem, "constant %u is declared with two types: give each its own id",
                   setting->id);
    setting->size = size;
    setting->is_float = is_float;
    if (!is_float)
        vkspv_set_integer(module, constant, setting);
    else if (size == 8)
        setting->as.real = setting->value;
    else if (size == 4)
        setting->as.single = (float)setting->value;
    else
        vkspv_note(module->problem,
                   "constant %u is a 16-bit float, which cannot be given: make it a float",
                   setting->id);
}

// A number has its value in word 3, and in word 4 too if it is wide. False and null have no words.
static inline void vkspv_read_scalar(VkspvModule *module, VkspvId *constant,
                                     VkspvSettingList *settings) {
    uint64_t literal = vkspv_word(constant->op, 3) | (uint64_t)vkspv_word(constant->op, 4) << 32;
    bool is_true = vkspv_is_op(constant, VKSPV_OP_CONSTANT_TRUE) ||
                   vkspv_is_op(constant, VKSPV_OP_SPEC_CONSTANT_TRUE);
    constant->is_known = true;
    constant->lanes[0] = is_true ? 1 : vkspv_cut(literal, vkspv_bits_of(module, constant));
    if (constant->has_spec_id) {
        constant->origin = constant;
        VkspvSetting *setting = vkspv_find_setting(settings, constant->spec_id);
        if (setting)
            vkspv_apply_setting(module, constant, setting);
    }
}

// Only vectors are followed, and not structs or arrays.
static inline void vkspv_read_composite(const VkspvModule *module, VkspvId *constant) {
    constant->is_known = vkspv_is_op(vkspv_type_of(module, constant), VKSPV_OP_TYPE_VECTOR);
    for (uint32_t i = 0; i < 4 && 3 + i < vkspv_length(constant->op); i++) {
        const VkspvId *part = vkspv_id(module, constant->op, 3 + i);
        vkspv_depend_on(constant, part);
        constant->lanes[i] = part->lanes[0];
    }
}

// With NULL for the settings, it works out the defaults. Whatever is declared comes after all that
// it is made from, so one pass in order will do.
static inline void vkspv_read_constants(VkspvModule *module, VkspvSettingList *settings) {
    for (VkspvId *id = module->ids; id < module->locals; id++) {
        if (vkspv_is_op(id, VKSPV_OP_SPEC_CONSTANT_OP))
            vkspv_read_operation(module, id);
        else if (vkspv_is_op(id, VKSPV_OP_CONSTANT_COMPOSITE) ||
                 vkspv_is_op(id, VKSPV_OP_SPEC_CONSTANT_COMPOSITE))
            vkspv_read_composite(module, id);
        else if (vkspv_is_constant(id->op))
            vkspv_read_scalar(module, id, settings);
    }
}

// Each constant that is given must be one of the shader's, and must be given only once.
static inline void vkspv_check_settings(VkspvModule *module, VkspvSettingList *settings) {
    char missing[VKSPV_MAX_SETTINGS * sizeof ", 4294967295"] = "";
    for (uint32_t i = 0; i < settings->count; i++) {
        const VkspvSetting *setting = &settings->list[i];
        size_t end = strlen(missing);
        if (vkspv_find_setting(settings, setting->id) != setting)
            vkspv_note(module->problem, "constant %u is given twice", setting->id);
        else if (setting->size == 0)
            snprintf(missing + end, sizeof missing - end, "%s%u", end ? ", " : "", setting->id);
    }
    if (missing[0])
        vkspv_note(
            module->problem,
            "the shader has no constant %s. An optimiser may have dropped those that no code uses",
            missing);
}
