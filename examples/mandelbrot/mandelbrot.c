// A launch in two dimensions: one invocation for each pixel. Writes mandelbrot.ppm.
#include "vksquare/kernels.h"

#include "mandelbrot.spv.h"

enum { WIDTH = 600, HEIGHT = 450, PIXELS = WIDTH * HEIGHT };

typedef struct View {
    uint32_t width, height, limit;
    float left, top, step;
} View;
static const View VIEW = {WIDTH, HEIGHT, 64, -2.25F, -1.2F, 3.2F / WIDTH};

static uint32_t iterations_on_cpu(uint32_t column, uint32_t row) {
    float x = 0;
    float y = 0;
    uint32_t n = 0;
    for (; n < VIEW.limit && x * x + y * y <= 4; n++) {
        float next_x = x * x - y * y + (VIEW.left + VIEW.step * (float)column);
        y = 2 * x * y + (VIEW.top + VIEW.step * (float)row);
        x = next_x;
    }
    return n;
}

// On the set's edge the last bit of a product decides, so one pixel in a thousand may differ.
static bool matches_cpu(const uint32_t *iterations) {
    uint32_t different = 0;
    for (uint32_t i = 0; i < PIXELS; i++)
        different += iterations[i] != iterations_on_cpu(i % WIDTH, i / WIDTH);
    return different <= PIXELS / 1000;
}

static bool write_picture(const char *name, const uint32_t *iterations) {
    FILE *file = fopen(name, "wb");
    bool ok = file && fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT) > 0;
    for (uint32_t i = 0; ok && i < PIXELS; i++) {
        uint32_t glow = iterations[i] == VIEW.limit ? 0
                        : iterations[i] < 32        ? 8 * iterations[i]
                                                    : 255;
        uint8_t colour[] = {(uint8_t)(glow * glow / 255), (uint8_t)glow,
                            (uint8_t)(glow ? 90 + glow / 2 : 0)};
        ok = fwrite(colour, sizeof colour, 1, file) == 1;
    }
    if (!file || fclose(file) != 0 || !ok) {
        perror(name);
        return false;
    }
    return true;
}

int main(void) {
    const GpuShader shader = MANDELBROT_SHADER;
    GpuStream stream;
    gpu_connect(&stream, NULL);
    GpuKernel *kernel = gpu_kernel(&stream, &shader, NULL, 0);
    static uint32_t pixels[PIXELS];
    GpuArray *iterations = gpu_device_array(&stream, sizeof pixels);
    gpu_launch(&stream, kernel, &iterations, 1, &VIEW, sizeof VIEW, WIDTH, HEIGHT, 1);
    bool ok = gpu_read(&stream, pixels, iterations, sizeof pixels) == VK_SUCCESS; // the one check
    gpu_disconnect(&stream);

    ok = ok && matches_cpu(pixels) && write_picture("mandelbrot.ppm", pixels);
    puts(ok ? "mandelbrot.ppm matches the CPU" : "failed");
    return ok ? 0 : 1;
}
