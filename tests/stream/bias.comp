#version 450

// Adds a value from a uniform block, in place.
layout(local_size_x_id = 0) in;
layout(binding = 0) uniform Settings { uint bias; };
layout(binding = 1) buffer Values { uint values[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < values.length())
        values[i] += bias;
}
