"""Calls that fail, and a device that is lost. The strict device itself reports any leak."""

import itertools
import re
import tempfile
import unittest

from harness import BATCH, PATHS, ROOT, assert_squares, checked_calls, lines, random_numbers, vksquare

NUMBERS = random_numbers(BATCH + 3)


def square_file(*path, **options):
    """From a file, as a pause in a pipe would end a batch early."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(lines(NUMBERS))
        file.flush()
        return vksquare(*path, file.name, **options)


class Faults(unittest.TestCase):
    def fail_call(self, call, *path, validate=True):
        """Returns the name of the call that failed, or None if the run ended before it."""
        result = square_file(*path, profile=f"fail={call}", validate=validate)
        failed = re.search(r"strict: failing (\w+)", result.err)
        if not failed:
            assert_squares(result, NUMBERS)
            return None
        if failed[1] == "vkDeviceWaitIdle":  # in gpu_close, when all the work is done
            assert_squares(result, NUMBERS)
            return failed[1]
        self.assertIn(result.out.count("\n"), [0, BATCH], result)
        assert_squares(result, NUMBERS[:result.out.count("\n")], code=1)
        said = [line for line in result.err.splitlines() if not re.match("strict:|device:", line)]
        self.assertEqual(len(said), 1, result)
        # The loader lists things too, inside the program's calls.
        name = r"vk\w+" if "Enumerate" in failed[1] else failed[1]
        self.assertRegex(said[0], rf"^vksquare: {name} failed: VK_ERROR_OUT_OF_\w+_MEMORY \(-\d\)$")
        return failed[1]

    def test_every_call_on_both_paths(self):
        checked = checked_calls(ROOT / "src/main.c")
        for path in PATHS:
            # The validation layer crashes when one of its own vkEnumerate calls fails.
            failed = (self.fail_call(n, *path, validate=False) for n in itertools.count(1))
            self.assertEqual(set(itertools.takewhile(bool, failed)), checked)
        # Older layers also take a submission that failed to be running.
        for name in sorted(checked - {"vkQueueSubmit"}):
            if "Enumerate" not in name:
                with self.subTest(name):
                    self.assertEqual(self.fail_call(name, "--staged"), name)

    def test_garbage_handle_is_not_destroyed(self):
        self.assertEqual(self.fail_call("vkCreateFence", validate=False), "vkCreateFence")

    def test_failed_wait(self):
        self.assertEqual(self.fail_call("vkWaitForFences"), "vkWaitForFences")

    def test_lost_device(self):
        for path, submit in itertools.product(PATHS, [1, 2]):
            # Older validation layers take the work of a lost device to be still running.
            result = square_file(*path, profile=f"lose={submit}", validate=False)
            assert_squares(result, NUMBERS[:(submit - 1) * BATCH], code=1)
            self.assertEqual(result.err.splitlines()[1:],
                             ["vksquare: vkWaitForFences failed: VK_ERROR_DEVICE_LOST (-4)"])
