#include "options.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "output.h"
#include "version.h"

static const char HELP[] =
    "Usage: vksquare [OPTION]... [NUMBER... | FILE | -]\n"
    "Square integers from -46340 to 46340 with Vulkan, and print one a line.\n"
    "With -, read them from standard input. With none, show 0 to 9 and their squares.\n"
    "Separate numbers with white space, commas or semicolons. CSV files and JSON\n"
    "lists will do; titles above the first number and # comments are skipped.\n\n"
    "  --device N|NAME  use the device with this index, or with this in its name, or\n"
    "                   else of this kind, such as cpu; also --device=NAME\n"
    "  --staged         copy the numbers through the device's own memory\n"
    "  --list           describe the devices\n"
    "  -h, --help       print this text\n"
    "  --version        print the version\n"
    "  --               take what follows as numbers or a file, not as options\n\n"
    "Exit status: 0 success, 1 Vulkan or I/O failure, 2 bad usage or input.\n";

Status show_help(void) {
    fputs(HELP, stdout);
    return flush_output();
}

Status show_version(void) {
    puts("vksquare " VKSQUARE_VERSION);
    return flush_output();
}

static Status bad_usage(const char *argument, const char *problem) {
    fprintf(stderr, "vksquare: \"%s\" %s; see vksquare --help\n", argument, problem);
    return STATUS_BAD_INPUT;
}

// -4 is a number, and - alone is standard input.
static bool is_option(const char *argument) {
    return argument[0] == '-' && (argument[1] == '-' || isalpha((uint8_t)argument[1]));
}

static Status set_device(Options *options, const char *device) {
    options->device = device;
    return *device ? STATUS_OK : bad_usage("--device", "needs an index, part of a name, or a kind");
}

// For an option that is whole in one argument.
static Status apply_option(Options *options, const char *option) {
    const char *device_prefix = "--device=";
    if (strncmp(option, device_prefix, strlen(device_prefix)) == 0)
        return set_device(options, option + strlen(device_prefix));
    if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0)
        options->action = SHOW_HELP;
    else if (strcmp(option, "--version") == 0)
        options->action = SHOW_VERSION;
    else if (strcmp(option, "--list") == 0)
        options->action = LIST_DEVICES;
    else if (strcmp(option, "--staged") == 0)
        options->staged = true;
    else
        return bad_usage(option, "is not an option");
    return STATUS_OK;
}

Status parse_options(int argc, char **argv, Options *options) {
    *options = (Options){.action = SQUARE, .operands = argv};
    bool options_ended = false;
    for (int32_t i = 1; i < argc; i++) {
        Status status = STATUS_OK;
        if (options_ended || !is_option(argv[i]))
            options->operands[options->operand_count++] = argv[i];
        else if (strcmp(argv[i], "--") == 0)
            options_ended = true;
        else if (strcmp(argv[i], "--device") == 0)
            status = set_device(options, i + 1 < argc ? argv[++i] : "");
        else
            status = apply_option(options, argv[i]);
        // Whoever asks for help gets it, whatever follows.
        if (status != STATUS_OK || options->action == SHOW_HELP || options->action == SHOW_VERSION)
            return status;
    }
    options->operands[options->operand_count] = NULL;
    if (options->action == LIST_DEVICES && options->operand_count > 0)
        return bad_usage("--list", "takes no numbers");
    return STATUS_OK;
}
