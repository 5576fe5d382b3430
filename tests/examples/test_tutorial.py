"""Does the exercises of the second tutorial. Each starts from a copy of the example that it names."""

import shutil

from exercises import ExerciseTest, steps
from harness import ROOT
from projects import compile_c, embed


class SecondTutorial(ExerciseTest):
    def test_exercises(self):
        outputs = 0
        for kind, text in steps("tutorial-kernels.md"):
            if kind == "start":
                self.source = shutil.copytree(ROOT / text, self.folder / text)
            elif kind == "diff":
                self.apply(text)
            elif kind == "text":
                name = self.source.name
                embed(self.source / f"{name}.comp")
                if name == "sum":
                    embed(self.source / "sum.comp", self.source / "subgroup_sum.spv.h", ["-DSUBGROUPS"])
                compile_c(self.source / name, f"-I{ROOT / 'src'}", self.source / f"{name}.c", "-lm")
                self.compare(self.source / name, text)
                outputs += 1
        self.assertEqual(outputs, 4)
