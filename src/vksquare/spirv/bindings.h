// What the host must pass: the buffers and the push constants.

enum { VKSPV_MAX_BINDINGS = 1024 };

// One buffer at a binding: `head` bytes, and then any number of entries, if `stride` is not 0. A
// shader may declare several at one number, to see the same bytes as float[] and as vec4[].
typedef struct VkspvView {
    uint64_t head;
    uint32_t stride;
    bool is_padded; // at the end of each entry
    const struct VkspvView *next;
} VkspvView;

typedef struct VkspvBinding {
    const VkspvView *views; // those that the code touches, or NULL
    uint64_t least_size;
    bool is_declared;        // anywhere in the module
    bool has_storage_buffer; // among those declarations
    bool is_in_layout;       // touched, or only listed
    bool is_uniform, is_written;
    bool has_counter; // the hidden one of an HLSL buffer
    uint32_t claims;  // how many views, that one included, want its bytes for themselves
} VkspvBinding;

// All that a kernel keeps of its shader.
typedef struct VkspvInterface {
    VkspvBinding *bindings; // by number, up to the last that is declared
    VkspvView *views;
    uint32_t binding_count, view_count;
    bool has_shared_binding, has_variable_pointers;
    bool has_buffer_elsewhere; // a storage buffer is declared that `bindings` has no place for
    uint64_t push_size;
    bool reads_push; // if not, the block is only listed
    uint64_t shared_size;
    bool counts_other_kernels; // in that size
    uint32_t workgroup[3];
} VkspvInterface;

static inline bool vkspv_is_resource(const VkspvId *id) {
    return vkspv_is_variable_in(id, VKSPV_IN_UNIFORM_CONSTANT) ||
           vkspv_is_variable_in(id, VKSPV_IN_UNIFORM) ||
           vkspv_is_variable_in(id, VKSPV_IN_STORAGE_BUFFER);
}

// The type of one buffer, even in an array of them.
static inline const VkspvId *vkspv_block(const VkspvModule *module, const VkspvId *variable) {
    return vkspv_id(module, vkspv_pointee(module, variable)->innermost, 1);
}

// Before SPIR-V 1.3, a storage buffer was a uniform that is marked as a BufferBlock.
static inline bool vkspv_is_uniform(const VkspvModule *module, const VkspvId *variable) {
    return vkspv_is_variable_in(variable, VKSPV_IN_UNIFORM) &&
           !vkspv_block(module, variable)->is_buffer_block;
}

static inline bool vkspv_is_storage(const VkspvModule *module, const VkspvId *id) {
    return vkspv_is_variable_in(id, VKSPV_IN_STORAGE_BUFFER) ||
           (vkspv_is_variable_in(id, VKSPV_IN_UNIFORM) && !vkspv_is_uniform(module, id));
}

static inline bool vkspv_has_slot(const VkspvId *id) {
    return vkspv_is_resource(id) && id->has_binding && id->set == 0 &&
           id->binding < VKSPV_MAX_BINDINGS;
}

// What it is, if it is not a single buffer. Or else NULL.
static inline const char *vkspv_other_resource(const VkspvId *type) {
    if (vkspv_is_among(type->innermost, VKSPV_OP_TYPE_IMAGE, VKSPV_OP_TYPE_SAMPLED_IMAGE))
        return "an image, a sampler or a texel buffer";
    if (vkspv_is_array(type))
        return "an array of buffers";
    return vkspv_is_op(type, VKSPV_OP_TYPE_STRUCT) ? NULL : "a resource that is not a buffer";
}

static inline bool vkspv_can_bind(VkspvModule *module, const VkspvId *variable) {
    const char *name = vkspv_name(module, variable);
    const char *other = vkspv_other_resource(vkspv_pointee(module, variable));
    if (!variable->is_used && (other || !vkspv_has_slot(variable)))
        return vkspv_note(module->need,
                          "%s, which cannot be bound. No code uses it, but from SPIR-V 1.4 on "
                          "that makes no difference: delete it",
                          name);
    if (!variable->has_binding)
        return vkspv_note(module->need, "a binding number for %s", name);
    if (variable->set != 0)
        return vkspv_note(module->need,
                          "descriptor set %u, for %s: only set 0 is bound, so move it there",
                          variable->set, name);
    if (other)
        return vkspv_note(module->need,
                          "%s, %s: give each binding one buffer block, or in HLSL one "
                          "StructuredBuffer or RWStructuredBuffer",
                          other, name);
    if (variable->binding >= VKSPV_MAX_BINDINGS)
        return vkspv_note(module->need, "a binding below %d for %s: number the bindings from 0",
                          VKSPV_MAX_BINDINGS, name);
    return true;
}

