// The vksquare command: decides where the numbers come from. They then travel like this:
//
//   input.c or arguments.c -> reader/ -> squares.c, with main.c -> output.c
//   bytes                     numbers    squares                   lines

#include "cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "devices.h"
#include "input.h"
#include "options.h"
#include "output.h"
#include "reader/reader.h"
#include "shader.h"
#include "squares.h"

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
    if (!trial.problem) {
        question_thousands(options->operands);
        return square_arguments(options);
    }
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
    if (options->operand_count == 1 && strcmp(options->operands[0], "-") == 0) {
        Input input = input_standard();
        return square_input(options, &input);
    }
    return square_operands(options);
}

// Asked before a driver can open a file under the same number.
static Input demo_input;

// Runs when the demo's main has returned, which gives the other end of a pipe the most time to
// write.
static void finish_demo(void) {
    if (flush_output() != STATUS_OK)
        _Exit(STATUS_FAILED);
    if (input_has_unread_bytes(&demo_input))
        fputs("vksquare: standard input was not read; to square it, give -: vksquare -\n", stderr);
}

void cli_before_open(int argc, char **argv, struct GpuConfig *config) {
    Options options;
    Status status = parse_options(argc, argv, &options);
    if (status != STATUS_OK)
        exit((int)status);
    options.demo = config;
    if (options.action != SQUARE || options.operand_count > 0)
        exit((int)run(&options));
    choose_device(config, &options);
    check_demo_shader(config);
    demo_input = input_standard();
}

void cli_after_open(struct Gpu *gpu, VkResult result) {
    if (result == VK_SUCCESS)
        cover_every_entry(gpu);
    Status status = name_device(gpu, result);
    if (status != STATUS_OK)
        exit((int)status);
    atexit(finish_demo);
}
