"""The manual's recipes for Make, Meson and glslc never run a stale shader."""

from harness import run
from embed.project import LibraryTest, from_the_manual, program, shader


class OtherBuilds(LibraryTest):
    def setUp(self):
        super().setUp()
        self.copy_library()
        self.write({"heat.c": program("heat"), "heat.comp": shader("VALUE", '#include "value.h"')})

    def check(self, build, app):
        def printed(files):
            self.write(files)
            self.shell(build)
            return self.shell(app).out

        for value in [1, 2]:
            self.assertEqual(printed({"value.h": f"#define VALUE {value}\n"}), f"{value} ")
        (self.source / "value.h").rename(self.source / "renamed.h")
        for _ in range(2):  # the second must not take the old header for a good one
            self.assertNotEqual(self.shell(build, run).code, 0)
        self.assertEqual(printed({"heat.comp": shader("VALUE + 1", '#include "renamed.h"')}), "3 ")
        self.assertEqual(printed({"renamed.h": "#define VALUE 3\n"}), "4 ")

    def test_make(self):
        self.write({"Makefile": from_the_manual("kernels.md", "make", "embed.cmake")})
        self.check("make", "./heat")
        self.shell("make --question")  # nothing is left to do

    def test_meson(self):
        self.write({"meson.build": from_the_manual("kernels.md", "meson", "embed.cmake")})
        self.shell("meson setup build")
        self.check("ninja -C build", "build/heat")
        self.assertIn("no work to do", self.shell("ninja -C build").out)

        self.shell("cmake -DSOURCE=heat.comp -DHEADER=heat.spv.h -P vksquare/embed.cmake")
        self.write({"renamed.h": "#define VALUE 4\n"})
        result = self.shell("ninja -C build", run)
        self.assertNotEqual(result.code, 0)
        self.assertIn(f"{self.source}/heat.spv.h is out of date", result.out)
        self.assertEqual(self.shell("rm heat.spv.h && ninja -C build >&2 && build/heat").out, "5 ")

    def check_glslc(self, generator):
        self.create(from_the_manual("kernels.md", "cmake", "glslc").replace("blur", "heat"), ["heat"], {})
        self.shell(f"cmake -B build -G '{generator}'")
        self.assertNotIn("VKSQUARE_GLSLANG", (self.source / "build/CMakeCache.txt").read_text())
        self.check("cmake --build build", "build/app")

    def test_glslc_with_make(self):
        self.check_glslc("Unix Makefiles")

    def test_glslc_with_ninja(self):
        self.check_glslc("Ninja")
