// Telling the user which devices there are, and what to do if there is none.

#ifndef VKSQUARE_DEVICES_H
#define VKSQUARE_DEVICES_H

#include <vulkan/vulkan.h>

#include "options.h"
#include "status.h"

struct Gpu;
struct GpuConfig;

Status list_devices(void);

// Applies --device and --staged.
void choose_device(struct GpuConfig *config, const Options *options);

// After gpu_open: names the device, or else gives advice and closes the Gpu.
Status name_device(struct Gpu *gpu, VkResult result);

#endif
