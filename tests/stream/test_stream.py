"""The library, through the cases in this folder. Reading a shader is tested in tests/spirv."""

import itertools
import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, CURRENT_STACK, PROFILES, ROOT, cache, program, succeed

ORDER = ["in_order", "host_writes_again", "untouched_array_keeps_its_writes", "free_in_use"]
TRANSFERS = ["small_writes_cost_no_wait", "large_transfers", "slices_of_host_arrays",
             "idle_arrays_cost_nothing", "small_writes_need_no_staging", "read_into_itself"]
SHADERS = ["exact_sizes", "three_dimensions", "constants_and_uniforms"]
TYPES = ["bytes", "shorts", "halves", "doubles", "longs", "packed"]
OUT_OF_MEMORY = "vkAllocateMemory failed: VK_ERROR_OUT_OF_DEVICE_MEMORY (-2)"
MAKING_AN_ARRAY = ["vkCreateBuffer", "vkAllocateMemory", "vkBindBufferMemory", "vkMapMemory"]
MAKING_A_KERNEL = ["vkCreateDescriptorSetLayout", "vkCreatePipelineLayout", "vkCreateShaderModule",
                   "vkCreateComputePipelines"]
ON_A_GPU = os.environ.get("VKSQUARE_DRIVER") == "system"


def run_case(case, **options):
    return succeed([*program("stream-cases"), case], **options)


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

    def test_large_copies_and_zeroing(self):
        for case in ["random_copies", "large_zeroing"]:
            self.assertEqual(messages(case), [], case)

    def test_an_overrun_stays_in_its_slice(self):
        self.assertEqual(messages("overrun_of_a_slice"), [])

    def test_no_command_needs_memory(self):
        for case in ["commands_on_a_full_device", "connecting_to_a_full_device"]:
            self.assertEqual(messages(case), [OUT_OF_MEMORY], case)

    def test_a_result_is_never_given_the_name_of_another(self):
        self.assertEqual(messages("unlisted_results"), [
            "vkAllocateMemory failed: VK_ERROR_UNKNOWN (-13)",
            "vkAllocateMemory failed: another VkResult (-1000161000)"])

    def test_a_large_copy_goes_in_aligned_regions_of_up_to_1_gib(self):
        gib = 2**30
        copies = [[1], [gib], [gib, 1], [gib, gib], [gib, gib, gib, 5]]
        expected = [f"{3 + i * gib} {(2 + i) * gib} {size}"
                    for sizes in copies for i, size in enumerate(sizes)]
        expected += [f"{start} {2 * gib + start} {size}"
                     for start, size in [(3, 100), (3, 13), (16, gib - 16), (gib, 3)]]
        self.assertEqual(run_case("regions_of_large_copies").out.splitlines(), expected)

    @unittest.skipUnless(ON_A_GPU or CURRENT_STACK,
                         "it takes 4 GiB, so of the stacks on a CPU only tests/stacks/current runs it")
    def test_a_copy_of_2_gib(self):
        self.assertEqual(messages("copy_of_2_gib"), [])

    def test_timing(self):
        self.assertEqual(messages("timed_launches"), ["step.comp: the launch has no array for binding 1"])

    def test_new_arrays_hold_zeros(self):
        self.assertEqual(messages("new_arrays_hold_zeros"), [])

    def test_old_loader(self):
        self.assertEqual(messages("old_loader"), [])

    def test_a_program_takes_over_the_messages(self):
        result = run_case("own_log")
        self.assertEqual(result.err, "")
        self.assertRegex(result.out, r"\A-8: no device matches .*\n(  \d: .*\n)+\Z")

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
            "step.comp: the push struct has 0 bytes, but the shader's has 4"])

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

    def test_zeros_that_are_not_coherent(self):
        self.assertEqual(messages("new_arrays_hold_zeros", "phone"), [])

    def test_random_commands_on_every_profile(self):
        for profile in PROFILES:
            said = messages("random_commands", profile)
            self.assertEqual([line for line in said if "guard is off" not in line], [], profile)

    def test_random_copies_on_the_least_limits(self):
        self.assertEqual(messages("random_copies", "phone,minimum-limits,no-features,vulkan=1.1,guard"), [])
        self.assertEqual(run_case("copy_beyond_the_range", profile="nvidia,minimum-limits").out, "2\n")

    def test_only_a_gpu_copies_by_a_shader(self):
        for device, dispatches in [("integrated", "1\n"), ("cpu", "0\n")]:
            self.assertEqual(run_case("one_large_copy", profile=f"devices={device}").out, dispatches)

    def test_a_copy_does_without_its_shader_in_silence(self):
        for call in MAKING_A_KERNEL:
            result = run_case("one_large_copy", profile=f"fail={call}")
            self.assertEqual((result.out, result.err), ("0\n", f"strict: failing {call}\n"))

    def test_the_guard_sees_an_overrun_in_spite_of_robust_access(self):
        self.assertEqual(run_case("overrun_of_an_array", profile="guard", alarms=True).err,
                         "strict: error: the device wrote past the end of a 244-byte buffer\n")

    def test_halving_until_it_fits(self):
        limit, *others = messages("halving_until_it_fits", "nvidia,main-heap-full,minimum-limits")
        self.assertEqual(("maxMemoryAllocationSize" in limit, others), (True, 3 * [OUT_OF_MEMORY]))

    def test_device_heaps_full(self):
        for profile in ["nvidia,device-heaps-full", "amd,device-heaps-full"]:
            self.assertEqual(messages("device_heaps_full", profile), [OUT_OF_MEMORY], profile)

    def test_an_array_larger_than_the_only_heap_left(self):
        self.assertEqual(messages("larger_than_the_heap", "nvidia,main-heap-full"), [OUT_OF_MEMORY])

    def test_a_failed_allocation_leaves_the_stream_usable(self):
        self.assertEqual(messages("data_outlasts_a_full_heap", "nvidia,main-heap-full"), [OUT_OF_MEMORY])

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
            ("maxMemoryAllocationSize", str(2**30), str(2**30 + 4)),
            ("maxComputeWorkGroupCount", "65535", "65536"),
            ("maxComputeWorkGroupCount", "65535", str(2**32 // 6 + 1)),
            ("maxUniformBufferRange", "16384", "16388"),
            ("maxStorageBufferRange", str(2**27), str(2**27 + 4)),
            ("maxPerStageDescriptorStorageBuffers", "4", "20")])


