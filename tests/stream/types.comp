#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require

// Built once for each type: every entry is doubled in place, and STEP is added.
layout(local_size_x = 8) in;
layout(scalar, binding = 0) buffer Values { TYPE values[]; };
layout(constant_id = 1) const CONSTANT STEP = CONSTANT(0);

void main() {
    uint i = gl_GlobalInvocationID.x;
    TYPE step = TYPE(STEP);
#ifdef SUBGROUPS
    step = subgroupMax(step);
#endif
    if (i < values.length())
        values[i] += values[i] + step;
}
