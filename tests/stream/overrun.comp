#version 450

// It lacks its bounds check.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint stride; };

void main() {
    words[gl_GlobalInvocationID.x * stride] = 7;
}
