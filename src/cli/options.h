// What the command line asks for.

#ifndef VKSQUARE_OPTIONS_H
#define VKSQUARE_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "status.h"

typedef enum Action { SQUARE, LIST_DEVICES, SHOW_HELP, SHOW_VERSION } Action;

typedef struct Options {
    Action action;
    const char *device; // as in GpuConfig
    bool staged;
    char **operands; // the arguments that are not options, and then NULL
    int32_t operand_count;
    const struct GpuConfig *demo; // what the main in main.c would have run
} Options;

// Reports a mistake on stderr. The operands move to the front of argv.
Status parse_options(int argc, char **argv, Options *options);

Status show_help(void);
Status show_version(void);

#endif
