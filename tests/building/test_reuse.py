"""The examples, copied out and built by the recipe in docs/reuse.md, and vksquare as a subproject."""

import re
import shutil

from examples.test_examples import EXAMPLES
from harness import ROOT, succeed
from projects import ProjectTest, RecipeTest


def recipe(page):
    return re.search(r"```sh\n(mkdir vksquare\n.*?)```", (ROOT / "docs" / page).read_text(), re.S)[1]


class Recipe(RecipeTest):
    def test_first_lesson(self):
        self.build_projects(ROOT / "examples", ["saxpy", "cpp", "matmul"], recipe("reuse.md"))
        self.check("saxpy", 50_000_000, "minimum-limits,guard")
        self.check("cpp", 100_003, "minimum-limits,guard")
        self.check("matmul", 1024 * 1024)

    def test_second_lesson(self):
        self.build_projects(ROOT / "examples", EXAMPLES, recipe("kernels.md"), "-O0")
        for name in EXAMPLES:
            self.assertIn("matches the CPU", succeed([self.build / name / name], cwd=self.folder).out)

    def test_hlsl(self):
        if not self.has_hlsl():
            self.skipTest("this glslang was built without HLSL")
        self.build_projects(ROOT / "examples", ["hlsl"], recipe("reuse.md"))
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