class CopyShader(unittest.TestCase):
    def test_the_words_are_those_of_the_source(self):
        """By the command in the source. Versions of glslang differ in the notes on variables alone."""
        def instructions(folder):
            words = re.findall(r"0x\w{8}", (folder / "vksq_copy_words.h").read_text())
            (copy / "module").write_bytes(b"".join(int(word, 16).to_bytes(4, "little") for word in words))
            text = succeed(["spirv-dis", "--no-header", copy / "module"]).out
            lines = [line for line in text.splitlines() if not re.search(r"OpDecorate \S+ Non", line)]
            return sorted(lines, key=lambda line: line if "Decorate" in line else "")

        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(ROOT / "src/vksquare", Path(folder, "vksquare")) / "stream"
            (copy / "vksq_copy_words.h").unlink()
            cmake, *arguments = re.search(r"cmake .*", (copy / "copy.comp").read_text())[0].split()
            succeed([cmake, f"-DVKSQUARE_GLSLANG={cache('VKSQUARE_GLSLANG')}", *arguments], cwd=copy)
            self.assertEqual(instructions(copy), instructions(ROOT / "src/vksquare/stream"))


class Choice(unittest.TestCase):
    def choose(self, devices, *wanted):
        return run_case("choose_devices", profile=f"devices={devices}", stdin="\n".join(wanted))

    def test_ranking(self):
        kinds = {"discrete": "discrete GPU", "integrated": "integrated GPU", "virtual": "virtual GPU",
                 "cpu": "CPU", "other": "other"}
        for better, worse in itertools.pairwise(kinds):
            for devices in [f"{worse}+{better}", f"{better}+{worse}"]:
                self.assertIn(f"({kinds[better]})", self.choose(devices).out)

    def test_by_index_name_and_kind(self):
        # The letter u is in the kind of the best device, but in the name of another, which wins.
        names = {"0": "Software", "2": "Virtual", "sOFT": "Software", "4090": "Discrete",
                 "strict": "Discrete", "cpu": "Software", "GPU": "Discrete", "u": "Virtual"}
        chosen = re.findall(r"Strict (\w+)", self.choose("cpu+discrete+virtual", *names).out)
        self.assertEqual(chosen[1:], list(names.values()))

    def test_an_index_is_never_taken_for_a_name(self):
        self.assertEqual(self.choose("cpu+discrete", "4").err, 'vksquare: no device matches "4" among these:'
                         "\n  0: Strict Software\n  1: Strict Discrete 4090\n")

    def test_unusable_devices_are_skipped_unless_asked_for(self):
        result = self.choose("1.0+no-compute+cpu", "0", "1")
        self.assertEqual(result.out, "Strict Software (CPU)\n-9\n-9\n")
        self.assertEqual(result.err, "vksquare: Strict Antique lacks Vulkan 1.1\n"
                                     "vksquare: Strict Copier lacks a compute queue\n")

    def test_no_device_and_no_driver(self):
        for result in [self.choose("none"), run_case("choose_devices", driver=BUILD / "no such driver.json")]:
            self.assertRegex(result.err, r"\Avksquare: no device found .*Vulkan driver\n\Z")

    def test_a_driver_that_the_loader_itself_hides(self):
        manifest = json.loads((BUILD / "strict_icd.json").read_text())
        manifest["ICD"]["is_portability_driver"] = True
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "icd.json").write_text(json.dumps(manifest))
            result = run_case("choose_devices", driver=Path(folder, "icd.json"))
        self.assertEqual((result.err, result.out[:6]), ("", "Strict"))


