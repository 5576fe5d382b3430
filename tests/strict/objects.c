// The list of live objects, which catches leaks and handles that were never made.

#include <pthread.h>

#include "strict.h"

static Object *objects;
static Object *buckets[4093]; // the same objects by their handles, as every command looks some up
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void lock_objects(void) {
    pthread_mutex_lock(&mutex);
}

void unlock_objects(void) {
    pthread_mutex_unlock(&mutex);
}

static Object **find_in_bucket(const void *handle) {
    Object **link = &buckets[(uintptr_t)handle % COUNT(buckets)];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next_in_bucket;
    return link;
}

void track(const char *kind, const void *handle, const void *parent, void *data,
           void (*free_data)(void *)) {
    Object *object = allocate(sizeof *object);
    lock_objects();
    *object = (Object){objects, NULL, kind, handle, parent, data, free_data};
    objects = object;
    *find_in_bucket(handle) = object;
    unlock_objects();
}

static Object **find(const void *handle) {
    Object **link = &objects;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

static void drop(Object **link) {
    Object *object = *link;
    *link = object->next;
    *find_in_bucket(object->handle) = object->next_in_bucket;
    if (object->free_data)
        object->free_data(object->data);
    free(object);
}

bool untrack(const char *kind, const void *handle) {
    lock_objects();
    Object **link = find(handle);
    bool found = *link && strcmp((*link)->kind, kind) == 0;
    if (found)
        drop(link);
    else if (handle)
        complain("%p is destroyed, but is not a live Vk%s", handle, kind);
    unlock_objects();
    return found;
}

void untrack_children(const void *parent, bool are_leaks) {
    lock_objects();
    for (Object **link = &objects; *link;) {
        if ((*link)->parent != parent) {
            link = &(*link)->next;
            continue;
        }
        if (are_leaks)
            complain("a Vk%s was leaked", (*link)->kind);
        drop(link);
    }
    unlock_objects();
}

__attribute__((destructor)) static void report_leaks_at_exit(void) {
    untrack_children(NULL, true);
}

void *data_of(const void *handle) {
    lock_objects();
    const Object *object = *find_in_bucket(handle);
    void *data = object ? object->data : NULL;
    unlock_objects();
    return data;
}

void visit(const char *kind, void (*visitor)(void *, const void *), const void *context) {
    lock_objects();
    for (Object *object = objects; object; object = object->next)
        if (strcmp(object->kind, kind) == 0)
            visitor(object->data, context);
    unlock_objects();
}

// Objects that need no more than counting. Other files create the rest, and some destroy them too.
#define CREATE(Kind)                                                                               \
    static VkResult Create##Kind(VkDevice device, const Vk##Kind##CreateInfo *info,                \
                                 const VkAllocationCallbacks *allocator, Vk##Kind *handle) {       \
        MAY_FAIL(handle, HANDLE_SIZE);                                                             \
        VkResult result = REAL(Create##Kind)(device, info, allocator, handle);                     \
        if (result == VK_SUCCESS)                                                                  \
            track(#Kind, *handle, device, NULL, NULL);                                             \
        return result;                                                                             \
    }
#define DESTROY(Kind)                                                                              \
    static void Destroy##Kind(VkDevice device, Vk##Kind handle,                                    \
                              const VkAllocationCallbacks *allocator) {                            \
        if (untrack(#Kind, handle)) {                                                              \
            untrack_children(handle, false);                                                       \
            REAL(Destroy##Kind)(device, handle, allocator);                                        \
        }                                                                                          \
    }

// clang-format off
CREATE(DescriptorPool) CREATE(Fence) CREATE(PipelineCache) CREATE(Semaphore)
DESTROY(DescriptorPool) DESTROY(Fence) DESTROY(Image) DESTROY(PipelineCache) DESTROY(Semaphore)
DESTROY(Buffer) DESTROY(CommandPool) DESTROY(DescriptorSetLayout) DESTROY(Pipeline)
DESTROY(PipelineLayout) DESTROY(QueryPool) DESTROY(ShaderModule)

const Hook object_hooks[] = {
    HOOK(CreateDescriptorPool), HOOK(DestroyDescriptorPool), HOOK(CreateFence), HOOK(DestroyFence),
    HOOK(DestroyImage), HOOK(CreatePipelineCache), HOOK(DestroyPipelineCache),
    HOOK(CreateSemaphore), HOOK(DestroySemaphore), HOOK(DestroyBuffer), HOOK(DestroyCommandPool),
    HOOK(DestroyDescriptorSetLayout), HOOK(DestroyPipeline), HOOK(DestroyPipelineLayout),
    HOOK(DestroyQueryPool), HOOK(DestroyShaderModule), END_OF_HOOKS,
};
// clang-format on
