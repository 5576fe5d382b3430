#version 450

layout(local_size_x = 128, local_size_x_id = 0) in; // 128 invocations, unless constant 0 is given
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Push { float a; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < y.length()) // workgroups are whole, so the last one may have invocations to spare
        y[i] = a * x[i] + y[i];
}
