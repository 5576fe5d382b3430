// Tests of the strict device itself: the mistakes that no mutant makes, and correct programs that
// it must not blame. test_strict.py runs each case and checks its messages.

#include "rig.h"

int main(int argc, char **argv) {
    const Case *tables[] = {barrier_cases, limit_cases, memory_cases,
                            object_cases,  query_cases, wait_cases};
    Case cases[64];
    size_t count = 0;
    for (size_t i = 0; i < COUNT(tables); i++) {
        for (const Case *one = tables[i]; one->name; one++) {
            EXPECT(count < COUNT(cases));
            cases[count++] = *one;
        }
    }
    open_instance();
    int status = run_case(cases, count, argc, argv);
    close_rig();
    return status;
}
