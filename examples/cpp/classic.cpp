// A classic first OpenCL program, from C++20, with one element per invocation.
#include "vksquare/kernels.h"

#include "classic.spv.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <vector>

int main() {
    constexpr uint32_t count = 100003;
    constexpr size_t size = count * sizeof(float);
    std::vector<float> in(count), out(count);
    std::iota(in.begin(), in.end(), -500.0F);

    GpuStream stream;
    gpu_connect(&stream, nullptr);
    // However main ends, this disconnects, which also frees the kernel and the arrays.
    std::unique_ptr<GpuStream, decltype(&gpu_disconnect)> closer(&stream, gpu_disconnect);
    const GpuShader shader = CLASSIC_SHADER;
    GpuKernel *kernel = gpu_kernel(&stream, &shader, nullptr, 0);
    GpuArray *arrays[] = {gpu_device_array(&stream, size), gpu_device_array(&stream, size)};

    gpu_write(&stream, arrays[0], in.data(), size);
    gpu_launch(&stream, kernel, arrays, 2, &count, sizeof count, count, 1, 1);
    bool ok = gpu_read(&stream, out.data(), arrays[1], size) == VK_SUCCESS;

    // The device may fuse the product and the sum, so the last bit can differ.
    auto is_near = [](float x, float result) {
        float expected = 3.14159F * x + x;
        return std::abs(result - expected) <= 1e-6F * std::abs(expected);
    };
    ok = ok && std::equal(in.begin(), in.end(), out.begin(), is_near);
    printf(ok ? "%u results match the CPU\n" : "failed\n", count);
    return ok ? 0 : 1;
}
