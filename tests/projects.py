"""For tests that configure and build CMake projects in a folder outside the checkout."""

import shutil
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, cache, run, succeed


class ProjectTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="with spaces "))
        self.addCleanup(shutil.rmtree, self.folder)
        self.source = self.folder / "the source"
        self.build = self.folder / "the build"

    def copy_vksquare(self, destination):
        leave_out = shutil.ignore_patterns("build", ".git", ".mypy_cache", "__pycache__")
        shutil.copytree(ROOT, destination, ignore=leave_out)

    def configure(self, *options, check=True):
        command = ["cmake", "-S", self.source, "-B", self.build, *options]
        if not any("GLSLANG" in option for option in options):
            command.append(f"-DVKSQUARE_GLSLANG={cache('VKSQUARE_GLSLANG')}")
        return (succeed if check else run)(command)

    def make(self, *options, check=True):
        return (succeed if check else run)(["cmake", "--build", self.build, *options])
