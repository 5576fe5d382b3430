"""Does the first tutorial's exercises, on lavapipe and on the strict device.

Each `sh` block is run, and each `diff` applied. A `text` is what the program must then print, or what
the `sh` block before it must, if that runs the program.
"""

import re

from exercises import ExerciseTest, steps
from harness import ROOT, run, succeed


class Tutorial(ExerciseTest):
    def shell(self, script, **options):
        return succeed(["env", f"VKSQUARE={ROOT}", "sh", "-ec", script], cwd=self.source, **options)

    def check_message(self, script, shown):
        """The layers' versions differ in where they break lines."""
        self.make()
        printed = self.shell(script, validate=False, alarms=True).out
        self.assertRegex(printed, "(?s)" + ".*".join(re.escape(part.strip()) for part in shown.split("...")))
        self.assertRegex(printed, r"output: 0 1 (4 9|16 81) ")  # lavapipe forgives both mistakes

    def check_output(self, shown):
        self.assertNotIn("warning", self.make().out)
        for profile in [None, "phone,guard", "nvidia"]:
            self.assertEqual(succeed([self.build / "vksquare"], profile=profile).out, shown)

    def count_needed_barriers(self):
        """Takes each barrier out in turn, which must cause an alarm or wrong numbers."""
        main = self.source / "src/main.c"
        right = main.read_text()
        barriers = list(re.finditer(r"record_barrier\(commands,[^;]*", right))
        for barrier in barriers:
            main.write_text(right[:barrier.start()] + right[barrier.end():])
            self.make()
            printed = run([self.build / "vksquare"], profile="nvidia", alarms=True).out
            self.assertRegex(printed, "SYNC-HAZARD|-4531283", barrier[0])
        return len(barriers)

    def test_exercises(self):
        self.source = self.folder / "square"
        self.build = self.source / "build"
        blocks = steps("tutorial.md")
        self.assertEqual(next(blocks), ("start", "set up"))
        self.paste_in_a_clone(next(blocks)[1])
        self.configure("-GNinja", "-DCMAKE_C_FLAGS=-Wall")
        barriers, last_diff = [], ""
        for kind, text in blocks:
            if (kind, text) == ("start", "put back"):
                put_back = next(blocks)[1]
            elif (kind, text) == ("start", "afresh"):
                self.shell(put_back)
            elif kind == "sh" and "build/vksquare" in text:
                self.check_message(text, next(blocks)[1])
            elif kind == "sh":
                self.shell(text)
            elif kind == "diff":
                self.apply(last_diff := text)
            elif kind == "text":
                self.check_output(text)
                barriers.append(self.count_needed_barriers() if "record_barrier" in last_diff else None)
        self.assertEqual(barriers, [None, None, None, 2, 3])
