"""The examples, copied out and built by the recipe in docs/reuse.md, and vksquare as a subproject."""

import os
import re
import shutil
import subprocess

from harness import ROOT, cache, run, succeed
from projects import ProjectTest
from test_examples import EXAMPLES

WARNINGS = "-Wall -Wpedantic -Werror"
RELEASED_RECIPE = 'mkdir vksquare; cp "$VKSQUARE/src/main.c" "$VKSQUARE/shaders/embed.cmake" vksquare/'


def recipe(page):
    return re.search(r"```sh\n(mkdir vksquare\n.*?)```", (ROOT / "docs" / page).read_text(), re.S)[1]


class Recipe(ProjectTest):
    def build_projects(self, folder, names, script, warnings=WARNINGS):
        """One project holds them all, which saves CMake from looking for the compiler each time."""
        for name in names:
            shutil.copytree(ROOT / folder / name, self.source / name)
            subprocess.run(["sh", "-ec", script], cwd=self.source / name, check=True,
                           env=dict(os.environ, VKSQUARE=str(ROOT)))
        (self.source / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.17)\nproject(all NONE)\n"
            + "".join(f"add_subdirectory({name})\n" for name in names))
        self.configure("-GNinja", f"-DCMAKE_C_FLAGS=-O1 {warnings}", f"-DCMAKE_CXX_FLAGS={warnings}")
        self.make()

    def check(self, name, count, profile=None):
        result = succeed([self.build / name / name], profile=profile)
        self.assertEqual((result.out, result.err), (f"{count} results match the CPU\n", ""))

    def test_first_lesson(self):
        self.build_projects("examples", ["saxpy", "cpp", "matmul"], recipe("reuse.md"))
        self.check("saxpy", 50_000_000, "minimum-limits,guard")
        self.check("cpp", 100_003, "minimum-limits,guard")
        self.check("matmul", 1024 * 1024)

    def test_second_lesson(self):
        self.build_projects("examples", EXAMPLES, recipe("kernels.md"), f"{WARNINGS} -O0")
        for name in EXAMPLES:
            self.assertIn("matches the CPU", succeed([self.build / name / name], cwd=self.folder).out)

    def test_programs_of_version_1_0(self):
        counts = {"saxpy": 50_000_000, "opencl": 100_003, "matmul": 1024 * 1024}
        counts.update({"hlsl": 92_681} if self.has_hlsl() else {})
        self.build_projects("tests/released/1.0", counts, RELEASED_RECIPE)
        for name, count in counts.items():
            self.check(name, count)

    def compiles(self, text, *options):
        probe = self.folder / "probe.comp"
        probe.write_text(text)
        return run([cache("VKSQUARE_GLSLANG"), "-V", *options, probe], cwd=self.folder).code == 0

    def has_hlsl(self):
        # A probe that failed for any other reason would skip these tests for ever.
        self.assertTrue(self.compiles("#version 450\nvoid main() {}"))
        return self.compiles("[numthreads(1, 1, 1)] void Main() {}", "-D", "-e", "Main")

    def test_hlsl(self):
        if not self.has_hlsl():
            self.skipTest("this glslang was built without HLSL")
        self.build_projects("examples", ["hlsl"], recipe("reuse.md"))
        self.check("hlsl", 92_681, "minimum-limits,guard")

        shader = self.source / "hlsl/square.hlsl"
        shader.write_text(shader.read_text().replace("Main", "Other"))
        result = self.make(check=False)
        self.assertNotEqual(result.code, 0)
        self.assertIn("has no function Main", " ".join((result.out + result.err).split()))


class Subproject(ProjectTest):
    def check(self, how):
        shutil.copytree(ROOT / "examples/saxpy", self.source, dirs_exist_ok=True)
        (self.source / "saxpy.c").rename(self.source / "main.c")  # the likeliest clash of names
        shutil.copy(ROOT / "examples/histogram/histogram.c", self.source)
        (self.source / "bystander.c").write_text("int main(void) { return 0; }\n")
        (self.source / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.17)
            project(parent C)
            enable_testing()
            {how}
            add_executable(saxpy main.c)
            target_link_libraries(saxpy PRIVATE vksquare::gpu)
            vksquare_add_shader(saxpy saxpy.comp)
            add_executable(histogram histogram.c)
            target_link_libraries(histogram PRIVATE vksquare::gpu)
            vksquare_add_shader(histogram "{ROOT}/examples/histogram/histogram.comp")
            add_executable(bystander bystander.c)
        """)
        self.configure("-GNinja", "-DVKSQUARE_BUILD_TESTS=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.make()
        self.assertIn("match the CPU", succeed([self.build / "saxpy"]).out)
        self.assertIn("matches the CPU", succeed([self.build / "histogram"]).out)

        self.assertIn("Total Tests: 0", succeed(["ctest", "-N"], cwd=self.build).out)
        self.assertEqual(len(list(self.build.rglob("*.c.o"))), 3, "only the parent's are built")
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.build / "CMakeCache.txt").read_text())
        self.assertNotIn("CMAKE_PROJECT_VERSION:STATIC=1", (self.build / "CMakeCache.txt").read_text())
        self.assertFalse((self.build / "CPackConfig.cmake").exists())
        commands = (self.build / "compile_commands.json").read_text()
        self.assertRegex(commands, r'"command": "\S+ +-o CMakeFiles/bystander')
        self.assertNotRegex(commands, r"(-std|-O|-W).*CMakeFiles/saxpy")
        self.assertNotIn("bench", commands)

    def test_add_subdirectory(self):
        self.copy_vksquare(self.source / "third party")
        self.check('add_subdirectory("third party")')

    def test_fetch_content(self):
        origin = self.folder / "origin"
        self.copy_vksquare(origin)
        for command in ["init -q", "add .", "-c user.name=test -c user.email=test commit -qm test",
                        "tag release"]:
            succeed(["git", *command.split()], cwd=origin)
        self.check(f"""
            include(FetchContent)
            FetchContent_Declare(vksquare GIT_REPOSITORY "{origin.as_uri()}" GIT_TAG release)
            FetchContent_MakeAvailable(vksquare)""")
