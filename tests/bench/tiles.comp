#version 450

// The n-body example's step, arranged so that arithmetic bounds it: a workgroup loads each body
// once, into shared memory. The number of bodies is a multiple of 128.
struct Body {
    vec4 place; // the position, and then the mass
    vec4 velocity;
};

layout(local_size_x = 128) in;
layout(constant_id = 1) const float SOFTENING = 0;
layout(binding = 0) readonly buffer Before { Body before[]; };
layout(binding = 1) writeonly buffer After { Body after[]; };
layout(push_constant) uniform Push { float dt; };

shared vec4 tile[128];

void main() {
    uint i = gl_GlobalInvocationID.x;
    Body body = before[i];
    vec3 pull = vec3(0);
    for (uint first = 0; first < before.length(); first += 128) {
        tile[gl_LocalInvocationID.x] = before[first + gl_LocalInvocationID.x].place;
        barrier();
        for (uint j = 0; j < 128; j++) {
            vec4 other = tile[j];
            vec3 way = other.xyz - body.place.xyz;
            float nearness = inversesqrt(way.x * way.x + (way.y * way.y + (way.z * way.z + SOFTENING)));
            pull += (other.w * nearness * nearness * nearness) * way;
        }
        barrier();
    }
    body.velocity.xyz += dt * pull;
    body.place.xyz += dt * body.velocity.xyz;
    after[i] = body;
}
