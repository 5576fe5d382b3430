// The vksquare command: decides where the numbers come from. They then travel like this:
//
//   input.c or arguments.c -> text.c -> reader.c -> squares.c, with main.c -> output.c
//   bytes                     UTF-8     numbers     squares                   lines

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "arguments.h"
#include "devices.h"
#include "input.h"
#include "options.h"
#include "reader.h"
#include "squares.h"

static Status show_demo(const Options *options) {
    Input input = input_standard();
    Status status = square_demo(options);
    // Asked last, which gives the other end of a pipe the most time to write.
    if (status == STATUS_OK && input_has_unread_bytes(&input))
        fputs("vksquare: standard input was not read; to square it, give -: vksquare -\n", stderr);
    return status;
}

// For an argument that is no list of numbers. `trial` knows why not.
static Status square_file(const Options *options, const Reader *trial) {
    const char *path = options->operands[0];
    Input input = input_open(path);
    if (input.error == 0) {
        Status status = square_input(options, &input);
        input_close(&input);
        return status;
    }
    // Windows says EINVAL of a name that no file can have.
    bool is_absent = input.error == ENOENT || input.error == ENOTDIR ||
                     input.error == ENAMETOOLONG || input.error == EINVAL;
    if (!is_absent) {
        fprintf(stderr, "vksquare: cannot open \"%s\": %s\n", path, strerror(input.error));
        return STATUS_FAILED;
    }
    reader_print_problem(trial);
    if (reader_found_text(trial))
        fprintf(stderr, "  Nor is there a file named \"%s\".\n", path);
    return STATUS_BAD_INPUT;
}

// Arguments can be read twice, so a mistake in any of them stops the run before it starts. Numbers
// come first: what 5 means must not depend on the files that happen to be around.
static Status square_operands(const Options *options) {
    Arguments arguments = {.words = options->operands};
    Reader trial;
    reader_start(&trial, arguments_source(&arguments), FROM_ARGUMENTS);
    for (int32_t number; reader_next(&trial, &number);)
        continue;
    if (!trial.problem)
        return square_arguments(options);
    if (options->operand_count == 1)
        return square_file(options, &trial);
    reader_print_problem(&trial);
    if (reader_found_text(&trial))
        fputs("  To read standard input or a file, give - alone, or the file's name alone.\n",
              stderr);
    return STATUS_BAD_INPUT;
}

static Status run(const Options *options) {
    if (options->action == SHOW_HELP)
        return show_help();
    if (options->action == SHOW_VERSION)
        return show_version();
    if (options->action == LIST_DEVICES)
        return list_devices();
    if (options->operand_count == 0)
        return show_demo(options);
    if (options->operand_count == 1 && strcmp(options->operands[0], "-") == 0) {
        Input input = input_standard();
        return square_input(options, &input);
    }
    return square_operands(options);
}

int main(int argc, char **argv) {
    Options options;
    Status status = parse_options(argc, argv, &options);
    return (int)(status == STATUS_OK ? run(&options) : status);
}
