// kernels.h as a program uses it. test_kernels.py runs each case and checks its messages.

#include "fixture.h"

GpuStream stream;

int main(int argc, char **argv) {
    const Case cases[] = {
        CASE(in_order),
        CASE(host_writes_again),
        CASE(untouched_array_keeps_its_writes),
        CASE(free_in_use),
        CASE(ten_thousand_launches),
        CASE(a_million_launches),
        CASE(every_call),
        CASE(exact_sizes),
        CASE(three_dimensions),
        CASE(constants_and_uniforms),
        CASE(other_types),
        CASE(many_arrays),
        CASE(bad_commands),
        CASE(bad_kernels),
        CASE(over_the_limits),
        CASE(not_connected),
    };
    memset(&stream, 0xAB, sizeof stream);
    gpu_connect(&stream, NULL);
    int status = run_case(cases, sizeof cases / sizeof cases[0], argv[argc > 0]);
    gpu_disconnect(&stream);
    gpu_disconnect(&stream);
    return status;
}
