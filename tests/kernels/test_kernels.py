"""kernels.h, through the cases in kernels/."""

import itertools
import re
import unittest

from harness import HARDWARE, ROOT, checked_calls, program, succeed

ORDER = ["in_order", "host_writes_again", "untouched_array_keeps_its_writes", "free_in_use"]
SHADERS = ["exact_sizes", "three_dimensions", "constants_and_uniforms"]
TYPES = ["bytes", "shorts", "halves", "doubles", "longs", "packed"]


def run_case(case, **options):
    return succeed([*program("kernel-cases"), case], **options)


def messages(case, profile=None):
    return [line.removeprefix("vksquare: ") for line in run_case(case, profile=profile).err.splitlines()]


class AnyDriver(unittest.TestCase):
    def test_order(self):
        for case in [*ORDER, "ten_thousand_launches"]:
            self.assertEqual(messages(case), [], case)

    def test_shaders(self):
        for case in SHADERS:
            self.assertEqual(messages(case), [], case)

    def test_each_type_runs_or_is_refused_by_name(self):
        result = run_case("other_types")
        refused = re.findall(r"^vksquare: the shader needs \w+", result.err, re.M)
        self.assertEqual(len(result.out.split()) + len(refused), len(TYPES), result)

    def test_many_arrays(self):
        result = run_case("many_arrays")
        self.assertEqual((result.out, result.err), (f"{19 + 200 * sum(range(19))}\n", ""))

    def test_bad_commands(self):
        self.assertEqual(messages("bad_commands"), [
            *2 * ["an array is NULL, or belongs to another stream"],
            "an array cannot have 0 bytes",
            "cannot copy 20 bytes from an array of 20 to 16",
            "cannot copy 20 bytes from an array of 16 to 20",
            "the kernel is NULL, or belongs to another stream",
            *2 * ["the launch has no array for binding 1"],
            "the launch has 3 arrays for 2 bindings",
            "the push struct has 2 bytes, but the shader's has 4",
            "the push struct has 0 bytes, but the shader's has 4",
            "binding 0 has 16 bytes, but whole entries take 24",
            "binding 0 has 12 bytes, but whole entries take 16",
            "binding 2 has 16 bytes, but whole entries take 24"])

    def test_bad_kernels(self):
        self.assertEqual(messages("bad_kernels"), [
            *(f"the shader has no constant {number} for {value}" for number, value in [
                (2, "1"), (0, "1.5"), (0, "-1"), (0, "4.29497e+09"), (1, "2.14748e+09"), (9, "2")]),
            "constant 0 is given twice",
            "a kernel takes at most 64 constants",
            "a workgroup must be at least 1 invocation along each axis",
            "the shader needs an image or sampler, picture at binding 0: only single buffers are bound, "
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

    def test_order_on_each_kind_of_memory(self):
        for profile in HARDWARE:
            self.assertEqual(messages("in_order", profile), [], profile)

    def test_types(self):
        self.assertEqual(run_case("other_types", profile="phone").out.split(), TYPES)
        result = run_case("other_types", profile="no-features")
        self.assertEqual(result.out, "packed\n")
        self.assertEqual(re.findall(r"needs (\w+)", result.err),
                         ["Int8", "Int16", "Float16", "Float64", "Int64"])

    def test_refusals_name_the_limit(self):
        said = messages("over_the_limits", "nvidia,minimum-limits") + messages("many_arrays",
                                                                               "minimum-limits")
        self.assertEqual([re.fullmatch(r"the device's (\w+) is (\d+), but (\d+) is needed", line).groups()
                          for line in said], [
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
        if not failed or failed[1] == "vkDeviceWaitIdle":  # that is in closing, when all is done
            self.assertEqual(result.out, "20\n")
        else:
            self.assertEqual(result.out, "")
            self.assertRegex(result.err, r"\Astrict: failing \w+\nvksquare: vk\w+ failed: VK_ERROR_OUT.*\n\Z")
        return failed and failed[1]

    def test_every_call(self):
        checked = checked_calls(ROOT / "src/main.c", ROOT / "src/kernels.h")
        failed = set(itertools.takewhile(bool, map(self.fail_call, itertools.count(1))))
        self.assertEqual(failed, checked - {"vkResetDescriptorPool"})  # which cannot fail

    def test_nothing_is_freed_while_it_runs(self):
        self.assertEqual(self.fail_call("vkWaitForFences", validate=True), "vkWaitForFences")

    def test_lost_device(self):
        for submission in range(1, 5):
            result = run_case("every_call", profile=f"lose={submission}", validate=False)
            self.assertEqual(result.out, "")
            self.assertRegex(result.err, r"\Avksquare: vk\w+ failed: VK_ERROR_DEVICE_LOST \(-4\)\n\Z")
