#version 450

layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Input { uint numbers[]; };
layout(binding = 1) writeonly buffer Output { uint tripled[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < numbers.length())
        tripled[i] = 3 * numbers[i];
}
