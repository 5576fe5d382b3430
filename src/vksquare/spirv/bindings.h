// What the host must pass: the buffers and the push constants.
#ifndef VKSQUARE_SPIRV_BINDINGS_H
#define VKSQUARE_SPIRV_BINDINGS_H

#include "sizes.h"

enum { VKSQ_MAX_BINDINGS = 1024 };

// One declaration of a binding: `head` bytes, and then any number of entries, if stride is not 0.
typedef struct VkspvView {
    uint64_t head;
    uint32_t stride;
    uint64_t packed; // an entry's bytes without its padding
    const struct VkspvView *next;
} VkspvView;

typedef struct VkspvBinding {
    const VkspvView *views; // NULL if the entry point does not use it
    bool is_declared, is_uniform, is_written;
    uint64_t least_size;
} VkspvBinding;

// All that a kernel keeps of its shader.
typedef struct VkspvInterface {
    VkspvBinding *bindings; // by number
    VkspvView *views;
    uint32_t binding_count, view_count;
    uint64_t push_size, shared_size;
    uint32_t workgroup[3];
    bool has_shared_binding;
} VkspvInterface;

static inline bool vkspv_is_resource(const VkspvId *variable) {
    uint32_t place = vkspv_word(variable->op, 3);
    return place == VKSPV_IN_UNIFORM_CONSTANT || place == VKSPV_IN_UNIFORM ||
           place == VKSPV_IN_STORAGE_BUFFER;
}

static inline bool vkspv_is_from_host(const VkspvId *variable) {
    return vkspv_is_resource(variable) || vkspv_word(variable->op, 3) == VKSPV_IN_PUSH_CONSTANT;
}

// Before SPIR-V 1.3, a storage buffer was a uniform that is marked as a BufferBlock.
static inline bool vkspv_is_uniform(const VkspvModule *module, const VkspvId *variable) {
    return vkspv_word(variable->op, 3) == VKSPV_IN_UNIFORM &&
           !vkspv_pointee(module, variable)->is_buffer_block;
}

// What it is, if it is not a single buffer. Or else NULL.
static inline const char *vkspv_other_resource(const VkspvModule *module, const VkspvId *type) {
    uint32_t held = vkspv_opcode(module->ids[type->innermost].op);
    if (held >= VKSPV_OP_TYPE_IMAGE && held <= VKSPV_OP_TYPE_SAMPLED_IMAGE)
        return "an image or sampler";
    if (vkspv_is_array(type))
        return "an array of buffers";
    return held == VKSPV_OP_TYPE_STRUCT ? NULL : "an acceleration structure or other resource";
}

static inline bool vkspv_can_bind(VkspvModule *module, const VkspvId *variable) {
    const char *name = vkspv_name(module, variable);
    const char *other = vkspv_other_resource(module, vkspv_pointee(module, variable));
    if (!variable->has_binding)
        return vkspv_note(module->need, "a binding number for %s", name);
    if (variable->set != 0)
        return vkspv_note(module->need,
                          "descriptor set %u, for %s: only set 0 is bound, so move it there",
                          variable->set, name);
    if (other)
        return vkspv_note(module->need,
                          "%s, %s at binding %u: only single buffers are bound, so use those",
                          other, name, variable->binding);
    if (variable->binding >= VKSQ_MAX_BINDINGS)
        return vkspv_note(module->need, "binding %u, for %s: number the bindings from 0",
                          variable->binding, name);
    return true;
}

static inline void vkspv_add_view(VkspvModule *module, VkspvInterface *shader,
                                  const VkspvId *variable) {
    VkspvBinding *binding = &shader->bindings[variable->binding];
    if (binding->views && binding->is_uniform != vkspv_is_uniform(module, variable))
        vkspv_note(module->need,
                   "binding %u as both a uniform block and a buffer: give each its own number",
                   variable->binding);
    const VkspvId *block = vkspv_pointee(module, variable);
    VkspvPlace last = vkspv_place(module, block, block->last_member);
    bool is_open = vkspv_is(last.type, VKSPV_OP_TYPE_RUNTIME_ARRAY);
    VkspvView *view = &shader->views[shader->view_count++];
    view->head = is_open ? last.offset : block->extent;
    view->stride = is_open ? last.type->array_stride : 0;
    view->next = binding->views;
    view->packed = is_open ? vkspv_id(module, last.type->op, 2)->packed : 0;
    shader->has_shared_binding |= binding->views != NULL;
    if (binding->views && strstr(vkspv_name(module, variable), "@count"))
        vkspv_note(module->problem, "an append buffer's hidden counter shares binding %u with it",
                   variable->binding);
    binding->views = view;
    binding->is_uniform = vkspv_is_uniform(module, variable);
    binding->is_written |= variable->is_written;
    if (view->head > binding->least_size)
        binding->least_size = view->head;
}

static inline bool vkspv_read_bindings(VkspvModule *module, VkspvInterface *shader) {
    size_t most_views = 0;
    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        const VkspvId *variable = vkspv_id(module, op, 2);
        if (vkspv_opcode(op) == VKSPV_OP_VARIABLE && variable->has_binding && variable->set == 0 &&
            variable->binding < VKSQ_MAX_BINDINGS) {
            most_views++;
            if (variable->binding >= shader->binding_count)
                shader->binding_count = variable->binding + 1;
        }
    }
    shader->bindings = (VkspvBinding *)calloc(shader->binding_count + 1, sizeof(VkspvBinding));
    shader->views = (VkspvView *)calloc(most_views + 1, sizeof(VkspvView));
    if (!shader->bindings || !shader->views)
        return vkspv_note(module->problem, "there is no memory to read it in");

    for (VkspvOp op = module->first; op < module->code; op = vkspv_next(op)) {
        const VkspvId *any = vkspv_id(module, op, 2);
        if (any->op == op && any->has_binding && !any->set && any->binding < shader->binding_count)
            shader->bindings[any->binding].is_declared = true;
        const VkspvId *variable = vkspv_used_variable(module, op);
        if (!variable)
            continue;
        const VkspvId *type = vkspv_pointee(module, variable);
        if (vkspv_word(op, 3) == VKSPV_IN_PUSH_CONSTANT)
            shader->push_size = vkspv_round_up(type->extent, 4);
        else if (vkspv_is_resource(variable) && vkspv_can_bind(module, variable))
            vkspv_add_view(module, shader, variable);
        if (type->has_unknown_length)
            vkspv_note(module->problem, "a length in %s cannot be worked out",
                       vkspv_name(module, variable));
    }
    return true;
}

// The least size, from `size` up, that is whole entries in one of the binding's views.
static inline uint64_t vkspv_whole_entries(const VkspvBinding *binding, uint64_t size) {
    uint64_t least = UINT64_MAX;
    for (const VkspvView *view = binding->views; view; view = view->next) {
        uint64_t rest = view->stride && size > view->head ? (size - view->head) % view->stride : 0;
        uint64_t whole = rest ? size + view->stride - rest : size;
        if (whole < least)
            least = whole;
    }
    return least;
}

#endif
