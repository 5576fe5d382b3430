#version 450

// The dot product, by one workgroup. For long vectors, take two launches, as the sum example does.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer U { float u[]; };
layout(binding = 1) readonly buffer V { float v[]; };
layout(binding = 2) writeonly buffer Result { float product; };

shared float partial[gl_WorkGroupSize.x];

void main() {
    uint me = gl_LocalInvocationID.x;
    partial[me] = 0;
    for (uint i = me; i < u.length(); i += gl_WorkGroupSize.x)
        partial[me] += u[i] * v[i];
    barrier();
    if (me == 0) {
        float sum = 0;
        for (uint i = 0; i < gl_WorkGroupSize.x; i++)
            sum += partial[i];
        product = sum;
    }
}
