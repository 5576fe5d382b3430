#version 450

layout(local_size_x_id = 0) in; // the host sets the workgroup's size, which is 128 by default
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Push { float a; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < y.length()) // workgroups are whole, so the last one may have invocations to spare
        y[i] = a * x[i] + y[i];
}
