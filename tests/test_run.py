"""The run script, on a PATH that has no glslang and, at most, a stand-in for apt-get."""

import os
import shutil
import tempfile
from pathlib import Path

from harness import cache, run
from projects import ProjectTest


class RunScript(ProjectTest):
    def setUp(self):
        super().setUp()
        self.copy_vksquare(self.source)
        self.bin = Path(tempfile.mkdtemp())  # make cannot live in a path with spaces
        self.addCleanup(shutil.rmtree, self.bin)
        for name in ["sh", "dirname", "readlink", "id", "env", "grep", "ln", "cat", "cc", "as", "ld",
                     "make", "cmake"]:
            (self.bin / name).symlink_to(shutil.which(name))

    def stand_in(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def run_script(self, *arguments, stdin=""):
        return run(["env", "-u", "VULKAN_SDK", f"PATH={self.bin}", self.source / "run", *arguments],
                   stdin=stdin, cwd=self.folder)

    def test_without_apt_it_lists_what_to_install(self):
        result = self.run_script()
        self.assertEqual((result.code, result.out), (1, ""))
        self.assertRegex(result.err, r"\APlease install these .*: glslang-tools\n\Z")

    def test_it_installs_once_and_leaves_the_streams_to_the_program(self):
        glslang = os.path.realpath(cache("VKSQUARE_GLSLANG"))
        log = Path(self.folder, "log")
        self.stand_in("sudo", 'exec "$@"')
        self.stand_in("apt-get", f'cat; echo noise; echo "$@" >>"{log}"\n'
                                 f'ln -sf "{glslang}" "{self.bin}/glslang"')
        first = self.run_script("-", stdin="3 4")
        self.assertEqual((first.code, first.out), (0, "9\n16\n"), first)
        self.assertRegex(first.err, r"\AInstalling with apt-get: glslang-tools\n")
        second = self.run_script("1.5")
        self.assertEqual((second.code, second.out), (2, ""))
        self.assertEqual(log.read_text(),
                         "-qq update\ninstall -y --no-install-recommends glslang-tools\n")
