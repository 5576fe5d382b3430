#version 450

// The plainest shader: one int per invocation.
layout(local_size_x = 128, local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Input { int numbers[]; };
layout(binding = 1) writeonly buffer Output { int squares[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count)
        squares[i] = numbers[i] * numbers[i];
}
