"""The lines that are easy to forget: how to break each one, and what must then go wrong."""

from dataclasses import dataclass

POISON = "-4531283"


@dataclass(frozen=True)
class Mutant:
    name: str
    summary: str
    old: str  # must occur once in the file; any white space matches any other
    new: str
    test: str  # the test of the suite that must fail,
    reason: str  # and a regular expression for why
    profile: str  # the strict device's profile,
    command: str = "vksquare 3 4 5"  # and the command that shows the symptom on it
    file: str = "src/main.c"


def barrier(source: str, writes: str, destination: str, reads: str) -> str:
    return (f"record_barrier(commands, VK_PIPELINE_STAGE_{source}_BIT, VK_ACCESS_{writes}_BIT, "
            f"VK_PIPELINE_STAGE_{destination}_BIT, VK_ACCESS_{reads}_BIT);")


def kernels(name: str, summary: str, old: str, new: str, test: str, reason: str, case: str) -> Mutant:
    return Mutant(name, summary, old, new, f"kernels.{test}", reason, "phone", f"kernel-cases {case}",
                  "src/kernels.h")


NOT_COHERENT = "Strict.test_memory_that_is_not_coherent"
RANDOM = "AnyDriver.test_random_commands"
STAGING = "Strict.test_staging_that_is_not_coherent"
STAGED = "vksquare --staged 3 4 5"
STALE = f"wrong square: .* gave '{POISON}'"

