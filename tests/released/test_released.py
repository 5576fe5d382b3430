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
        for name, count in counts.items():
            self.check(name, count)

    def test_programs_of_1_1(self):
        names = ["heat", "histogram", "scan", "sum", "interface"]
        self.build_projects(HERE / "1.1", names, THREE_FILES, "-O0")
        for name in names:
            for profile in [None, "phone"]:
                result = succeed([self.build / name / name], cwd=self.folder, profile=profile)
                self.assertIn("matches the CPU", result.out)
                self.assertEqual(result.err.count("\n"), name == "interface", result)  # its one refusal

    def test_route_without_cmake(self):
        shutil.copytree(HERE / "1.1/without-cmake", self.source)
        shutil.copy(ROOT / "src/main.c", self.source)
        (self.folder / "glslangValidator").symlink_to(cache("VKSQUARE_GLSLANG"))
        succeed(["env", f"PATH={self.folder}:{os.environ['PATH']}", "./build"], cwd=self.source)
        for name, printed in [("a.out", DEMO), ("own", "144\n")]:
            result = succeed([self.source / name])
            self.assertEqual((result.out, result.err), (printed, ""))

    def test_command_lines(self):
        for pinned in json.loads((HERE / "1.1/commands.json").read_text()):
            result = run(["env", f"PATH={BUILD}:{os.environ['PATH']}", "sh", "-c", pinned["command"]],
                         cwd=self.folder)
            said = re.sub(r"llvmpipe \(.*?\)", "llvmpipe", result.err)
            self.assertEqual((result.code, result.out, said),
                             (pinned["status"], pinned["stdout"], pinned["stderr"]), pinned["command"])
