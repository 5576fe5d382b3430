// A program that takes over the messages.

#include <stdio.h>

#define VKSQUARE_LOG(result, text) printf("%d: %s\n", result, text)
#include "fixture.h"

void own_log(void) {
    GpuStream other;
    EXPECT(gpu_connect(&other, "no such thing") == GPU_REFUSED);
    gpu_disconnect(&other);
}
