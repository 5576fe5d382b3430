// The CUDA twin of the n-body step. It is compiled with -use_fast_math, the precision that GLSL
// has.

#include "bodies.h"
#include "cuda_check.h"
#include "stream.h"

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

static void measure_step(const Bench *bench, const char *name, decltype(step) kernel) {
    const size_t size = BODY_COUNT * sizeof(Body);
    float *start = make_bodies(BODY_COUNT);
    float *result = (float *)allocate(BODY_COUNT * BODY_WORDS);
    Body *before;
    Body *after;
    MUST(cudaMalloc(&before, size));
    MUST(cudaMalloc(&after, size));
    MUST(cudaMemcpy(before, start, size, cudaMemcpyDefault));
    MUST(cudaMemset(after, 0xFF, size));
    Samples samples = {};
    while (wants_more(&samples, bench->runs)) {
        double began = now_ms();
        kernel<<<BODY_COUNT / 128, 128>>>(before, after, BODY_COUNT, BODY_DT);
        MUST(cudaDeviceSynchronize());
        add_sample(&samples, now_ms() - began);
    }
    MUST(cudaMemcpy(result, after, size, cudaMemcpyDefault));
    check_bodies(name, start, result, BODY_COUNT);
    add_row(bench, name, BODY_COUNT * BODY_WORDS, 2, "host", &samples);
    MUST(cudaFree(before));
    MUST(cudaFree(after));
    free(start);
    free(result);
}

void measure_bodies(const Bench *bench) {
    measure_step(bench, "cuda nbody example", step);
    measure_step(bench, "cuda nbody tiles", step_in_tiles);
}
