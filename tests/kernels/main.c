// kernels.h as a program uses it. test_kernels.py runs each case and checks its messages.

#include "fixture.h"

GpuStream stream;
Calls calls;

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
        CASE(random_commands),
        CASE(random_commands_at_length),
        CASE(large_transfers),
        CASE(small_writes_cost_no_wait),
        CASE(submit_does_not_wait),
        CASE(slices_of_host_arrays),
        CASE(idle_arrays_cost_nothing),
        CASE(unwritten_array),
        CASE(own_log),
        CASE(part_of_a_group),
        CASE(bad_slices),
        CASE(too_many_arrays),
        CASE(small_largest_buffer),
        CASE(unlisted_extensions),
        CASE(empty_launches),
        CASE(read_into_itself),
        CASE(timed_launches),
        CASE(small_writes_need_no_staging),
    };
    memset(&stream, 0xAB, sizeof stream);
    gpu_connect(&stream, NULL);
    int status = run_case(cases, sizeof cases / sizeof cases[0], argv[argc > 0]);
    gpu_disconnect(&stream);
    gpu_disconnect(&stream);
    return status;
}
