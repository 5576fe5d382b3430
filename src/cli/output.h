// Printing numbers on standard output.

#ifndef VKSQUARE_OUTPUT_H
#define VKSQUARE_OUTPUT_H

#include <stdint.h>

#include "status.h"

// One a line.
void print_numbers(const int32_t *numbers, uint32_t count);

// A full disk shows up here, and not in the call that ran into it.
Status flush_output(void);

#endif
