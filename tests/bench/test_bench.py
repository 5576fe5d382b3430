"""The benchmark runs, checks its results and fits the device. No test looks at a speed."""

import csv
import tempfile
import unittest
from pathlib import Path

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
        self.assertLessEqual({"kernel int x1", "kernel int x128", "round trip direct", "cpu loop",
                              "round trip staged", "matrix product staged", "heat 128 32x4", "sum",
                              "tiny launch", "plates", "nbody tiles", "upload", "download", "small write",
                              "middling trip", "small read", "sliced plates"}, set(rows))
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
