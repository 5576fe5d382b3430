"""The library's routes in docs/reuse.md, as they are printed, and the examples once copied out."""

import shutil

from harness import ROOT, succeed
from embed.project import LibraryTest, from_the_manual
from exercises import ExerciseTest
from projects import exports

MATCH = "1000000 results match the CPU\n"


class Recipes(LibraryTest, ExerciseTest):
    def test_by_copying(self):
        self.copy_vksquare(self.source)
        self.assertIn(MATCH, self.shell(from_the_manual("reuse.md", "sh", "cp -R src/vksquare")).out)

    def test_with_only_glslang_and_cc(self):
        shutil.copytree(ROOT / "examples/saxpy", self.source)
        self.copy_library()
        self.apply(from_the_manual("reuse.md", "diff", "GpuShader"))
        self.assertIn(MATCH, self.shell(from_the_manual("reuse.md", "sh", "--vn saxpy_spirv")).out)
        self.shell("cc -c saxpy.c")
        self.assertEqual(exports(self.source / "saxpy.o"), {"main"})

    def test_by_fetch_content(self):
        origin = self.folder / "origin"
        self.copy_vksquare(origin)
        for command in ["init -q", "add .", "-c user.name=test -c user.email=test commit -qm test",
                        "tag release"]:
            succeed(["git", *command.split()], cwd=origin)
        project = from_the_manual("reuse.md", "cmake", "FetchContent")
        for old, new in [("<repository>", origin.as_uri()), ("<commit>", "release"),
                         ("C)\n", "C)\nenable_testing()\n")]:
            project = project.replace(old, new)
        shutil.copytree(ROOT / "examples/saxpy", self.source)
        self.write({"CMakeLists.txt": project})
        self.configure("-GNinja", "-DVKSQUARE_BUILD_TESTS=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.make()
        self.assertEqual(succeed([self.build / "saxpy"]).out, MATCH)

        # The project is left as it was.
        self.assertIn("Total Tests: 0", succeed(["ctest", "-N"], cwd=self.build).out)
        self.assertEqual(len(list(self.build.rglob("*.c.o"))), 1)
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.build / "CMakeCache.txt").read_text())
        self.assertNotRegex((self.build / "compile_commands.json").read_text(), r" -(std|O|W).*/saxpy\.dir")
        self.assertFalse((self.build / "CPackConfig.cmake").exists())
        for script in self.build.rglob("cmake_install.cmake"):
            self.assertNotIn("file(INSTALL", script.read_text())

    def test_each_example_builds_once_it_is_copied_out(self):
        """One project holds them all, which saves CMake from looking for the compiler each time."""
        names = [file.parent.name for file in ROOT.glob("examples/*/CMakeLists.txt")]
        self.assertGreater(len(names), 8)
        for name in names:
            shutil.copytree(ROOT / "examples" / name, self.source / name)
            shutil.copytree(ROOT / "src/vksquare", self.source / name / "vksquare")
        self.write({"CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(all NONE)\n"
                                      + "".join(f"add_subdirectory({name})\n" for name in names)})
        self.configure("-GNinja")
        self.make()
        for name in names:
            [built] = (self.build / name).glob("CMakeFiles/*.dir/*.o")
            self.assertEqual(exports(built), {"main"}, name)
