"""The demo: its command line, and its six steps on every kind of device."""

import itertools
import json
import random
import re
import tempfile
import unittest
from pathlib import Path

from harness import ALARM, BUILD, DEMO, PROFILES, ROOT, WINE, cache, program, run, succeed
from projects import exports

MAIN = (ROOT / "src/main.c").read_text()
NO_DRIVER = "/nonexistent/icd.json"
NO_LAYER = "VK_LOADER_LAYERS_DISABLE=VK_LAYER_KHRONOS_validation"
OFF = "validation: off. The Khronos validation layer is missing, is disabled or will not load.\n"
IS_RELEASE = cache("CMAKE_BUILD_TYPE") not in ["", "Debug"]
CHOICES = (r"(validation: .*\n)?"
           r"device: .+ \((\w+ GPU|CPU)\)\n +Vulkan 1\.\d, \d+ bytes of shared memory, queue family \d+\n"
           r"(buffer: memory type \d+, in a heap of \d+ MiB\n){2}")


def vksquare(*arguments, **options):
    return run([*program("vksquare"), *arguments], **options)


def case(name, **options):
    return succeed([*program("demo-cases"), name], **options)


def check_squares(numbers, **options):
    result = vksquare(*numbers, **options)
    assert result.code == 0, result
    printed = result.out.split("\n")
    for x, line in zip(numbers, printed):
        assert line == str(int(x) ** 2), f"wrong square: {x} gave {line!r}"
    assert printed[len(numbers):] == [""], f"{len(printed) - 1} lines for {len(numbers)} numbers"
    return result.err


def random_numbers(count):
    return random.Random(count).choices(range(-46340, 46341), k=count)


def run_to_fail(name, *arguments, validate=True, **options):
    """A failure exits without a teardown, so leaks are no fault."""
    return run(["env", "ASAN_OPTIONS=detect_leaks=0", *([] if validate else [NO_LAYER]), *program(name),
                *arguments], alarms=True, validate=validate, **options)


def failure(result):
    """The one message of a run that failed."""
    alarms = [line for line in (result.out + result.err).splitlines()
              if ALARM.search(line) and not line.endswith("was leaked")]
    assert (result.code, alarms, result.err.count("vksquare: ")) == (1, [], 1), result
    return re.sub(r"(?m)^strict: .*\n", "", result.err).partition("vksquare: ")[2]


