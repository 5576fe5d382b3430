// Telling the user which devices there are, and what to do if there is none.

#ifndef VKSQUARE_DEVICES_H
#define VKSQUARE_DEVICES_H

#include <vulkan/vulkan.h>

#include "status.h"

Status list_devices(void);

// For a failure to start, which main.c has reported: adds advice, and chooses the exit status.
Status explain_failure(VkResult result);

#endif
