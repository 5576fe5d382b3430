"""A first edit in a clone gives the right numbers, or says why not."""

import shutil

from harness import BATCH, ROOT, cache, lines, run, succeed
from projects import ProjectTest

SHADER = (ROOT / "shaders/square.comp").read_text()
MAIN = (ROOT / "src/main.c").read_text().replace("count = 10;", "count = 1000;")
ONE_ELEMENT = SHADER.replace("ivec4", "int").replace("i * 4", "i")
CUBES = SHADER.replace("x * x", "x * x * x")
TWO_INPUTS = SHADER.replace("x * x", "x * more[i]").replace(
    "layout(binding = 1)", "layout(binding = 1) readonly buffer More { ivec4 more[]; };\nlayout(binding = 2)")
PARAMETER = SHADER.replace("uint count;", "uint count; int extra;").replace("x * x", "x * x + extra")
NUMBERS = range(-700, 701)
LOOP_ONLY = "vksquare: square.comp: warning: .* = {} in main is right only if the shader loops. {}.*\n"


def looping(elements):
    return ONE_ELEMENT.partition("    int x = ")[0].replace("(i >=", f"(i * {elements} >=") + (
        f"for (uint k = i * {elements}; k < (i + 1) * {elements}; k++)"
        "squares[k] = numbers[k] * numbers[k]; }")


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

    def check_demo(self, gives, note="", profile=None):
        result = succeed([self.build / "vksquare"], profile=profile)
        self.assertEqual(result.out.split()[-1000:], [str(gives(x)) for x in range(1000)])
        self.assertRegex(result.err, rf"\A{note}device: .*\n\Z")

    def check_refused(self, message, *arguments):
        result = run([self.build / "vksquare", *arguments])
        self.assertEqual((result.code, result.out), (2, ""))
        self.assertRegex(result.err, rf"\Avksquare: {message}.*\n\Z")

    def check_other_shapes(self):
        resized = "vksquare: the workgroup_size in main no longer fits square.comp, .* takes 1\\..*\n"
        for text, note in [(sized(SHADER, "local_size_x = 1"), resized),
                           (sized(SHADER, "local_size_x_id = 5"), resized),
                           (sized(SHADER, "local_size_x = 8, local_size_x_id = 0"), ""),
                           (ONE_ELEMENT, LOOP_ONLY.format(4, "In case it does not"))]:
            self.edit(text)
            self.check_demo(lambda x: x * x, note, "phone,guard")
            self.assertEqual(succeed([self.build / "vksquare", "-"], stdin=lines(NUMBERS)).out,
                             lines(x * x for x in NUMBERS), text)

    def check_a_shader_that_loops(self):
        for elements in [8, 48]:  # the second divides neither the demo's count nor a batch
            self.edit(looping(elements), ("_invocation = 4,", f"_invocation = {elements},"))
            self.check_demo(lambda x: x * x, LOOP_ONLY.format(elements, "In case it does not"), "phone,guard")
        (self.folder / "threes").write_text("3\n" * BATCH)
        result = succeed([self.build / "vksquare", self.folder / "threes"], profile="guard")
        self.assertEqual(result.out, "9\n" * BATCH)

    def check_more_entries_than_some_devices_have_invocations(self):
        last_only = ("0; i < count; i++)\n        printf", "count - 1; i < count; i++)\n        printf")
        for text, profile, outcome in [(looping(4), "minimum-limits,guard", "If it does not, part of"),
                                       (ONE_ELEMENT, "large-limits,guard", "In case it does not")]:
            self.edit(text, ("count = 1000;", "count = 10000000;"), last_only)
            result = succeed([self.build / "vksquare"], profile=profile, validate=False)
            self.assertEqual(result.out, f"input:  9999999\noutput: {9999999**2 % 2**32}\n")
            self.assertRegex(result.err, rf"\A{LOOP_ONLY.format(4, outcome)}device: .*\n\Z")
        self.edit(SHADER, ("count = 1000;", "count = 33554432;"))
        self.check_refused("the device's maxComputeWorkGroupCount .*lower capacity, or raise workgroup_size")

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
        self.check_a_shader_that_loops()
        self.check_more_entries_than_some_devices_have_invocations()
        self.check_right_numbers_get_no_note()
        self.check_what_main_does_not_pass()
        self.check_another_shader()
        self.check_a_shader_that_does_not_compile()
        self.check_without_the_shader()
