// Every function and field that the manual of kernels.h names, and what it promises of each.
#include "interface.spv.h"

#include "vksquare/kernels.h"

static const GpuShader SHADER = INTERFACE_SHADER;

static GpuStream connect_to_best(void) {
    GpuStream stream;
    gpu_connect(&stream, NULL);
    return stream;
}

static bool computes(GpuStream *stream, const GpuKernel *kernel) {
    GpuArray *settings = gpu_host_array(stream, 16);
    GpuArray *host = gpu_host_array(stream, 3 * sizeof(uint32_t));
    GpuArray *device = gpu_device_array(stream, 3 * sizeof(uint32_t));
    if (!settings || !host || !device || device->data || device->size != 12)
        return false;
    *(uint32_t *)settings->data = 100;
    GpuArray *arrays[] = {settings, NULL, device};
    const uint32_t add = 7;
    gpu_zero(stream, device);
    gpu_launch(stream, kernel, arrays, 3, &add, sizeof add, 3, 1, 1);
    gpu_launch(stream, kernel, arrays, 3, &add, sizeof add, 3, 1, 1);
    gpu_copy(stream, device, device, device->size);
    gpu_copy(stream, host, device, host->size);
    gpu_free_array(stream, device);
    gpu_free_array(stream, NULL);

    // The commands before a refusal still run, those after it do not, and the stream recovers.
    gpu_copy(stream, host, settings, settings->size);
    gpu_zero(stream, host);
    return gpu_wait(stream) == GPU_REFUSED && ((uint32_t *)host->data)[2] == 3 * 107 + 107 &&
           gpu_wait(stream) == VK_SUCCESS;
}

int main(void) {
    GpuStream stream = connect_to_best();
    const GpuConstant constants[] = {{0, 2}, {.id = 1, .value = 3}};
    GpuKernel *kernel = gpu_kernel(&stream, &SHADER, constants, 2);
    bool ok = kernel && kernel->workgroup[0] == 2 && kernel->workgroup[2] == 1;
    ok = ok && gpu_supports(&stream, &SHADER) && computes(&stream, kernel);
    ok = ok && *stream.gpu.info.kind && *stream.gpu.info.properties.deviceName;
    gpu_free_kernel(&stream, kernel);
    gpu_free_kernel(&stream, NULL);
    gpu_disconnect(&stream);
    gpu_disconnect(&stream);
    puts(ok ? "the result matches the CPU" : "failed");
    return ok ? 0 : 1;
}
