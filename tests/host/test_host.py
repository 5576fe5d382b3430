"""The library among someone else's code: host/ has names, warnings and a Vulkan device of its own."""

import re
import shutil
import unittest
from pathlib import Path

from harness import ROOT, cache, run, succeed
from embed.project import LibraryTest, from_the_manual
from projects import CMAKE, embed

HOST = ROOT / "tests/host"
INCLUDES = [f"-I{ROOT}/src", f"-I{cache('Vulkan_INCLUDE_DIR')}"]
LIBRARY = "".join(file.read_text() for file in ROOT.glob("src/vksquare/**/*.h"))


class Host(LibraryTest):
    def test_an_installed_library_and_a_program_that_shares_its_stream(self):
        shutil.copytree(HOST, self.source)
        self.copy_library()
        self.write({"linking.cmake": from_the_manual("kernels.md", "cmake", "BUILD_INTERFACE")})
        self.configure("-GNinja")
        self.make()
        self.assertEqual(succeed([self.build / "game"]).out, "done 144 refused\n")
        succeed([CMAKE, "--install", self.build, "--prefix", self.folder / "installed"])
        exported = (self.folder / "installed/lib/cmake/engine.cmake").read_text()
        self.assertIn("Vulkan::Vulkan", exported)
        self.assertNotIn("vksquare", exported)

    def test_only_the_hosts_own_slip_gets_a_warning(self):
        self.assertEqual(embed(HOST / "square.comp", self.folder / "square.spv.h").code, 0)
        compilers = ["gcc"]
        if shutil.which("clang"):
            compilers += ["clang", "clang -fgnuc-version=0"]  # as clang-cl, which does not define __GNUC__
        for compiler in compilers:
            for language in ["-xc -std=c99", "-xc++ -std=c++20"]:
                result = succeed([*compiler.split(), *language.split(), "-Wall", "-Wextra", "-pedantic",
                                  "-DWITH_A_SLIP", *INCLUDES, f"-I{self.folder}", "-fsyntax-only",
                                  HOST / "engine.c"])
                self.assertEqual(re.findall(r"(\w+\.\w+):\d+:\d+: warning: .*\[(.*)\]", result.err),
                                 [("engine.c", "-Wmissing-field-initializers")], result)

    def test_a_dropped_result_gets_a_warning(self):
        text = """#include "vksquare/kernels.h"
            void pace(GpuStream *stream) { gpu_wait(stream); gpu_read(stream, NULL, NULL, 0); }"""
        for compiler in filter(shutil.which, ["gcc", "clang"]):
            for language in ["-xc", "-xc++"]:
                result = succeed([compiler, *INCLUDES, "-c", "-o", "/dev/null", language, "-"], stdin=text)
                self.assertEqual(re.findall(r"warning: .*\[(.*)\]", result.err), 2 * ["-Wunused-result"])

    def taken(self, includes, words):
        """The words that are a macro, a tag or any other name at file scope after those includes."""
        probe = '#line 1 "@"\n#ifdef @\n#error\n#else\nenum @ { @ };\n#endif\n'
        probes = "".join(probe.replace("@", word) for word in words)
        result = run(["gcc", *INCLUDES, "-fsyntax-only", "-xc", "-"], stdin=includes + probes)
        return set(re.findall(r"(?m)^(\w+):\d+:\d+: error", result.err))

    def names(self, header):
        """Those that the header adds at file scope."""
        words = sorted(set(re.findall(r"\b[A-Za-z_]\w*", re.sub("//.*", "", LIBRARY))))
        others = "".join(re.findall(r"#include <(?!emmintrin).*\n", LIBRARY))
        others += "#ifdef __SSE2__\n#include <emmintrin.h>\n#endif\n"
        return self.taken(f'#include "vksquare/{header}"\n', words) - self.taken(others, words)

    def test_the_reader_has_a_prefix_of_its_own(self):
        names = self.names("spirv/read.h")
        self.assertIn("vkspv_read", names)
        self.assertEqual({name for name in names if not re.match("(?i)vkspv", name)}, set())

    def test_every_name_has_a_prefix(self):
        ours = self.names("kernels.h")
        public = {name for name in ours if not re.match("(?i)vksq|vkspv", name)}
        page = (ROOT / "src/vksquare/kernels.h").read_text()
        self.assertEqual(public, set(re.findall(r"\b(?:gpu_|Gpu|GPU_)\w+", page)))
        manual = (ROOT / "docs/kernels.md").read_text()
        self.assertEqual({name for name in public if name not in manual}, set())

    @unittest.skipUnless(Path("/usr/include/volk.c").exists(), "it takes Debian's libvulkan-volk-dev")
    def test_with_volk(self):
        self.assertEqual(embed(HOST / "square.comp", self.folder / "square.spv.h").code, 0)
        succeed(["cc", HOST / "with_volk.c", f"-I{ROOT}/src", f"-I{self.folder}", "-ldl",
                 "-o", self.folder / "app"])
        for validate in [True, False]:  # with the layer in our instance too, and in the application's alone
            self.assertEqual(succeed([self.folder / "app"], validate=validate).out, "done 49\n")
