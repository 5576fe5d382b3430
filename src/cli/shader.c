#include "shader.h"

#define VKSQUARE_NO_MAIN
#include "../main.c"

#include "square.spv.h" // not the demo's plain header, but one from vksquare_add_shader

static const GpuShader CHECKED = SQUARE_SHADER;

// The facts are true of this SPIR-V alone, and main may have been pointed at any other.
static bool is_unchecked_square(const GpuShader *shader) {
    return !shader->facts && shader->spirv && shader->spirv_size == CHECKED.spirv_size &&
           memcmp(shader->spirv, CHECKED.spirv, CHECKED.spirv_size) == 0;
}

void check_demo_shader(GpuConfig *config) {
    GpuShader *shader = &config->shader;
    if (!is_unchecked_square(shader))
        return;
    shader->facts = CHECKED.facts;

    // Any size fits a shader that leaves it to the host. Too few elements only start spare
    // invocations, which the guard sends home.
    const GpuShader given = *shader;
    if (!CHECKED.facts->for_kernels->takes_workgroup_size)
        shader->workgroup_size = CHECKED.workgroup_size;
    if (given.elements_per_invocation > CHECKED.elements_per_invocation)
        shader->elements_per_invocation = CHECKED.elements_per_invocation;
    if (shader->workgroup_size != given.workgroup_size ||
        shader->elements_per_invocation != given.elements_per_invocation)
        report(VK_SUCCESS,
               "the numbers in main no longer fit %s, so this run takes workgroup_size = %" PRIu32
               " and elements_per_invocation = %" PRIu32 ". Put those in src/main.c",
               CHECKED.facts->name, shader->workgroup_size, shader->elements_per_invocation);
}

// gpu_open would refuse these too, but would ask for a change to a config that nobody can see.
Status use_checked_shader(GpuConfig *config) {
    const GpuFacts *facts = CHECKED.facts;
    VkSpecializationInfo constants = workgroup_constant(&CHECKED);
    bool has_other_inputs = facts->input_count == 0 || facts->input_count > 1;
    bool has_params = facts->measure(&constants).push_read > sizeof(uint32_t);
    if (has_other_inputs || has_params) {
        fprintf(stderr,
                "vksquare: the command line needs a shader of one input and no params, but ");
        if (has_other_inputs)
            fprintf(stderr, "%s has %" PRId32 " inputs", facts->name, facts->input_count);
        else
            fprintf(stderr, "%s reads push constants after the count", facts->name);
        fputs(". To run the main in src/main.c, give no numbers\n", stderr);
        return STATUS_BAD_INPUT;
    }
    config->shader = CHECKED;
    config->input_count = 1;
    return STATUS_OK;
}
