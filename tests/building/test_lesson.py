"""Three files are the whole demo, and src/kernels.h needs nothing but main.c."""

import os
import re
import shutil
import subprocess

from harness import DEMO, ROOT, cache, run, succeed
from projects import CMAKE, ProjectTest, compile_c, embed

STRICT = ["-Wall", "-Wextra", "-Werror"]
SOURCES = (ROOT / "src/main.c").read_text() + (ROOT / "src/kernels.h").read_text()
FEATURE_ROWS = re.findall(r'(?m)^ +{"(\w+)",\s+(.*)},$', SOURCES)


class Lesson(ProjectTest):
    def copy(self, *files):
        for file in files:
            shutil.copy(ROOT / file, self.folder)

    def test_three_files_alone(self):
        self.copy_three_files()
        self.configure()
        self.assertNotRegex(self.make().out, r"header|\bold\b")
        self.assertRegex(self.make("-v", "--clean-first").out, r"glslang\S* -V .*square\.comp")
        result = succeed([self.build / "vksquare"])
        self.assertEqual((result.out, result.err), (DEMO, ""))

        # A header beside main.c does no harm until the shader changes.
        old = shutil.copy(self.build / "square.spv.h", self.source / "src")
        self.assertEqual(self.make().err, "")
        shader = self.source / "shaders/square.comp"
        shader.write_text(shader.read_text().replace("x * x", "x * x * x"))
        for _ in range(2):
            self.assertIn(f"{old} hides the header", self.make().err)
        os.remove(old)
        self.assertNotIn("Warning", self.make().err)  # a newer glslang names its source there
        self.assertEqual(self.make().err, "")
        self.assertIn(" 512 729\n", succeed([self.build / "vksquare"]).out)

    def rename_the_target(self):
        screen, bar, rest = (ROOT / "CMakeLists.txt").read_text().partition("# =====")
        (self.source / "CMakeLists.txt").write_text(screen.replace("(vksquare ", "(mine ") + bar + rest)
        self.configure("-GNinja", "-DCMAKE_BUILD_TYPE=Debug")
        self.make("--target", "mine")

    def test_the_target_may_be_renamed(self):
        self.copy_three_files()
        self.rename_the_target()
        succeed([CMAKE, "--install", self.build, "--prefix", self.folder])
        self.assertEqual(succeed([self.folder / "bin/mine"]).out, DEMO)
        self.assertIn("no work to do", self.make().out)

    def test_the_target_may_be_renamed_in_a_clone(self):
        self.copy_vksquare(self.source)
        self.rename_the_target()
        self.assertEqual(succeed([self.build / "mine", "3"]).out, "9\n")

    def test_the_command_line_under_a_top_file_of_ones_own(self):
        self.copy_vksquare(self.source)
        screen = (ROOT / "CMakeLists.txt").read_text().partition("# =====")[0]
        (self.source / "CMakeLists.txt").write_text(
            f"{screen}include(shaders/embed.cmake)\nadd_subdirectory(src/cli)\n")
        self.configure("-GNinja")
        self.make()
        self.assertEqual(succeed([self.build / "vksquare", "3"]).out, "9\n")

    def test_the_pasted_files_name_their_release(self):
        version = re.search(r'VKSQUARE_VERSION "(.*)"', (ROOT / "src/cli/version.h").read_text())[1]
        for file in ["src/main.c", "src/kernels.h", "shaders/embed.cmake"]:
            self.assertIn(f" From vksquare {version}.\n", (ROOT / file).read_text().partition("\n\n")[0])

    def compile_changed(self, file, old, new):
        self.copy("src/main.c", "src/kernels.h")
        (self.folder / file).write_text((self.folder / file).read_text().replace(old, new))
        return run(["cc", "-Werror=format", "-fsyntax-only", "-xc", self.folder / "kernels.h"])

    def test_a_wrong_format_is_caught(self):
        self.assertIn("format", self.compile_changed("main.c", "count %u is", "count %s is").err)

    def test_too_many_features_do_not_compile(self):
        most = int(re.search(r"GPU_MAX_FEATURES = (\d+)", SOURCES)[1])
        free = most - len(FEATURE_ROWS) - 1  # one ends the table
        row = '{"Int8", has->math.shaderInt8},'
        self.assertEqual(self.compile_changed("kernels.h", row, row + free * row).code, 0)
        self.assertIn("negative", self.compile_changed("kernels.h", row, row + (free + 1) * row).err)
        row = '{"Int64", core.shaderInt64},'
        self.assertIn("negative", self.compile_changed("main.c", row, row * 2).err)

    def test_the_first_screen_of_cmake_is_enough(self):
        self.copy_three_files()
        screen = (ROOT / "CMakeLists.txt").read_text().partition("# =====")[0]
        (self.source / "CMakeLists.txt").write_text(screen)
        self.configure("-GNinja")
        self.make()
        self.assertEqual(succeed([self.build / "vksquare"]).out, DEMO)

    def test_the_numbers_in_main_are_those_of_the_shader(self):
        self.assertEqual(embed(ROOT / "shaders/square.comp", self.folder / "square.spv.h").code, 0)
        field = r"\.(entry_point|workgroup_size|elements_per_invocation|input_count) = (\S+),"
        in_main = dict(re.findall(field, (ROOT / "src/main.c").read_text()))
        self.assertEqual(len(in_main), 4)
        self.assertEqual(in_main, dict(re.findall(field, (self.folder / "square.spv.h").read_text())))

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

    def test_the_route_without_cmake_for_kernels(self):
        blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/kernels.md").read_text())
        self.paste_in_a_clone("".join(blocks))
        self.assertIn("matches the CPU", succeed(["./heat"], cwd=self.folder / "heat").out)

    def test_without_float_atomics_in_the_headers_and_without_sse(self):
        shutil.copytree(ROOT / "src", self.source / "vksquare")
        self.assertEqual(embed(ROOT / "examples/heat/heat.comp", self.source / "heat.spv.h").code, 0)
        (self.source / "heat.c").write_text(
            "#include <vulkan/vulkan.h>\n#undef VK_EXT_shader_atomic_float2\n#undef __SSE2__\n"
            + (ROOT / "examples/heat/heat.c").read_text())
        compile_c(self.source / "heat", *STRICT, self.source / "heat.c")
        self.assertIn("matches the CPU", succeed(["./heat"], cwd=self.source).out)

    def test_the_header_has_the_same_structs(self):
        def structs(*files):
            text = re.sub(r"//.*", "", "".join((ROOT / file).read_text() for file in files))
            return " ".join(re.findall(r"(?s)#define VKSQUARE_(?:FACTS|INTERFACE)\b.*?#endif", text)).split()

        self.assertIn("GpuInterface;", structs("shaders/embed.cmake"))
        self.assertEqual(structs("src/main.c", "src/kernels.h"), structs("shaders/embed.cmake"))

    def test_each_feature_has_a_name_that_the_build_gives(self):
        self.assertGreater(len(FEATURE_ROWS), 40)
        for name, value in FEATURE_ROWS:
            if re.fullmatch(r"shader(Buffer|Shared)Float\d\dAtomic\w+", name):  # it makes these up from parts
                self.assertTrue(value.endswith(f".{name}"), name)
            elif not name.startswith("SPV_"):  # and reads these in the module
                self.assertRegex((ROOT / "shaders/embed.cmake").read_text(), rf"(=|features ){name}\b")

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
