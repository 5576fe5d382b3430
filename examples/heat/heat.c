// Heat spreads over a plate: many steps between ping-pong buffers, and one wait. Writes heat.ppm.
#include "vksquare/kernels.h"

#include "heat.spv.h"

enum { N = 150, CELLS = N * N, STEPS = 400 };

// A cold plate, with a hot top edge and three hot squares.
static float at_start(uint32_t i) {
    uint32_t x = i % N / 30;
    uint32_t y = i / N / 30;
    return i < N || (y == 3 && (x == 1 || x == 3)) || (y == 1 && x == 2) ? 1.0F : 0.0F;
}

static bool matches_cpu(const float *plate) {
    static float plates[2][CELLS];
    for (uint32_t i = 0; i < CELLS; i++)
        plates[0][i] = plates[1][i] = at_start(i);
    for (uint32_t step = 0; step < STEPS; step++) {
        const float *old = plates[step % 2];
        for (uint32_t i = N; i < CELLS - N; i++)
            if (i % N != 0 && i % N != N - 1)
                plates[1 - step % 2][i] = (old[i - 1] + old[i + 1] + old[i - N] + old[i + N]) / 4;
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < CELLS; i++)
        ok = plate[i] > plates[STEPS % 2][i] - 1e-4F && plate[i] < plates[STEPS % 2][i] + 1e-4F;
    return ok;
}

static bool write_picture(const char *name, const float *plate) {
    FILE *file = fopen(name, "wb");
    bool ok = file && fprintf(file, "P6 %d %d 255\n", N, N) > 0;
    for (uint32_t i = 0; ok && i < CELLS; i++) {
        float t = plate[i];
        uint8_t colour[] = {(uint8_t)(255 * t * (2 - t)), (uint8_t)(255 * t * t), 48};
        ok = fwrite(colour, sizeof colour, 1, file) == 1;
    }
    ok = file && fclose(file) == 0 && ok;
    if (!ok)
        perror(name);
    return ok;
}

int main(void) {
    const GpuShader shader = HEAT_SHADER;
    const uint32_t n = N;
    static float plate[CELLS];
    for (uint32_t i = 0; i < CELLS; i++)
        plate[i] = at_start(i);

    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *step = gpu_kernel(&stream, &shader, NULL, 0);
    GpuArray *before = gpu_device_array(&stream, sizeof plate);
    GpuArray *after = gpu_device_array(&stream, sizeof plate);

    gpu_write(&stream, before, plate, sizeof plate);
    for (uint32_t i = 0; i < STEPS; i++) {
        GpuArray *arrays[] = {before, after};
        gpu_launch(&stream, step, arrays, 2, &n, sizeof n, N, N, 1);
        before = arrays[1];
        after = arrays[0];
    }
    bool ok = gpu_read(&stream, plate, before, sizeof plate) == VK_SUCCESS;
    gpu_disconnect(&stream);

    ok = ok && matches_cpu(plate) && write_picture("heat.ppm", plate);
    puts(ok ? "heat.ppm matches the CPU" : "failed");
    return ok ? 0 : 1;
}
