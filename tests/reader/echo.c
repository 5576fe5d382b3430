// The number reader with no GPU behind it: prints the numbers on standard input, as read.
// An argument limits how many bytes each read may bring.

#include <stdlib.h>

#include "../../src/cli/input.h"
#include "../../src/cli/output.h"
#include "../../src/cli/reader/reader.h"

typedef struct Pieces {
    Input input;
    int32_t size;
} Pieces;

static int32_t read_piece(void *context, uint8_t *bytes, int32_t capacity) {
    Pieces *pieces = context;
    return input_read(&pieces->input, bytes, pieces->size < capacity ? pieces->size : capacity);
}

int main(int argc, char **argv) {
    Pieces pieces = {.input = input_standard(), .size = INT32_MAX};
    if (argc > 1)
        pieces.size = (int32_t)strtol(argv[1], NULL, 10);
    Reader reader;
    reader_start(&reader, (Source){.read = read_piece, .context = &pieces}, FROM_FILE);
    for (int32_t number; reader_next(&reader, &number);)
        print_numbers(&number, 1);
    if (flush_output() != STATUS_OK || reader.text.failed)
        return STATUS_FAILED;
    if (!reader.problem)
        return STATUS_OK;
    reader_print_problem(&reader);
    return STATUS_BAD_INPUT;
}
