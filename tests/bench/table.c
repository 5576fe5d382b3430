// The options, the host's clock, and the table of results.
#include "table.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef _WIN32
#include <windows.h>
#endif

double now_ms(void) {
#ifdef _WIN32
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return 1e3 * (double)ticks.QuadPart / (double)per_second.QuadPart;
#else
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
#endif
}

// Runs count only after a warm-up. A GPU lowers its clock while the host prepares a job, and an
// H100 takes a third of a second of work to raise it again. A slow measurement stops early, once it
// has had three runs and two seconds.
bool wants_more(const Bench *bench, Samples *samples) {
    if (!samples->has_begun)
        samples->began_ms = now_ms();
    else if (bench->is_modest || now_ms() - samples->began_ms > 500)
        samples->is_warm = true;
    samples->has_begun = true;
    bool had_enough = samples->count >= 3 && samples->total_ms > 2000;
    return samples->count < bench->runs && !had_enough;
}

void add_sample(Samples *samples, double ms) {
    if (!samples->is_warm)
        return;
    samples->ms[samples->count++] = ms;
    samples->total_ms += ms;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_ms(Samples *samples) {
    double *ms = samples->ms;
    uint32_t count = samples->count;
    qsort(ms, count, sizeof *ms, compare_doubles);
    return (ms[(count - 1) / 2] + ms[count / 2]) / 2;
}

static uint32_t parse_count(const char *option, const char *text, uint32_t most) {
    char *end;
    long long value = strtoll(text, &end, 10);
    if (*end || value < 1 || value > most) {
        fprintf(stderr, "%s needs a number from 1 to %u, not \"%s\"\n", option, most, text);
        exit(2);
    }
    return (uint32_t)value;
}

Bench parse_options(int argc, char **argv) {
    Bench bench = {.count = 1024 * WORDS_PER_MIB, .runs = 21};
    const char *csv = NULL;
    for (int32_t i = 1; i < argc; i += 2) {
        const char *value = argv[i + 1];
        if (value && strcmp(argv[i], "--mib") == 0) {
            bench.count = parse_count(argv[i], value, 2048) * WORDS_PER_MIB;
        } else if (value && strcmp(argv[i], "--runs") == 0) {
            bench.runs = parse_count(argv[i], value, MAX_RUNS);
        } else if (value && strcmp(argv[i], "--launches") == 0) {
            bench.launches = parse_count(argv[i], value, UINT32_MAX);
        } else if (value && strcmp(argv[i], "--device") == 0) {
            bench.device = value;
        } else if (value && strcmp(argv[i], "--only") == 0 && strcmp(value, "trips") == 0) {
            bench.only_trips = true;
        } else if (value && strcmp(argv[i], "--csv") == 0) {
            csv = value;
        } else {
            bool help = strcmp(argv[i], "--help") == 0;
            fprintf(help ? stdout : stderr,
                    "Usage: %s [--mib 1024] [--runs 21] [--device DEVICE] [--csv FILE]\n"
                    "  --only trips  time just the jobs that cross the bus or wait often\n"
                    "  --launches N  make N launches and time nothing, to show their peak memory\n",
                    argv[0]);
            exit(help ? 0 : 2);
        }
    }
    bench.csv = csv ? fopen(csv, "w") : NULL;
    if (csv && !bench.csv) {
        perror(csv);
        exit(1);
    }
    return bench;
}

void begin_table(Bench *bench, const char *prefix, const char *device_name) {
    bench->prefix = prefix;
    bench->device_name = device_name;
    printf("%s\n%-32s %9s %11s %9s  clock\n", device_name, "measure", "MiB", "median ms", "GB/s");
    if (bench->csv)
        fputs("measure,mib,median_ms,gb_per_s,clock,device\n", bench->csv);
}

void add_row(const Bench *bench, const char *name, uint32_t count, uint32_t passes,
             Samples *samples) {
    char measure[64];
    snprintf(measure, sizeof measure, "%s%s", bench->prefix, name);
    double ms = median_ms(samples);
    double mib = (double)count / WORDS_PER_MIB;
    double rate = 4e-6 * count * passes / ms;
    const char *timer = samples->is_by_device ? "device" : "host";
    printf("%-32s %9.4g %11.4f %9.3f  %s\n", measure, mib, ms, rate, timer);
    fflush(stdout);
    if (bench->csv)
        fprintf(bench->csv, "%s,%g,%.6g,%.6g,%s,\"%s\"\n", measure, mib, ms, rate, timer,
                bench->device_name);
}

int end_table(const Bench *bench) {
    if ((bench->csv && fclose(bench->csv) != 0) || ferror(stdout)) {
        perror("cannot write the results");
        return 1;
    }
    return 0;
}
