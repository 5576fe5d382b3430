#include "arguments.h"

static int32_t read_arguments(void *context, uint8_t *bytes, int32_t capacity) {
    Arguments *arguments = context;
    int32_t size = 0;
    while (size < capacity && *arguments->words) {
        const char *word = *arguments->words;
        if (word[arguments->offset]) {
            bytes[size++] = (uint8_t)word[arguments->offset++];
        } else {
            bytes[size++] = ' ';
            arguments->words++;
            arguments->offset = 0;
        }
    }
    return size;
}

Source arguments_source(Arguments *arguments) {
    return (Source){.read = read_arguments, .context = arguments};
}
