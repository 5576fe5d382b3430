"""Pasting into host/, a project with warnings, macros, folders and a Vulkan device of its own."""

import re
import shutil
import unittest
from pathlib import Path

from harness import ROOT, cache, run, succeed
from projects import CMAKE, ProjectTest, compile_c, embed

MANUAL = (ROOT / "docs/reuse.md").read_text()


def from_the_manual(word):
    return re.search(rf"```cmake\n([^`]*{word}[^`]*)```", MANUAL)[1]


class Host(ProjectTest):
    def paste(self):
        shutil.copytree(ROOT / "tests/building/host", self.source)
        shutil.copytree(ROOT / "examples/guest", self.source / "guest")
        for file, folder in [("src/main.c", "vksquare"), ("shaders/embed.cmake", "vksquare"),
                             ("src/main.c", "pasted/src"), ("shaders/square.comp", "pasted/shaders")]:
            (self.source / folder).mkdir(exist_ok=True)
            shutil.copy(ROOT / file, self.source / folder)
        lines = re.search(r"(?s)\n(# Find Vulkan.*?)# =====", (ROOT / "CMakeLists.txt").read_text())[1]
        sources = "".join(file.read_text() for file in [ROOT / "src/main.c", *self.source.glob("guest/*.c")])
        functions = set(re.findall(r"\b(vk[A-Z]\w+)\(", sources))
        for file, text in {
            "pasted/CMakeLists.txt": lines.replace("(vksquare ", "(pasted ").replace("src/main.c", "app.c"),
            "linking.cmake": from_the_manual("BUILD_INTERFACE"),
            "other_compilers.cmake": "".join(
                from_the_manual("glslc").replace("blur.comp", f"guest/{name}.comp").replace("blur", name)
                for name in ["guest", "in_place"]),
            "functions.h": "".join(f"FUNCTION({name})\n" for name in functions),
        }.items():
            (self.source / file).write_text(text)

    def check_programs(self):
        self.configure("-GNinja", f"-DVKSQUARE={ROOT}")
        self.make()
        self.assertEqual(succeed([self.build / "pasted/pasted"]).out, "121\n")
        self.assertEqual(succeed([self.build / "game"]).out, "done 144 refused\n")
        self.assertEqual(succeed([self.build / "with_volk"]).out, "every square matches the CPU\n")

    def check_export(self):
        succeed([CMAKE, "--install", self.build, "--prefix", self.folder / "installed"])
        exported = (self.folder / "installed/lib/cmake/engine.cmake").read_text()
        self.assertIn("Vulkan::Vulkan", exported)
        self.assertNotIn("vksquare", exported)

    def check_that_only_the_hosts_slip_gets_a_warning(self):
        includes = [cache("Vulkan_INCLUDE_DIR"), self.build / "third_party/include",
                    self.build / "engine-shaders"]
        compilers = ["gcc"]
        if shutil.which("clang"):
            compilers += ["clang", "clang -fgnuc-version=0"]  # as clang-cl, which does not define __GNUC__
        for compiler in compilers:
            for language in ["-xc -std=c99", "-xc++ -std=c++20"]:
                result = succeed([*compiler.split(), *language.split(), "-Wall", "-Wextra", "-pedantic",
                                  "-DWITH_A_SLIP", *(f"-I{folder}" for folder in includes), "-fsyntax-only",
                                  self.source / "engine.c"])
                self.assertEqual(re.findall(r"(\w+\.\w+):\d+:\d+: warning: .*\[(.*)\]", result.err),
                                 [("engine.c", "-Wmissing-field-initializers")], result)

    def check_with_glslc_alone(self):
        no_glslang = ["-UVKSQUARE_GLSLANG", f"-DCMAKE_FIND_ROOT_PATH={self.folder}",
                      "-DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY"]
        advice = 'see "Other compilers" in vksquare\'s docs/reuse.md'
        self.assertIn(advice, " ".join(self.configure(*no_glslang, check=False).err.split()))
        result = run(["env", "-u", "VULKAN_SDK", "PATH=", shutil.which(CMAKE), "-DSOURCE=guest/guest.comp",
                      "-DHEADER=guest.spv.h", "-P", "vksquare/embed.cmake"], cwd=self.source)
        self.assertIn(advice, " ".join(result.err.split()))
        self.assertIn("# Other compilers\n", MANUAL)
        self.configure(*no_glslang, "-DONLY_GLSLC=ON")
        self.make()
        self.assertEqual(succeed([self.build / "app"]).out, "every square matches the CPU\n")

    def test_host(self):
        self.paste()
        self.check_programs()
        self.check_export()
        self.check_that_only_the_hosts_slip_gets_a_warning()
        self.check_with_glslc_alone()


