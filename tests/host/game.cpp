// Connects a stream in C++, and lends it to engine.c, which is C.
#include "vksquare/kernels.h"

extern "C" const char *engine_square(GpuStream *stream, int32_t *number, size_t size);

int main() {
    GpuStream stream;
    gpu_connect(&stream, nullptr);
    int32_t number = -12;
    const char *first = engine_square(&stream, &number, sizeof number);
    printf("%s %d %s\n", first, number, engine_square(&stream, &number, 0));
    gpu_disconnect(&stream);
}
