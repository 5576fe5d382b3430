#version 450
// With a COUNT of 1023, the arrays take exactly 16 KiB.

layout(constant_id = 0) const uint COUNT = 1;
layout(binding = 0) writeonly buffer Result { float result; };

struct Mixed {
    mat2 matrix;
    vec2 vector;
    bool flags[2];
};
shared Mixed fixed_size[256];
shared float specialized[COUNT];
shared float computed[2000 / COUNT];
shared float unused[1024];

void main() {
    uint i = gl_LocalInvocationIndex;
    result = fixed_size[i].vector.x + specialized[i] + computed[i];
}
