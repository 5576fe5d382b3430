"""What these tests share. Their program shows what was embedded, and needs no device to do so."""

import os
import re
import shutil

from harness import ROOT, cache, succeed
from projects import CMAKE, ProjectTest

MARK = 7770000  # a shader stores this plus its value, which is then a word of its module
PROGRAM = """
#include <stdio.h>
%s
static const struct { const uint32_t *words; size_t size; const char *entry_point, *name; } all[] = {%s};
int main(void) {
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        for (size_t k = 0; k < all[i].size / 4; k++)
            if (all[i].words[k] - %d < 100)
                printf("%%u ", all[i].words[k] %% 100);
}
"""


def program(*names):
    return PROGRAM % ("".join(f'#include "{name}.spv.h"\n' for name in names),
                      ", ".join(f"{name.upper()}_SHADER" for name in names), MARK)


def shader(value, includes=""):
    return (f"#version 450\n#extension GL_GOOGLE_include_directive : require\n{includes}\n"
            f"layout(binding = 0) buffer R {{ int r; }};\nvoid main() {{ r = {MARK} + {value}; }}\n")


def from_the_manual(page, language, word):
    """The one block of code on that page that has the word."""
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text())
    [block] = [block for block in blocks if word in block]
    return block


class LibraryTest(ProjectTest):
    def write(self, files):
        for name, text in files.items():
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.source / name).write_text(text)

    def copy_library(self):
        shutil.copytree(ROOT / "src/vksquare", self.source / "vksquare")

    def create(self, calls, names, files):
        self.write({**files, "app.c": program(*names), "CMakeLists.txt": f"""
            cmake_minimum_required(VERSION 3.20)
            project(app C)
            include(vksquare/embed.cmake)
            add_executable(app app.c)
            {calls}"""})

    def printed(self):
        self.make()
        return succeed([self.build / "app"]).out

    def shell(self, script, runner=succeed):
        """As a reader would type it, with the CMake and the glslang under test first on the path."""
        tools = [os.path.dirname(tool) for tool in [shutil.which(CMAKE), cache("VKSQUARE_GLSLANG")]]
        first = [folder for folder in tools if folder != "/usr/bin"]
        path = ":".join([*first, os.environ["PATH"]])
        return runner(["env", f"PATH={path}", "sh", "-euc", script], cwd=self.source)
