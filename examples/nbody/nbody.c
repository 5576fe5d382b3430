// Bodies pull on each other: an array of structs, laid out alike in C and in GLSL.
#include "vksquare/kernels.h"

#include <math.h>

#include "nbody.spv.h"

enum { COUNT = 1000, STEPS = 4 };
static const float DT = 0.02F;
static const float SOFTENING = 0.01F;

typedef struct Body {
    float position[3], mass;
    float velocity[3], unused;
} Body;

static void step_on_cpu(Body *bodies) {
    for (Body *body = bodies; body < bodies + COUNT; body++) {
        for (const Body *other = bodies; other < bodies + COUNT; other++) {
            float way[3];
            for (uint32_t k = 0; k < 3; k++)
                way[k] = other->position[k] - body->position[k];
            float square = way[0] * way[0] + way[1] * way[1] + way[2] * way[2] + SOFTENING;
            for (uint32_t k = 0; k < 3; k++)
                body->velocity[k] += DT * other->mass * way[k] / (square * sqrtf(square));
        }
    }
    for (Body *body = bodies; body < bodies + COUNT; body++)
        for (uint32_t k = 0; k < 3; k++)
            body->position[k] += DT * body->velocity[k];
}

static bool matches(uint32_t body, const char *what, const float *gpu, const float *cpu) {
    for (uint32_t k = 0; k < 3; k++) {
        if (!(fabsf(gpu[k] - cpu[k]) < 1e-4F)) {
            printf("body %u has %s[%u] = %.4f, where the CPU has %.4f\n", body, what, k, gpu[k],
                   cpu[k]);
            return false;
        }
    }
    return true;
}

int main(void) {
    static Body bodies[COUNT]; // at rest, along a tangled curve
    for (uint32_t i = 0; i < COUNT; i++) {
        float t = (float)i;
        Body body = {.position = {sinf(t), cosf(1.7F * t), sinf(0.3F * t)},
                     .mass = (float)(1 + i % 3) / COUNT};
        bodies[i] = body;
    }

    const GpuShader shader = NBODY_SHADER;
    const GpuConstant softening = {.id = 1, .value = SOFTENING};
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *step = gpu_kernel(&stream, &shader, &softening, 1);
    GpuArray *before = gpu_device_array(&stream, sizeof bodies);
    GpuArray *after = gpu_device_array(&stream, sizeof bodies);

    gpu_write(&stream, before, bodies, sizeof bodies);
    for (uint32_t i = 0; i < STEPS; i++) {
        GpuArray *arrays[] = {before, after};
        gpu_launch(&stream, step, arrays, 2, &DT, sizeof DT, COUNT, 1, 1);
        before = arrays[1];
        after = arrays[0];
        step_on_cpu(bodies);
    }
    static Body moved[COUNT];
    bool ok = gpu_read(&stream, moved, before, sizeof moved) == VK_SUCCESS;
    gpu_disconnect(&stream);

    for (uint32_t i = 0; ok && i < COUNT; i++)
        ok = matches(i, "velocity", moved[i].velocity, bodies[i].velocity) &&
             matches(i, "position", moved[i].position, bodies[i].position);
    puts(ok ? "every body matches the CPU" : "failed");
    return ok ? 0 : 1;
}
