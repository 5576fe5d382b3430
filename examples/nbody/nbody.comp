#version 450

// Without `unused`, a body would still take 32 bytes here, but 28 in C. Position and mass share a
// vec4, which is one load: as a vec3 and a float they would be slower.
struct Body {
    vec4 place; // xyz is the position, and w the mass
    vec3 velocity;
    float unused;
};

layout(local_size_x = 128, local_size_x_id = 0) in;
layout(constant_id = 1) const float SOFTENING = 0; // keeps the pull of a close body finite
layout(binding = 0) readonly buffer Before { Body before[]; };
layout(binding = 1) writeonly buffer After { Body after[]; };
layout(push_constant) uniform Push { float dt; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= before.length())
        return;
    Body body = before[i];
    for (uint j = 0; j < before.length(); j++) {
        vec4 other = before[j].place;
        vec3 way = other.xyz - body.place.xyz;
        float nearness = inversesqrt(dot(way, way) + SOFTENING);
        body.velocity += dt * other.w * nearness * nearness * nearness * way;
    }
    body.place.xyz += dt * body.velocity;
    after[i] = body;
}
