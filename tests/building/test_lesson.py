"""src/main.c is a whole program by itself, and src/kernels.h needs nothing else."""

import os
import re
import shutil
import subprocess

from harness import DEMO, ROOT, cache, succeed
from projects import ProjectTest, compile_c, embed

STRICT = ["-Wall", "-Wextra", "-Werror"]


class Lesson(ProjectTest):
    def copy(self, *files):
        for file in files:
            shutil.copy(ROOT / file, self.folder)

    def test_with_only_its_header(self):
        self.copy("src/main.c")
        self.assertEqual(embed(ROOT / "shaders/square.comp", self.folder / "square.spv.h").code, 0)
        self.assertEqual(sorted(os.listdir(self.folder)), ["main.c", "square.spv.h"])
        succeed(["cc", "main.c", "-lvulkan"], cwd=self.folder)
        for profile in [None, "phone,minimum-limits,guard"]:
            result = succeed([self.folder / "a.out"], profile=profile)
            self.assertEqual((result.out, result.err), (DEMO, ""))

    def test_the_route_without_cmake(self):
        self.copy("src/main.c", "shaders/square.comp")
        route = re.search(r"```sh\n(glslangValidator .*?)```", (ROOT / "docs/reuse.md").read_text(), re.S)
        script = route[1].replace("glslangValidator", f'"{cache("VKSQUARE_GLSLANG")}"')
        subprocess.run(["sh", "-ec", script], cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(succeed([self.folder / "a.out"]).out, DEMO)

    def test_in_two_source_files_that_use_a_part_each(self):
        self.copy("src/main.c", "src/kernels.h")
        (self.folder / "one.c").write_text(
            '#define VKSQUARE_NO_MAIN\n#include "main.c"\n#include "main.c"\n'
            "void finish(Gpu *gpu) { gpu_close(gpu); }\n")
        (self.folder / "two.c").write_text(
            '#include "kernels.h"\n#include "main.c"\n#include "kernels.h"\n'
            "void finish(Gpu *gpu);\n"
            "int main(void) { static Gpu gpu; finish(&gpu); return !isdigit('1') + (int)strlen(\"\"); }\n")
        compile_c(self.folder / "both", *STRICT, self.folder / "one.c", self.folder / "two.c")
        succeed([self.folder / "both"])
