#version 450

// c = a * b for n x n matrices stored by rows. One invocation sums one element of c.
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Push { uint count; uint n; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count)
        return;
    uint row = i / n;
    uint column = i % n;
    float sum = 0;
    for (uint k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[i] = sum;
}
