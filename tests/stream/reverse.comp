#version 450

layout(local_size_x_id = 0) in;
struct Triple { uint x, y, z; };
layout(binding = 0) readonly buffer Input { Triple triples[]; };
layout(binding = 1) writeonly buffer Output { Triple reversed[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < triples.length())
        reversed[i] = triples[triples.length() - 1 - i];
}
