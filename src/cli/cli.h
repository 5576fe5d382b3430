// Where the command line joins the demo: the main in main.c calls this in place of gpu_open.

#ifndef VKSQUARE_CLI_H
#define VKSQUARE_CLI_H

#include <vulkan/vulkan.h>

struct Gpu;
struct GpuConfig;

// If the arguments ask for something other than the demo, does that and exits. Otherwise calls
// gpu_open, with --device and --staged applied to the config, and names the device. If that fails,
// it gives advice and exits.
VkResult cli_open(struct Gpu *gpu, const struct GpuConfig *config, int argc, char **argv);

#endif
