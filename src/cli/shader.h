// The checked form of shaders/square.comp, which follows any change to the shader's shape.

#ifndef VKSQUARE_SHADER_H
#define VKSQUARE_SHADER_H

#include "status.h"

struct GpuConfig;

// If the demo runs that very shader, has gpu_open check it, and corrects the numbers that do not
// fit.
void check_demo_shader(struct GpuConfig *config);

// Sets the shader and the inputs for people's own numbers, or says why the shader will not do.
Status use_checked_shader(struct GpuConfig *config);

#endif
