"""The run script, on a PATH that holds only what it needs, in a copy of the checkout."""

import os
import shutil
import tempfile
from pathlib import Path

from harness import DEMO, assert_squares, cache, program, run, succeed
from projects import ProjectTest

TOOLS = ["sh", "dirname", "readlink", "id", "env", "grep", "sed", "ln", "cat", "mkdir", "rm", "getconf",
         "flock", "sleep", "cc", "as", "ld", "make", "ninja", "cmake"]


class RunScript(ProjectTest):
    def setUp(self):
        super().setUp()
        self.copy_vksquare(self.source)
        self.bin = Path(tempfile.mkdtemp())  # make cannot live in a path with spaces
        self.addCleanup(shutil.rmtree, self.bin)
        self.glslang = os.path.realpath(cache("VKSQUARE_GLSLANG"))
        for name in TOOLS:
            self.provide(name, shutil.which(name))

    def provide(self, name, path):
        (self.bin / name).symlink_to(path)

    def stand_in(self, name, script):
        (self.bin / name).unlink(missing_ok=True)
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def shell(self, command, stdin=""):
        # An unoptimised build takes half the time.
        return run(["env", "-u", "VULKAN_SDK", f"PATH={self.bin}", "CMAKE_BUILD_TYPE=Debug",
                    "sh", "-c", command], stdin=stdin, cwd=self.folder)

    def without_the_command_line(self):
        """It takes most of the time of a build."""
        shutil.rmtree(self.source / "src/cli")

    def check_demo(self, command):
        result = self.shell(command)
        self.assertEqual((result.code, result.out), (0, DEMO), result)

    def test_without_apt_it_lists_what_to_install(self):
        result = self.shell("'the source/run'")
        self.assertEqual((result.code, result.out), (1, ""))
        self.assertRegex(result.err, r"\APlease install these .*: glslang-tools\n\Z")

    def test_a_compiler_of_several_words(self):
        self.provide("my cc", shutil.which("cc"))
        for compiler, missing in [("env cc", ""), ("cc -O0", ""), (self.bin / "my cc", ""),
                                  ("absent -O0", "gcc libc6-dev libvulkan-dev ")]:
            self.assertRegex(self.shell(f"CC='{compiler}' 'the source/run'").err,
                             rf"\APlease install these .*: {missing}glslang-tools\n\Z")
        self.provide("glslang", self.glslang)
        self.without_the_command_line()
        self.check_demo("CC='env cc -O0' 'the source/run'")

    def test_two_at_once_install_once_and_leave_the_streams_to_the_program(self):
        log = Path(self.folder, "log")
        self.stand_in("sudo", 'exec "$@"')
        self.stand_in("apt-get", f'cat; echo noise; echo "$@" >>"{log}"\n'
                                 f'sleep 0.1; ln -sf "{self.glslang}" "{self.bin}/glslang"')
        first = self.shell("cd 'the source' && ./run - | ./run -", stdin="2 3")
        assert_squares(first, [4, 9])
        self.assertRegex(first.err, r"\AInstalling with apt-get: glslang-tools\nnoise\n"
                                    r"Building vksquare in .*/the source/build\n(device: .*\n){2}\Z")
        assert_squares(self.shell("'the source/run' 1.5"), [], code=2)
        self.assertEqual(log.read_text(),
                         "-qq update\ninstall -y --no-install-recommends glslang-tools\n")

    def check_builds_take_turns(self):
        job = ('job() { echo start >>log; sleep 0.1; echo end >>log; }; . "the source/.scripts/common.sh"; '
               "for i in 1 2 3; do locked build job & done; wait; cat log")
        self.assertEqual(self.shell(job).out, "start\nend\n" * 3)

    def test_builds_take_turns(self):
        self.check_builds_take_turns()

    def test_builds_take_turns_without_flock(self):
        (self.bin / "flock").unlink()
        self.provide("perl", shutil.which("perl"))
        self.check_builds_take_turns()

    def test_a_stage_that_stalls_is_ended_and_named(self):
        self.provide("timeout", shutil.which("timeout"))
        result = self.shell('. "the source/.scripts/common.sh"; '
                            'within 9 quick sleep 0 && within 0.1 nap sleep 9')
        self.assertEqual((result.code, result.err), (124, "Gave up after 0.1 seconds: nap\n"))

    def test_a_failed_build_says_why_and_runs_nothing(self):
        self.provide("glslang", self.glslang)
        self.stand_in("cmake", "echo the cause; exit 3")
        result = self.shell("'the source/run' 3")
        self.assertEqual((result.code, result.out), (1, ""))
        self.assertRegex(result.err, r"\ABuilding vksquare in .*\nthe cause\n\Z")

    def test_wherever_the_checkout_is_and_however_it_is_reached(self):
        self.provide("glslang", self.glslang)
        (self.folder / "decoy/the source").mkdir(parents=True)
        (self.folder / "link").symlink_to("the source/run")
        (self.folder / "folder link").symlink_to("the source")
        self.provide("square", self.folder / "link")
        self.without_the_command_line()
        for command in ["CDPATH=decoy:. 'the source/run'", "./link", "square", "cd 'folder link' && ./run"]:
            with self.subTest(command):
                self.check_demo(command)

        # The edit shows that what runs was built from the new place.
        moved = self.source.rename(self.folder / "moved")
        shader = moved / "shaders/square.comp"
        shader.write_text(shader.read_text().replace("x * x", "x * x * x"))
        result = self.shell("moved/run")
        self.assertEqual((result.code, result.out.split()[-1]), (0, "729"), result)

    def test_what_runs_is_the_main_in_main_c_and_warnings_are_shown(self):
        self.provide("glslang", self.glslang)
        main = self.source / "src/main.c"
        main.write_text(main.read_text().replace("count = 10;", "count = 3;"))
        for command in ["'the source/run'", "'the source/build/vksquare' --staged --device 0"]:
            self.assertEqual(self.shell(command).out, "input:  0 1 2\noutput: 0 1 4\n")
        self.assertRegex(self.shell("'the source/run'").err, r"\Adevice: .*\n\Z")

        shader = self.source / "shaders/square.comp"
        right = shader.read_text()
        shader.write_text(right.replace("ivec4", "ivec3"))
        for command in ["cmake --build 'the source/build' --target vksquare", "'the source/run'",
                        "CLICOLOR_FORCE=1 'the source/run'", "'the source/run' 3"]:
            self.assertIn("in Input, each entry takes 16 bytes", " ".join(self.shell(command).err.split()))
        shader.write_text(right.replace("450", "450\n#extension GL_EXT_nonsense : enable"))
        for _ in range(2):
            result = self.shell("'the source/run'")
            self.assertEqual(result.out, "input:  0 1 2\noutput: 0 1 4\n")
            self.assertIn(f"{shader}:2: '#extension' : extension not supported: GL_EXT_nonsense\n",
                          result.err)
        shader.write_text(right)
        self.assertRegex(self.shell("'the source/run'").err, r"\Adevice: .*\n\Z")

        result = self.shell("cd 'the source' && glslang -V --vn square_spirv -o src/square.spv.h "
                            "shaders/square.comp && ./run")
        self.assertIn(f"{self.source}/src/square.spv.h hides the header", result.err)

    def test_a_clone_with_autocrlf_and_then_a_newer_sdk(self):
        self.without_the_command_line()
        for command in ["init -q", "add .", "-c user.name=test -c user.email=test commit -qm test",
                        "clone -q -c core.autocrlf=true . ../clone"]:
            succeed(["git", *command.split()], cwd=self.source)
        sdk = self.folder / "old"
        for folder, files in [("bin", [self.glslang]), ("lib", [cache("Vulkan_LIBRARY")]),
                              ("include", Path(cache("Vulkan_INCLUDE_DIR")).glob("v[uk]*"))]:
            (sdk / folder).mkdir(parents=True)
            for file in files:
                (sdk / folder / Path(file).name).symlink_to(file)
        for name in ["old", "new"]:
            sdk = sdk.rename(self.folder / name)
            self.check_demo(f"VULKAN_SDK='{sdk}' clone/run")
            self.assertIn(f"INCLUDE_DIR:PATH={sdk}/",
                          (self.folder / "clone/build/CMakeCache.txt").read_text())

    def test_the_strict_device_builds_alone_and_says_so_once(self):
        command = ["env", "-u", "VKSQUARE_BUILD", self.source / "tests/strict/run", "pi",
                   *program("vksquare")]
        for said in [f"Building the strict device in {self.source}/build/strict\n", ""]:
            result = succeed(command)
            self.assertEqual((result.out, result.err),
                             (DEMO, f"{said}device: Strict Integrated (integrated GPU)\n"))
        self.assertEqual([path.name for path in (self.source / "build").iterdir()], ["strict"])

    def test_multi_config_build_folder(self):
        self.provide("glslang", self.glslang)
        self.without_the_command_line()
        self.check_demo("cd 'the source' && cmake -B build -G 'Ninja Multi-Config' >&2 && ./run")
        self.assertTrue((self.source / "build/Release/vksquare").exists())
        self.check_demo("cd 'the source' && cmake -B build -DCMAKE_CONFIGURATION_TYPES=Debug >&2 && "
                        "rm -r build/Release && ./run")