MUTANTS = [
    # Readback
    Mutant("host-barrier", "no barrier from the shader to the host",
           barrier("COMPUTE_SHADER", "SHADER_WRITE", "HOST", "HOST_READ"), "",
           "profiles.Streams.test_nvidia", STALE, "nvidia"),
    Mutant("staged-host-barrier", "no barrier from the last copy to the host",
           barrier("TRANSFER", "TRANSFER_WRITE", "HOST", "HOST_READ"), "",
           "profiles.Streams.test_nvidia", STALE, "nvidia", STAGED),
    Mutant("upload-barrier", "no barrier from the first copy to the shader",
           barrier("TRANSFER", "TRANSFER_WRITE", "COMPUTE_SHADER", "SHADER_READ"), "",
           "profiles.Streams.test_nvidia", "(?s)READ.AFTER.WRITE.*vkCmdDispatch", "nvidia", STAGED),
    Mutant("download-barrier", "no barrier from the shader to the last copy",
           barrier("COMPUTE_SHADER", "SHADER_WRITE", "TRANSFER", "TRANSFER_READ"), "",
           "profiles.Streams.test_nvidia", "(?s)READ.AFTER.WRITE.*vkCmdCopyBuffer", "nvidia", STAGED),
    Mutant("fence", "no wait for the fence",
           "vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX)", "VK_SUCCESS",
           "profiles.Streams.test_nvidia", POISON, "nvidia"),
    Mutant("invalidate", "no invalidate before the output is read",
           "vkInvalidateMappedMemoryRanges(device, 1, &range)", "VK_SUCCESS",
           "profiles.Streams.test_phone", STALE, "phone"),

    # Memory
    Mutant("coherent", "the input need not be coherent, yet is never flushed",
           "is_input ? coherent : visible", "visible",
           "profiles.Streams.test_phone", "wrong square", "phone"),
    Mutant("cached", "no preference for cached memory",
           "cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT", "cached = 0",
           "profiles.Streams.test_nvidia", "readback from uncached memory", "nvidia"),
    Mutant("uncached-fallback", "cached memory is required, not preferred",
           "result = allocate_memory(device, &info->memory, &needs, required, &memory);", ";",
           "profiles.Streams.test_pi", "vkAllocateMemory failed", "pi"),
    Mutant("type-bits", "memoryTypeBits is ignored", "&& is_allowed", "",
           "profiles.Streams.test_type_bits", "not in the buffer's memoryTypeBits", "type-bits"),
    Mutant("ordinary-types", "AMD's device-coherent types are not left out", "&& is_ordinary", "",
           "profiles.Streams.test_device_heaps_full", "deviceCoherentMemory",
           "amd,device-heaps-full", STAGED),
    Mutant("heap-size", "more is asked of a heap than its size", "&& fits", "",
           "gpu.Strict.test_buffer_larger_than_the_only_heap_left", "more than heap 2 has",
           "nvidia,main-heap-full", "gpu-cases larger_than_the_heap"),
    Mutant("next-type", "a full heap ends the search for memory",
           "if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY) return result;", "return result;",
           "profiles.Streams.test_main_heap_full", "vkAllocateMemory failed",
           "nvidia,main-heap-full", STAGED),
    Mutant("allocation-size", "the buffer's size is allocated, not the size that the driver asks for",
           "VkDeviceMemory memory = VK_NULL_HANDLE;", "VkDeviceMemory memory = 0; needs.size = size;",
           "gpu.Strict.test_ragged_capacities_stay_in_bounds", "required size",
           "phone", "gpu-cases ragged_capacities"),

    # Sizes
    Mutant("round-up", "the number of workgroups is rounded down",
           "(count + per_workgroup - 1)", "count",
           "profiles.Streams.test_nvidia", "wrong square: number 131584 ", "nvidia"),
    Mutant("tail-guard", "no bounds check: spare invocations do not return",
           "if (i * 4 >= count) return;", "",
           "gpu.Strict.test_the_demo_stays_in_bounds", "wrote past the end",
           "phone,guard", "vksquare", "shaders/square.comp"),
    Mutant("padding", "buffers are not padded to whole vectors",
           "(size + step - 1) / step * step", "size",
           "gpu.Strict.test_hand_filled_shader_stays_in_bounds", "wrote past the end of a 4004-byte",
           "guard", "gpu-cases filled_by_hand"),
    Mutant("workgroup-size", "the shader is not told the workgroup size",
           ".pSpecializationInfo = constants,", "",
           "profiles.Streams.test_nvidia", STALE, "nvidia", "vksquare"),
    Mutant("limits", "the device's limits are not checked",
           "GPU_TRY(check_sizes(&info->properties.limits, &sizes, name));", "",
           "gpu.Strict.test_refusals_name_the_limit", "129 is over maxComputeWorkGroupInvocations",
           "minimum-limits", "gpu-cases over_the_limits"),

    # Devices
    Mutant("portability", "the instance does not ask for portability drivers", ".flags = 0x1,", "",
           "profiles.Streams.test_driver_that_the_loader_itself_hides",
           "VK_ERROR_INCOMPATIBLE_DRIVER", "apple"),
    Mutant("portability-subset", "VK_KHR_portability_subset is not enabled",
           'GPU_TRY(want_extension(info, "VK_KHR_portability_subset"));', "",
           "profiles.Streams.test_apple", "VK_KHR_portability_subset", "apple"),
    Mutant("old-loader", "a loader without the portability extension gets no second try",
           "result == VK_ERROR_EXTENSION_NOT_PRESENT", "false",
           "gpu.AnyDriver.test_old_loader", "vkCreateInstance failed",
           "phone", "gpu-cases old_loader"),
    Mutant("ranking", "the first device is taken", "|| (match == best_match && info.rank > best->rank)", "",
           "profiles.Choice.test_ranking", r"'\(discrete GPU\)' not found in .*integrated",
           "devices=cpu+discrete"),
    Mutant("compute-family", "the first queue family is taken",
           "if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)", "",
           "profiles.Streams.test_copy_family_first", "family 0 cannot compute", "copy-family-first"),
    Mutant("version", "a Vulkan 1.0 device is not skipped",
           "|| info.properties.apiVersion < VK_API_VERSION_1_1", "",
           "profiles.Choice.test_unusable_devices_are_skipped", "Strict Antique", "devices=1.0+cpu"),

    # Failures
    Mutant("garbage-handle", "a handle is stored before the call has succeeded",
           "NULL, &fence)); batch->fence = fence;", "NULL, &batch->fence));",
           "faults.Faults.test_garbage_handle_is_not_destroyed", "not a live VkFence",
           "fail=vkCreateFence"),
    Mutant("wait-idle", "objects are destroyed while work may be running",
           "vkDeviceWaitIdle(gpu->device);", ";",
           "faults.Faults.test_failed_wait", "VUID-vkDestroyFence-fence-01120",
           "fail=vkWaitForFences"),
    Mutant("leak", "the fence is never destroyed", "vkDestroyFence(device, batch->fence, NULL);", "",
           "faults.Faults.test_lost_device", "a VkFence was leaked", "phone"),

    # kernels.h
    kernels("order-barrier", "no barrier between commands", "if (needs_barrier)", "if (false)",
            "AnyDriver.test_order", "READ.AFTER.WRITE|WRITE.AFTER.WRITE", "in_order"),
    kernels("read-after-write", "a read need not wait for the write before it",
            "return was_written; }", "return false; }", RANDOM, "READ.AFTER.WRITE", "random_commands"),
    kernels("write-after-write", "a write need not wait for the write before it",
            "return was_written || was_read;", "return was_read;", RANDOM, "WRITE.AFTER.WRITE",
            "random_commands"),
    kernels("write-after-read", "a write need not wait for the read before it",
            "return was_written || was_read;", "return was_written;", RANDOM, "WRITE.AFTER.READ",
            "random_commands"),
    kernels("order-writes", "a barrier holds back reads, but not writes", "reads | GPU_WRITES", "reads",
            "AnyDriver.test_order", "WRITE.AFTER.WRITE", "in_order"),
    kernels("wait-barrier", "no barrier to the host at the wait",
            "record_barrier(stream->commands, GPU_STAGES, GPU_WRITES, VK_PIPELINE_STAGE_HOST_BIT, "
            "VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);", "",
            NOT_COHERENT, "expected word", "host_writes_again"),
    kernels("wait-invalidate", "no invalidate at the wait",
            "vkInvalidateMappedMemoryRanges(stream->device, 1, &stream->in_use->mapping)", "VK_SUCCESS",
            NOT_COHERENT, "expected word", "host_writes_again"),
    kernels("flush", "no flush of what the host wrote",
            "vkFlushMappedMemoryRanges(storage->device, 1, &storage->mapping)", "VK_SUCCESS",
            NOT_COHERENT, "expected word", "host_writes_again"),
    kernels("write-flush", "no flush of the bytes that gpu_write has staged", "if (stream->staged > 0)",
            "if (false)", STAGING, "expected value", "small_writes_cost_no_wait"),
    kernels("read-invalidate", "no invalidate before gpu_read copies the bytes out",
            "vkInvalidateMappedMemoryRanges(stream->device, 1, &piece.storage->mapping)", "VK_SUCCESS",
            STAGING, "expected value", "small_writes_cost_no_wait"),
    kernels("invalidate-unused", "arrays that no command used are invalidated too",
            "stream->phase++; // no later",
            "for (GpuLink *link = stream->arrays; link; link = link->next) "
            "if (((GpuStorage *)link)->whole.data) "
            "vkInvalidateMappedMemoryRanges(stream->device, 1, &((GpuStorage *)link)->mapping); "
            "stream->phase++; // no later",
            NOT_COHERENT, r"expected word\(second", "untouched_array_keeps_its_writes"),
    kernels("batch-fence", "a batch is recorded again while it may be running",
            "GPU_TRY(wait_for_submission(stream, submission));", "",
            "AnyDriver.test_order", "VUID-vkReset", "ten_thousand_launches"),
    kernels("free-in-use", "an array is freed while commands may use it",
            "GpuArray *array) { drain_stream(stream);", "GpuArray *array) {",
            "AnyDriver.test_order", "InvalidCommandBuffer|VUID-vk", "free_in_use"),

    # Lavapipe gives right answers with this planted error. Only validation can notice it.
    Mutant("validation", "the buffers do not declare that shaders use them",
           "VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |", "",
           "cli.Squares.test_demo", "VUID-VkWriteDescriptorSet-descriptorType-00331", "phone"),
]
