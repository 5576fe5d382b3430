// Arrays, kernels and the stream.
#ifndef VKSQUARE_TYPES_H
#define VKSQUARE_TYPES_H

#include "batch.h"
#include "buffer.h"
#include "optional.h"
#include "pipeline.h"
#include "spirv/read.h"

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

// Some bytes for a command to work on: a whole array, or a slice of one.
typedef struct GpuArray {
    void *data;  // for the caller: where a host array is mapped. NULL for a device array
    size_t size; // for the caller: in bytes
    struct VksqStorage *storage;
    size_t offset;   // into the storage
    bool is_outside; // a slice that does not fit in the `room` bytes that it was cut from
    size_t room;
} GpuArray;

// The stream lists its arrays and its kernels, to free what is left at the end.
typedef struct VksqLink {
    struct VksqLink *next, *previous;
} VksqLink;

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

typedef struct GpuKernel {
    VksqLink link;
    uint32_t workgroup[3]; // for the caller: its size in invocations, once specialized
    uint64_t launches;     // for the caller: how many launches gpu_profile has timed
    double seconds;        // for the caller: and how long the device took for them
    VkDevice device;
    VksqPipeline pipeline;
    char name[128];
    VkspvInterface shader;
} GpuKernel;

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

// Never copy a stream: two of them would record into the same command buffers. Pass a pointer.
typedef struct GpuStream {
    struct {
        GpuInfo info;
    } gpu; // for the caller: gpu.info describes the device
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
    VksqStorage *in_use;
    uint32_t clock_bits; // how wide the device's timestamps are, or 0 if it has none
    bool is_timing;
    uint64_t closed_phase; // one that no further command may join
    VkResult failure;
} GpuStream;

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
