#include "arguments.h"

#include <stdio.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

static int32_t read_arguments(void *context, uint8_t *bytes, int32_t capacity) {
    Arguments *arguments = context;
    int32_t size = 0;
    while (size < capacity && *arguments->words) {
        const char *word = *arguments->words;
        if (word[arguments->offset]) {
            bytes[size++] = (uint8_t)word[arguments->offset++];
        } else {
            bytes[size++] = '\v'; // a blank that never groups thousands
            arguments->words++;
            arguments->offset = 0;
        }
    }
    return size;
}

Source arguments_source(Arguments *arguments) {
    return (Source){.read = read_arguments, .context = arguments};
}

// Only the first number with a zero in front is in doubt: after it, the list is seen to be padded.
void question_thousands(char *const *words) {
    for (const char *before = ""; *words; before = *words++) {
        if (**words != '0' || strspn(*words, DIGITS) < 2)
            continue;
        const char *digits = before + strspn(before, "+-");
        size_t count = strspn(digits, DIGITS);
        if (strspn(*words, DIGITS) == 3 && count >= 1 && count <= 3 && *digits != '0' &&
            !digits[count])
            fprintf(stderr,
                    "vksquare: \"%s\" and \"%s\" are read as two numbers; for one, leave out the "
                    "space\n",
                    before, *words);
        return;
    }
}
