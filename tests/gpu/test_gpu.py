"""The gpu_* functions, through the cases in gpu/cases.c."""

import re
import unittest

from harness import DEMO, program, succeed

QUIET_CASES = ["ragged_capacities", "tail_is_left_alone", "workgroup_sizes",
               "three_inputs_and_params", "no_inputs", "two_at_once", "filled_by_hand", "at_the_limits"]


def messages(case, profile=None):
    return succeed([*program("gpu-cases"), case], profile=profile).err.splitlines()


class AnyDriver(unittest.TestCase):
    def test_results(self):
        for case in QUIET_CASES:
            with self.subTest(case):
                self.assertEqual(messages(case), [])

    def test_old_loader(self):
        self.assertEqual(messages("old_loader"), [])

    def test_bad_configs(self):
        self.assertEqual(messages("bad_configs"), [
            *5 * ["vksquare: every field of the config's shader must be set"],
            "vksquare: input_count must be at most 3",
            *2 * ["vksquare: params_size and spirv_size must be multiples of 4 bytes"],
            "vksquare: capacity must be at least 1"])

    def test_too_many_buffers(self):
        self.assertEqual(messages("too_many_buffers"), ["vksquare: buffer_count is 5, but must be at most 4"])

    def test_not_open(self):
        self.assertEqual(messages("not_open")[1:],
                         2 * ["vksquare: the Gpu is not open: gpu_open failed, or it has been closed"])

    def test_bad_runs(self):
        self.assertEqual(messages("bad_runs"), [
            "vksquare: count 1001 is over the capacity, 1000",
            *2 * ["vksquare: params must be NULL if the config's params_size is 0, and only then"]])


class Strict(unittest.TestCase):
    def test_the_demo_stays_in_bounds(self):
        self.assertEqual(succeed(program("vksquare"), profile="phone,guard").out, DEMO)

    def test_ragged_capacities_stay_in_bounds(self):
        self.assertEqual(messages("ragged_capacities", "guard"), [])

    def test_hand_filled_shader_stays_in_bounds(self):
        self.assertEqual(messages("filled_by_hand", "guard"), [])

    def test_results(self):
        for case in QUIET_CASES[1:]:
            with self.subTest(case):
                self.assertEqual(messages(case, "minimum-limits,guard"), [])

    def test_refusals_name_the_limit(self):
        found = [re.search(r"'s (\w+) is (\d+), but (\d+) is needed", line).groups()
                 for line in messages("over_the_limits", "minimum-limits")]
        self.assertEqual(found, [
            ("maxComputeWorkGroupInvocations", "128", "129"),
            ("maxPushConstantsSize", "128", "132"),
            ("maxComputeWorkGroupCount", "65535", "65536"),
            ("maxStorageBufferRange", str(2**27), str(2**27 + 128)),
            ("maxStorageBufferRange", str(2**27), str(2**34))])

    def test_buffer_larger_than_the_only_heap_left(self):
        self.assertEqual(messages("larger_than_the_heap", "nvidia,main-heap-full"),
                         ["vksquare: vkAllocateMemory failed: VK_ERROR_OUT_OF_DEVICE_MEMORY (-2)"])