// Only a block's last member may be an array with no length.
static inline VkspvView vkspv_view(const VkspvModule *module, const VkspvId *block) {
    VkspvView view = {block->extent, 0, false, NULL};
    const VkspvMember *last = block->member_count ? &block->members[block->member_count - 1] : NULL;
    if (last && vkspv_is_op(last->type, VKSPV_OP_TYPE_RUNTIME_ARRAY)) {
        view.head = last->offset;
        view.stride = last->type->array_stride;
        view.is_padded = vkspv_id(module, last->type->op, 2)->extent < view.stride;
    }
    return view;
}

// glslang gives an HLSL buffer x a counter called "x@count", and puts it at binding 0. Once an
// optimiser has stripped the names, only its shape is left: one integer that an atomic adds to.
static inline bool vkspv_is_counter(const VkspvModule *module, const VkspvId *variable) {
    if (variable->name)
        return strstr(variable->name, "@count") != NULL;
    const VkspvId *block = vkspv_block(module, variable);
    return variable->is_added_to && block->member_count == 1 &&
           vkspv_is_op(block->members[0].type, VKSPV_OP_TYPE_INT);
}

static inline void vkspv_add_buffer(VkspvModule *module, VkspvInterface *shader,
                                    const VkspvId *variable) {
    VkspvBinding *binding = &shader->bindings[variable->binding];
    if (binding->is_in_layout && binding->is_uniform != vkspv_is_uniform(module, variable))
        vkspv_note(module->need,
                   "binding %u as both a uniform block and a buffer: give each its own number",
                   variable->binding);
    binding->is_in_layout = true;
    binding->is_uniform = vkspv_is_uniform(module, variable);
    if (!variable->is_used)
        return;

    VkspvView *view = &shader->views[shader->view_count++];
    *view = vkspv_view(module, vkspv_sized_type(module, variable));
    view->next = binding->views;
    binding->views = view;
    binding->is_written |= variable->is_written;
    if (view->head > binding->least_size)
        binding->least_size = view->head;

    // Without names, a counter may be just a view of a header, unless entries start at byte 0.
    bool is_counter = vkspv_is_counter(module, variable);
    binding->has_counter |= is_counter;
    binding->claims += is_counter || view->head == 0 || variable->name ? 1 : 0;
    shader->has_shared_binding |= view->next != NULL;
    if (binding->has_counter && binding->claims > 1)
        vkspv_note(
            module->problem,
            "a counter, such as the hidden one of an HLSL buffer, shares binding %u with a "
            "buffer, and would overwrite its first entry. Keep the count at a binding of its "
            "own, with InterlockedAdd",
            variable->binding);
}

// Returns false if there is no memory.
static inline bool vkspv_read_bindings(VkspvModule *module, VkspvInterface *shader) {
    size_t most_views = 0;
    for (const VkspvId *id = module->ids; id < module->locals; id++) {
        most_views += vkspv_has_slot(id) ? 1 : 0;
        if (vkspv_has_slot(id) && id->binding >= shader->binding_count)
            shader->binding_count = id->binding + 1;
    }
    shader->bindings = (VkspvBinding *)calloc(shader->binding_count + 1, sizeof(VkspvBinding));
    shader->views = (VkspvView *)calloc(most_views + 1, sizeof(VkspvView));
    if (!shader->bindings || !shader->views)
        return vkspv_note(module->problem, "there is no memory to read it in");

    for (const VkspvId *id = module->ids; id < module->locals; id++) {
        if (vkspv_has_slot(id)) {
            shader->bindings[id->binding].is_declared = true;
            shader->bindings[id->binding].has_storage_buffer |= vkspv_is_storage(module, id);
        } else {
            shader->has_buffer_elsewhere |= vkspv_is_storage(module, id);
        }
        if (!id->is_used && !id->is_listed)
            continue;
        if (vkspv_is_variable_in(id, VKSPV_IN_PUSH_CONSTANT) && !shader->reads_push) {
            shader->push_size = vkspv_sized_type(module, id)->extent;
            shader->reads_push = id->is_used;
        } else if (vkspv_is_resource(id) && vkspv_can_bind(module, id)) {
            vkspv_add_buffer(module, shader, id);
        }
    }
    return true;
}
