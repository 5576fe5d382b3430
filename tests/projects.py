"""For tests that build programs and CMake projects in a folder outside the checkout.

VKSQUARE_CMAKE  the cmake to test, if not the one on PATH
"""

import os
import re
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, cache, run, succeed

CMAKE = os.environ.get("VKSQUARE_CMAKE", "cmake")


def embed(source, header=None, options=(), entry_point=""):
    """Runs embed.cmake as the build does. The header goes beside the source unless it is named."""
    return run([CMAKE, f"-DVKSQUARE_GLSLANG={cache('VKSQUARE_GLSLANG')}", f"-DSOURCE={source}",
                f"-DHEADER={header or source.with_suffix('.spv.h')}", f"-DOPTIONS={';'.join(options)}",
                f"-DENTRY_POINT={entry_point}", "-P", ROOT / "src/vksquare/embed.cmake"], validate=False)


def compile_c(output, *arguments):
    """With the compiler, the flags and the Vulkan of the build under test."""
    linking = [*shlex.split(cache("CMAKE_EXE_LINKER_FLAGS")), cache("Vulkan_LIBRARY")]
    more_words = shlex.split(cache("CMAKE_C_COMPILER_ARG1", optional=True))  # as in CC="ccache gcc"
    succeed([cache("CMAKE_C_COMPILER"), *more_words, *shlex.split(cache("CMAKE_C_FLAGS")),
             f"-I{cache('Vulkan_INCLUDE_DIR')}", *arguments, *linking, "-o", output])


def exports(object_file):
    """The names that it defines for the rest of a program, except weak ones, which C++'s library brings."""
    listed = succeed(["nm", "--extern-only", "--defined-only", "--demangle", object_file]).out
    return set(re.findall(r"(?m)^\w+ [^VW] (.*)", listed))


class ProjectTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="with spaces "))
        self.addCleanup(shutil.rmtree, self.folder)
        self.source = self.folder / "the source"
        self.build = self.folder / "the build"

    def copy_vksquare(self, destination):
        leave_out = shutil.ignore_patterns("build", ".git", ".mypy_cache", "__pycache__")
        shutil.copytree(ROOT, destination, ignore=leave_out)

    def paste_in_a_clone(self, script):
        """As a reader would, with no variable set. What it makes beside the clone is in the folder."""
        self.copy_vksquare(self.folder / "the clone")
        succeed(["env", "-u", "VKSQUARE", "sh", "-euc", script], cwd=self.folder / "the clone")

    def copy_three_files(self):
        for file in ["CMakeLists.txt", "src/main.c", "shaders/square.comp"]:
            (self.source / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, self.source / file)

    def configure(self, *options, check=True):
        command = [CMAKE, "-S", self.source, "-B", self.build, *options]
        if not any("GLSLANG" in option for option in options):
            command.append(f"-DVKSQUARE_GLSLANG={cache('VKSQUARE_GLSLANG')}")
        return (succeed if check else run)(command)

    def make(self, *options, check=True):
        return (succeed if check else run)([CMAKE, "--build", self.build, *options])
