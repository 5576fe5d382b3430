#version 450

layout(local_size_x = 128, local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Bins { uint bins[256]; };

void main() {
    // bins[...]++ would be a race: two invocations could read one count, and one would be lost.
    uint i = gl_GlobalInvocationID.x;
    if (i < values.length())
        atomicAdd(bins[values[i] % 256], 1);
}
