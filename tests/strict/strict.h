// The strict test device: a Vulkan driver that lets lavapipe do the computing, and is as
// unforgiving as the specification allows. docs/strict-device.md describes its profiles.
//
// It hands out lavapipe's own handles and keeps what it knows about them on the side, so any call
// without a hook here goes straight through. Each file exports one table of hooks.
//
// It does not see these mistakes:
// - Missing barriers between commands on the device. Synchronization validation finds many.
// - A descriptor pool of the wrong type or size.
// - A missing second barrier to the host, when a dispatch writes a buffer again after the first
//   one. The device does not know which bytes a dispatch writes, so the first barrier hands them
//   all over. The same goes for a copy from an image or a query pool.
// - A buffer barrier with too short a range, and waiting on the wrong fence or semaphore: any wait
//   counts for all that has been submitted.
// - Missing barriers on images: a mapped linear image is readable after any wait.
// - Out-of-bounds reads. GPU-assisted validation finds those, unless robustBufferAccess is on.
// - Going over the limits on uniform buffers, update-after-bind descriptors, alignment, or the size
//   or number of allocations. The device reports those limits, but does not enforce them.
// - A shader that uses what no-features lacks.
// - Too much shared memory, if the excess is padding, if a length is a formula of specialization
//   constants, or if the module has several entry points.
// - Anything about a shader that is given to a pipeline without a module, or as a shader object.
//
// Some valid programs go wrong here. The host reads poison in these cases:
// - A draw wrote the buffer, or the barrier to the host is a subpass dependency.
// - The barrier to the host names only an alias of the written buffer, or comes after that buffer
//   is destroyed.
// - The host reads part of a 32-bit word, and the rest of that word has not arrived.
//
// A submission that waits for a later signal hangs, because each one runs to its end inside
// vkQueueSubmit. Sparse resources do not work, and nor do images that are bound plane by plane.
//
// The device hides the extensions that would bypass its checks: external memory, swapchains, host
// image copies, map_memory2, maintenance6, ray tracing, and commands that are generated on the
// device or copy by address.
#ifndef STRICT_H
#define STRICT_H

#define VK_NO_PROTOTYPES
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// ---- entry.c: the loader above, lavapipe below, and the messages --------------------------------

typedef struct Hook {
    const char *name;
    PFN_vkVoidFunction function;
} Hook;
// clang-format off
#define HOOK(name) {"vk" #name, (PFN_vkVoidFunction)(name)}
#define END_OF_HOOKS {NULL, NULL}
// clang-format on
extern const Hook buffer_hooks[], command_hooks[], device_hooks[], fault_hooks[], feature_hooks[],
    image_hooks[], instance_hooks[], limit_hooks[], memory_hooks[], object_hooks[],
    physical_hooks[], pipeline_hooks[], queue_hooks[], timestamp_hooks[];

// Lavapipe's version of a function.
#define REAL(name) ((PFN_vk##name)real_function(backend_instance(), "vk" #name))
PFN_vkVoidFunction real_function(VkInstance instance, const char *name);

__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);
__attribute__((format(printf, 1, 2), noreturn)) void give_up(const char *format, ...);
void *allocate(size_t size); // zeroed
void *reallocate(void *block, size_t size);

// ---- chain.c: structures linked by pNext --------------------------------------------------------

void *next_in_chain(const void *structure);
void *find_in_chain(const void *structure, VkStructureType type); // NULL if there is none

// ---- profile.c: what to emulate -----------------------------------------------------------------

enum { MAX_DEVICES = 8 };

typedef struct FakeDevice {
    const char *word, *name;
    VkPhysicalDeviceType type;
    bool is_1_0, cannot_compute;
} FakeDevice;

typedef struct Profile {
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t image_only_types; // a bit for each memory type that cannot hold a buffer
    uint32_t atom_size;
    uint32_t minor_version; // the newest Vulkan 1.x that a device admits to, or 0 for 1.3
    FakeDevice devices[MAX_DEVICES];
    uint32_t device_count;
    bool minimum_limits, large_limits, no_timestamps, wrapping_timestamps, copy_family_first,
        portability, main_heap_full, device_heaps_full, guard, no_features;
    uint32_t failing_call, losing_submit; // counted from 1; 0 is never
    char failing_name[64]; // or the first call of this function fails, named without its vk
} Profile;
const Profile *profile(void);

// ---- instance.c, physical.c, features.c, device.c: the devices on show --------------------------

VkInstance backend_instance(void);
const FakeDevice *fake_device(VkPhysicalDevice handle);
VkPhysicalDeviceLimits device_limits(void);
VkPhysicalDeviceLimits limits_of(VkPhysicalDevice handle);
VkResult copy_list(const void *items, uint32_t total, size_t size, uint32_t *count, void *out);
bool family_computes(uint32_t family);
bool has_features(const VkDeviceCreateInfo *info);
bool is_hidden(const char *extension);

