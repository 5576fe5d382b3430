#version 450

// Uses all of the interface: three inputs, params, a fixed workgroup size, and a read from afar.
layout(local_size_x = 48) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) readonly buffer C { uint c[]; };
layout(binding = 3) writeonly buffer Output { uint result[]; };
layout(push_constant) uniform Push { uint count; uint factor; uint last; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count)
        result[i] = factor * a[i] + b[i] - c[last - i];
}
