#version 450

// Four ints per invocation: a big GPU needs the wide loads to fill the bus to its own memory.
layout(local_size_x = 128, local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Input { ivec4 numbers[]; };
layout(binding = 1) writeonly buffer Output { ivec4 squares[]; };
layout(push_constant) uniform Push { uint count; }; // in ints, and a multiple of 4

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i * 4 >= count)
        return;
    ivec4 x = numbers[i];
    squares[i] = x * x;
}
