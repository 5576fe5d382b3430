// What stands behind a stream, an array and a kernel.

enum {
    // Commands go to the device in batches of this many. Fewer would keep the host busy submitting,
    // and more would keep the device waiting for the first of them.
    VKSQ_BATCH = 64,
    VKSQ_STAGING_SIZE = 1 << 20, // gpu_write and gpu_read move their bytes in pieces this large
    VKSQ_MAX_DEVICES = 64,
    VKSQ_MAX_FEATURES = 80,
};

// A place in one of the stream's lists. It is the first member of whatever is listed.
typedef struct VksqLink {
    struct VksqLink *next, *previous;
} VksqLink;

// What an array and all its slices share.
typedef struct VksqStorage {
    VksqLink link;
    GpuArray whole;
    VkDevice device;
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkMappedMemoryRange mapping;
    uint64_t last_read, last_written; // as the stream's `phase`, or 0 for never
    bool is_in_use;                   // a host array that a command has named since the last wait
    struct VksqStorage *next_in_use;
} VksqStorage;

// What stands behind a kernel.
typedef struct VksqPipeline {
    VksqLink link;
    GpuKernel kernel;
    VkDevice device;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle;
    char name[128];
    bool is_optional; // our own, which we can do without, so a failure to make it has no message
    VkspvInterface shader;
} VksqPipeline;

// A command buffer cannot be touched while it runs, nor can what its commands refer to. A batch
// holds all of that, and a stream has two: the host fills one while the device runs the other.
typedef struct VksqBatch {
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence; // signalled when the device has finished the commands
    VkDescriptorPool descriptor_pool;
    GpuArray *staging; // the staging buffer of gpu_write and gpu_read
    bool is_running;
    VkQueryPool timestamps;       // two for each timed launch
    GpuKernel *timed[VKSQ_BATCH]; // whose launches those are
    uint32_t timed_count;
} VksqBatch;

typedef struct VksqInstance {
    VkInstance handle;
    VkPhysicalDevice devices[VKSQ_MAX_DEVICES];
    uint32_t device_count;
} VksqInstance;

struct GpuStream {
    struct {
        GpuInfo info;
    } gpu; // the one public member
    VksqInstance instance;
    VkDevice device;
    VkQueue queue;
    VkspvFeature features[VKSQ_MAX_FEATURES];
    VksqBatch batches[2];
    uint32_t current;          // the one that is being filled
    VkCommandBuffer commands;  // its command buffer
    const VksqPipeline *bound; // the last that was launched in it
    uint32_t recorded;         // how much of it is taken
    size_t staged;             // and how much of its staging buffer
    uint64_t phase;            // goes up by one at each barrier
    VksqLink *arrays, *kernels;
    uint32_t array_count;
    VksqStorage *in_use;        // a list of the host arrays that are in use
    GpuArray *stand_in;         // for a binding that no code touches
    const VksqPipeline *copier; // our own kernel for large copies, or NULL
    bool is_timing;
    uint64_t closed_phase; // one that no further command may join
    VkResult failure;      // the first since the last wait
    bool has_ended;        // by a failure that no wait clears
};
