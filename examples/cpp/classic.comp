#version 450

layout(local_size_x = 128, local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Input { float in_[]; }; // in and out are keywords in GLSL
layout(binding = 1) writeonly buffer Output { float out_[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count)
        out_[i] = 3.14159f * in_[i] + in_[i];
}
