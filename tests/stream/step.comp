#version 450

// Steps whose order shows in the result. Both bindings may be the same array.
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Before { uint before[]; };
layout(binding = 1) buffer After { uint after[]; };
layout(push_constant) uniform Push { uint add; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < before.length())
        after[i] = 3 * before[i] + add;
}
