"""For tests that do a tutorial's exercises as a reader would.

A marker starts an exercise. After it, up to the next chapter, each code block is a step. In a `diff`,
a line of ... parts two changes. In a `text`, which is what the program must print, ... stands for
anything on its line.
"""

import re

from harness import ROOT, run
from projects import ProjectTest

BLOCK = re.compile(r"(?ms)^<!-- exercise: ([^\n]*) -->$|^## |^```(\w+)\n(.*?)^```$")


def steps(page):
    """Yields ("start", the marker's words), and the language and text of each block."""
    inside = False
    for match in BLOCK.finditer((ROOT / "docs" / page).read_text()):
        marker, kind, text = match.groups()
        inside = bool(marker or (inside and kind))
        if inside:
            yield ("start", marker) if marker else (kind, text)


def pattern(shown):
    return rf"\A{'.*'.join(map(re.escape, shown.split('...')))}\Z"


class ExerciseTest(ProjectTest):
    def apply(self, diff):
        for name, changes in re.findall(r"(?m)^--- (.*)\n((?:(?!--- ).*\n)+)", diff):
            (self.source / name).touch()  # a diff may start a new file
            text = (self.source / name).read_text()
            for hunk in re.split(r"(?m)^\.\.\.\n", changes):
                old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] in signs)
                            for signs in (" -", " +"))
                self.assertEqual(text.count(old), 1, old)
                text = text.replace(old, new)
            (self.source / name).write_text(text)

    def compare(self, command, shown, validate=True):
        result = run([command], cwd=self.folder, validate=validate)
        self.assertRegex(result.err + result.out, pattern(shown))
