#version 450
#extension GL_EXT_shader_atomic_float : require

// Built once for each PLACE.
layout(binding = 0) buffer Sum { float in_buffer; };
shared float in_shared;

void main() {
    atomicAdd(PLACE, 0.5);
}
