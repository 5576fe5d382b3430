"""The docs say what the source and the programs say."""

import csv
import re
import statistics
import subprocess
import sys
import unittest

from bench.compare import PAIRS, matches, ratios, spread
from harness import BUILD, ROOT, program, succeed
from mutation.mutants import MUTANTS

PAGES = {page: page.read_text() for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
README = PAGES[ROOT / "README.md"]
MAIN = (ROOT / "src/main.c").read_text()
KERNELS = (ROOT / "src/kernels.h").read_text()
TABLE = ROOT / "docs/performance.csv"
ROWS = list(csv.DictReader(TABLE.read_text().splitlines()))
RATIOS = {name: ratios(ROWS, ours, theirs) for name, ours, theirs, _ in PAIRS}


def find_all(pattern):
    found = [(page, match) for page, text in PAGES.items() for match in re.finditer(pattern, text)]
    assert found, f"nothing in the docs matches {pattern}"
    return found


def code_lines(text):
    """Without comments, blank lines and indentation."""
    return [line for line in (re.sub(r"//.*", "", line).strip() for line in text.splitlines()) if line]


def table_row(name, ours, theirs, _):
    times = (statistics.median(float(row["median_ms"]) for row in side)
             for side in zip(*matches(ROWS, ours, theirs)))
    return "| {} | {:.3g} | {:.3g} | {:.2f}x | {} |".format(
        name, *times, statistics.median(RATIOS[name]), spread(RATIOS[name]))


def wrong_ratios(text):
    """A ratio may stand only in a table's row, under the name that compare.py gives it."""
    right = {table_row(*pair) for pair in PAIRS}
    return [line for line in text.splitlines() if re.search(r"\d\.\d+x\b", line) and line not in right]


class Docs(unittest.TestCase):
    def test_excerpts(self):
        for _, match in find_all(r"(?s)<!-- (from|whole) (\S+) -->\n```\w+\n(.*?)```"):
            kind, source, excerpt = match[1], (ROOT / match[2]).read_text(), match[3]
            if kind == "whole":
                self.assertEqual(excerpt, source)
            else:
                parts = ("\n".join(code_lines(part)) for part in excerpt.split("...\n"))
                self.assertTrue(re.search("(?s)" + ".*".join(map(re.escape, parts)),
                                          "\n".join(code_lines(source))), excerpt)

    def test_commands_print_what_is_shown(self):
        for _, match in find_all(r"(?s)```console\n\$ (.*?)\n(.*?)```"):
            command, shown = match.groups()
            if command == "tests/run":  # that is what is running now
                total = re.search(r"Total Tests: (\d+)", succeed(["ctest", "-N"], cwd=BUILD).out)[1]
                self.assertIn(f"out of {total}\n", shown)
                continue
            # test_run.py tests the script itself, which would build while other tests run.
            command = command.replace("./run", f'"{program("vksquare")[0]}"')
            printed = succeed(["sh", "-c", f"{command} 2>&1"], cwd=ROOT, alarms=True).out
            with self.subTest(command):
                self.assertEqual(*(re.sub(r"llvmpipe \(.*?\)", "", text) for text in (shown, printed)))

    def test_broken_programs_differ_as_shown(self):
        for _, match in find_all(r"(?s)```diff\n\$ (.*?)\n(.*?)```"):
            printed = succeed(match[1].split(), cwd=ROOT, alarms=True).out
            change, _, good, bad = (part.split("\n  ")[1:]
                                    for part in re.split(r"\n(?=\S)", printed.rstrip()))
            self.assertIn(change[0].removeprefix("- "), MAIN + (ROOT / "shaders/square.comp").read_text())
            self.assertEqual(match[2].splitlines(), [*(f"-{line}" for line in good if line not in bad),
                                                     *(f"+{line}" for line in bad if line not in good)])

    def test_options(self):
        listed = set(re.findall(r"--\w+", succeed([*program("vksquare"), "--help"]).out))
        table = "".join(re.findall(r"^\| `-.*?\|", PAGES[ROOT / "docs/command-line.md"], re.M))
        self.assertEqual(set(re.findall(r"--\w+", table)), listed)

    def test_size_claims(self):
        def size(text):
            return f"{round(len(code_lines(text)), -2):,}"

        def lines(*patterns):
            files = [file for pattern in patterns for file in ROOT.glob(pattern)]
            text = "".join(file.read_text() for file in files)
            return size(re.sub(r"(?m)^ *# .*", "", text))

        lesson, appendix = MAIN.split("// Appendix:")
        prose = " ".join(README.split())
        self.assertIn(f"are about {size(lesson)} lines of code", prose)
        self.assertIn(f"appendix of about {size('//' + appendix)} ", prose)
        for part, patterns in [("src/kernels.h", ["src/kernels.h"]), ("src/cli", ["src/cli/**/*.[ch]"]),
                               ("shaders/embed.cmake", ["shaders/embed.cmake"])]:
            self.assertRegex(README, rf"\({part}\) \|.*\| {lines(*patterns)} \|")
        self.assertIn(f"any of about {round(len(MUTANTS), -1)} easily forgotten", prose)

    def test_names_exist(self):
        verbs = "gpu|create|record|pick|allocate|submit|wait|compile|begin|keep|count|padded"
        for _, match in find_all(rf"`((?:{verbs})_\w+)`"):
            self.assertRegex(MAIN + KERNELS, rf"[ *]{match[1]}\(")
        for _, match in find_all(r"(?m)^(?:VkResult|void|bool|Gpu\w+) \*?gpu_[^;]+"):
            self.assertIn(" ".join(match[0].split()), " ".join((MAIN + KERNELS).split()))
        for _, match in find_all(r"`((?:tests|src|shaders|examples|\.ci)/[\w./-]+)"):
            self.assertTrue((ROOT / match[1]).exists(), match[1])
        for page, match in find_all(r'<img src="(.*?)"'):
            self.assertTrue((page.parent / match[1]).exists(), match[1])

    def test_links(self):
        for page, match in find_all(r"\]\((?!https:)([^)#]+)(?:#([\w-]+))?\)"):
            target = (page.parent / match[1]).resolve()
            self.assertTrue(target.exists(), match[0])
            if match[2]:
                self.assertRegex(PAGES[target].lower(), rf"\n#+ {match[2].replace('-', '[.]? ')}\n")

    def test_an_old_link_still_leads_to_the_bounds_check(self):
        self.assertIn('<a id="the-guard"></a>\n\n### The bounds check\n', PAGES[ROOT / "docs/reuse.md"])

    def test_ratios_come_from_the_csv(self):
        for page, text in PAGES.items():
            self.assertEqual(wrong_ratios(text), [], page)
        planted, count = re.subn(r"\d(\.\d\dx)", r"9\1", PAGES[ROOT / "docs/performance.md"])
        self.assertTrue(len(wrong_ratios(planted)) == count == len(PAIRS))

    def test_the_readme_gives_the_best_and_the_worst(self):
        medians = [statistics.median(found) for found in RATIOS.values()]
        prose = " ".join(README.split())
        self.assertRegex(prose, rf"At best[^.]* {max(medians):.1f} times as fast")
        self.assertRegex(prose, rf"At worst[^.]* {1 / min(medians):.1f} times as long")
        building = next(float(row["median_ms"]) for row in ROWS if "building" in row["measure"])
        for text in [prose, PAGES[ROOT / "docs/performance.md"]]:
            self.assertIn(f"takes {building / 1000:.2f} s to build", text)

    def test_chart_and_tables_come_from_the_csv(self):
        chart = subprocess.check_output([sys.executable, ROOT / "tests/bench/chart.py", TABLE], text=True)
        self.assertEqual(chart, (ROOT / "docs/performance.svg").read_text())
        shown = re.findall(r"\n\| `([\w -]*\w)` \|[^|]+\| ([\d.]+) \|", PAGES[ROOT / "docs/performance.md"])
        self.assertTrue(shown)
        for name, ms in shown:
            measured = statistics.median(float(row["median_ms"]) for row in ROWS if row["measure"] == name)
            self.assertAlmostEqual(float(ms) / measured, 1, delta=0.01, msg=name)
