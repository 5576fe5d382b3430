#version 450
#ifdef SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif

// Each workgroup adds up its share of the numbers. The workgroup's size must be a power of two.
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Numbers { uvec4 numbers[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

shared uint partial[gl_WorkGroupSize.x];

void main() {
    // Neighbours read neighbouring entries, and then all move on by the size of the launch.
    uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    uvec4 four = uvec4(0);
    for (uint i = gl_GlobalInvocationID.x; i < numbers.length(); i += stride)
        four += numbers[i];
    uint mine = four.x + four.y + four.z + four.w;

    // No invocation has returned, even if it had nothing to add: all must reach each barrier().
    uint me = gl_LocalInvocationID.x;
#ifdef SUBGROUPS
    // The invocations of a subgroup run side by side, and can add up without memory.
    if (me == 0)
        partial[0] = 0;
    barrier();
    uint ours = subgroupAdd(mine);
    if (subgroupElect())
        atomicAdd(partial[0], ours);
    barrier();
#else
    partial[me] = mine;
    barrier();
    for (uint active_count = gl_WorkGroupSize.x / 2; active_count > 0; active_count /= 2) {
        if (me < active_count)
            partial[me] += partial[me + active_count];
        barrier();
    }
#endif
    if (me == 0)
        sums[gl_WorkGroupID.x] = partial[0];
}
