"""The three files alone, and the whole repository, all in paths with spaces."""

import json
import os
import re
import shutil
import tarfile

from embed.project import from_the_manual
from harness import DEMO, ROOT, cache, program, run, succeed
from projects import ProjectTest, exports

SHADER = (ROOT / "shaders/square.comp").read_text()
VERSION = succeed([*program("vksquare"), "--version"]).out.split()[1]


class ThreeFiles(ProjectTest):
    def test_edits_to_the_shader(self):
        self.copy_three_files()
        (self.source / "src/square.spv.h").write_text("#error an old header beside main.c has won\n")
        self.configure()
        self.assertRegex(self.make("-v").out, r"glslang\S* -V .*square\.comp")
        self.assertEqual(succeed([self.build / "vksquare"]).out, DEMO)

        # Each size adds itself, which shows that it is the edited shader that runs.
        numbers = range(-500, 500)
        for size in [1, 7, 64, 1024]:
            (self.source / "shaders/square.comp").write_text(
                SHADER.replace("= 128", f"= {size}").replace("* numbers[i]", f"* numbers[i] + {size}"))
            self.make()
            self.assertEqual(succeed([self.build / "vksquare", *numbers]).out.split(),
                             [str(x * x + size) for x in numbers])

    def test_a_plain_build_reports_first_mistakes(self):
        """Only the shader is edited, and the environment names no layer. The driver may then crash."""
        self.copy_three_files()
        self.configure()
        square = "numbers[i] * numbers[i]"
        for edits, report in [
            ({"void": "layout(binding = 2) buffer More { int more[]; }; void", square: "more[i]"},
             "layout-(00703|07988)"),
            ({"uint count;": "uint count; int gain;", square: "gain"}, "[Pp]ush.?[Cc]onstant"),
            ({square: "int(double(numbers[i]) * 1.5)"}, "Float64"),
            ({"readonly buffer Input { int numbers[]; }": "uniform Input { int numbers[2]; }"},
             "UNIFORM_BUFFER"),
            ({"= 128": "= 1024, local_size_y = 2"}, "maxComputeWorkGroupInvocations"),
            ({"void": "shared int tile[20000]; void", square: "tile[i]++"}, "maxComputeSharedMemorySize"),
        ]:
            shader = SHADER
            for old, new in edits.items():
                shader = shader.replace(old, new)
            (self.source / "shaders/square.comp").write_text(shader)
            self.make()
            printed = run([self.build / "vksquare"], validate=False, alarms=True).out
            self.assertRegex(printed, f"(?s)Validation Error.*({report})")

    def test_the_whole_walk_pasted(self):
        script = re.search(r"(?s)```sh\n(.*?)```", (ROOT / "docs/reuse.md").read_text())[1]
        self.paste_in_a_clone(script.replace("glslangValidator", f'"{cache("VKSQUARE_GLSLANG")}"'))
        walk = self.folder / "walk"
        succeed(["c++", "-std=c++20", "-Wall", "-Werror", "-I.", "-xc++", "walk.c", "-o", "walk++",
                 "-lvulkan"], cwd=walk)
        for name in ["walk", "walk++"]:
            self.assertEqual(succeed([walk / name]).out, "16 9 144\n")

    def test_two_pasted_copies_run_their_own_shaders(self):
        walk = (ROOT / "src/main.c").read_text().partition("// The command line")[0]
        names = {"squares": "numbers[i]", "doubles": "2"}
        for name, factor in names.items():
            folder = self.folder / name
            folder.mkdir()
            (folder / "square.comp").write_text(SHADER.replace("* numbers[i]", f"* {factor}"))
            (folder / "walk.c").write_text(walk + f"""
                void {name}(void) {{
                    int32_t numbers[] = {{-4, 3, 12}}, results[3];
                    square(3, numbers, results);
                    printf("%d %d %d\\n", results[0], results[1], results[2]);
                }}""")
            succeed([cache("VKSQUARE_GLSLANG"), "-V", "--vn", "square_spirv", "-o", "square.spv.h",
                     "square.comp"], cwd=folder)
            for compiler, exported in [("c++ -std=c++20 -xc++", f"{name}()"), ("cc", name)]:
                succeed([*compiler.split(), "-I.", "-fPIC", "-c", "walk.c"], cwd=folder)
                self.assertEqual(exports(folder / "walk.o"), {exported})
            succeed(["cc", "-shared", "walk.o", "-o", "walk.so", "-lvulkan"], cwd=folder)
        (self.folder / "both.c").write_text(
            "void squares(void), doubles(void); int main(void) { squares(); doubles(); }")
        for kind in ["o", "so"]:
            succeed(["cc", "both.c", *(f"{name}/walk.{kind}" for name in names), "-o", "both", "-lvulkan"],
                    cwd=self.folder)
            self.assertEqual(succeed(["./both"], cwd=self.folder).out, "16 9 144\n-8 6 24\n")

    def test_the_cmake_lines_in_a_project_of_ones_own(self):
        self.copy_three_files()
        lines = re.search(r"(?s)\nfind_package.*?\n(?=# ===)", (ROOT / "CMakeLists.txt").read_text())[0]
        (self.source / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.20)\nproject(mine C){lines.replace('(vksquare ', '(mine ')}")
        self.configure("-GNinja")
        self.make()
        self.assertEqual(succeed([self.build / "mine"]).out, DEMO)


