"""The figures in the docs are those of docs/performance.csv."""

import csv
import re
import statistics
import unittest

from bench.chart import draw
from bench.compare import PAIRS, matches, ratios, spread
from harness import ROOT

ROWS = list(csv.DictReader((ROOT / "docs/performance.csv").read_text().splitlines()))
RATIOS = {name: ratios(ROWS, ours, theirs) for name, ours, theirs in PAIRS}
PAGE = (ROOT / "docs/performance.md").read_text()
README = " ".join((ROOT / "README.md").read_text().split())


def measured(name, column="median_ms"):
    return statistics.median(float(row[column]) for row in ROWS if row["measure"] == name)


def table_row(name, ours, theirs):
    times = (statistics.median(float(row["median_ms"]) for row in side)
             for side in zip(*matches(ROWS, ours, theirs)))
    return "| {} | {:.3g} | {:.3g} | {:.2f}x | {} |".format(
        name, *times, statistics.median(RATIOS[name]), spread(RATIOS[name]))


class Figures(unittest.TestCase):
    def test_ratios(self):
        """A ratio may stand only in the table, under the name that compare.py gives it."""
        lines = [line for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
                 for line in page.read_text().splitlines() if re.search(r"\d\.\d+x\b", line)]
        self.assertEqual(lines, [table_row(*pair) for pair in PAIRS])

    def test_chart(self):
        self.assertEqual(draw(ROWS) + "\n", (ROOT / "docs/performance.svg").read_text())

    def test_times(self):
        shown = re.findall(r"\n\| `([\w -]*\w)` \|[^|]+\| ([\d.]+) \|", PAGE)
        self.assertTrue(shown)
        for name, ms in shown:
            self.assertAlmostEqual(float(ms) / measured(name), 1, delta=0.01, msg=name)

    def test_time_to_build_a_graph(self):
        seconds = measured("cuda building the branches") / 1000
        self.assertIn(f"takes {seconds:.2f} s to build", " ".join(PAGE.split()))

    def test_peak_memory(self):
        few, many = (measured(f"peak memory for {count} launches", "mib") for count in (10**4, 10**6))
        self.assertRegex(" ".join(PAGE.split()), f"peak at {few:.1f} MiB, and a million at {many:.1f} MiB")

    def test_the_readme_gives_the_best_and_the_worst(self):
        medians = [statistics.median(found) for found in RATIOS.values()]
        self.assertRegex(README, rf"(?i)at best[^.]* {max(medians):.1f} times as fast")
        self.assertRegex(README, rf"(?i)at worst[^.]* {1 / min(medians):.1f} times as long")
