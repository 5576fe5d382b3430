#version 450

layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer X { vec4 x[]; };
layout(binding = 1) readonly buffer Y { vec4 y[]; };
layout(binding = 2) writeonly buffer Z { vec4 z[]; };
layout(push_constant) uniform Push { uint count; float a; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i * 4 < count)
        z[i] = a * x[i] + y[i];
}
