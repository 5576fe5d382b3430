"""The examples, as the build makes them. Each checks itself against the CPU."""

import re
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, WINE, program, run

# The tests need a glslang with HLSL, and a C++ compiler. Only the build for Wine has none of the latter.
EXAMPLES = sorted({file.parent.name for file in ROOT.glob("examples/*/CMakeLists.txt")}
                  - ({"cpp"} if WINE else set()))
PICTURES = {"mandelbrot": (600, 450), "heat": (150, 150)}
GUARD_OFF = r"strict: note: .*the guard is off from here on\n"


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
        self.assertRegex(result.out, "match(es)? the CPU")
        return result.out


class AnyDriver(ExampleTest):
    def test_each(self):
        for name in EXAMPLES:
            self.check(name)
        for name, (width, height) in PICTURES.items():
            header, _, pixels = (self.folder / f"{name}.ppm").read_bytes().partition(b"\n")
            self.assertEqual((header, len(pixels)), (b"P6 %d %d 255" % (width, height), 3 * width * height))

    def test_sum_of_any_length(self):
        for length in [0, 1, 4, 513]:
            total = sum((i + 1) * 2654435761 % 2**32 >> 22 for i in range(length))
            self.assertIn(f" is {total} ", self.check("sum", length))
        self.assertEqual(self.run_example("sum", "1e3").code, 2)

    def test_picture_that_cannot_be_written(self):
        for name in PICTURES:
            (self.folder / f"{name}.ppm").mkdir()
            result = self.run_example(name)
            self.assertEqual((result.code, result.out), (1, "failed\n"))
            self.assertIn(f"{name}.ppm: ", result.err)


class Strict(ExampleTest):
    def test_the_least_that_a_device_may_offer(self):
        """Its memory is not coherent, either. The library's own tests try the other profiles."""
        for name in EXAMPLES:
            self.check(name, profile="phone,minimum-limits,no-features,no-timestamps,vulkan=1.1,guard")

    def test_the_guard_says_when_it_cannot_watch(self):
        self.assertRegex(self.run_example("histogram", profile="guard").err, rf"\A{GUARD_OFF}\Z")
        self.assertEqual(self.run_example("mandelbrot", profile="guard").err, "")

    def test_sum_with_and_without_subgroups(self):
        for profile, forms in [("phone", ["without", "with"]), ("no-features", ["without"])]:
            self.assertEqual(re.findall(r"(\w+) subgroups", self.check("sum", 99, profile=profile)), forms)

    def test_solve_says_where_its_time_went(self):
        printed = self.check("solve", profile="wrapping-timestamps")
        steps = int(printed.split()[1])
        self.assertEqual(re.findall(r"(\w+) +(\d+) launches, +[\d.]+ ms", printed), [
            ("multiply", f"{steps}"), ("dot", f"{2 * steps + 1}"), ("combine", f"{3 * steps}")])
        self.assertEqual(self.check("solve", profile="no-timestamps"), printed.splitlines(True)[0])

    def test_a_failure_in_connecting_a_kernel_an_array_a_launch_or_a_wait(self):
        # On a GPU, the first pipeline would be the library's own, which it can do without.
        profiles = ["fail=vkCreateDevice", "fail=vkCreateComputePipelines,devices=cpu",
                    "nvidia,device-heaps-full", "fail=vkAllocateDescriptorSets", "lose=1"]
        for name in EXAMPLES:
            for profile in profiles:
                result = self.run_example(name, profile=profile, validate=False)
                self.assertEqual((result.code, result.out), (1, "failed\n"), f"{name} {profile}")
                self.assertEqual(len(re.findall("^vksquare: ", result.err, re.M)), 1, result)
