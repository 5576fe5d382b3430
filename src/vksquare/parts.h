// The private types that a public struct holds, and that must therefore come before it.
#ifndef VKSQUARE_PARTS_H
#define VKSQUARE_PARTS_H

#include "spirv/read.h"

// The stream lists its arrays and its kernels, to free what is left at the end.
typedef struct VksqLink {
    struct VksqLink *next, *previous;
} VksqLink;

typedef struct VksqPipeline {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle;
} VksqPipeline;

#endif
