// For C test programs: an assertion that a release build keeps, and one named case a run.
#ifndef TESTS_CASES_H
#define TESTS_CASES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void expect(int holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: expected %s\n", line, text);
        fflush(NULL);
        _Exit(1);
    }
}
#define EXPECT(condition) expect((condition) ? 1 : 0, #condition, __LINE__)
#define OK(call) expect((call) == VK_SUCCESS, #call " to succeed", __LINE__)

typedef struct Case {
    const char *name;
    void (*run)(void);
} Case;
// clang-format off
#define CASE(function) {#function, function}
// clang-format on

// Runs the one that the program's argument names.
static inline int run_case(const Case *cases, size_t count, int argc, char **argv) {
    for (size_t i = 0; argc == 2 && i < count; i++) {
        if (strcmp(cases[i].name, argv[1]) == 0) {
            cases[i].run();
            return 0;
        }
    }
    fputs("name one of the cases\n", stderr);
    return 2;
}

#endif
