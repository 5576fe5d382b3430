#version 450
#ifdef SUBGROUPS
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif

// Each workgroup adds up its share of the numbers. The workgroup's size must be a power of two.
layout(local_size_x = 128, local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Numbers { uvec4 numbers[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

shared uint partial[gl_WorkGroupSize.x];

void main() {
    // A workgroup's share is a run of whole rounds. In each, neighbours read neighbouring entries.
    uint me = gl_LocalInvocationID.x;
    uint per_round = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    uint share = (numbers.length() + per_round - 1) / per_round * gl_WorkGroupSize.x;
    uint end = min(numbers.length(), (gl_WorkGroupID.x + 1) * share);
    uvec4 four = uvec4(0);
    for (uint i = gl_WorkGroupID.x * share + me; i < end; i += gl_WorkGroupSize.x)
        four += numbers[i];
    uint mine = four.x + four.y + four.z + four.w;

    // No invocation has returned, even if it had nothing to add: all must reach each barrier().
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
    for (uint adders = gl_WorkGroupSize.x / 2; adders > 0; adders /= 2) {
        if (me < adders)
            partial[me] += partial[me + adders];
        barrier();
    }
#endif
    if (me == 0)
        sums[gl_WorkGroupID.x] = partial[0];
}
