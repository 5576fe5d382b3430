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

    bool any_size_fits = CHECKED.facts->for_kernels->takes_workgroup_size;
    if (any_size_fits || shader->workgroup_size == CHECKED.workgroup_size)
        return;
    shader->workgroup_size = CHECKED.workgroup_size;
    report(VK_SUCCESS,
           "the workgroup_size in main no longer fits %s, so this run takes %" PRIu32
           ". Put that in src/main.c",
           CHECKED.facts->name, shader->workgroup_size);
}

// If main gives an invocation more than one entry, then the shader loops, or main is out of date.
// We cannot see a loop. But the buffers now have main's padding, which a loop needs, and to start
// an invocation for each entry is right for both: the bounds check stops those that are spare.
void cover_every_entry(Gpu *gpu) {
    GpuShader *shader = &gpu->config.shader;
    uint32_t in_main = shader->elements_per_invocation;
    if (shader->facts != CHECKED.facts || in_main <= CHECKED.elements_per_invocation)
        return;
    GpuShader by_entry = *shader;
    by_entry.elements_per_invocation = CHECKED.elements_per_invocation;
    uint32_t limit = gpu->info.properties.limits.maxComputeWorkGroupCount[0];
    bool fits = count_workgroups(&by_entry, gpu->config.capacity) <= limit;
    if (fits)
        *shader = by_entry;
    report(VK_SUCCESS,
           "%s: warning: an array entry has %" PRIu32 " element(s), so elements_per_invocation = "
           "%" PRIu32 " in main is right only if the shader loops. %s",
           CHECKED.facts->name, CHECKED.elements_per_invocation, in_main,
           fits ? "In case it does not, this run starts an invocation for each entry"
                : "If it does not, part of the output is left unwritten: the device cannot start "
                  "an invocation for each entry");
}

// gpu_open would refuse these too, but would ask for a change to a config that nobody can see.
Status use_checked_shader(GpuConfig *config, const GpuConfig *demo) {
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
    // A shader that loops needs main's padding here too.
    if (is_unchecked_square(&demo->shader) &&
        demo->shader.elements_per_invocation > CHECKED.elements_per_invocation)
        config->capacity = (uint32_t)(padded_size(&demo->shader, config->capacity) / 4);
    return STATUS_OK;
}
