// What a stream holds, and what stands behind an array.
#ifndef VKSQUARE_TYPES_H
#define VKSQUARE_TYPES_H

#include "batch.h"
#include "buffer.h"
#include "optional.h"
#include "pipeline.h"

enum {
    // Commands go to the device in batches of this many. Fewer would keep the host busy submitting,
    // and more would keep the device waiting for the first of them.
    VKSQ_BATCH = 64,
    VKSQ_STAGING_SIZE = 1 << 20, // gpu_write and gpu_read move their bytes in pieces this large
    VKSQ_SMALL_WRITE = 4096,     // but a write of up to this many bytes may skip the staging
};

// A stage mask of the pipeline stages that our commands run in, and an access mask of their writes.
enum { VKSQ_STAGES = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT };
enum { VKSQ_WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT };

// What an array and all its slices share.
typedef struct VksqStorage {
    VksqLink link;
    GpuArray whole;
    VkDevice device;
    VksqBuffer buffer;
    VkMappedMemoryRange mapping;
    uint64_t last_read, last_written; // as the stream's `phase`, or 0 for never
    bool is_in_use;                   // a host array that a command has named since the last wait
    struct VksqStorage *next_in_use;
} VksqStorage;

// A batch cannot be touched while it runs, nor can what its commands refer to. So there are two
// sets of all that: the host fills one while the device runs the other. This is double buffering,
// with up to two batches in flight.
typedef struct VksqSubmission {
    VksqBatch batch;
    VkDescriptorPool descriptor_pool;
    GpuArray *staging; // the staging buffer of gpu_write and gpu_read, made at first use
    bool is_running;
    VkQueryPool timestamps;       // two for each timed launch, also made at first use
    GpuKernel *timed[VKSQ_BATCH]; // whose launches those are
    uint32_t timed_count;
} VksqSubmission;

struct GpuStream {
    struct {
        GpuInfo info;
    } gpu; // the one public member
    VksqInstance instance;
    VkDevice device;
    VkQueue queue;
    VksqFeature features[VKSQ_MAX_FEATURES];
    VksqSubmission submissions[2];
    uint32_t current;         // the one that is being filled
    VkCommandBuffer commands; // its command buffer
    const GpuKernel *bound;   // the last that was launched in it
    uint32_t recorded;        // how much of its batch is taken
    size_t staged;            // and of its staging buffer
    uint64_t phase;           // goes up by one at each barrier
    VksqLink *arrays, *kernels;
    uint32_t array_count;
    VksqStorage *in_use; // a list of the host arrays that are in use
    GpuArray *stand_in;  // for a binding that no code touches, made at first use
    bool is_timing;
    uint64_t closed_phase; // one that no further command may join
    VkResult failure;      // the first since the last wait
};

// The functions that a program calls keep a failure for gpu_wait.
static void vksq_keep_failure(GpuStream *stream, VkResult result) {
    if (result != VK_SUCCESS)
        stream->failure = result;
}

static VkResult vksq_check_stream(const GpuStream *stream) {
    VKSQ_TRY(stream->failure);
    if (!stream->submissions[1].batch.fence) // the last thing that gpu_connect makes
        VKSQ_REFUSE("the stream is not connected");
    return VK_SUCCESS;
}

static void vksq_add_link(VksqLink **list, VksqLink *link) {
    link->next = *list;
    if (*list)
        (*list)->previous = link;
    *list = link;
}

static void vksq_remove_link(VksqLink **list, const VksqLink *link) {
    if (link->next)
        link->next->previous = link->previous;
    if (link == *list)
        *list = link->next;
    else
        link->previous->next = link->next;
}

#endif
