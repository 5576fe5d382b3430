"""Does the exercises on the three files, on lavapipe and on the strict device.

Each `sh` block is run, and each `diff` applied. A `text` is what ./run must then print.
"""

import re

from exercises import ExerciseTest, steps
from harness import DEMO, ROOT, run, succeed

MAIN = "src/main.c"


class ThreeFiles(ExerciseTest):
    def setUp(self):
        super().setUp()
        self.source = self.folder / "square"
        self.build = self.source / "build"
        set_up, self.put_back = [text for kind, text in steps("tutorial.md") if kind == "sh"][:2]
        self.paste_in_a_clone(set_up)
        self.configure("-GNinja", "-DCMAKE_C_FLAGS=-Wall -Wno-unused-function")

    def shell(self, script, **options):
        return succeed(["env", f"VKSQUARE={ROOT}", "sh", "-ec", script], cwd=self.source, **options)

    def demo(self, *arguments, **options):
        return run([self.build / "vksquare", *arguments], cwd=self.source, **options)

    def run_script(self, **options):
        """The tests set none of the layer's variables here, so only the script's own count."""
        return self.shell("./run", validate=False, **options)

    def check_message(self, shown):
        """The layers' versions differ in where they break lines."""
        printed = self.run_script(alarms=True).out
        self.assertRegex(printed, "(?s)" + ".*".join(re.escape(part.strip()) for part in shown.split("...")))
        self.assertRegex(printed, r"output: 0 1 (4 9|16 81) ")  # lavapipe forgives both mistakes

    def check_output(self, shown):
        self.assertNotIn("warning", self.make().out)
        self.assertEqual(self.run_script().out, shown)
        for profile in ["phone,minimum-limits,guard", "nvidia"]:
            result = self.demo(profile=profile)
            self.assertEqual((result.code, result.out), (0, shown), result)
            if "picture.ppm" in shown:
                self.check_picture()

    def check_picture(self):
        pixels = bytes(part for y in range(300) for x in range(500)
                       for part in (255 * x // 500, 255 * y // 300, (x ^ y) % 256))
        self.assertTrue((self.source / "picture.ppm").read_bytes() == b"P6 500 300 255\n" + pixels)

    def count_needed_barriers(self):
        """Takes each barrier out in turn, which must cause an alarm or wrong numbers."""
        main = self.source / MAIN
        right = main.read_text()
        barriers = list(re.finditer(r"record_barrier\(commands,[^;]*", right))
        for barrier in barriers:
            main.write_text(right[:barrier.start()] + right[barrier.end():])
            self.make()
            self.assertRegex(self.demo(profile="nvidia", alarms=True).out, "SYNC-HAZARD|-4531283", barrier[0])
        return len(barriers)

    def test_the_tutorial(self):
        blocks = list(steps("tutorial.md"))
        barriers, last_diff = [], ""
        for kind, text in blocks[blocks.index(("start", "afresh")):]:
            if kind == "start":
                self.shell(self.put_back)
            elif kind == "sh":
                self.shell(text)
            elif kind == "diff":
                self.apply(last_diff := text)
            elif kind == "text" and "Validation Error" in text:
                self.check_message(text)
            elif kind == "text":
                self.check_output(text)
                barriers.append(self.count_needed_barriers() if "record_barrier" in last_diff else None)
        self.assertEqual(barriers, [None, None, None, 2, 3])

    def apply_from_reuse(self, word):
        """Applies the diff that has this word, and returns the text of the block after it."""
        blocks = [text for _, text in steps("reuse.md")]
        [place] = [i for i, text in enumerate(blocks) if word in text]
        self.apply(blocks[place])
        return blocks[place + 1]

    def test_a_reduction(self):
        self.check_output(self.apply_from_reuse("barrier();"))
        numbers = range(-500, 501)
        self.assertEqual(self.demo(*numbers).out.split()[0], str(sum(x * x for x in numbers)))
        self.apply(f"--- {MAIN}\n-    write_buffer(gpu.device, &output, squares, size);\n")
        self.make()
        self.assertNotIn("285", self.demo(profile="phone").out)

    def test_the_examples_workgroups_are_as_large_in_the_demo(self):
        """The library makes 128 of a size that is left open, where plain Vulkan makes 1."""
        shaders = [*ROOT.glob("examples/*/*.comp"), *ROOT.glob("tests/bench/*.comp")]
        for layout in {re.search(r"layout\(local_size.*;", shader.read_text())[0] for shader in shaders}:
            (self.source / "shaders/square.comp").write_text(f"""#version 450
                {layout} layout(binding = 1) buffer Output {{ uint sizes[]; }};
                void main() {{ sizes[0] = gl_WorkGroupSize.x * gl_WorkGroupSize.y; }}""")
            self.make()
            self.assertEqual(self.demo(0).out, "64\n" if "64" in layout else "128\n", layout)

    def test_a_uniform_buffer(self):
        self.check_output(self.apply_from_reuse("uniform Settings"))

    def test_optional_features(self):
        shader = self.source / "shaders/square.comp"
        shader.write_text(shader.read_text().replace("\n", """
            #extension GL_EXT_shader_atomic_float : require
            layout(binding = 1) buffer Floats { float floats[]; };
            """, 1).replace("numbers[i] * numbers[i]",
                            "int(double(numbers[i]) * numbers[i] + 0.5) + 0 * int(atomicAdd(floats[i], 0))"))
        self.make()
        self.assertRegex(self.demo(alarms=True).out, "(?s)(?=.*Float64).*AtomicFloat32Add")
        self.apply_from_reuse(".pNext = &atomics")
        self.make()
        self.assertEqual([self.run_script().out, self.demo(profile="apple").out], [DEMO, DEMO])
        self.assertIn("vkCreateDevice failed", self.demo(profile="no-features", alarms=True).err)
