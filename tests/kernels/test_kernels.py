"""kernels.h, through the cases in kernels/."""

import itertools
import os
import re
import unittest

from harness import HARDWARE, PROFILES, ROOT, checked_calls, program, succeed

ORDER = ["in_order", "host_writes_again", "untouched_array_keeps_its_writes", "free_in_use"]
TRANSFERS = ["small_writes_cost_no_wait", "large_transfers", "slices_of_host_arrays",
             "idle_arrays_cost_nothing", "small_writes_need_no_staging", "read_into_itself"]
SHADERS = ["exact_sizes", "three_dimensions", "constants_and_uniforms"]
TYPES = ["bytes", "shorts", "halves", "doubles", "longs", "packed"]
ON_A_GPU = os.environ.get("VKSQUARE_DRIVER") == "system"


def run_case(case, **options):
    return succeed([*program("kernel-cases"), case], **options)


def messages(case, profile=None):
    return [line.removeprefix("vksquare: ") for line in run_case(case, profile=profile).err.splitlines()]


class AnyDriver(unittest.TestCase):
    def test_order(self):
        for case in [*ORDER, "ten_thousand_launches", "empty_launches"]:
            self.assertEqual(messages(case), [], case)

    def test_random_commands(self):
        self.assertEqual(messages("random_commands"), [])

    @unittest.skipUnless(ON_A_GPU, "it takes a GPU")
    def test_random_commands_at_length(self):
        self.assertEqual(messages("random_commands_at_length"), [])

    def test_transfers(self):
        for case in [*TRANSFERS, "submit_does_not_wait"]:
            self.assertEqual(messages(case), [], case)

    def test_a_large_copy_goes_in_regions_of_1_gib(self):
        gib = 2**30
        copies = [[1], [gib], [gib, 1], [gib, gib], [gib, gib, gib, 5]]
        expected = [f"{3 + i * gib} {(2 + i) * gib} {size}"
                    for sizes in copies for i, size in enumerate(sizes)]
        self.assertEqual(run_case("regions_of_large_copies").out.splitlines(), expected)

    @unittest.skipUnless(ON_A_GPU or "VKSQUARE_LIBRARY_PATH" in os.environ,
                         "it takes 4 GiB, so of the stacks on a CPU only tests/stacks/current runs it")
    def test_a_copy_of_2_gib(self):
        self.assertEqual(messages("copy_of_2_gib"), [])

    def test_timing(self):
        self.assertEqual(messages("timed_launches"), ["step.comp: the launch has no array for binding 1"])

    def test_an_unwritten_array_is_told_once(self):
        result = succeed(["sh", "-c", '"$@" 2>&1', "sh", *program("kernel-cases"), "unwritten_array"])
        self.assertRegex(result.out, r"\Aquiet so far\nvksquare: step.comp: warning: it reads binding 0, "
                                     r"a device array that nothing has written.*\n\Z")

    def test_a_program_takes_over_the_messages(self):
        result = run_case("own_log")
        self.assertEqual(result.err, "")
        self.assertRegex(result.out,
                         r'\A-8: no device matches .*\n(  \d: .*\n)+0: step.comp: warning: .*\n\Z')

    def test_shaders(self):
        for case in SHADERS:
            self.assertEqual(messages(case), [], case)

    def test_each_type_runs_or_is_refused_by_name(self):
        result = run_case("other_types")
        refused = re.findall(r"^vksquare: types.comp \(\w+\) needs \w+", result.err, re.M)
        self.assertEqual(len(result.out.split()) + len(refused), len(TYPES), result)

    def test_many_arrays(self):
        result = run_case("many_arrays")
        self.assertEqual((result.out, result.err), (f"{19 + 200 * sum(range(19))}\n", ""))

    def test_bad_commands(self):
        self.assertEqual(messages("bad_commands"), [
            "gpu_zero: an array belongs to another stream",
            "gpu_zero: an array is NULL, or a slice of NULL",
            "an array cannot have 0 bytes",
            "cannot copy 20 bytes from an array of 20 to 16",
            "cannot copy 20 bytes from an array of 16 to 20",
            "the kernel is NULL, or belongs to another stream",
            *2 * ["step.comp: the launch has no array for binding 1"],
            "step.comp: the push struct has 2 bytes, but the shader's has 4",
            "step.comp: the push struct has 0 bytes, but the shader's has 4",
            "reverse.comp: binding 0 has 16 bytes, but whole entries take 24",
            "settings.comp: binding 0 has 12 bytes, but its block takes 16",
            "settings.comp: binding 2 has 16 bytes, but its block takes 24"])

    def test_bad_kernels(self):
        self.assertEqual(messages("bad_kernels"), [
            "settings.comp: the shader has no constant 2",
            *(f"settings.comp: the type of constant {number} cannot hold {value}"
              for number, value in [(0, 1.5), (0, -1), (0, 2**32), (1, 2**31), (9, 2)]),
            "settings.comp: constant 0 is given twice",
            "settings.comp: a kernel takes at most 64 constants",
            "step.comp: a workgroup must be at least 1 invocation along each axis",
            "picture.comp needs an image or sampler, picture at binding 0: only single buffers are bound, "
            "so use those",
            "a kernel needs a NAME_SHADER from vksquare_add_shader"])

    def test_not_connected(self):
        said = [line for line in messages("not_connected") if not line.startswith(" ")]
        self.assertEqual(said, ["the stream is not connected",
                                'no device matches "no such thing" among these:',
                                "the stream is not connected"])


