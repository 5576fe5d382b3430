#version 450

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Particles { ivec4 particles[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i * 4 < count)
        particles[i] *= particles[i];
}
