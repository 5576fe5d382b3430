// What a module says that it needs: its version, capabilities and extensions.

static inline void vkspv_require(VkspvModule *module, const char *name) {
    const VkspvFeature *row = module->features;
    while (row->name && strcmp(row->name, name) != 0)
        row++;
    if (!row->is_on)
        vkspv_note(module->need, "%s, which %s", name,
                   row->name ? "the device lacks" : "vksquare does not switch on");
}

// NULL if the table does not have it.
static inline const char *vkspv_capability_name(const VkspvCapability *table, uint32_t number) {
    while (table->name && table->number != number)
        table++;
    return table->name;
}

// Returns false if we do not even know its name.
static inline bool vkspv_check_capability(VkspvModule *module, uint32_t number) {
    const char *name = vkspv_capability_name(VKSPV_OPTIONAL_CAPABILITIES, number);
    if (name) {
        vkspv_require(module, name);
        module->has_variable_pointers |= strstr(name, "VariablePointers") != NULL;
    }
    return name || vkspv_capability_name(VKSPV_BASIC_CAPABILITIES, number);
}

static inline void vkspv_check_extension(VkspvModule *module, const char *name) {
    // Every Vulkan 1.1 device has these, or else their capabilities decide.
    static const char *const plain[] = {"SPV_KHR_storage_buffer_storage_class",
                                        "SPV_KHR_variable_pointers",
                                        "SPV_KHR_16bit_storage",
                                        "SPV_KHR_8bit_storage",
                                        "SPV_KHR_device_group",
                                        "SPV_KHR_multiview",
                                        "SPV_KHR_shader_draw_parameters",
                                        "SPV_KHR_vulkan_memory_model",
                                        "SPV_KHR_integer_dot_product",
                                        "SPV_EXT_shader_atomic_float_add",
                                        "SPV_EXT_shader_atomic_float16_add",
                                        "SPV_EXT_shader_atomic_float_min_max"};
    for (size_t i = 0; i < sizeof plain / sizeof plain[0]; i++)
        if (strcmp(plain[i], name) == 0)
            return;
    if (strncmp(name, "SPV_GOOGLE_", strlen("SPV_GOOGLE_")) == 0)
        vkspv_note(
            module->need,
            "%s, which only adds notes for tools. Take them out with spirv-opt --strip-nonsemantic",
            name);
    vkspv_require(module, name);
}

// Some extensions are a set of built-in functions, which glslang may import without declaring.
static inline void vkspv_check_capabilities(VkspvModule *module) {
    uint32_t nameless = 0;
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        uint32_t opcode = vkspv_opcode(op);
        if (opcode == VKSPV_OP_CAPABILITY && !vkspv_check_capability(module, vkspv_word(op, 1)))
            nameless = vkspv_word(op, 1);
        else if (opcode == VKSPV_OP_EXTENSION)
            vkspv_check_extension(module, vkspv_string(op, 1));
        else if (opcode == VKSPV_OP_EXT_INST_IMPORT && strncmp(vkspv_string(op, 2), "SPV_", 4) == 0)
            vkspv_check_extension(module, vkspv_string(op, 2));
    }
    if (nameless)
        vkspv_note(module->need, "SPIR-V capability %u, which vksquare does not switch on",
                   nameless);
}

// Vulkan 1.1 takes up to SPIR-V 1.3, Vulkan 1.2 up to 1.5, and later ones up to 1.6.
static inline void vkspv_check_version(VkspvModule *module, uint32_t vulkan_minor) {
    uint32_t newest = vulkan_minor == 1 ? 3 : (vulkan_minor == 2 ? 5 : 6);
    if (module->minor_version > newest)
        vkspv_note(module->need, "SPIR-V 1.%u, but the device's Vulkan 1.%u takes at most 1.%u",
                   module->minor_version, vulkan_minor, newest);
}
