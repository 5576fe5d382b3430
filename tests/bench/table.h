// The options, the host's clock, and the table of results.
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { WORDS_PER_MIB = 1 << 18, MAX_RUNS = 1000 };

typedef struct Bench {
    uint32_t count; // the words of 32 bits in a large array
    uint32_t runs;
    uint32_t launches; // if not 0, make this many and time nothing
    bool only_trips;   // the rows that cross the bus or wait often, and no others
    bool is_modest;    // a CPU, or a run at a small size, gets small jobs with few steps
    const char *device, *device_name;
    const char *prefix; // of each row's name
    FILE *csv;
} Bench;

typedef struct Samples {
    bool has_begun, is_warm, is_by_device;
    double began_ms, total_ms;
    uint32_t count;
    double ms[MAX_RUNS];
} Samples;

double now_ms(void);
bool wants_more(const Bench *bench, Samples *samples); // ask before each run
void add_sample(Samples *samples, double ms);

Bench parse_options(int argc, char **argv);
void begin_table(Bench *bench, const char *prefix, const char *device_name);
// `passes` is how many arrays of `count` words are read or written; the rate counts them all.
void add_row(const Bench *bench, const char *name, uint32_t count, uint32_t passes,
             Samples *samples);
int end_table(const Bench *bench); // returns the program's exit status

#endif
