#version 450

// kept.spv.h is what the embed.cmake of 1.2 wrote for this shader.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint WIDTH = 2;
layout(binding = 0) writeonly buffer Output { uint lengths[]; };
layout(push_constant) uniform Push { uint count; };

shared uint tile[3 * WIDTH + 1];

void main() {
    if (gl_GlobalInvocationID.x < count) {
        tile[0] = tile.length();
        lengths[0] = tile[0];
    }
}
