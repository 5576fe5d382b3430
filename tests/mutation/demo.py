"""The mutants of main.c and its shader."""

from mutation.mutant import Mutant

POISON = "-4531283"
STALE = f"wrong square: .* gave '{POISON}'"
SHADER = "shaders/square.comp"
NVIDIA = "demo.Strict.test_nvidia"
PHONE = "demo.Strict.test_phone"
MANY = "demo.Strict.test_more_numbers_than_invocations"

MUTANTS = [
    # Instance and device
    Mutant("portability", "the instance does not ask for portability drivers", ".flags = 0x1,", "",
           "demo.Strict.test_driver_that_the_loader_itself_hides", "VK_ERROR_INCOMPATIBLE_DRIVER", "apple"),
    Mutant("old-loader", "a loader without the portability extension gets no second try",
           "result == VK_ERROR_EXTENSION_NOT_PRESENT", "false",
           "demo.AnyDriver.test_old_loader", "vkCreateInstance failed", "phone", "demo-cases old_loader"),
    Mutant("layer", "the validation layer is said to be on, but is not asked for", "layer ? 1U : 0U", "0",
           "demo.Validation.test_on", "the layer was not loaded", "phone"),
    Mutant("no-layer", "a missing validation layer ends the program",
           "layer && result == VK_ERROR_LAYER_NOT_PRESENT", "false",
           "demo.AnyDriver.test_old_loader_and_broken_layer", "(?s)failed: VK_ERROR_LAYER_NOT_PRESENT",
           "phone", "demo-cases old_loader_and_broken_layer"),
    Mutant("portability-subset", "VK_KHR_portability_subset is not enabled",
           "has_extension(gpu.physical, subset) ? 1U : 0U", "0",
           "demo.Strict.test_apple", "VK_KHR_portability_subset", "apple"),
    Mutant("ranking", "the first device is taken", "|| rank_gpu(&gpu) > rank_gpu(&best)", "",
           "demo.Strict.test_ranking", r"'\(discrete GPU\)' not found in .*integrated",
           "devices=cpu+discrete"),
    Mutant("version", "a Vulkan 1.0 device is not skipped",
           "gpu.properties.apiVersion >= VK_API_VERSION_1_1", "true",
           "demo.Strict.test_unusable_devices_are_skipped", "Strict Antique", "devices=1.0+cpu"),
    Mutant("compute-family", "the first queue family is taken",
           "families[i].queueFlags & VK_QUEUE_COMPUTE_BIT", "true",
           "demo.Strict.test_copy_family_first", "family 0 cannot compute", "copy-family-first"),

    # Buffers
    Mutant("range", "maxStorageBufferRange is not checked",
           "size > gpu->properties.limits.maxStorageBufferRange", "false",
           "demo.Strict.test_the_largest_buffer", "expected", "minimum-limits", "demo-cases over_the_range"),
    Mutant("type-bits", "memoryTypeBits is ignored", "is_allowed &&", "",
           "demo.Strict.test_type_bits", "not in the buffer's memoryTypeBits", "type-bits"),
    Mutant("heap-size", "more is asked of a heap than its size", "&& fits", "",
           "demo.Strict.test_buffer_larger_than_the_heap", "more than heap 0 has",
           "pi,large-limits", "demo-cases over_the_heap"),
    Mutant("cached", "no preference for cached memory",
           "preferred = VK_MEMORY_PROPERTY_HOST_CACHED_BIT", "preferred = 0",
           NVIDIA, "readback from uncached memory", "nvidia"),
    Mutant("uncached-fallback", "cached memory is required, not preferred",
           "!find_memory_type(&table, needs, required, &type)", "true",
           "demo.Strict.test_pi", "no suitable heap", "pi"),
    Mutant("allocation-size", "the buffer's size is allocated, not the size that the driver asks for",
           "buffer.memory = allocate_memory", "needs.size = size; buffer.memory = allocate_memory",
           PHONE, "required size", "phone"),
    Mutant("write-size", "more is written than the buffer holds",
           'fail("write_buffer was given more bytes than the buffer holds");', ";",
           "demo.Strict.test_a_batch_larger_than_its_buffer", "read_buffer was asked|Sanitizer", "phone",
           "demo-cases batch_too_large"),
    Mutant("flush", "no flush after the input is written",
           "CHECK(vkFlushMappedMemoryRanges(device, 1, &range));", "", PHONE, "wrong square", "phone"),
    # Lavapipe gives right answers with this planted error. Only validation can notice it.
    Mutant("validation", "the buffers do not declare that shaders use them",
           "VK_BUFFER_USAGE_STORAGE_BUFFER_BIT", "VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT",
           "demo.AnyDriver.test_demo", "VUID-VkWriteDescriptorSet-descriptorType-00331", "phone"),

    # Dispatch
    Mutant("empty", "no numbers make an empty buffer", "if (count == 0)", "if (false)",
           "demo.AnyDriver.test_no_numbers", "VUID-VkBufferCreateInfo-size-00912", "phone",
           "demo-cases no_numbers"),
    Mutant("round-up", "the number of workgroups is rounded down", "(count + 127)", "count",
           NVIDIA, STALE, "nvidia"),
    Mutant("workgroup-count", "there may be more than 65,535 workgroups", "workgroups < 65535",
           "true", MANY, "maxComputeWorkGroupCount", "minimum-limits", "demo-cases nine_million"),
    Mutant("loop", "the shader has an if in place of its loop", "i += invocations", "i = count",
           MANY, "expected", "minimum-limits", "demo-cases nine_million", SHADER),
    Mutant("bounds-check", "spare invocations do not stop at the count",
           "i < count;", "i < max(count, invocations);",
           PHONE, "wrote past the end", "phone,guard", file=SHADER),

    # Readback
    Mutant("host-barrier", "no barrier from the shader to the host", "record_host_barrier(commands);", "",
           NVIDIA, STALE, "nvidia"),
    Mutant("fence", "no wait for the fence",
           "CHECK(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX));", "",
           NVIDIA, "VUID-vkDestroyFence-fence-01120", "nvidia"),
    Mutant("invalidate", "no invalidate before the output is read",
           "CHECK(vkInvalidateMappedMemoryRanges(device, 1, &range));", "", PHONE, STALE, "phone"),
    Mutant("read-size", "more is read than the buffer holds",
           'fail("read_buffer was asked for more bytes than the buffer holds");', ";",
           "demo.Strict.test_a_read_past_the_buffer", "the read to be refused|Sanitizer", "phone",
           "demo-cases read_too_much"),

    # The command line
    Mutant("space", "space after a number is refused", r'end[strspn(end, " \t\n\v\f\r")]', "*end",
           "demo.AnyDriver.test_space_around_a_number", '(?s)"4 " is not an integer', "phone"),
]

# The teardown: each call, and the kind of object that is leaked without it.
for call, kind in [("vkFreeMemory", "DeviceMemory"), *((f"vkDestroy{kind}", kind) for kind in [
        "Buffer", "ShaderModule", "Pipeline", "PipelineLayout", "DescriptorSetLayout", "DescriptorPool",
        "CommandPool", "Fence", "Device", "Instance"])]:
    MUTANTS.append(Mutant(f"leak-{kind}", f"no {call}", f"{call}(", "(void)(",
                          PHONE, f"a Vk{kind} was leaked", "phone"))
