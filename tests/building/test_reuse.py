"""The examples, copied out and built by the recipe in docs/reuse.md, and vksquare as a subproject."""

import re
import shutil

from examples.test_examples import EXAMPLES
from harness import ROOT, succeed
from projects import ProjectTest, RecipeTest

FETCHING = re.search(r"```cmake\n([^`]*FetchContent[^`]*)```", (ROOT / "docs/reuse.md").read_text())[1]


def recipe(page):
    """Its first lines, which make a project's folder, and the rest."""
    return re.search(r"(?s)```sh\n(VKSQUARE=.*?)(mkdir vksquare\n.*?)```", (ROOT / "docs" / page).read_text())


class Recipe(RecipeTest):
    def test_pasted_as_it_stands(self):
        self.paste_in_a_clone(recipe("reuse.md")[1] + recipe("reuse.md")[2])
        self.assertEqual({file.name for file in self.folder.glob("saxpy/vksquare/*")},
                         {"main.c", "embed.cmake"})

    def test_first_lesson(self):
        self.build_projects(ROOT / "examples", ["saxpy", "cpp", "matmul", "guest"], recipe("reuse.md")[2])
        self.check("saxpy", 50_000_000, "minimum-limits,guard")
        self.check("cpp", 100_003, "minimum-limits,guard")
        self.check("matmul", 500 * 500, "minimum-limits,guard")
        self.assertIn("matches the CPU", succeed([self.build / "guest/guest"]).out)

    def test_second_lesson(self):
        self.build_projects(ROOT / "examples", EXAMPLES, recipe("kernels.md")[2], "-O0")
        for name in EXAMPLES:
            self.assertIn("matches the CPU", succeed([self.build / name / name], cwd=self.folder).out)

    def test_hlsl(self):
        if not self.has_hlsl():
            self.skipTest("this glslang was built without HLSL")
        self.build_projects(ROOT / "examples", ["hlsl"], recipe("reuse.md")[2])
        self.check("hlsl", 92_681, "minimum-limits,guard")

        shader = self.source / "hlsl/square.hlsl"
        shader.write_text(shader.read_text().replace("Main", "Other"))
        result = self.make(check=False)
        self.assertNotEqual(result.code, 0)
        self.assertIn("has no function Main", " ".join((result.out + result.err).split()))


class Subproject(ProjectTest):
    def check(self, project):
        shutil.copytree(ROOT / "examples/saxpy", self.source, dirs_exist_ok=True)
        shutil.copy(ROOT / "examples/histogram/histogram.c", self.source / "main.c")  # a clash of names
        (self.source / "bystander.c").write_text("int main(void) { return 0; }\n")
        project = project.replace("C)\n", "C)\nenable_testing()\n")
        (self.source / "CMakeLists.txt").write_text(f"""{project}
            add_executable(histogram main.c)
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
        self.check(re.sub(r"(?s)include\(Fetch.*Available\(vksquare\)", 'add_subdirectory("third party")',
                          FETCHING))

    def test_fetch_content(self):
        origin = self.folder / "origin"
        self.copy_vksquare(origin)
        for command in ["init -q", "add .", "-c user.name=test -c user.email=test commit -qm test",
                        "tag release"]:
            succeed(["git", *command.split()], cwd=origin)
        self.check(FETCHING.replace("<repository>", origin.as_uri()).replace("<commit>", "release"))
