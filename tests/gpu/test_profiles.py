"""vksquare on each profile of the strict device."""

import itertools
import json
import tempfile
import unittest
from pathlib import Path

from harness import BATCH, BUILD, PATHS, assert_squares, check_stream, vksquare

STREAM = 2 * BATCH + 515  # several batches; the tail is ragged for workgroup and vector alike


class Streams(unittest.TestCase):
    def both_paths(self, profile):
        for path in PATHS:
            with self.subTest(path=path):
                check_stream(STREAM, *path, profile=profile + ",guard")

    def test_nvidia(self):
        self.both_paths("nvidia")

    def test_amd(self):
        self.both_paths("amd")

    def test_phone(self):
        self.both_paths("phone")

    def test_apple(self):
        self.both_paths("apple")

    def test_pi(self):
        self.both_paths("pi")

    def test_type_bits(self):
        self.both_paths("type-bits")

    def test_minimum_limits(self):
        self.both_paths("minimum-limits")

    def test_timestamps(self):
        self.both_paths("no-timestamps")
        self.both_paths("wrapping-timestamps")

    def test_copy_family_first(self):
        self.both_paths("copy-family-first")

    def test_portability(self):
        self.both_paths("portability")

    def test_several_devices(self):
        for devices in ["cpu+discrete", "discrete+cpu", "1.0+no-compute+cpu"]:
            self.both_paths(f"devices={devices}")

    def test_main_heap_full(self):
        self.both_paths("nvidia,main-heap-full")

    def test_device_heaps_full(self):
        for profile in ["nvidia,device-heaps-full", "amd,device-heaps-full"]:
            check_stream(STREAM, profile=profile)
            result = vksquare("--staged", "3", profile=profile)
            assert_squares(result, [], code=1)
            self.assertEqual(
                result.err, "vksquare: vkAllocateMemory failed: VK_ERROR_OUT_OF_DEVICE_MEMORY (-2)\n")

    def test_driver_that_the_loader_itself_hides(self):
        manifest = json.loads((BUILD / "strict_icd.json").read_text())
        manifest["ICD"]["is_portability_driver"] = True
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "icd.json").write_text(json.dumps(manifest))
            check_stream(10, driver=Path(folder, "icd.json"))


class Choice(unittest.TestCase):
    def chosen(self, devices, *arguments):
        result = vksquare(*arguments, "3", profile=f"devices={devices}")
        assert_squares(result, [3])
        return result.err

    def test_ranking(self):
        ranking = {"discrete": "discrete GPU", "integrated": "integrated GPU",
                   "virtual": "virtual GPU", "cpu": "CPU", "other": "other"}
        for better, worse in zip(ranking, list(ranking)[1:]):
            for devices in itertools.permutations([better, worse]):
                self.assertIn(f"({ranking[better]})", self.chosen("+".join(devices)))

    def test_unusable_devices_are_skipped(self):
        self.assertIn("(CPU)", self.chosen("1.0+no-compute+cpu"))

    def test_wanted_device(self):
        for wanted, name in [("0", "Software"), ("2", "Virtual"), ("sOFT", "Software"),
                             ("4090", "Discrete"), ("strict", "Discrete")]:
            self.assertIn(name, self.chosen("cpu+discrete+virtual", "--device", wanted))

    def test_a_kind_counts_where_no_name_matches(self):
        for wanted, name in [("cpu", "Software"), ("GPU", "Discrete"), ("virtual gpu", "Virtual")]:
            self.assertIn(name, self.chosen("cpu+discrete+virtual", "--device", wanted))
        # This letter is in the kind of the better device, but in the name of the other.
        self.assertIn("Virtual", self.chosen("discrete+virtual", "--device", "u"))

    def test_an_index_is_never_taken_for_a_name(self):
        result = vksquare("--device", "4", profile="devices=cpu+discrete")
        assert_squares(result, [], code=2)
        self.assertIn("  0: Strict Software\n  1: Strict Discrete 4090\n", result.err)

    def test_nothing_usable(self):
        for path in PATHS:
            for devices, arguments, message in [
                ("1.0", [], "Strict Antique lacks Vulkan 1.1"),
                ("1.0+cpu", ["--device", "0"], "Strict Antique lacks Vulkan 1.1"),
                ("no-compute", [], "Strict Copier lacks a compute queue"),
                ("none", [], "Install your GPU's Vulkan driver"),
            ]:
                result = vksquare(*path, *arguments, profile=f"devices={devices}")
                assert_squares(result, [], code=1)
                self.assertIn(message, result.err)
                self.assertEqual(result.err.count("vksquare: "), 1)

    def test_list(self):
        result = vksquare("--list", profile="nvidia,minimum-limits,copy-family-first,"
                                            "devices=1.0+no-compute")
        rest = ("   shared memory: 16384 bytes\n   heap 0: 8192 MiB, device-local\n"
                "   heap 1: 16384 MiB, host\n   heap 2: 214 MiB, device-local\n")
        self.assertEqual(result.out, (
            f"0: Strict Antique (discrete GPU)\n   Vulkan: 1.0.0\n   compute queue family: 1\n{rest}"
            f"1: Strict Copier (discrete GPU)\n   Vulkan: 1.3.0\n   compute queue family: none\n{rest}"
        ))
