// The CUDA twin of the n-body step. It is compiled with -use_fast_math, the precision that GLSL
// has.

#include "bodies.h"
#include "cuda_check.h"
#include "stream.h"

struct alignas(16) Body {
    float3 position;
    float mass;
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
        float x = before[j].position.x - body.position.x;
        float y = before[j].position.y - body.position.y;
        float z = before[j].position.z - body.position.z;
        float nearness = rsqrtf(x * x + y * y + z * z + BODY_SOFTENING);
        float pull = dt * before[j].mass * nearness * nearness * nearness;
        body.velocity.x += pull * x;
        body.velocity.y += pull * y;
        body.velocity.z += pull * z;
    }
    body.position.x += dt * body.velocity.x;
    body.position.y += dt * body.velocity.y;
    body.position.z += dt * body.velocity.z;
    after[i] = body;
}

void measure_bodies(const Bench *bench) {
    const size_t size = BODY_COUNT * sizeof(Body);
    float *start = make_bodies(BODY_COUNT);
    float *result = (float *)allocate(BODY_COUNT * BODY_WORDS);
    Body *before;
    Body *after;
    MUST(cudaMalloc(&before, size));
    MUST(cudaMalloc(&after, size));
    MUST(cudaMemcpy(before, start, size, cudaMemcpyDefault));
    Samples samples = {};
    while (wants_more(&samples, bench->runs)) {
        double began = now_ms();
        step<<<BODY_COUNT / 128, 128>>>(before, after, BODY_COUNT, BODY_DT);
        MUST(cudaDeviceSynchronize());
        add_sample(&samples, now_ms() - began);
    }
    MUST(cudaMemcpy(result, after, size, cudaMemcpyDefault));
    check_bodies("cuda nbody", start, result, BODY_COUNT);
    add_row(bench, "cuda nbody", BODY_COUNT * BODY_WORDS, 2, "host", &samples);
    MUST(cudaFree(before));
    MUST(cudaFree(after));
    free(start);
    free(result);
}
