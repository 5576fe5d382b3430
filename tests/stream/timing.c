// gpu_profile. A time is compared only with zero, and with what a wrapped counter would give.

#include "fixture.h"

static uint32_t launch(const GpuKernel *kernel, GpuArray *array, uint32_t count, uint32_t value) {
    for (uint32_t i = 0; i < count; i++) {
        step(kernel, array, array, i);
        value = 3 * value + i;
    }
    return value;
}

static void expect_totals(const GpuKernel *kernel, uint64_t launches) {
    EXPECT(kernel->launches == launches);
    EXPECT(launches > 0 ? kernel->seconds > 0 && kernel->seconds < 600 : kernel->seconds == 0);
}

// Prints whether the device has a clock.
void timed_launches(void) {
    GpuKernel *kernels[] = {step_kernel(), step_kernel(), step_kernel()};
    GpuArray *array = counting(10000, 0);
    uint32_t value = launch(kernels[0], array, 3, 0);
    EXPECT(calls.timestamps == 0);

    const uint64_t clock = gpu_profile(&stream, true);
    value = launch(kernels[0], array, 3 * VKSQ_BATCH, value);
    value = launch(kernels[2], array, 1, value);
    gpu_free_kernel(&stream, kernels[2]);
    value = launch(kernels[1], array, 5, value);
    EXPECT(gpu_profile(&stream, false) == clock);
    value = launch(kernels[1], array, 7, value);
    OK(gpu_wait(&stream));
    expect_totals(kernels[0], clock * 3 * VKSQ_BATCH);
    expect_totals(kernels[1], clock * 5);

    // A refusal takes nothing from the launches before it, and adds nothing of its own.
    kernels[0]->launches = 0;
    kernels[0]->seconds = 0;
    gpu_profile(&stream, true);
    value = launch(kernels[0], array, 2, value);
    step(kernels[0], array, NULL, 0);
    launch(kernels[0], array, 1, 0);
    EXPECT(gpu_wait(&stream) == GPU_REFUSED);
    expect_totals(kernels[0], clock * 2);
    EXPECT(word(array, 0) == value);

    launch(kernels[1], array, VKSQ_BATCH + 1, 0); // left running for gpu_disconnect
    puts(clock ? "timed" : "no clock");
}
