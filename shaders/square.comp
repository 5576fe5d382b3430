#version 450

// The host supplies the workgroup size, as specialization constant 0. It passes 128.
layout(local_size_x_id = 0) in;

// Two storage buffers. One invocation takes one array entry, so ivec4 means four elements per
// invocation, and the host must know that too. A big GPU needs the wide loads to fill its bus.
layout(binding = 0) readonly buffer Input { ivec4 numbers[]; };
layout(binding = 1) writeonly buffer Output { ivec4 squares[]; };

layout(push_constant) uniform Push { uint count; }; // in elements

void main() {
    uint i = gl_GlobalInvocationID.x;

    // The bounds check. Workgroups are whole, so the last one has invocations to spare. The last
    // ivec4 may also be partly past the count, but never past the buffer: the host pads it.
    if (i * 4 >= count)
        return;

    ivec4 x = numbers[i];
    squares[i] = x * x;
}
