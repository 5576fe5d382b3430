#version 450

// A vec3 starts on a multiple of 16 bytes, so a float after each makes this the same as the C struct.
struct Body {
    vec3 position;
    float mass;
    vec3 velocity;
    float unused;
};

layout(local_size_x_id = 0) in;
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
        vec3 way = before[j].position - body.position;
        float nearness = inversesqrt(dot(way, way) + SOFTENING);
        body.velocity += dt * before[j].mass * nearness * nearness * nearness * way;
    }
    body.position += dt * body.velocity;
    after[i] = body;
}
