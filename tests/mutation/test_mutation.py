"""Each line that demo.py and library.py break is needed: without it a test fails, for the stated reason."""

import dataclasses
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import ROOT
from mutation.mutate import MUTANTS, build, mutate


class Mutants(unittest.TestCase):
    def check(self, mutant):
        module = mutant.test.partition(".")[0]
        test = f"{next(ROOT.glob(f'tests/*/test_{module}.py')).parent.name}.test_{mutant.test}"
        with tempfile.TemporaryDirectory() as folder:
            build(mutant, Path(folder))
            # LeakSanitizer would end a leaking mutant before the strict device can name the object.
            env = dict(os.environ, VKSQUARE_PROGRAMS=folder, ASAN_OPTIONS="detect_leaks=0")
            done = subprocess.run([sys.executable, "-B", "-m", "unittest", test], env=env,
                                  cwd=ROOT / "tests", capture_output=True, text=True)
        self.assertEqual(done.returncode, 1, f"the mutant survived {mutant.test}")
        # Not the traceback, whose lines of source could match by themselves.
        self.assertRegex(done.stderr.partition("\nAssertionError: ")[2], mutant.reason, done.stderr)

    def test_each_is_caught(self):
        for mutant in MUTANTS:
            with self.subTest(mutant.name):
                self.check(mutant)

    def test_one_that_no_longer_applies_is_an_error(self):
        with self.assertRaises(LookupError):
            mutate("int main;", dataclasses.replace(MUTANTS[0], old="gone"))
