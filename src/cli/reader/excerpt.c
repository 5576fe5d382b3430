#include "excerpt.h"

#include <stdio.h>

#include "syntax.h"

void excerpt_append(Excerpt *excerpt, uint8_t byte) {
    if (excerpt->size < EXCERPT_SIZE)
        excerpt->bytes[excerpt->size++] = byte;
    else
        excerpt->is_cut_short = true;
}

// The size of the character that starts here, or 0 if it is to be shown in hex.
static size_t printable_size(const uint8_t *bytes, size_t available) {
    if (bytes[0] >= ' ' && bytes[0] <= '~')
        return 1;
    size_t size = bytes[0] < 0xE0 ? 2 : 3;
    if (!is_letter(bytes[0]) || size > available)
        return 0;
    for (size_t i = 1; i < size; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return size;
}

void excerpt_print(const Excerpt *excerpt) {
    fputc('"', stderr);
    for (size_t at = 0; at < excerpt->size;) {
        size_t size = printable_size(excerpt->bytes + at, excerpt->size - at);
        if (size > 0)
            fwrite(excerpt->bytes + at, 1, size, stderr);
        else
            fprintf(stderr, "\\x%02X", excerpt->bytes[at]);
        at += size > 0 ? size : 1;
    }
    fputs(excerpt->is_cut_short ? "...\"" : "\"", stderr);
}
