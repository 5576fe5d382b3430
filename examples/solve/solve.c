// Solves A x = b by conjugate gradients, where A has 2.1 on its diagonal and -1 on each side of it.
// Four vectors and a scalar are slices of one array, and the scalar is read back to steer the loop.
#include "vksquare/kernels.h"

#include "combine.spv.h"
#include "dot.spv.h"
#include "multiply.spv.h"

enum { N = 1024, MOST_STEPS = 200 };
static const size_t BYTES = N * sizeof(float); // a multiple of 256, so every slice can be bound

typedef struct Solver {
    GpuStream stream;
    GpuKernel *multiply, *dot, *combine;
    GpuArray x, r, p, q, scalar;
    bool has_failed; // a wait may return a failure only once, so we must remember it
} Solver;

// Zero if anything has failed, which ends the loop.
static float dot(Solver *s, GpuArray *u, GpuArray *v) {
    GpuArray *arrays[] = {u, v, &s->scalar};
    gpu_launch(&s->stream, s->dot, arrays, 3, NULL, 0, 1, 1, 1);
    float product = 0;
    s->has_failed |= gpu_read(&s->stream, &product, &s->scalar, sizeof product) != VK_SUCCESS;
    return s->has_failed ? 0 : product;
}

// u = a * u + b * v
static void combine(Solver *s, float a, GpuArray *u, float b, GpuArray *v) {
    GpuArray *arrays[] = {u, v};
    const float factors[] = {a, b};
    gpu_launch(&s->stream, s->combine, arrays, 2, factors, sizeof factors, N, 1, 1);
}

// Where the time went, by the device's clock.
static void print_time(const char *name, const GpuKernel *kernel) {
    printf("%-8s %4" PRIu64 " launches, %7.3f ms\n", name, kernel->launches, 1e3 * kernel->seconds);
}

static bool matches_cpu(const float *x, const float *b) {
    for (uint32_t i = 0; i < N; i++) {
        float miss = 2.1F * x[i + 1] - x[i] - x[i + 2] - b[i];
        if (!(miss > -1e-3F && miss < 1e-3F))
            return false;
    }
    return true;
}

int main(void) {
    static float b[N], x[N + 2]; // x has a zero at each end, for the check
    for (uint32_t i = 0; i < N; i++)
        b[i] = (float)(i * i % 17) - 8;

    const GpuShader shaders[] = {MULTIPLY_SHADER, DOT_SHADER, COMBINE_SHADER};
    Solver s = {.has_failed = false};
    gpu_connect(&s.stream, NULL);
    bool has_clock = gpu_profile(&s.stream, true);
    s.multiply = gpu_kernel(&s.stream, &shaders[0], NULL, 0);
    s.dot = gpu_kernel(&s.stream, &shaders[1], NULL, 0);
    s.combine = gpu_kernel(&s.stream, &shaders[2], NULL, 0);
    GpuArray *all = gpu_device_array(&s.stream, 4 * BYTES + sizeof(float));
    s.x = gpu_slice(all, 0, BYTES);         // the answer so far, which starts as zeros
    s.r = gpu_slice(all, BYTES, BYTES);     // what is left over: b - A x
    s.p = gpu_slice(all, 2 * BYTES, BYTES); // the direction of the next step
    s.q = gpu_slice(all, 3 * BYTES, BYTES); // A p
    s.scalar = gpu_slice(all, 4 * BYTES, sizeof(float));
    gpu_write(&s.stream, &s.r, b, BYTES);
    gpu_copy(&s.stream, &s.p, &s.r, BYTES);

    uint32_t steps = 0;
    for (float error = dot(&s, &s.r, &s.r); error > 1e-8F && steps < MOST_STEPS; steps++) {
        GpuArray *arrays[] = {&s.p, &s.q};
        gpu_launch(&s.stream, s.multiply, arrays, 2, NULL, 0, N, 1, 1);
        float length = error / dot(&s, &s.p, &s.q);
        combine(&s, 1, &s.x, length, &s.p);
        combine(&s, 1, &s.r, -length, &s.q);
        float previous = error;
        error = dot(&s, &s.r, &s.r);
        combine(&s, error / previous, &s.p, 1, &s.r);
    }
    bool ok = !s.has_failed && gpu_read(&s.stream, x + 1, &s.x, BYTES) == VK_SUCCESS;
    ok = ok && steps < MOST_STEPS && matches_cpu(x, b);
    printf(ok ? "after %u steps, A x matches the CPU\n" : "failed\n", steps);
    if (ok && has_clock) {
        print_time("multiply", s.multiply);
        print_time("dot", s.dot);
        print_time("combine", s.combine);
    }
    gpu_disconnect(&s.stream);
    return ok ? 0 : 1;
}