// ---- objects.c: every live object ---------------------------------------------------------------

typedef struct Object {
    struct Object *next, *next_in_bucket;
    const char *kind; // "Buffer" for a VkBuffer
    const void *handle, *parent;
    void *data; // what another file knows about it
    void (*free_data)(void *data);
} Object;
void lock_objects(void);
void unlock_objects(void);
void track(const char *kind, const void *handle, const void *parent, void *data,
           void (*free_data)(void *));
bool untrack(const char *kind, const void *handle); // false: there is nothing to destroy
void untrack_children(const void *parent, bool are_leaks);
void *data_of(const void *handle);
void visit(const char *kind, void (*visitor)(void *data, const void *context), const void *context);

// ---- faults.c: calls that fail ------------------------------------------------------------------

// True if this call is the one to fail. Its output is then filled with garbage, except for an
// instance, because the loader crashes on a garbage one.
bool fails(const char *name, void *output, size_t size);
#define MAY_FAIL(output, size)                                                                     \
    do {                                                                                           \
        if (fails(__func__, output, size))                                                         \
            return VK_ERROR_OUT_OF_HOST_MEMORY;                                                    \
    } while (0)
#define HANDLE_SIZE sizeof(void *)
// For the calls that make several objects. The specification promises null for each that fails.
#define MAY_FAIL_TO_NULL(handles, count)                                                           \
    do {                                                                                           \
        memset(handles, 0, (count)*HANDLE_SIZE);                                                   \
        MAY_FAIL(NULL, 0);                                                                         \
    } while (0)

// ---- mirror.c: one copy of memory in front of another -------------------------------------------

static const uint32_t POISON = 0xFFBADBAD; // -4531283 as an int, NaN as a float

typedef struct Mirror {
    uint32_t *words;
    uint32_t *agreed; // each word when last exchanged; any that differs has been written since
    uint32_t *behind;
} Mirror;
typedef struct Span {
    size_t first, end; // in words
} Span;
void poison(uint32_t *words, Span span);
Mirror make_mirror(uint32_t *behind, size_t count);
void free_mirror(Mirror *mirror);
void push_writes(Mirror *mirror, Span span);
void spoil_stale(Mirror *mirror, Span span);
bool pull_changes(Mirror *mirror, Span span);

// ---- memory.c, buffers.c, images.c: where the data is -------------------------------------------

typedef struct Memory {
    uint32_t type;
    VkDeviceSize size;
    Span all;
    uint32_t *device; // lavapipe's memory, which shaders and copies work on
    Mirror ram;       // the host's side of host-visible memory
    Mirror cache;     // and the CPU's view of that, if it is not coherent
    VkDeviceSize mapped_end;
    bool holds_linear_image, has_results, reported_uncached;
} Memory;
uint32_t buffer_memory_types(void);
void hand_to_device(void *memory, const void *unused);
void hide_device_writes(void *memory, const void *unused);
void hand_images_to_host(void *memory, const void *unused);
void hand_to_host(Memory *memory, Span span);

// ---- commands.c, barriers.c: which writes a barrier has released to the host --------------------

typedef struct Bytes {
    VkDeviceSize first, end;
} Bytes;

typedef enum StepKind { DISPATCH, TRANSFER, BARRIER } StepKind;
typedef struct Step {
    StepKind kind;
    VkBuffer buffer; // the target of a transfer, or the only buffer that a barrier covers
    VkFlags64 from_stages, from_access, to_stages, to_access;
    Bytes bytes;     // a transfer writes within these,
    bool is_certain; // and to all of them
} Step;

typedef struct Write Write;
typedef struct Buffer {
    VkBuffer handle;
    VkDeviceSize size, offset;
    VkDeviceMemory memory;
    bool is_storage, wrongly_bound;
    Write *writes; // those that the host cannot see yet, oldest first
    size_t write_count;
} Buffer;
void check_guard(void *buffer, const void *unused);
void apply_step(void *buffer, const void *step);
void settle(void *buffer, const void *unused);
void hand_over_released(void *buffer, const void *unused);
void replay(VkCommandBuffer commands);

// ---- limits.c, spirv.c --------------------------------------------------------------------------

uint64_t clamp_to_limit(const char *name, uint64_t value, uint64_t limit); // and complains
bool within(const char *name, uint64_t value, uint64_t limit);             // or complains

void lower_guard(void); // from now on, shaders see each buffer's exact size

// What a shader needs at least: whatever cannot be worked out counts as the least it could be.
typedef struct Workgroup {
    uint32_t size[3];
    uint64_t shared_bytes;
} Workgroup;
bool takes_array_length(const uint32_t *code, size_t count);
Workgroup find_workgroup(const uint32_t *code, size_t count,
                         const VkPipelineShaderStageCreateInfo *stage);

#endif
