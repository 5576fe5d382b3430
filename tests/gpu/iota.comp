#version 450

// No input at all, and three elements per invocation, which divides no power of two.
layout(local_size_x_id = 0) in;
struct Triple { uint x, y, z; };
layout(binding = 0) writeonly buffer Output { Triple result[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (3 * i < count)
        result[i] = Triple(3 * i, 3 * i + 1, 3 * i + 2);
}
