"""The strict device itself, through the cases in strict/cases. The mutants test the rest of it."""

import re
import tempfile
import unittest
from pathlib import Path

from harness import CURRENT_STACK, ROOT, program, run

SKIPPED = 77


class StrictDevice(unittest.TestCase):
    def check(self, case, profile, *complaints, validate=True):
        # A case that breaks a rule must be noticed by the device. Validation vouches for the rest.
        result = run([*program("strict-cases"), case], profile=profile,
                     validate=validate and not complaints, alarms=bool(complaints))
        if result.code == SKIPPED and not CURRENT_STACK:  # there it is the strict device that hides it
            self.skipTest("this lavapipe lacks the extension")
        self.assertEqual(result.code, 0, result)
        self.assertEqual(re.findall("strict: error: (.*)", result.err), list(complaints))

    def test_device_memory_cannot_be_mapped(self):
        self.check("map_device_memory", "nvidia",
                   "memory type 1 is not HOST_VISIBLE, and cannot be mapped")

    def test_atoms(self):
        self.check("flush_and_invalidate_by_the_atom", "phone",
                   "a range to flush or invalidate is not aligned to nonCoherentAtomSize")

    def test_limits(self):
        self.check("too_many_workgroups", "minimum-limits",
                   "65536 is over maxComputeWorkGroupCount, which is 65535")
        self.check("over_the_other_limits", "minimum-limits",
                   "129 is over maxComputeWorkGroupInvocations, which is 128",
                   "132 is over maxPushConstantsSize, which is 128",
                   "134217732 is over maxStorageBufferRange, which is 134217728")

    def test_storage_buffers_per_stage(self):
        self.check("buffers_that_do_not_count", "minimum-limits")
        self.check("too_many_buffers", "minimum-limits",
                   "5 is over maxPerStageDescriptorStorageBuffers, which is 4")

    def test_shared_memory(self):
        self.check("shared_memory", "minimum-limits",
                   "16388 is over maxComputeSharedMemorySize, which is 16384")

    def test_aliased_shared_memory(self):
        # The case enables the extension, but not its feature.
        self.check("aliased_shared_memory", "minimum-limits", validate=False)

    def test_only_the_named_entry_point_counts(self):
        self.check("two_entry_points", "minimum-limits")

    def test_only_a_linear_image_is_read_back(self):
        self.check("optimal_image", "phone")
        self.check("linear_image", "phone",
                   "readback from uncached memory type 0, though type 1 is cached")

    def test_failed_calls_leave_null_where_it_is_promised(self):
        self.check("failed_command_buffers", "fail=vkAllocateCommandBuffers")
        self.check("failed_descriptor_sets", "fail=vkAllocateDescriptorSets")
        self.check("graphics_pipeline_fails", "fail=vkCreateGraphicsPipelines")

    def test_every_pipeline_that_is_made_can_be_destroyed(self):
        self.check("one_pipeline_of_two", "phone")
        self.check("graphics_pipeline", "phone")

    def test_unhooked_extensions_are_hidden(self):
        self.check("unhooked_extensions", "phone")

    def test_minimum_sizes_are_advertised(self):
        self.check("minimum_sizes", "minimum-limits")

    def test_no_features(self):
        self.check("features_are_offered", "phone")
        self.check("features_are_refused", "no-features", validate=False)  # layers warn of a refusal

    def test_timestamps_wrap(self):
        self.check("timestamps_wrap", "wrapping-timestamps")

    def on_both_kinds_of_memory(self, *cases):
        for case in cases:
            for profile in ["phone", "nvidia"]:
                with self.subTest(case=case, profile=profile):
                    self.check(case, profile)

    def test_barriers(self):
        self.on_both_kinds_of_memory("barriers_that_miss", "buffer_barriers", "chained_barriers")

    def test_ranges(self):
        self.on_both_kinds_of_memory("disjoint_ranges", "overwritten_after_the_barrier",
                                     "one_of_two_writers")

    def test_waits(self):
        self.on_both_kinds_of_memory("newer_synchronization", "barrier_after_a_fence",
                                     "barrier_after_a_semaphore", "event_in_place_of_a_fence",
                                     "rounds_of_submissions")

    def test_usage_in_the_chain(self):
        self.check("usage_in_the_chain", "phone")

    def test_the_script_finds_its_checkout(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "link").symlink_to(ROOT / "tests/strict/run")
            Path(folder, "tests/strict").mkdir(parents=True)  # where CDPATH would lead
            for script in [f"{folder}/link", "tests/strict/run"]:
                result = run(["env", f"CDPATH={folder}", script, "pi", "printenv", "STRICT_PROFILE"],
                             cwd=ROOT)
                self.assertEqual((result.code, result.out), (0, "pi\n"), result)

    def test_a_misspelt_profile_is_not_ignored(self):
        for profile, word in [("fone", "fone"), ("devices=gpu", "gpu"), ("fail=0", "0")]:
            result = run(program("vksquare"), profile=profile, alarms=True)
            self.assertEqual((result.code, result.out), (3, ""))
            self.assertIn(f'"{word}" is not', result.err)
