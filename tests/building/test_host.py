"""Pasting into host/, a project with warnings, macros, folders and a Vulkan device of its own."""

import re
import shutil

from harness import ROOT, cache, run, succeed
from projects import CMAKE, ProjectTest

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
            "other_compilers.cmake": from_the_manual("glslc").replace("blur.comp", "guest/guest.comp")
                                                             .replace("blur", "guest"),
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
        for compiler in filter(shutil.which, ["gcc", "clang"]):
            for language in ["-xc -std=c99", "-xc++ -std=c++20"]:
                result = succeed([compiler, *language.split(), "-Wall", "-Wextra", "-pedantic",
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