class Guest(ProjectTest):
    def run_with(self, name, changes=(), options=(), outcome=(1, "failed\n")):
        shutil.copytree(ROOT / "examples/guest", self.source, dirs_exist_ok=True)
        shutil.copytree(ROOT / "src", self.source / "vksquare", dirs_exist_ok=True)
        for file, old, new in changes:
            (self.source / file).write_text((self.source / file).read_text().replace(old, new))
        for shader in self.source.glob("*.comp"):
            self.assertEqual(embed(shader, options=options if shader.stem == name else ()).code, 0)
        compile_c(self.folder / "guest", *self.source.glob("*.c"))
        result = run([self.folder / "guest"], profile="guard")
        self.assertEqual((result.code, result.out), outcome)
        return result.err

    def test_a_buffer_that_the_shader_would_overrun_is_refused(self):
        self.assertEqual(self.run_with("in_place", [("in_place.comp", "int numbers", "ivec4 numbers")]),
                         "guest: the shader needs 4016 bytes, but the buffer has 4004\n")

    def test_a_shader_that_is_newer_than_the_instance_is_refused(self):
        for name in ["guest", "in_place"]:
            self.assertRegex(self.run_with(name, options=["--target-env", "vulkan1.2"]),
                             rf"\Avksquare: {name}.comp needs SPIR-V 1.5, .*Vulkan 1.1 takes at most 1.3\n\Z")

    def test_a_feature_that_only_the_application_knows_of(self):
        halves = [
            ("in_place.comp", "450", "450\n#extension GL_EXT_shader_explicit_arithmetic_types : require"),
            ("in_place.comp", "*= numbers[i]", "*= int(float16_t(numbers[i]))"),
            ("application.c", "= VK_API_VERSION_1_1;", "= VK_API_VERSION_1_2;"),
            ("application.c", ".queueCreateInfoCount", ".pNext = &(VkPhysicalDeviceVulkan12Features){"
             "VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .shaderFloat16 = VK_TRUE},"
             ".queueCreateInfoCount")]
        self.assertIn("in_place.comp needs Float16", self.run_with("in_place", halves))
        unchecked = [("guest.c", "const GpuConfig", "GpuConfig"),
                     ("guest.c", "= app->buffer_size;", "= app->buffer_size; config.shader.facts = NULL;")]
        self.run_with("in_place", halves + unchecked, outcome=(0, "every square matches the CPU\n"))


class Volk(ProjectTest):
    @unittest.skipUnless(Path("/usr/include/volk.c").exists(), "it takes Debian's libvulkan-volk-dev")
    def test_a_device_of_our_own_beside_the_applications(self):
        for shader in ROOT.glob("examples/guest/*.comp"):
            self.assertEqual(embed(shader, self.folder / f"{shader.stem}.spv.h").code, 0)
        succeed(["cc", ROOT / "tests/building/host/real_volk.c", f"-I{ROOT}/src", f"-I{self.folder}", "-ldl",
                 "-o", self.folder / "app"])
        for validate in [True, False]:  # with the layer in our instances too, and in the application's alone
            self.assertEqual(succeed([self.folder / "app"], validate=validate).out, "49 2401\n")