class AnyDriver(unittest.TestCase):
    def test_demo(self):
        result = vksquare()
        self.assertEqual((result.code, result.out), (0, DEMO))
        self.assertRegex(result.err, rf"\A{CHOICES}\Z")

    def test_arguments(self):
        check_squares(["-4", "+3", "0012", "-0", "46340", "-46340"])
        for count in [1, 127, 128, 129, 3000]:
            check_squares(random_numbers(count))

    def test_space_around_a_number(self):
        check_squares([" 3", "4 ", "-5\r", "\t6 \t\r\n"])

    def square_file(self, text):
        """By the command that --help gives."""
        command = re.search(r"For a file, use vksquare (.*?)\. ", vksquare("--help").out)[1]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "FILE").write_bytes(text.encode())
            return run(["sh", "-c", f'ulimit -s 8192; "$0" {command}', *program("vksquare")], cwd=folder)

    @unittest.skipIf(WINE, "Wine has a loader and files of its own")
    def test_a_file_with_windows_line_ends(self):
        text = "2\r\n-3 4 \r\n\r\n5\r\n\r\n"
        for result in [self.square_file(text), run(["xargs", *program("vksquare")], stdin=text)]:
            self.assertEqual((result.code, result.out), (0, "4\n9\n16\n25\n"))

    @unittest.skipIf(WINE, "Wine has a loader and files of its own")
    def test_a_large_file_gives_all_or_nothing(self):
        lines = "-46340\r\n" * 100000
        self.assertTrue(self.square_file(lines).out == f"{46340**2}\n" * 100000)
        for text, cause in [(f"{lines}# the end\n", '"#" is not an integer'), (3 * lines, "too long")]:
            result = self.square_file(text)
            self.assertEqual((result.code > 0, result.out), (True, ""))
            self.assertIn(cause, result.err)

    def test_bad_arguments(self):
        for bad in ["46341", "-46341", "4294967298", "9" * 30, "12,50", "1.0", "1e3", "0x10", "1 2", "3x",
                    "", " ", "3\r4", "-", "--", "--list", "numbers.txt", "%s%n"]:
            result = vksquare("3", bad, "4", driver=NO_DRIVER)
            self.assertEqual((result.code, result.out, result.err), (
                2, "", f'vksquare: "{bad}" is not an integer from -46340 to 46340. Try --help.\n'))

    def test_help_and_version_need_no_driver(self):
        for arguments, shown in [(["-h"], "Usage: "), (["x", "--help", "--version"], "Usage: "),
                                 (["--version"], r"vksquare \d+\.\d+\.\d+\n\Z")]:
            result = vksquare(*arguments, driver=NO_DRIVER)
            self.assertEqual((result.code, result.err), (0, ""))
            self.assertRegex(result.out, rf"\A{shown}")

    @unittest.skipIf(WINE, "Wine has a loader and files of its own")
    def test_no_driver(self):
        self.assertRegex(failure(vksquare(driver=NO_DRIVER)),
                         r"(?s)\AvkCreateInstance failed: VK_ERROR_INCOMPATIBLE_DRIVER .*mesa-vulkan-drivers")

    @unittest.skipIf(WINE, "Wine has a loader and files of its own")
    def test_output_that_cannot_be_written(self):
        for arguments in [[], ["3"], ["--help"]]:
            with open("/dev/full", "wb") as full:
                self.assertEqual(failure(vksquare(*arguments, stdout=full)), "cannot write the output\n")

    def test_no_numbers(self):
        self.assertEqual(case("no_numbers").err, "")

    def test_nine_million(self):
        self.assertRegex(case("nine_million").err, rf"\A{CHOICES}\Z")

    def test_old_loader(self):
        self.assertRegex(case("old_loader").err, rf"\A{CHOICES}\Z")

    def test_old_loader_and_broken_layer(self):
        self.assertEqual(case("old_loader_and_broken_layer").err.startswith(OFF), not IS_RELEASE)

    def test_keeping_the_device_open(self):
        case("batches")

    def test_an_engine_lifts_two_steps(self):
        self.assertNotRegex((BUILD / "tests/demo/lifted.h").read_text(), r"\bGpu\b|vkQueueSubmit|CommandPool")
        case("engine")


@unittest.skipIf(IS_RELEASE, "a release build does not validate")
class Validation(unittest.TestCase):
    """The environment names no layer here, so it is the program that asks."""

    def said(self, *settings):
        result = succeed(["env", *settings, *program("vksquare")], validate=False)
        self.assertEqual(result.out, DEMO)
        return result.err

    def test_on(self):
        self.assertRegex(self.said(), r"\Avalidation: on\ndevice: ")
        self.assertIn('Insert instance layer "VK_LAYER_KHRONOS_validation"',
                      self.said("VK_LOADER_DEBUG=layer"), "the layer was not loaded")

    def test_missing_disabled_or_broken(self):
        with tempfile.TemporaryDirectory() as folder:
            said = [self.said(NO_LAYER), self.said(f"VK_LAYER_PATH={folder}")]
            Path(folder, "layer.json").write_text(json.dumps({"file_format_version": "1.2.0", "layer": {
                "name": "VK_LAYER_KHRONOS_validation", "type": "GLOBAL", "library_path": "./gone.so",
                "api_version": "1.3.0", "implementation_version": "1", "description": "Will not load"}}))
            said.append(self.said(f"VK_LAYER_PATH={folder}"))
        for text in said:
            self.assertIn(f"{OFF}device: ", text)


