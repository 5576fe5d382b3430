#version 450

// Adds to each block the sum of all the blocks before it. The blocks are those of scan_blocks.comp.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
layout(binding = 1) readonly buffer Totals { uint running_totals[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < numbers.length() && gl_WorkGroupID.x > 0)
        numbers[i] += running_totals[gl_WorkGroupID.x - 1];
}
