// The n-body kernels in CUDA. This file is compiled with -use_fast_math, the precision of GLSL.
#include "cuda_side.h"

struct alignas(16) Body {
    float4 place; // the position, and then the mass
    float3 velocity;
    float unused;
};

// examples/nbody/nbody.comp, line for line.
static __global__ void step(const Body *__restrict__ before, Body *__restrict__ after,
                            uint32_t count, float dt) {
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    Body body = before[i];
    for (uint32_t j = 0; j < count; j++) {
        float4 other = before[j].place;
        float x = other.x - body.place.x;
        float y = other.y - body.place.y;
        float z = other.z - body.place.z;
        float nearness = rsqrtf(x * x + y * y + z * z + BODY_SOFTENING);
        float pull = dt * other.w * nearness * nearness * nearness;
        body.velocity.x += pull * x;
        body.velocity.y += pull * y;
        body.velocity.z += pull * z;
    }
    body.place.x += dt * body.velocity.x;
    body.place.y += dt * body.velocity.y;
    body.place.z += dt * body.velocity.z;
    after[i] = body;
}

// tiles.comp, line for line.
static __global__ void step_in_tiles(const Body *__restrict__ before, Body *__restrict__ after,
                                     uint32_t count, float dt) {
    __shared__ float4 tile[128];
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    Body body = before[i];
    float3 pull = {0, 0, 0};
    for (uint32_t first = 0; first < count; first += 128) {
        tile[threadIdx.x] = before[first + threadIdx.x].place;
        __syncthreads();
        for (uint32_t j = 0; j < 128; j++) {
            float4 other = tile[j];
            float x = other.x - body.place.x;
            float y = other.y - body.place.y;
            float z = other.z - body.place.z;
            float nearness = rsqrtf(x * x + (y * y + (z * z + BODY_SOFTENING)));
            float strength = other.w * nearness * nearness * nearness;
            pull.x += strength * x;
            pull.y += strength * y;
            pull.z += strength * z;
        }
        __syncthreads();
    }
    body.velocity.x += dt * pull.x;
    body.velocity.y += dt * pull.y;
    body.velocity.z += dt * pull.z;
    body.place.x += dt * body.velocity.x;
    body.place.y += dt * body.velocity.y;
    body.place.z += dt * body.velocity.z;
    after[i] = body;
}

void launch_bodies(const Kernel *, Array from, Array to, uint32_t n) {
    step<<<n / 128, 128, 0, stream>>>(address<Body>(from), address<Body>(to), n, BODY_DT);
}

void launch_tiles(const Kernel *, Array from, Array to, uint32_t n) {
    step_in_tiles<<<n / 128, 128, 0, stream>>>(address<Body>(from), address<Body>(to), n, BODY_DT);
}
