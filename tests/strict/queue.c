// Submitting and waiting. A submission runs to its end at once, but the host sees what it wrote
// only after a wait. A lost device runs nothing more, and never shows the host what it last wrote.

#include "strict.h"

static uint32_t submissions;

static bool is_lost(void) {
    return profile()->losing_submit > 0 && submissions >= profile()->losing_submit;
}

static VkResult finish_submit(VkQueue queue, VkResult result) {
    if (result == VK_SUCCESS)
        result = REAL(QueueWaitIdle)(queue);
    visit("Buffer", check_guard, NULL);
    visit("DeviceMemory", hide_device_writes, NULL);
    submissions++;
    unlock_objects();
    return result;
}

static void start_submit(void) {
    lock_objects();
    visit("DeviceMemory", hand_to_device, NULL);
}

// The signal of a semaphore, like that of a fence, makes the writes before it available.
static void start_batch(uint32_t awaited_semaphores) {
    if (awaited_semaphores > 0)
        visit("Buffer", settle, NULL);
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                            VkFence fence) {
    MAY_FAIL(NULL, 0);
    if (is_lost())
        return VK_ERROR_DEVICE_LOST;
    start_submit();
    for (uint32_t i = 0; i < count; i++) {
        start_batch(submits[i].waitSemaphoreCount);
        for (uint32_t j = 0; j < submits[i].commandBufferCount; j++)
            replay(submits[i].pCommandBuffers[j]);
    }
    return finish_submit(queue, REAL(QueueSubmit)(queue, count, submits, fence));
}

static VkResult QueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *submits,
                             VkFence fence) {
    MAY_FAIL(NULL, 0);
    if (is_lost())
        return VK_ERROR_DEVICE_LOST;
    start_submit();
    for (uint32_t i = 0; i < count; i++) {
        start_batch(submits[i].waitSemaphoreInfoCount);
        for (uint32_t j = 0; j < submits[i].commandBufferInfoCount; j++)
            replay(submits[i].pCommandBufferInfos[j].commandBuffer);
    }
    return finish_submit(queue, REAL(QueueSubmit2)(queue, count, submits, fence));
}

static VkResult finish_wait(VkResult result) {
    if (is_lost())
        return VK_ERROR_DEVICE_LOST;
    if (result == VK_SUCCESS || result == VK_EVENT_SET) {
        visit("Buffer", hand_over_released, NULL);
        visit("Buffer", settle, NULL);
        visit("DeviceMemory", hand_images_to_host, NULL);
    }
    return result;
}

static VkResult WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                              uint64_t timeout) {
    MAY_FAIL(NULL, 0);
    return finish_wait(REAL(WaitForFences)(device, count, fences, all, is_lost() ? 0 : timeout));
}

static VkResult GetFenceStatus(VkDevice device, VkFence fence) {
    MAY_FAIL(NULL, 0);
    return finish_wait(REAL(GetFenceStatus)(device, fence));
}

static VkResult GetEventStatus(VkDevice device, VkEvent event) {
    return finish_wait(REAL(GetEventStatus)(device, event));
}

static VkResult WaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    MAY_FAIL(NULL, 0);
    return finish_wait(REAL(WaitSemaphores)(device, info, is_lost() ? 0 : timeout));
}

static VkResult GetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value) {
    return finish_wait(REAL(GetSemaphoreCounterValue)(device, semaphore, value));
}

static VkResult QueueWaitIdle(VkQueue queue) {
    MAY_FAIL(NULL, 0);
    return finish_wait(REAL(QueueWaitIdle)(queue));
}

static VkResult DeviceWaitIdle(VkDevice device) {
    MAY_FAIL(NULL, 0);
    return finish_wait(REAL(DeviceWaitIdle)(device));
}

const Hook queue_hooks[] = {
    HOOK(QueueSubmit),    HOOK(QueueSubmit2),   HOOK(WaitForFences),
    HOOK(GetFenceStatus), HOOK(WaitSemaphores), HOOK(GetSemaphoreCounterValue),
    HOOK(QueueWaitIdle),  HOOK(DeviceWaitIdle), HOOK(GetEventStatus),
    END_OF_HOOKS,
};
