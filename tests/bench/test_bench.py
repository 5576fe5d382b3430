"""The benchmark runs, checks its results and fits the device. No test looks at a speed."""

import csv
import tempfile
import unittest
from pathlib import Path

from bench.chart import STEPS
from bench.compare import PAIRS
from harness import program, run, succeed


def measure(mib=1, profile=None, **options):
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        result = succeed([*program("vksquare-bench"), "--mib", mib, "--runs", 1, "--csv", table],
                         profile=profile, **options)
        rows = {row["measure"]: row for row in csv.DictReader(table.read_text().splitlines())}
    assert all(f"\n{name} " in result.out for name in rows), result
    return rows, result


class AnyDriver(unittest.TestCase):
    def test_table(self):
        rows, _ = measure()
        self.assertLessEqual({name for name, _ in STEPS}, set(rows))
        for _, ours, _ in PAIRS:  # compare.py times the process itself, and a small run has no large plate
            self.assertTrue(ours in ("process", "heat 2048") or any(name.startswith(ours) for name in rows))
        row = rows["kernel ivec4 x128"]
        self.assertEqual(row["mib"], "1")
        self.assertAlmostEqual(float(row["gb_per_s"]) * float(row["median_ms"]), 2.097, places=2)

    def test_bad_options(self):
        for arguments, code in [(["--mib", "0"], 2), (["--runs", "1x"], 2), (["--runs"], 2),
                                (["--csv", "/nonexistent/table.csv"], 1)]:
            result = run([*program("vksquare-bench"), *arguments])
            self.assertEqual((result.code, result.out), (code, ""))
            self.assertNotEqual(result.err, "")


class Strict(unittest.TestCase):
    def test_launches_alone(self):
        """The device is lost at the twentieth batch of 64, which only the longer run reaches."""
        few, many = (run([*program("vksquare-bench"), "--launches", count], profile="lose=20", validate=False,
                         alarms=True) for count in (100, 2000))
        self.assertEqual((few.code, few.out, few.err), (0, "", ""))
        self.assertEqual(many.code, 1)
        self.assertIn("VK_ERROR_DEVICE_LOST", many.err)

    def test_small_device_without_timestamps(self):
        rows, _ = measure(profile="pi,minimum-limits,no-timestamps")
        self.assertEqual([rows["kernel int x1"][key] for key in ("mib", "clock")], ["0.125", "host"])
        self.assertNotIn("read cached", rows)
        self.assertNotIn("long launch by gpu_profile", rows)

    def test_wrapping_timestamps_and_each_kind_of_memory(self):
        rows, result = measure(profile="nvidia,minimum-limits,wrapping-timestamps", alarms=True)
        self.assertEqual(rows["kernel ivec4 x128"]["clock"], "device")
        self.assertEqual(rows["long launch by gpu_profile"]["clock"], "device")
        self.assertEqual(result.out.count("\n"), 2 + len(rows), result)
        # The two uncached rows really do read uncached memory.
        self.assertEqual(result.err.splitlines(), [
            f"strict: error: readback from uncached memory type {i}, though type 3 is cached"
            for i in (2, 4)])
