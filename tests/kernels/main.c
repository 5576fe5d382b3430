// kernels.h as a program uses it. test_kernels.py runs each case and checks its messages.

#include "fixture.h"

GpuStream stream;
Calls calls;

// The build lists the cases in case_list.h.
#define LISTED(name) void name(void);
#include "case_list.h"
#undef LISTED

int main(int argc, char **argv) {
    const Case cases[] = {
#define LISTED(name) CASE(name),
#include "case_list.h"
    };
    memset(&stream, 0xAB, sizeof stream);
    gpu_connect(&stream, NULL);
    int status = run_case(cases, sizeof cases / sizeof cases[0], argc, argv);
    gpu_disconnect(&stream);
    gpu_disconnect(&stream);
    return status;
}
