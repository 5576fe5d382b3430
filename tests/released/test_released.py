"""What was written against a release still works."""

import json
import os
import re
import shutil
from pathlib import Path

from harness import BUILD, DEMO, ROOT, cache, run, succeed
from projects import RecipeTest

HERE = Path(__file__).parent
TWO_FILES = 'mkdir vksquare; cp "$VKSQUARE/src/main.c" "$VKSQUARE/shaders/embed.cmake" vksquare/'
THREE_FILES = f'{TWO_FILES}; cp "$VKSQUARE/src/kernels.h" vksquare/'


class Released(RecipeTest):
    def test_programs_of_1_0(self):
        counts = {"saxpy": 50_000_000, "opencl": 100_003, "matmul": 1024 * 1024}
        counts.update({"hlsl": 92_681} if self.has_hlsl() else {})
        self.build_projects(HERE / "1.0", counts, TWO_FILES)
        if "VKSQUARE_LIBRARY_PATH" not in os.environ:
            del counts["matmul"]  # a billion products on the CPU, so only tests/stacks/current runs it
        for name, count in counts.items():
            self.check(name, count)

    def test_programs_from_1_1_on(self):
        names = ["1.1/heat", "1.1/histogram", "1.1/scan", "1.1/sum", "1.1/interface", "1.2/transfers",
                 "1.3/profile", "1.3/guest", "1.4/in_place", "1.4.1/part"]
        self.build_projects(HERE, names, THREE_FILES, "-O0")
        for name in names:
            for profile in [None, "phone"]:
                result = succeed([self.build / name / Path(name).name], cwd=self.folder, profile=profile)
                self.assertIn("matches the CPU", result.out)
                self.assertEqual(result.err.count("\n"), name == "1.1/interface", result)  # its one refusal

    def build_by_script(self, folders, script):
        for folder in folders:
            shutil.copytree(HERE / folder, self.source, dirs_exist_ok=True)
        (self.folder / "glslangValidator").symlink_to(cache("VKSQUARE_GLSLANG"))
        succeed(["env", f"PATH={self.folder}:{os.environ['PATH']}", f"VKSQUARE={ROOT}", "sh", "-ec", script],
                cwd=self.source)

    def build_without_cmake(self, release, copying):
        self.build_by_script([f"{release}/without-cmake"], f"{copying}; ./build")
        result = succeed([self.source / "a.out"])
        self.assertEqual((result.out, result.err), (DEMO, ""))

    def test_route_without_cmake_of_1_1(self):
        self.build_without_cmake("1.1", 'cp "$VKSQUARE/src/main.c" .')
        result = succeed([self.source / "own"])
        self.assertEqual((result.out, result.err), ("144\n", ""))

    def test_route_without_cmake_and_a_kept_header_of_1_2(self):
        self.build_without_cmake("1.2", THREE_FILES)
        for name in ["own", "kept-first"]:
            result = succeed([self.source / name])
            self.assertEqual(result.out, "144\n" + 2 * "7\n16\nrefused\n")
            self.assertRegex(result.err, r"\A(vksquare: .*SharedMemorySize .* 12000004 is needed.*\n){2}\Z")

    def test_meson_and_make_of_1_4(self):
        self.build_by_script(["1.1/heat", "1.4/other-builds"],
                             f"{THREE_FILES}; meson setup build; ninja -C build; make")
        for program in ["build/heat", "./heat"]:
            self.assertIn("matches the CPU", succeed([program], cwd=self.source).out)

    def test_command_lines(self):
        for release in ["1.1", "1.2"]:
            for pinned in json.loads((HERE / release / "commands.json").read_text()):
                result = run(["env", f"PATH={BUILD}:{os.environ['PATH']}", "sh", "-c", pinned["command"]],
                             cwd=self.folder)
                said = re.sub(r"llvmpipe \(.*?\)", "llvmpipe", result.err)
                self.assertEqual((result.code, result.out, said),
                                 (pinned["status"], pinned["stdout"], pinned["stderr"]), pinned["command"])
