"""The strict device itself, through the cases in strict_cases.c. The mutants test the rest of it."""

import re
import unittest

from harness import program, run, vksquare


class StrictDevice(unittest.TestCase):
    def check(self, case, profile, *complaints):
        # Some cases break the rules on purpose; it is the device that must notice, not validation.
        result = run([*program("strict-cases"), case], profile=profile, validate=False, alarms=True)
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
                   "134217792 is over maxStorageBufferRange, which is 134217728")

    def test_timestamps_wrap(self):
        self.check("timestamps_wrap", "wrapping-timestamps")

    def test_barriers(self):
        for case in ["barriers_that_miss", "buffer_barriers", "chained_barriers",
                     "newer_synchronisation"]:
            for profile in ["phone", "nvidia"]:
                with self.subTest(case=case, profile=profile):
                    self.check(case, profile)

    def test_a_misspelt_profile_is_not_ignored(self):
        for profile, word in [("fone", "fone"), ("devices=gpu", "gpu"), ("fail=0", "0")]:
            result = vksquare(profile=profile, alarms=True)
            self.assertEqual((result.code, result.out), (3, ""))
            self.assertIn(f'"{word}" is not', result.err)
