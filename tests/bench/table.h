// The options and the table of results, the same for Vulkan and CUDA.
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include <stdio.h>
#include <string.h>

#include "samples.h"

enum { ELEMENTS_PER_MIB = 1 << 18 };

typedef struct Bench {
    uint32_t count; // elements to ask for; a small device gets fewer
    uint32_t runs;
    bool only_trips; // the rows that cross the bus or wait often, and no others
    const char *device;
    FILE *csv;
    char device_name[256];
} Bench;

static inline uint32_t parse_count(const char *option, const char *text, uint32_t most) {
    char *end;
    long long value = strtoll(text, &end, 10);
    if (*end || value < 1 || value > most) {
        fprintf(stderr, "%s needs a number from 1 to %u, not \"%s\"\n", option, most, text);
        exit(2);
    }
    return (uint32_t)value;
}

static inline Bench parse_options(int argc, char **argv) {
    Bench bench = {1024 * ELEMENTS_PER_MIB, 21, false, NULL, NULL, ""};
    const char *csv = NULL;
    for (int32_t i = 1; i < argc; i += 2) {
        const char *value = argv[i + 1];
        if (value && strcmp(argv[i], "--mib") == 0) {
            bench.count = parse_count(argv[i], value, 2048) * ELEMENTS_PER_MIB;
        } else if (value && strcmp(argv[i], "--runs") == 0) {
            bench.runs = parse_count(argv[i], value, MAX_RUNS);
        } else if (value && strcmp(argv[i], "--device") == 0) {
            bench.device = value;
        } else if (value && strcmp(argv[i], "--only") == 0 && strcmp(value, "trips") == 0) {
            bench.only_trips = true;
        } else if (value && strcmp(argv[i], "--csv") == 0) {
            csv = value;
        } else {
            bool help = strcmp(argv[i], "--help") == 0;
            fprintf(help ? stdout : stderr,
                    "Usage: %s [--mib 1024] [--runs 21] [--device DEVICE] [--only trips] [--csv "
                    "FILE]\n",
                    argv[0]);
            exit(help ? 0 : 2);
        }
    }
    if (csv) {
        bench.csv = fopen(csv, "w");
        if (!bench.csv) {
            perror(csv);
            exit(1);
        }
    }
    return bench;
}

static inline void begin_table(Bench *bench, const char *device_name) {
    snprintf(bench->device_name, sizeof bench->device_name, "%s", device_name);
    printf("%s\n%-32s %8s %11s %9s  %s\n", device_name, "measure", "MiB", "median ms", "GB/s",
           "clock");
    if (bench->csv)
        fputs("measure,mib,median_ms,gb_per_s,clock,device\n", bench->csv);
}

// `passes` is how many buffers of `count` elements are read or written; the rate counts them all.
static inline void add_row(const Bench *bench, const char *name, uint32_t count, uint32_t passes,
                           const char *clock, Samples *samples) {
    double ms = median_ms(samples);
    double mib = (double)count / ELEMENTS_PER_MIB;
    double rate = 4e-6 * count * passes / ms;
    printf("%-32s %8.4g %11.4f %9.3f  %s\n", name, mib, ms, rate, clock);
    fflush(stdout);
    if (bench->csv)
        fprintf(bench->csv, "%s,%g,%.6g,%.6g,%s,\"%s\"\n", name, mib, ms, rate, clock,
                bench->device_name);
}

static inline int32_t end_table(const Bench *bench) {
    if ((bench->csv && fclose(bench->csv) != 0) || ferror(stdout)) {
        perror("cannot write the results");
        return 1;
    }
    return 0;
}

#endif
