// A classic first OpenCL program, from C++20, with one element per invocation.
#define VKSQUARE_NO_MAIN
#include "vksquare/main.c"

#include "classic.spv.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <span>

int main() {
    constexpr uint32_t count = 100003;
    GpuConfig config{}; // an initialiser that leaves fields out would draw a warning in C++
    config.shader = CLASSIC_SHADER;
    config.input_count = 1;
    config.capacity = count;
    Gpu gpu;
    VkResult opened = gpu_open(&gpu, &config);
    std::unique_ptr<Gpu, decltype(&gpu_close)> closer(&gpu, gpu_close);
    if (opened != VK_SUCCESS)
        return 1;

    std::span in(static_cast<float *>(gpu.input[0]), count);
    std::span out(static_cast<const float *>(gpu.output), count);
    std::iota(in.begin(), in.end(), -500.0F);
    if (gpu_run(&gpu, count, nullptr) != VK_SUCCESS)
        return 1;

    // The device may fuse the product and the sum, so the last bit can differ.
    bool ok = std::equal(in.begin(), in.end(), out.begin(), [](float x, float result) {
        float expected = 3.14159F * x + x;
        return std::abs(result - expected) <= 1e-6F * std::abs(expected);
    });
    printf(ok ? "%u results match the CPU\n" : "failed\n", count);
    return ok ? 0 : 1;
}