class Strict(unittest.TestCase):
    def test_memory_that_is_not_coherent(self):
        for case in [*ORDER[1:], *SHADERS]:
            self.assertEqual(messages(case, "phone,minimum-limits"), [], case)

    def test_staging_that_is_not_coherent(self):
        for case in TRANSFERS:
            self.assertEqual(messages(case, "phone,minimum-limits"), [], case)

    def test_order_on_each_kind_of_memory(self):
        for profile in HARDWARE:
            self.assertEqual(messages("in_order", profile), [], profile)

    def test_random_commands_on_every_profile(self):
        for profile in PROFILES:
            said = messages("random_commands", profile)
            self.assertEqual([line for line in said if "guard is off" not in line], [], profile)

    def test_a_clock_that_wraps_and_no_clock(self):
        for profile, said in [("wrapping-timestamps", "timed\n"), ("no-timestamps", "no clock\n")]:
            self.assertEqual(run_case("timed_launches", profile=profile).out, said)

    def test_only_a_cpu_is_not_polled(self):
        for device, how in [("discrete", "polled\n"), ("cpu", "slept\n")]:
            self.assertEqual(run_case("submit_does_not_wait", profile=f"devices={device}").out, how)

    def test_a_part_of_a_group_of_features(self):
        self.assertEqual(messages("part_of_a_group", "phone"), [])

    def test_from_vulkan_1_2_a_feature_needs_no_extension(self):
        for vulkan, made in [("1.1", "0\n"), ("1.2", "4\n")]:
            self.assertEqual(run_case("unlisted_extensions", profile=f"vulkan={vulkan}").out, made)

    def test_from_vulkan_1_3_a_buffer_has_its_own_limit(self):
        self.assertEqual(run_case("small_largest_buffer", profile="vulkan=1.2").out, "made\n")
        self.assertEqual(messages("small_largest_buffer", "phone"),
                         ["the device's maxBufferSize is 1048576, but 1048580 is needed for a buffer"])

    def test_bad_slices(self):
        outside = "a slice of 48 bytes at offset 100 is out of range: it was cut from 144 bytes"
        self.assertEqual(messages("bad_slices", "minimum-limits"), [
            "gpu_zero: an array is NULL, or a slice of NULL",
            "gpu_zero: a slice of 0 bytes at offset 401 is out of range: it was cut from 400 bytes",
            f"gpu_zero: a slice of {2**64 - 1} bytes at offset 4 is out of range: it was cut from 400 bytes",
            f"gpu_zero: {outside}",
            "gpu_zero: a slice of 4 bytes at offset 2 is misaligned: both must be multiples of 4",
            "gpu_zero: a slice of 3 bytes at offset 0 is misaligned: both must be multiples of 4",
            f"step.comp: {outside}",
            "step.comp: the slice for binding 1 is misaligned: its offset is 16, and this device needs a "
            "multiple of 256. A multiple of 256 suits every device",
            "step.comp: the slice for binding 1 is empty",
            "cannot copy 4 bytes from offset 2 to offset 0 of one array: the parts overlap",
            "gpu_write: 160 bytes are asked for, but the array has 144",
            "gpu_write: the pointer is NULL",
            f"gpu_read: {outside}"])

    def test_too_many_arrays(self):
        self.assertRegex(run_case("too_many_arrays", profile="minimum-limits", validate=False).err,
                         r"\A.*maxMemoryAllocationCount is 4096, but 4097 .*gpu_slice\n\Z")

    def test_types(self):
        self.assertEqual(run_case("other_types", profile="phone").out.split(), TYPES)
        result = run_case("other_types", profile="no-features")
        self.assertEqual(result.out, "packed\n")
        self.assertEqual(re.findall(r"needs (\w+)", result.err),
                         ["Int8", "Int16", "Float16", "Float64", "Int64"])

    def test_refusals_name_the_limit(self):
        said = messages("over_the_limits", "nvidia,minimum-limits")
        said += messages("many_arrays", "minimum-limits")
        pattern = r"the device's (\w+) is (\d+), but (\d+) is needed for (?:\w+\.comp|a buffer)"
        self.assertEqual([re.fullmatch(pattern, line).groups() for line in said], [
            ("maxComputeWorkGroupInvocations", "128", "129"),
            ("maxComputeWorkGroupSize", "64", "65"),
            ("maxComputeSharedMemorySize", "16384", "16388"),
            ("maxMemoryAllocationSize", str(2**30), str(2**30 + 4)),
            ("maxComputeWorkGroupCount", "65535", "65536"),
            ("maxComputeWorkGroupCount", "65535", str(2**32 // 6 + 1)),
            ("maxUniformBufferRange", "16384", "16388"),
            ("maxStorageBufferRange", str(2**27), str(2**27 + 4)),
            ("maxPerStageDescriptorStorageBuffers", "4", "20")])


class Faults(unittest.TestCase):
    def fail_call(self, call, validate=False):
        """Returns the name of the call that failed, or None if the run ended before it."""
        result = run_case("every_call", profile=f"fail={call}", validate=validate)
        failed = re.search(r"strict: failing (\w+)", result.err)
        if not failed:
            self.assertEqual(result.out, "20\n")
        else:
            self.assertEqual(result.out, "")
            self.assertRegex(result.err, r"\Astrict: failing \w+\nvksquare: vk\w+ failed: VK_ERROR_OUT.*\n\Z")
        return failed and failed[1]

    def test_every_call(self):
        checked = checked_calls(ROOT / "src/main.c", ROOT / "src/kernels.h")
        failed = set(itertools.takewhile(bool, map(self.fail_call, itertools.count(1))))
        # The first cannot fail, and the second follows only a failure.
        self.assertEqual(failed, checked - {"vkResetDescriptorPool", "vkDeviceWaitIdle"})

    def test_nothing_is_freed_while_it_runs(self):
        for call in ["vkWaitForFences", "vkWaitForFences,devices=cpu",  # a poll, and a sleep
                     "vkGetQueryPoolResults"]:
            self.assertEqual(self.fail_call(call, validate=True), call.partition(",")[0])

    def test_lost_device(self):
        for submission in range(1, 5):
            result = run_case("every_call", profile=f"lose={submission}", validate=False)
            self.assertEqual(result.out, "")
            self.assertRegex(result.err, r"\Avksquare: vk\w+ failed: VK_ERROR_DEVICE_LOST \(-4\)\n\Z")
