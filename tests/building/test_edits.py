"""A first edit in a clone gives the right numbers, or says why not."""

import shutil

from harness import ROOT, cache, lines, run, succeed
from projects import ProjectTest

SHADER = (ROOT / "shaders/square.comp").read_text()
MAIN = (ROOT / "src/main.c").read_text().replace("count = 10;", "count = 1000;")
ONE_ELEMENT = SHADER.replace("ivec4", "int").replace("i * 4", "i")
CUBES = SHADER.replace("x * x", "x * x * x")
TWO_INPUTS = SHADER.replace("x * x", "x * more[i]").replace(
    "layout(binding = 1)", "layout(binding = 1) readonly buffer More { ivec4 more[]; };\nlayout(binding = 2)")
PARAMETER = SHADER.replace("uint count;", "uint count; int extra;").replace("x * x", "x * x + extra")
NUMBERS = range(-700, 701)


def sized(text, size):
    return text.replace("local_size_x_id = 0) in", f"{size}) in")


class Edits(ProjectTest):
    """One test, so that all its parts share one build of the command line."""

    def edit(self, shader, *changes, check=True):
        main = MAIN
        for old, new in changes:
            self.assertEqual(main.count(old), 1, old)
            main = main.replace(old, new)
        for file, text in [("shaders/square.comp", shader), ("src/main.c", main)]:
            if (self.source / file).read_text() != text:
                (self.source / file).write_text(text)
        return self.make("--target", "vksquare", check=check)

    def check_demo(self, gives, note=""):
        result = succeed([self.build / "vksquare"])
        self.assertEqual(result.out.split()[-1000:], [str(gives(x)) for x in range(1000)])
        self.assertRegex(result.err, rf"\A{note}device: .*\n\Z")

    def check_refused(self, message, *arguments):
        result = run([self.build / "vksquare", *arguments])
        self.assertEqual((result.code, result.out), (2, ""))
        self.assertRegex(result.err, rf"\Avksquare: {message}.*\n\Z")

    def check_other_shapes(self):
        for text, numbers in [(sized(SHADER, "local_size_x = 1"), (1, 4)), (ONE_ELEMENT, (128, 1)),
                              (sized(SHADER, "local_size_x_id = 5"), (1, 4)),
                              (sized(SHADER, "local_size_x = 8, local_size_x_id = 0"), None)]:
            self.edit(text)
            note = "vksquare: .*no longer fit.*_size = %d and .*_invocation = %d.*\n"
            self.check_demo(lambda x: x * x, note % numbers if numbers else "")
            self.assertEqual(succeed([self.build / "vksquare", "-"], stdin=lines(NUMBERS)).out,
                             lines(x * x for x in NUMBERS), text)

    def check_right_numbers_get_no_note(self):
        self.edit(CUBES, (".workgroup_size = 128,", ".workgroup_size = 64,"),
                  (".elements_per_invocation = 4,", ".elements_per_invocation = 1,"))
        self.check_demo(lambda x: x**3)

    def check_what_main_does_not_pass(self):
        needs = "the command line needs a shader of one input and no params, but square.comp "
        self.edit(TWO_INPUTS)
        self.check_refused("square.comp: the config has input_count 1, .*Set input_count to 2")
        self.check_refused(f"{needs}has 2 inputs", "3")
        self.edit(PARAMETER)
        self.check_refused("square.comp: the config has params_size 0, but the shader reads 8 bytes")
        self.edit(PARAMETER, (".capacity = count,", ".capacity = count, .params_size = 4,"),
                  ("gpu_run(&gpu, count, NULL)", "gpu_run(&gpu, count, &count)"))
        self.check_demo(lambda x: x * x + 1000)
        self.check_refused(f"{needs}reads push constants after the count", "3")

    def check_another_shader(self):
        (self.folder / "cubes.comp").write_text(CUBES)
        succeed([cache("VKSQUARE_GLSLANG"), "-V", "--vn", "square_spirv", "-o", self.source / "src/cubes.h",
                 self.folder / "cubes.comp"])
        self.edit(sized(TWO_INPUTS, "local_size_x = 1"), ('#include "square.spv.h"', '#include "cubes.h"'))
        self.check_demo(lambda x: x**3)

    def check_a_shader_that_does_not_compile(self):
        result = self.edit(SHADER.replace("x * x", "x * y"), check=False)
        self.assertNotEqual(result.code, 0)
        self.assertIn("'y' : undeclared identifier", result.out + result.err)

    def check_without_the_shader(self):
        shutil.move(self.source / "shaders/square.comp", self.source / "shaders/mine.comp")
        (self.source / "shaders/mine.comp").write_text(CUBES)
        screen, bar, rest = (self.source / "CMakeLists.txt").read_text().partition("# =====")
        (self.source / "CMakeLists.txt").write_text(screen.replace("square.comp", "mine.comp") + bar + rest)
        self.make()
        self.assertEqual(succeed([self.build / "vksquare"]).out.split()[-1], str(999**3))

    def test_edits(self):
        self.copy_vksquare(self.source)
        self.configure("-GNinja", "-DCMAKE_BUILD_TYPE=Debug")
        self.check_other_shapes()
        self.check_right_numbers_get_no_note()
        self.check_what_main_does_not_pass()
        self.check_another_shader()
        self.check_a_shader_that_does_not_compile()
        self.check_without_the_shader()