def checked_calls():
    """The Vulkan calls whose results the library checks."""
    text = "".join(file.read_text() for file in ROOT.glob("src/vksquare/stream/*.h"))
    checks = r'VKSQ_VK_TRY\(|VKSQ_VK_CHECK\(|VKSQ_STEP_TRY\(\s*pipeline,|check_\w+\([\w, ]*result, "'
    return set(re.findall(rf"(?:{checks})\s*(vk\w+)", text))


class Faults(unittest.TestCase):
    def fail_call(self, call, validate=False):
        """Returns the name of the call that failed, or None if the run ended before it."""
        result = run_case("every_call", profile=f"fail={call}", validate=validate)
        failed = re.search(r"strict: failing (\w+)", result.err)
        if not failed:
            self.assertEqual((result.out, result.err), ("20\n", "connected\n"))
            return None
        is_connecting = not result.err.startswith("connected")
        is_optional = is_connecting and failed[1] in MAKING_A_KERNEL
        goes_on = is_optional or (not is_connecting and failed[1] in MAKING_AN_ARRAY + MAKING_A_KERNEL)
        self.assertEqual(result.out, "20\n" if goes_on else "", failed[1])
        said = "connected" if is_optional else r"vksquare: vk\w+ failed: VK_ERROR_OUT.*"
        self.assertRegex(result.err.removeprefix("connected\n"), rf"\Astrict: failing \w+\n{said}\n\Z")
        return failed[1]

    def test_every_call(self):
        # Without validation, whose layer crashes when one of its own vkEnumerate calls fails.
        failed = set(itertools.takewhile(bool, map(self.fail_call, itertools.count(1))))
        self.assertEqual(failed, checked_calls() - {"vkResetDescriptorPool"})  # which cannot fail

    def test_a_garbage_handle_is_not_destroyed(self):
        self.assertEqual(self.fail_call("vkCreateFence"), "vkCreateFence")

    def test_nothing_is_freed_while_it_runs(self):
        for call in ["vkWaitForFences", "vkWaitForFences,devices=cpu",  # a poll, and a sleep
                     "vkGetQueryPoolResults"]:
            self.assertEqual(self.fail_call(call, validate=True), call.partition(",")[0])

    def test_lost_device(self):
        for submission in range(1, 5):
            result = run_case("every_call", profile=f"lose={submission}", validate=False)
            self.assertEqual(result.out, "")
            self.assertRegex(result.err,
                             r"\Aconnected\nvksquare: vk\w+ failed: VK_ERROR_DEVICE_LOST \(-4\)\n\Z")
