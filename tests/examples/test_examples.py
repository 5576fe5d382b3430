"""The examples for kernels.h, and guest, as the build makes them. Each checks itself against the CPU."""

import itertools
import re
import tempfile
import unittest
from pathlib import Path

from harness import PROFILES, ROOT, checked_calls, program, run

EXAMPLES = ["mandelbrot", "sum", "histogram", "scan", "heat", "nbody", "solve"]
GUARD_OFF = r"strict: note: .*the guard is off.*GPU-assisted validation\n"


class ExampleTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_example(self, name, *arguments, **options):
        return run([*program(f"examples/{name}"), *arguments], cwd=self.folder, **options)

    def check(self, name, *arguments, **options):
        result = self.run_example(name, *arguments, **options)
        self.assertEqual((result.code, re.sub(GUARD_OFF, "", result.err)), (0, ""),
                         f"{name} {options}\n{result}")
        self.assertIn("matches the CPU", result.out)
        return result.out


class AnyDriver(ExampleTest):
    def test_each(self):
        for name in [*EXAMPLES, "guest"]:
            self.check(name)
        for name, width, height in [("mandelbrot", 600, 450), ("heat", 150, 150)]:
            header, _, pixels = (self.folder / f"{name}.ppm").read_bytes().partition(b"\n")
            self.assertEqual((header, len(pixels)), (b"P6 %d %d 255" % (width, height), 3 * width * height))

    def test_sum_of_any_length(self):
        for length in [0, 1, 4, 513]:
            total = sum((i + 1) * 2654435761 % 2**32 >> 22 for i in range(length))
            self.assertIn(f" is {total} ", self.check("sum", length))
        self.assertEqual(self.run_example("sum", "1e3").code, 2)

    def test_picture_that_cannot_be_written(self):
        for name in ["mandelbrot", "heat"]:
            (self.folder / f"{name}.ppm").mkdir()
            result = self.run_example(name)
            self.assertEqual((result.code, result.out), (1, "failed\n"))
            self.assertIn(f"{name}.ppm: ", result.err)


class Strict(ExampleTest):
    def test_every_profile(self):
        for name in [*EXAMPLES, "guest"]:
            for profile in PROFILES:
                self.check(name, profile=profile)

    def test_the_guard_says_when_it_cannot_watch(self):
        self.assertRegex(self.run_example("histogram", profile="guard").err, rf"\A{GUARD_OFF}\Z")
        self.assertEqual(self.run_example("heat", profile="guard").err, "")

    def test_sum_with_and_without_subgroups(self):
        for profile, forms in [("phone", ["without", "with"]), ("no-features", ["without"])]:
            self.assertEqual(re.findall(r"(\w+) subgroups", self.check("sum", 99, profile=profile)), forms)

    def test_solve_says_where_its_time_went(self):
        printed = self.check("solve", profile="wrapping-timestamps")
        steps = int(printed.split()[1])
        self.assertEqual(re.findall(r"(\w+) +(\d+) launches, +[\d.]+ ms", printed), [
            ("multiply", f"{steps}"), ("dot", f"{2 * steps + 1}"), ("combine", f"{3 * steps}")])
        self.assertEqual(self.check("solve", profile="no-timestamps"), printed.splitlines(True)[0])

    def test_no_room_on_the_device(self):
        result = self.run_example("heat", profile="nvidia,device-heaps-full")
        self.assertEqual((result.code, result.out), (1, "failed\n"))
        self.assertIn("vkAllocateMemory failed", result.err)

    def test_each_kind_of_call_fails(self):
        calls = checked_calls(ROOT / "src/main.c", ROOT / "src/kernels.h")
        # The first two change no result, and the strict device is done before the third is called.
        calls -= {"vkDeviceWaitIdle", "vkResetDescriptorPool", "vkWaitForFences"}
        for name in EXAMPLES:
            # solve makes them all. The others fail in connecting, a kernel, an array, a launch and a wait.
            some = "CreateDevice|Pipelines|AllocateMemory|Sets|Invalidate"
            chosen = "vk(?!Enumerate)" if name == "solve" else some
            for profile in [*(f"fail={call}" for call in calls if re.search(chosen, call)), "lose=1"]:
                result = self.run_example(name, profile=profile, validate=False)
                self.assertEqual((result.code, result.out), (1, "failed\n"), f"{name} {profile}")
                self.assertEqual(len(re.findall("^vksquare: ", result.err, re.M)), 1, result)

    def test_each_call_fails_for_the_guest(self):
        failed = set()
        for number in itertools.count(1):
            result = self.run_example("guest", profile=f"fail={number}", validate=False)
            call = re.search(r"strict: failing (\w+)", result.err)
            if not call:
                break
            failed.add(call[1])
            if result.code == 0 and re.search("Enumerate|WaitIdle", call[1]):
                continue  # the loader may try again, and the wait in closing changes no result
            self.assertEqual((result.code, result.out), (1, "failed\n"), call[1])
            self.assertEqual(len(re.findall("^(vksquare|guest): ", result.err, re.M)), 1, result)
        self.assertLessEqual(checked_calls(ROOT / "src/main.c") - {"vkDeviceWaitIdle"}, failed)
