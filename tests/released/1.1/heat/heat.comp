#version 450

// One step on an n x n plate: a cell takes the mean of its four neighbours, and the edge stays as it
// is. A workgroup is 32 x 4 cells, unless constants 0 and 1 say otherwise.
layout(local_size_x = 32, local_size_y = 4, local_size_x_id = 0, local_size_y_id = 1) in;
layout(binding = 0) readonly buffer Before { float before[]; };
layout(binding = 1) writeonly buffer After { float after[]; };
layout(push_constant) uniform Push { uint n; };

void main() {
    uint x = gl_GlobalInvocationID.x;
    uint y = gl_GlobalInvocationID.y;
    if (x >= n || y >= n)
        return;
    uint i = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        after[i] = before[i];
    else
        after[i] = 0.25 * ((before[i - 1] + before[i + 1]) + (before[i - n] + before[i + n]));
}
