"""Does the tutorials' exercises as a reader would, and compares what they print.

A marker starts an exercise: from the three files, or from a copy of an example. After it, up to the
next chapter, each `sh` block is run and each `diff` applied, and each `text` block is what the program
must then print. In that, ... stands for anything. An `sh` block that runs the program is the command for
the `text` that follows it.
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

    def compare(self, command, shown, validate=True):
        result = run([command], cwd=self.folder, validate=validate)
        self.assertRegex(result.err + result.out, rf"\A{'.*'.join(map(re.escape, shown.split('...')))}\Z")

    def compare_message(self, script, shown):
        """The layers' versions differ in where they break lines."""
        result = succeed(["sh", "-ec", script], cwd=self.source, validate=False, alarms=True)
        parts = (re.escape(part.strip()) for part in shown.split("..."))
        self.assertRegex(result.out, "(?s)" + ".*".join(parts))

    def test_first_tutorial(self):
        self.source = self.folder / "square"
        self.build = self.source / "build"
        outputs = 0
        blocks = steps("tutorial.md")
        for kind, text in blocks:
            if (kind, text) == ("start", "put back"):
                put_back = next(blocks)[1]
            elif (kind, text) == ("start", "afresh"):
                self.shell(put_back, self.source)
            elif kind == "sh" and "build/vksquare" in text:
                self.compare_message(text, next(blocks)[1])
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
                is_valid = "VK_BUFFER_USAGE_STORAGE" in (self.source / "src/main.c").read_text()
                self.compare(self.build / "vksquare", text, is_valid)
                outputs += 1
        self.assertEqual(outputs, 14)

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
