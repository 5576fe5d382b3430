// Where the command line joins the demo: the main in main.c calls these around gpu_open.

#ifndef VKSQUARE_CLI_H
#define VKSQUARE_CLI_H

#include <vulkan/vulkan.h>

struct Gpu;
struct GpuConfig;

// If the arguments ask for something other than the demo, does that and exits. Otherwise applies
// --device and --staged to the config, has the demo's shader checked, and returns.
void cli_before_open(int argc, char **argv, struct GpuConfig *config);

// Ends the check of the shader, names the device, and has the output checked at exit. If gpu_open
// failed, gives advice, closes the Gpu and exits.
void cli_after_open(struct Gpu *gpu, VkResult result);

#endif
