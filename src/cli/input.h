// Bytes from a file, a pipe or a terminal. All that differs between systems is here. stdio would
// not do: it cannot tell whether a read is going to wait, and fread waits for a full buffer.

#ifndef VKSQUARE_INPUT_H
#define VKSQUARE_INPUT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Input {
    int descriptor;
    int error;         // the errno of the call that failed, or 0
    int32_t last_size; // of the latest read
} Input;

Input input_standard(void);

// Check the result's `error`.
Input input_open(const char *path);
void input_close(const Input *input);

// Waits for one byte at least. Returns how many came, 0 at the end, and -1 on failure.
int32_t input_read(Input *input, uint8_t *bytes, int32_t capacity);

// Whether the writer has stopped for now, so that the next read might wait for long.
bool input_has_paused(const Input *input);

// Whether a pipe or a file holds bytes that nobody has read. It neither waits nor takes any.
bool input_has_unread_bytes(const Input *input);

#endif
