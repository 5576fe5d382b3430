// Telling the user which devices there are, and what to do if there is none.

#ifndef VKSQUARE_DEVICES_H
#define VKSQUARE_DEVICES_H

#include "options.h"
#include "status.h"

struct Gpu;
struct GpuConfig;

Status list_devices(void);

// gpu_open, with --device and --staged applied to the config. Names the device, or else gives
// advice and leaves the Gpu closed.
Status open_device(struct Gpu *gpu, const struct GpuConfig *config, const Options *options);

#endif
