// Where the command line joins the demo: the main in main.c calls these around gpu_open.

#ifndef VKSQUARE_CLI_H
#define VKSQUARE_CLI_H

#include <vulkan/vulkan.h>

struct Gpu;
struct GpuConfig;

// If the arguments ask for something other than the demo, does that and exits. Otherwise applies
// --device and --staged to the config, and returns.
void cli_read_arguments(int argc, char **argv, struct GpuConfig *config);

// Names the device. If gpu_open failed, gives advice, closes the Gpu and exits.
void cli_name_device(struct Gpu *gpu, VkResult result);

#endif