class Repository(ProjectTest):
    def setUp(self):
        super().setUp()
        self.copy_vksquare(self.source)

    def test_a_plain_build_is_the_demo_alone_and_validates(self):
        # Nothing that only the tests need may be looked for.
        self.configure("-DCMAKE_DISABLE_FIND_PACKAGE_Python3=ON", "-DCMAKE_CXX_COMPILER=/nonexistent",
                       "-DCMAKE_C_FLAGS=-std=c99")
        printed = self.make("-v").out
        self.assertNotIn("-Werror", printed)
        self.assertEqual([path.name for kind in ["*.c.o", "*.spv.h"] for path in self.build.rglob(kind)],
                         ["main.c.o", "square.spv.h"])
        self.assertIn("validation: on\n", succeed([self.build / "vksquare"], validate=False).err)

    def test_the_benchmark_is_a_release_build_in_any_build(self):
        for build_type in ["", "Debug", "MinSizeRel"]:
            self.configure(f"-DCMAKE_BUILD_TYPE={build_type}", "-DVKSQUARE_BUILD_BENCHMARK=ON",
                           "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
            entries = json.loads((self.build / "compile_commands.json").read_text())
            flags = {" ".join(re.findall(r" (-O\w*|-DNDEBUG)", entry["command"]))
                     for entry in entries if "vksquare-bench" in entry["command"]}
            self.assertEqual(flags, {"-O3 -DNDEBUG"})

    def test_an_in_source_build_of_the_examples(self):
        self.build = self.source
        self.configure("-DVKSQUARE_BUILD_EXAMPLES=ON")
        self.make("--target", "saxpy")
        self.assertIn("the CPU", succeed([self.source / "examples/saxpy/saxpy"]).out)

    def test_a_broken_hlsl_example_fails_the_build(self):
        (self.source / "examples/hlsl/square.hlsl").write_text("not HLSL")
        self.configure("-DVKSQUARE_BUILD_EXAMPLES=ON")
        result = self.make("--target", "hlsl", check=False)
        self.assertIn("glslang could not compile", result.out + result.err)

    def test_install_and_package(self):
        self.check_install_and_package("Unix Makefiles")

    def test_install_and_package_with_several_configurations(self):
        self.check_install_and_package("Ninja Multi-Config")

    def check_install_and_package(self, generator):
        script = from_the_manual("reuse.md", "sh", "cpack")
        succeed(["env", f"HOME={self.folder}", f"CMAKE_GENERATOR={generator}", "sh", "-euc", script],
                cwd=self.source)
        with tarfile.open(next(self.source.glob("build/release/*.tar.gz"))) as archive:
            archive.extractall(self.folder / "unpacked")

        shutil.rmtree(self.source)
        for pattern in [".local/bin/vksquare", "unpacked/*/bin/vksquare"]:
            result = succeed(["env", "VK_LOADER_DEBUG=layer", next(self.folder.glob(pattern))],
                             validate=False)
            self.assertEqual(result.out, DEMO)
            self.assertNotRegex(result.err, "(?m)^validation: |Insert instance layer .*_validation")
        licence = next(self.folder.glob(f"unpacked/vksquare-{VERSION}-*/share/doc/vksquare/LICENSE"))
        self.assertEqual(licence.read_text(), (ROOT / "LICENSE").read_text())

    def test_the_pasted_files_name_their_release(self):
        for file in ["src/main.c", "src/vksquare/kernels.h", "src/vksquare/embed.cmake"]:
            self.assertIn(f" From vksquare {VERSION}.\n", (ROOT / file).read_text().partition("\n\n")[0])

    def test_presets(self):
        for preset, flag in [("dev", "-Wconversion"), ("sanitizers", "-fsanitize=address")]:
            succeed(["cmake", "--preset", preset], cwd=self.source)
            commands = (self.source / "build" / preset / "compile_commands.json").read_text()
            self.assertRegex(commands, rf"{flag}.*tests/stream/order.c")

    def test_glslang_on_path_comes_first(self):
        tools = self.folder / "tools"
        tools.mkdir()
        (tools / "glslang").symlink_to(os.path.realpath(cache("VKSQUARE_GLSLANG")))
        succeed(["env", "-u", "VULKAN_SDK", f"PATH={tools}:{os.environ['PATH']}", "cmake", "-S", self.source,
                 "-B", self.build])
        self.assertIn(f"={tools}/glslang\n", (self.build / "CMakeCache.txt").read_text())

    def test_glslang_by_either_name_or_not_at_all(self):
        real = os.path.realpath(cache("VKSQUARE_GLSLANG"))
        self.configure("-DCMAKE_BUILD_TYPE=Debug")  # finds the compiler and Vulkan in the usual places
        tools = self.folder / "tools"
        only_there = ["-UVKSQUARE_GLSLANG", f"-DCMAKE_FIND_ROOT_PATH={tools}",
                      "-DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY"]
        for name in ["glslang", "glslangValidator"]:
            (tools / "usr/bin").mkdir(parents=True)
            (tools / "usr/bin" / name).symlink_to(real)
            self.configure(*only_there)
            self.assertIn(f"={tools}/usr/bin/{name}\n", (self.build / "CMakeCache.txt").read_text())
            self.make("--target", "vksquare")
            shutil.rmtree(tools)
        result = self.configure(*only_there, check=False)
        self.assertNotEqual(result.code, 0)
        self.assertIn("glslang-tools", result.err)

    def test_missing_vulkan_names_the_package(self):
        result = self.configure("-DCMAKE_DISABLE_FIND_PACKAGE_Vulkan=ON", check=False)
        self.assertNotEqual(result.code, 0)
        self.assertRegex(" ".join(result.err.split()), "libvulkan-dev .* VULKAN_SDK must point at the folder")
