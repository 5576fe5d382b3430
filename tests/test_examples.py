"""The projects under reuse/, built by the recipe in docs/reuse.md, and vksquare as a subproject."""

import os
import re
import shutil
import subprocess

from harness import ROOT, cache, run, succeed
from projects import ProjectTest

REUSE = ROOT / "examples"
WARNINGS = "-Wall -Wpedantic -Werror"


class Recipe(ProjectTest):
    def check(self, name, count, profile=None):
        shutil.copytree(REUSE / name, self.source)
        recipe = re.search(r"```sh\n(mkdir vksquare\n.*?)```", (ROOT / "docs/reuse.md").read_text(), re.S)
        subprocess.run(["sh", "-ec", recipe[1]], cwd=self.source, check=True,
                       env=dict(os.environ, VKSQUARE=str(ROOT)))
        self.configure("-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_C_FLAGS={WARNINGS}",
                       f"-DCMAKE_CXX_FLAGS={WARNINGS}")
        self.make()
        for device in {None, profile}:
            result = succeed([self.build / name], profile=device)
            self.assertEqual((result.out, result.err), (f"{count} results match the CPU\n", ""))

    def test_saxpy(self):
        self.check("saxpy", 50_000_000, "minimum-limits,guard")
        own_code = "".join(file.read_text() for file in (REUSE / "saxpy").iterdir())
        self.assertLess(own_code.count("\n"), 60)

    def test_opencl_classic_from_cpp(self):
        self.check("cpp", 100_003, "minimum-limits,guard")

    def compiles(self, text, *options):
        probe = self.folder / "probe.comp"
        probe.write_text(text)
        return run([cache("VKSQUARE_GLSLANG"), "-V", *options, probe], cwd=self.folder).code == 0

    def test_hlsl(self):
        # A probe that failed for any other reason would skip this test for ever.
        self.assertTrue(self.compiles("#version 450\nvoid main() {}"))
        if not self.compiles("[numthreads(1, 1, 1)] void Main() {}", "-D", "-e", "Main"):
            self.skipTest("this glslang was built without HLSL")
        self.check("hlsl", 92_681, "minimum-limits,guard")

        shader = self.source / "square.hlsl"
        shader.write_text(shader.read_text().replace("Main", "Other"))
        result = self.make(check=False)
        self.assertNotEqual(result.code, 0)
        self.assertIn("has no function Main", " ".join(result.err.split()))

    def test_matrix_product(self):
        self.check("matmul", 1024 * 1024)


class Subproject(ProjectTest):
    def check(self, how):
        shutil.copytree(REUSE / "saxpy", self.source, dirs_exist_ok=True)
        (self.source / "saxpy.c").rename(self.source / "main.c")  # the likeliest clash of names
        (self.source / "bystander.c").write_text("int main(void) { return 0; }\n")
        (self.source / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.17)
            project(parent C)
            enable_testing()
            {how}
            add_executable(saxpy main.c)
            target_link_libraries(saxpy PRIVATE vksquare::gpu)
            vksquare_add_shader(saxpy saxpy.comp)
            add_executable(bystander bystander.c)
        """)
        self.configure("-GNinja", "-DVKSQUARE_BUILD_TESTS=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.make()
        self.assertIn("match the CPU", succeed([self.build / "saxpy"]).out)

        self.assertIn("Total Tests: 0", succeed(["ctest", "-N"], cwd=self.build).out)
        self.assertEqual(len(list(self.build.rglob("*.c.o"))), 2, "only the parent's are built")
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.build / "CMakeCache.txt").read_text())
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