class Strict(unittest.TestCase):
    def test_the_lines_for_an_engine_export_nothing(self):
        [built] = (BUILD / "tests/demo").rglob("engine.c.o")
        self.assertEqual({name for name in exports(built) if "asan" not in name}, {"square_part"})

    def check(self, profile):
        check_squares([3, 4, 5], profile=f"{profile},guard")
        return check_squares(random_numbers(1001), profile=f"{profile},guard")

    def test_nvidia(self):
        self.assertEqual(self.check("nvidia,minimum-limits,vulkan=1.1").removeprefix("validation: on\n"), (
            "device: Strict Discrete 4090 (discrete GPU)\n"
            "        Vulkan 1.1, 16384 bytes of shared memory, queue family 0\n"
            + 2 * "buffer: memory type 3, in a heap of 16384 MiB\n"))

    def test_amd(self):
        self.check("amd,device-heaps-full,no-features")

    def test_phone(self):
        self.check("phone")

    def test_apple(self):
        self.check("apple")

    def test_pi(self):
        self.check("pi")

    def test_type_bits(self):
        self.check("type-bits")

    def test_copy_family_first(self):
        self.assertIn("queue family 1\n", self.check("copy-family-first"))

    def test_an_engine_on_each_profile(self):
        for profile in PROFILES:
            case("engine", profile=profile)

    def test_batches_in_memory_that_is_not_coherent(self):
        case("batches", profile="phone,guard")

    def test_a_batch_larger_than_its_buffer(self):
        self.assertEqual(failure(run_to_fail("demo-cases", "batch_too_large", profile="phone")),
                         "write_buffer was given more bytes than the buffer holds\n")

    def test_a_read_past_the_buffer(self):
        self.assertEqual(failure(run_to_fail("demo-cases", "read_too_much", profile="phone")),
                         "read_buffer was asked for more bytes than the buffer holds\n")

    def test_driver_that_the_loader_itself_hides(self):
        manifest = json.loads((BUILD / "strict_icd.json").read_text())
        manifest["ICD"]["is_portability_driver"] = True
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "icd.json").write_text(json.dumps(manifest))
            check_squares([3], driver=Path(folder, "icd.json"))

    def test_more_numbers_than_invocations(self):
        case("nine_million", profile="minimum-limits,guard")

    def refusal(self, name, profile):
        result = run_to_fail("demo-cases", name, profile=profile)
        self.assertEqual(result.out, "made the first\n", result)
        return failure(result)

    def test_the_largest_buffer(self):
        self.assertEqual(self.refusal("over_the_range", "pi,minimum-limits"),
                         "the buffer is larger than the device's maxStorageBufferRange\n")

    def test_buffer_larger_than_the_heap(self):
        self.assertEqual(self.refusal("over_the_heap", "pi,large-limits"),
                         "no suitable heap of memory is large enough for the buffer\n")

    def test_ranking(self):
        ranking = {"discrete": "discrete GPU", "integrated": "integrated GPU",
                   "virtual": "virtual GPU", "cpu": "CPU", "other": "other"}
        for better, worse in zip(ranking, list(ranking)[1:]):
            for devices in itertools.permutations([better, worse]):
                said = check_squares([3], profile=f"devices={'+'.join(devices)}")
                self.assertIn(f"({ranking[better]})", said)

    def test_unusable_devices_are_skipped(self):
        self.assertIn("(CPU)", check_squares([3], profile="devices=1.0+no-compute+cpu"))

    def test_nothing_usable(self):
        for devices in ["1.0", "no-compute", "none"]:
            result = run_to_fail("vksquare", profile=f"devices={devices}")
            self.assertRegex(failure(result), r"(?s)\nInstall .*mesa-vulkan-drivers")

    def test_each_call_fails_in_turn(self):
        failed = set()
        for number in itertools.count(1):
            # The validation layer crashes when one of its own vkEnumerate calls fails.
            result = run_to_fail("vksquare", profile=f"fail={number}", validate=False)
            call = re.search(r"strict: failing (\w+)", result.err)
            if not call:
                self.assertEqual((result.code, result.out), (0, DEMO))
                break
            failed.add(call[1])
            name = r"vk\w+" if "Enumerate" in call[1] else call[1]  # the loader lists things too
            self.assertRegex(failure(result), rf"\A{name} failed: VK_ERROR_OUT_OF_\w+_MEMORY \(-\d\)\n\Z")
            self.assertEqual(result.out, "")
        self.assertEqual(failed, set(re.findall(r'(?:CHECK\(|check\(result, ")(vk\w+)', MAIN)))

    def test_lost_device(self):
        result = run_to_fail("vksquare", profile="lose=1", validate=False)
        self.assertEqual(failure(result), "vkWaitForFences failed: VK_ERROR_DEVICE_LOST (-4)\n")
        self.assertEqual(result.out, "")
