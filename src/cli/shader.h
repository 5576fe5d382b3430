// The checked form of shaders/square.comp, which follows any change to the shader's shape.

#ifndef VKSQUARE_SHADER_H
#define VKSQUARE_SHADER_H

#include "status.h"

struct Gpu;
struct GpuConfig;

// Before gpu_open. If the demo runs that very shader, has it checked, and corrects a workgroup size
// that does not fit.
void check_demo_shader(struct GpuConfig *config);

// After gpu_open. Has gpu_run start enough invocations, even if main counts on too few.
void cover_every_entry(struct Gpu *gpu);

// Sets the shader and the inputs for people's own numbers, or says why the shader will not do.
Status use_checked_shader(struct GpuConfig *config, const struct GpuConfig *demo);

#endif
