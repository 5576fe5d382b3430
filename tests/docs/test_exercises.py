"""Does the tutorials' exercises as a reader would, and compares what they print.

A marker starts an exercise: from the three files, or from a copy of an example. After it, up to the
next chapter, each `sh` block is run and each `diff` applied, and each `text` block is what the program
must then print. In that, ... stands for anything.
"""

import re
import shutil

from harness import ROOT, run, succeed
from projects import ProjectTest, compile_c, embed

BLOCK = re.compile(r"(?ms)^<!-- exercise: ([^\n]*) -->$|^## |^```(\w+)\n(.*?)^```$")


def steps(page):
    inside = False
    for match in BLOCK.finditer((ROOT / "docs" / page).read_text()):
        marker, kind, text = match.groups()
        inside = bool(marker or (inside and kind))
        if inside:
            yield ("start", marker) if marker else (kind, text)


class Exercises(ProjectTest):
    def apply(self, diff):
        for name, changes in re.findall(r"(?m)^--- (.*)\n((?:(?!--- ).*\n)+)", diff):
            text = (self.source / name).read_text()
            for hunk in changes.split("...\n"):
                old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] == sign)
                            for sign in "-+")
                self.assertEqual(text.count(old), 1, old)
                text = text.replace(old, new)
            (self.source / name).write_text(text)

    def shell(self, script, folder):
        succeed(["env", f"VKSQUARE={ROOT}", "sh", "-ec", script], cwd=folder)

    def compare(self, command, shown):
        result = run([command], cwd=self.folder)
        self.assertRegex(result.err + result.out, rf"\A{'.*'.join(map(re.escape, shown.split('...')))}\Z")

    def test_first_tutorial(self):
        self.source = self.folder / "square"
        outputs = 0
        for kind, text in steps("tutorial.md"):
            if (kind, text) == ("start", "afresh"):
                for file in ["src/main.c", "shaders/square.comp"]:
                    shutil.copy(ROOT / file, self.source / file)
            elif kind == "sh":
                if self.source.exists():
                    self.shell(text, self.source)
                else:
                    self.paste_in_a_clone(text)
            elif kind == "diff":
                self.apply(text)
            elif kind == "text":
                if outputs == 0:
                    self.configure("-GNinja", "-DCMAKE_BUILD_TYPE=Debug")
                self.make()
                self.compare(self.build / "vksquare", text)
                outputs += 1
        self.assertEqual(outputs, 13)

    def test_second_tutorial(self):
        outputs = 0
        for kind, text in steps("tutorial-kernels.md"):
            if kind == "start":
                self.source = shutil.copytree(ROOT / text, self.folder / text)
                shutil.copytree(ROOT / "src", self.source / "vksquare")
            elif kind == "diff":
                self.apply(text)
            elif kind == "text":
                name = self.source.name
                embed(self.source / f"{name}.comp")
                if name == "sum":
                    embed(self.source / "sum.comp", self.source / "subgroup_sum.spv.h", ["-DSUBGROUPS"])
                compile_c(self.source / name, self.source / f"{name}.c", "-lm")
                self.compare(self.source / name, text)
                outputs += 1
        self.assertEqual(outputs, 3)
