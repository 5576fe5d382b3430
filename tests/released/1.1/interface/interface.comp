#version 450

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint GAIN = 1;
layout(binding = 0) uniform Settings { uint bias; };
layout(binding = 2) buffer Values { uint values[]; };
layout(binding = 3) buffer Unused { uint unused[]; };
layout(push_constant) uniform Push { uint add; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < values.length())
        values[i] = GAIN * values[i] + bias + add;
}
