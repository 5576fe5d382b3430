#version 450

layout(local_size_x = 128, local_size_x_id = 0) in;
layout(binding = 0) buffer U { float u[]; };
layout(binding = 1) readonly buffer V { float v[]; };
layout(push_constant) uniform Factors { float a, b; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < u.length())
        u[i] = a * u[i] + b * v[i];
}
