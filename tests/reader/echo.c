// The number reader with no GPU behind it: prints the numbers on standard input, as read.

#define main vksquare_main
#include "../../src/cli.c"
#undef main

int main(void) {
    Reader reader = {.file = stdin};
    for (int32_t number; read_number(&reader, &number);)
        print_number(number);
    return reader.problem ? report_token(&reader) : flush_output();
}
