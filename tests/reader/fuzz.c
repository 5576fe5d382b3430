// A libFuzzer target for the number reader. It compares each result with a second reader, which
// sees the whole text at once and leaves the arithmetic to strtoll.

#define main vksquare_main
#include "../../src/cli.c"
#undef main

static bool separates(const char *at) {
    return *at && (strchr(" \t\n\v\f\r;", *at) || (*at == ',' && !isdigit((uint8_t)at[1])));
}

static void require(bool condition) {
    if (!condition)
        abort();
}

// `text` has a NUL after its end.
static void compare(Reader *reader, const char *text, const char *end) {
    uint64_t line_breaks = 0;
    for (;;) {
        for (; text < end && separates(text); text++)
            line_breaks += *text == '\n' || (*text == '\r' && text[1] != '\n');
        int32_t number;
        bool was_read = read_number(reader, &number);
        if (text == end) {
            require(!was_read && !reader->problem);
            return;
        }
        const char *token = text;
        while (text < end && !separates(text))
            text++;
        char *stop;
        long long value = strtoll(token, &stop, 10);
        require(was_read ==
                (stop == text && text - token < 32 && value >= -46340 && value <= 46340));
        require(reader->line_breaks == line_breaks);
        if (!was_read) {
            require(reader->problem && memcmp(reader->token, token, reader->length) == 0);
            return;
        }
        require(number == value);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    // The first byte may add spaces in front, to move the text across the end of the buffer.
    size_t padding = data[0] >= 224 ? sizeof(Reader){0}.buffer - (data[0] - 224U) : 0;
    size_t length = padding + size - 1;
    char *text = calloc(length + 1, 1);
    memset(text, ' ', padding);
    memcpy(text + padding, data + 1, size - 1);

    Reader from_file = {.file = fmemopen(text, length, "rb")};
    compare(&from_file, text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0), text + length);
    fclose(from_file.file);

    char *arguments[] = {text, NULL};
    Reader from_argument = {.arguments = arguments};
    compare(&from_argument, text, text + strlen(text));
    free(text);
    return 0;
}
