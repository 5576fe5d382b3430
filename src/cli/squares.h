// Has main.c square numbers, a batch at a time, and prints the squares.

#ifndef VKSQUARE_SQUARES_H
#define VKSQUARE_SQUARES_H

#include "input.h"
#include "options.h"
#include "status.h"

// Squares the numbers in the operands.
Status square_arguments(const Options *options);

// Squares the numbers in a file or a stream, and answers whenever it pauses.
Status square_input(const Options *options, Input *input);

#endif
