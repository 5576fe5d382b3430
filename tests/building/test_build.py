"""Configuring, building, editing the shader, and installing, all in paths with spaces."""

import os
import shutil
import tarfile

from harness import DEMO, ROOT, cache, lines, succeed
from projects import ProjectTest

SHADER = (ROOT / "shaders/square.comp").read_text()
NUMBERS = range(-700, 701)


class Build(ProjectTest):
    def setUp(self):
        super().setUp()
        self.copy_vksquare(self.source)

    def check_generator(self, generator):
        # Nothing that only the tests need may be looked for.
        self.configure(f"-G{generator}", "-DCMAKE_DISABLE_FIND_PACKAGE_Python3=ON",
                       "-DCMAKE_CXX_COMPILER=/nonexistent", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        commands = (self.build / "compile_commands.json").read_text()
        self.assertRegex(commands, r"-O[23].*CMakeFiles/vksquare.dir")
        self.assertNotIn("-Werror", commands)
        self.configure("-DCMAKE_C_FLAGS_RELEASE=-DNDEBUG")  # quicker, and the suite's own build is optimised
        self.make()
        self.assertEqual((self.build / "vksquare-bench").exists(), (self.source / "tests").exists())
        succeed(["cmake", "--install", self.build, "--prefix", self.folder / "installed"])
        succeed(["cpack", "-G", "TGZ"], cwd=self.build)
        with tarfile.open(next(self.build.glob("*.tar.gz"))) as archive:
            archive.extractall(self.folder / "unpacked")

        cubes = SHADER.replace("x * x", "x * x * x - 2147483647 - 1")
        (self.source / "shaders/square.comp").write_text(cubes)
        self.make("--target", "vksquare")
        self.assertEqual(succeed([self.build / "vksquare", "-"], stdin=lines(NUMBERS)).out,
                         lines(x**3 % 2**32 - 2**31 for x in NUMBERS))

        shutil.rmtree(self.source)
        shutil.rmtree(self.build)
        for pattern in ["installed/bin/vksquare", "unpacked/*/bin/vksquare"]:
            self.assertEqual(succeed([next(self.folder.glob(pattern))]).out, DEMO)
        licence = next(self.folder.glob("unpacked/vksquare-1.*/share/doc/vksquare/LICENSE"))
        self.assertEqual(licence.read_text(), (ROOT / "LICENSE").read_text())

    def test_make(self):
        for folder in ["tests", "docs", "examples", ".scripts"]:  # the suite's own build makes the benchmark
            shutil.rmtree(self.source / folder)
        self.check_generator("Unix Makefiles")

    def test_ninja(self):
        self.check_generator("Ninja")

    def test_each_optional_part_may_be_absent(self):
        self.configure("-GNinja", "-DCMAKE_BUILD_TYPE=Debug")
        for part in ["tests", "examples", "src/kernels.h", "LICENSE", "shaders/embed.cmake", "src/cli"]:
            (self.source / part).rename(self.folder / "set aside")
            self.configure()
            self.make("--", "-n")  # fails if a rule names a file that is not there
            (self.folder / "set aside").rename(self.source / part)

    def test_presets(self):
        for preset, flag in [("dev", "-Wconversion"), ("sanitizers", "-fsanitize=address")]:
            succeed(["cmake", "--preset", preset], cwd=self.source)
            commands = (self.source / "build" / preset / "compile_commands.json").read_text()
            self.assertRegex(commands, rf"{flag}.*tests/kernels/order.c")

    def test_glslang_on_path_comes_first(self):
        tools = self.folder / "tools"
        tools.mkdir()
        (tools / "glslang").symlink_to(os.path.realpath(cache("VKSQUARE_GLSLANG")))
        succeed(["env", "-u", "VULKAN_SDK", f"PATH={tools}:{os.environ['PATH']}", "cmake", "-S", self.source,
                 "-B", self.build])
        self.assertIn(f"={tools}/glslang\n", (self.build / "CMakeCache.txt").read_text())

    def test_glslang_by_either_name_or_not_at_all(self):
        real = os.path.realpath(cache("VKSQUARE_GLSLANG"))
        self.configure("-DCMAKE_BUILD_TYPE=Debug")  # finds the compiler and Vulkan in the usual places
        tools = self.folder / "tools"
        only_there = ["-UVKSQUARE_GLSLANG", f"-DCMAKE_FIND_ROOT_PATH={tools}",
                      "-DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY"]
        for name in ["glslang", "glslangValidator"]:
            (tools / "usr/bin").mkdir(parents=True)
            (tools / "usr/bin" / name).symlink_to(real)
            self.configure(*only_there)
            self.assertIn(f"={tools}/usr/bin/{name}\n", (self.build / "CMakeCache.txt").read_text())
            self.make("--target", "vksquare")
            shutil.rmtree(tools)
        result = self.configure(*only_there, check=False)
        self.assertNotEqual(result.code, 0)
        self.assertIn("glslang-tools", result.err)

    def test_missing_vulkan_names_the_package(self):
        result = self.configure("-DCMAKE_DISABLE_FIND_PACKAGE_Vulkan=ON", check=False)
        self.assertNotEqual(result.code, 0)
        self.assertIn("libvulkan-dev", result.err)
