#version 450

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Counts { uint counts[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < counts.length())
        counts[i] += i;
}
