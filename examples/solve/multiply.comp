#version 450

// q = A p. Each slice starts at entry 0 and has its own length, so no shader needs an offset.
layout(local_size_x = 128, local_size_x_id = 0) in;
layout(binding = 0) readonly buffer P { float p[]; };
layout(binding = 1) writeonly buffer Q { float q[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < p.length())
        q[i] = 2.1 * p[i] - (i > 0 ? p[i - 1] : 0) - (i + 1 < p.length() ? p[i + 1] : 0);
}
