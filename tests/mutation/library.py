"""The library's lines that are easy to forget. Their names start with lib-."""

from mutation.mutant import Mutant


def mutant(name: str, summary: str, file: str, old: str, new: str, test: str, reason: str, case: str,
           profile: str = "phone") -> Mutant:
    return Mutant(f"lib-{name}", summary, old, new, f"stream.{test}", reason, profile,
                  f"stream-cases {case}", f"src/vksquare/stream/{file}")


NOT_COHERENT = "Strict.test_memory_that_is_not_coherent"
RANDOM = "AnyDriver.test_random_commands"
STAGING = "Strict.test_staging_that_is_not_coherent"
PROFILES = "Strict.test_random_commands_on_every_profile"
ZEROS = "Strict.test_zeros_that_are_not_coherent"

MUTANTS = [
    # Order
    mutant("read-after-write", "a read need not wait for the write before it", "order.h",
           "return was_written; }", "return false; }", RANDOM, "READ.AFTER.WRITE", "random_commands"),
    mutant("write-after-write", "a write need not wait for the write before it", "order.h",
           "return was_written || was_read;", "return was_read;", RANDOM, "WRITE.AFTER.WRITE",
           "random_commands"),
    mutant("write-after-read", "a write need not wait for the read before it", "order.h",
           "return was_written || was_read;", "return was_written;", RANDOM, "WRITE.AFTER.READ",
           "random_commands"),
    mutant("order-barrier", "no barrier between commands", "order.h", "if (needs_barrier)", "if (false)",
           "AnyDriver.test_order", "READ.AFTER.WRITE|WRITE.AFTER.WRITE", "in_order"),
    mutant("order-writes", "a barrier holds back reads, but not writes", "order.h",
           "reads | VKSQ_WRITES", "reads", "AnyDriver.test_order", "WRITE.AFTER.WRITE", "in_order"),
    mutant("batch-fence", "a batch is recorded again while it may be running", "batches.h",
           "VKSQ_TRY(vksq_wait_for_batch(stream, batch));", "",
           "AnyDriver.test_order", "VUID-vkReset", "ten_thousand_launches"),
    mutant("free-in-use", "an array is freed while commands may use it", "arrays.h",
           "vksq_drain_stream(stream);", "", "AnyDriver.test_order", "InvalidCommandBuffer|VUID-vk",
           "free_in_use"),
    mutant("copy-room", "a copy takes more descriptor sets than its batch has", "copy.h", "if (done > 0)",
           "if (false)", "AnyDriver.test_large_copies_and_zeroing", "expected calls.dispatches - before",
           "random_copies"),

    # Between the host and the device
    mutant("wait-barrier", "no barrier to the host at the wait", "batches.h",
           "vksq_record_barrier(stream->commands, VK_PIPELINE_STAGE_HOST_BIT, "
           "VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);", "",
           NOT_COHERENT, "expected word", "host_writes_again"),
    mutant("wait-invalidate", "no invalidate at the wait", "batches.h",
           "vkInvalidateMappedMemoryRanges(stream->device, 1, &stream->in_use->mapping)", "VK_SUCCESS",
           NOT_COHERENT, "expected word", "host_writes_again"),
    mutant("invalidate-unused", "arrays that no command used are invalidated too", "batches.h",
           "stream->phase++;",
           "for (VksqLink *link = stream->arrays; link; link = link->next) "
           "if (((VksqStorage *)link)->whole.data) "
           "vkInvalidateMappedMemoryRanges(stream->device, 1, &((VksqStorage *)link)->mapping); "
           "stream->phase++;",
           NOT_COHERENT, r"expected word\(second", "untouched_array_keeps_its_writes"),
    mutant("flush", "no flush of what the host wrote", "order.h",
           "vkFlushMappedMemoryRanges(storage->device, 1, &storage->mapping)", "VK_SUCCESS",
           NOT_COHERENT, "expected word", "host_writes_again"),
    mutant("write-flush", "no flush of the bytes that gpu_write has staged", "batches.h",
           "if (stream->staged > 0)", "if (false)", STAGING, "expected value", "small_writes_cost_no_wait"),
    mutant("read-invalidate", "no invalidate before gpu_read copies the bytes out", "transfers.h",
           "vkInvalidateMappedMemoryRanges(stream->device, 1, &piece.storage->mapping)", "VK_SUCCESS",
           STAGING, "expected value", "small_writes_cost_no_wait"),

    # Memory
    mutant("device-zeros", "a new device array is not zeroed", "arrays.h",
           "if (array) gpu_zero(stream, array);", "", ZEROS, "expected memcmp", "new_arrays_hold_zeros"),
    mutant("host-zeros", "a new host array is not zeroed", "arrays.h",
           "memset(array->data, 0, size);", ";", ZEROS, "expected memcmp", "new_arrays_hold_zeros"),
    mutant("cached", "no preference for cached memory", "arrays.h",
           "VK_MEMORY_PROPERTY_HOST_CACHED_BIT, array", "0, array",
           PROFILES, "readback from uncached memory", "random_commands", "nvidia"),
    mutant("uncached-fallback", "cached memory is required, not preferred", "arrays.h",
           "result = vksq_allocate_memory(storage, &info->memory, &needs, required, &memory);", ";",
           PROFILES, "vkAllocateMemory failed", "random_commands", "pi"),
    mutant("type-bits", "memoryTypeBits is ignored", "arrays.h", "&& is_allowed", "",
           PROFILES, "not in the buffer's memoryTypeBits", "random_commands", "type-bits"),
    mutant("ordinary-types", "AMD's device-coherent types are not left out", "arrays.h", "&& is_ordinary", "",
           "Strict.test_device_heaps_full", "deviceCoherentMemory", "device_heaps_full",
           "amd,device-heaps-full"),
    mutant("heap-size", "more is asked of a heap than its size", "arrays.h", "&& fits", "",
           "Strict.test_an_array_larger_than_the_only_heap_left", "more than heap 2 has",
           "larger_than_the_heap", "nvidia,main-heap-full"),
    mutant("next-type", "a full heap ends the search for memory", "arrays.h",
           "if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY) return result;", "return result;",
           "Strict.test_an_array_larger_than_the_only_heap_left", "vkAllocateMemory failed",
           "larger_than_the_heap", "nvidia,main-heap-full"),
    mutant("allocation-size", "the buffer's size is allocated, not the size that the driver asks for",
           "arrays.h", "VkDeviceMemory memory = VK_NULL_HANDLE;",
           "VkDeviceMemory memory = 0; needs.size = size;", ZEROS, "required size", "new_arrays_hold_zeros"),

    # Devices
    mutant("portability", "the instance does not ask for portability drivers", "device.h",
           ".flags = 0x1,", "", "Choice.test_a_driver_that_the_loader_itself_hides", "no device found",
           "choose_devices", "apple"),
    mutant("portability-subset", "VK_KHR_portability_subset is not enabled", "device.h",
           'VKSQ_TRY(vksq_want_extension(info, "VK_KHR_portability_subset", extensions));', "",
           PROFILES, "VK_KHR_portability_subset", "old_loader", "apple"),
    mutant("old-loader", "a loader without the portability extension gets no second try", "device.h",
           "result == VK_ERROR_EXTENSION_NOT_PRESENT", "false",
           "AnyDriver.test_old_loader", "vkCreateInstance failed", "old_loader"),
    mutant("ranking", "the first device is taken", "device.h",
           "|| (match == best_match && info.rank > best->rank)", "", "Choice.test_ranking",
           r"'\(discrete GPU\)' not found in .*integrated", "choose_devices", "devices=cpu+discrete"),
    mutant("compute-family", "a queue family is taken even if it cannot compute", "device.h",
           "computes && (", "(", "Choice.test_unusable_devices_are_skipped_unless_asked_for",
           "VK_QUEUE_COMPUTE_BIT|Strict Copier", "choose_devices", "devices=no-compute+cpu"),
    mutant("version", "a Vulkan 1.0 device is not skipped", "device.h",
           "|| info.properties.apiVersion < VK_API_VERSION_1_1", "",
           "Choice.test_unusable_devices_are_skipped_unless_asked_for", "Strict Antique|API.version",
           "choose_devices", "devices=1.0+cpu"),

    # Failures
    mutant("survive", "an allocation that fails ends the stream", "arrays.h",
           "vksq_keep_mild_failure(stream, result);", "vksq_keep_failure(stream, result);",
           "Strict.test_a_failed_allocation_leaves_the_stream_usable", "expected gpu_read",
           "data_outlasts_a_full_heap", "nvidia,main-heap-full"),
    mutant("garbage-handle", "a handle is stored before the call has succeeded", "batches.h",
           "NULL, &fence)); batch->fence = fence;", "NULL, &batch->fence));",
           "Faults.test_a_garbage_handle_is_not_destroyed", "not a live VkFence", "choose_devices",
           "fail=vkCreateFence"),
    mutant("wait-idle", "objects are destroyed while work may be running", "batches.h",
           "vkDeviceWaitIdle(stream->device);", ";", "Faults.test_nothing_is_freed_while_it_runs",
           "VUID-vkDestroy", "every_call", "fail=vkWaitForFences"),
    mutant("leak", "the fence is never destroyed", "batches.h", "vkDestroyFence(device, batch->fence, NULL);",
           "", "Faults.test_lost_device", "a VkFence was leaked", "every_call"),
]
