"""The docs say what the source and the programs say."""

import csv
import re
import subprocess
import sys
import unittest

from harness import BUILD, ROOT, program, succeed
from mutation.mutants import MUTANTS

PAGES = {page: page.read_text() for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
README = PAGES[ROOT / "README.md"]
MAIN = (ROOT / "src/main.c").read_text()


def find_all(pattern):
    found = [(page, match) for page, text in PAGES.items() for match in re.finditer(pattern, text)]
    assert found, f"nothing in the docs matches {pattern}"
    return found


def code_lines(text):
    """Without comments, blank lines and indentation."""
    return [line for line in (re.sub(r"//.*", "", line).strip() for line in text.splitlines()) if line]


class Docs(unittest.TestCase):
    def test_excerpts(self):
        for _, match in find_all(r"(?s)<!-- (from|whole) (\S+) -->\n```\w+\n(.*?)```"):
            kind, source, excerpt = match[1], (ROOT / match[2]).read_text(), match[3]
            if kind == "whole":
                self.assertEqual(excerpt, source)
            else:
                self.assertIn("\n".join(code_lines(excerpt)), "\n".join(code_lines(source)))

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

    def test_options(self):
        listed = set(re.findall(r"--\w+", succeed([*program("vksquare"), "--help"]).out))
        table = "".join(re.findall(r"^\| `--.*?\|", README, re.M))
        self.assertEqual(set(re.findall(r"--\w+", table)), listed)

    def test_size_claims(self):
        walk = MAIN.partition("#ifndef VKSQUARE_NO_MAIN")[0]
        self.assertIn(f"{len(code_lines(walk))} lines of code for the six steps, "
                      f"and {len(code_lines(MAIN))} with", README)
        self.assertIn(f"any of {len(MUTANTS) - 1} delicate lines", README)  # less the planted error

    def test_names_exist(self):
        for _, match in find_all(r"`((?:gpu|create|record|pick|allocate|submit|invalidate)_\w+)`"):
            self.assertIn(f" {match[1]}(", MAIN)
        for _, match in find_all(r"`((?:tests|src|shaders|\.ci)/[\w./-]+)"):
            self.assertTrue((ROOT / match[1]).exists(), match[1])

    def test_links(self):
        for page, match in find_all(r"\]\(([^)#]+)(?:#([\w-]+))?\)"):
            target = (page.parent / match[1]).resolve()
            self.assertTrue(target.exists(), match[0])
            if match[2]:
                self.assertRegex(PAGES[target].lower(), rf"\n#+ {match[2].replace('-', ' ')}\n")

    def test_chart_and_tables_come_from_the_csv(self):
        table = ROOT / "docs/performance.csv"
        chart = subprocess.check_output([sys.executable, ROOT / "tests/bench/chart.py", table], text=True)
        self.assertEqual(chart, (ROOT / "docs/performance.svg").read_text())
        rows = {row["measure"]: row for row in csv.DictReader(table.read_text().splitlines())}
        for _, match in find_all(r"\n\| `([\w -]*\w)` \|[^|]+\| ([\d.]+) \| ([\d.,]*) \|"):
            for shown, column in [(match[2], "median_ms"), (match[3], "gb_per_s")]:
                if shown:
                    ratio = float(shown.replace(",", "")) / float(rows[match[1]][column])
                    self.assertAlmostEqual(ratio, 1, delta=0.01, msg=match[0])
