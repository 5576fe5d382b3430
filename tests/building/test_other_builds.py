"""The manual's recipes for glslc, Make and Meson never run a stale shader."""

import os
import re
import shutil

from building.test_add_shader import PROGRAM, shader
from building.test_host import from_the_manual
from harness import ROOT, cache, run, succeed
from projects import ProjectTest, embed

KERNELS = (ROOT / "docs/kernels.md").read_text()
MAKEFILE = re.search(r"```make\n([^`]*)```", KERNELS)[1]


class OtherBuilds(ProjectTest):
    def setUp(self):
        super().setUp()
        (self.source / "vksquare").mkdir(parents=True)
        for file in ["src/main.c", "shaders/embed.cmake"]:
            shutil.copy(ROOT / file, self.source / "vksquare")
        (self.source / "heat.c").write_text(PROGRAM % ('#include "heat.spv.h"', "HEAT_SHADER"))
        (self.source / "heat.comp").write_text(shader("VALUE", '#include "value.h"'))

    def in_source(self, command, runner=succeed):
        path = f"{os.path.dirname(cache('VKSQUARE_GLSLANG'))}:{os.environ['PATH']}"
        return runner(["env", f"PATH={path}", "sh", "-c", command], cwd=self.source)

    def check(self, command, program):
        def printed():
            self.in_source(command)
            return self.in_source(program).out

        for value in [1, 2]:
            (self.source / "value.h").write_text(f"#define VALUE {value}\n")
            self.assertEqual(printed(), f"{value} ")

        (self.source / "value.h").rename(self.source / "renamed.h")
        for _ in range(2):  # the second must not take the old header for a good one
            result = self.in_source(command, run)
            self.assertNotEqual(result.code, 0)
            self.assertNotIn("No rule to make target", result.err)
        (self.source / "heat.comp").write_text(shader("VALUE + 1", '#include "renamed.h"'))
        self.assertEqual(printed(), "3 ")
        (self.source / "renamed.h").write_text("#define VALUE 3\n")
        self.assertEqual(printed(), "4 ")

    def test_make(self):
        (self.source / "Makefile").write_text(MAKEFILE)
        self.check("make", "./heat")
        self.in_source("make --question")  # nothing is left to do

        # In a rule, = and : would be Make's own syntax.
        for value, name in enumerate(["a copy", "job=1", "a:b"], 5):
            self.in_source(f"cp -a . '../{name}'")
            self.source = self.folder / name
            (self.source / "renamed.h").write_text(f"#define VALUE {value}\n")
            self.in_source("make && make --question")
            self.assertEqual(self.in_source("./heat").out, f"{value + 1} ")

    def test_make_through_a_link_with_an_include_outside(self):
        (self.source / "Makefile").write_text(MAKEFILE.replace(" -P", f" '-DOPTIONS=-I{self.folder}' -P"))
        (self.folder / "value.h").write_text("#define VALUE 1\n")
        (self.folder / "deeper").mkdir()
        (self.folder / "deeper/link").symlink_to(self.source)
        self.in_source("cd ../deeper/link && make heat.spv.h && make --question heat.spv.h")

    def test_meson(self):
        (self.source / "meson.build").write_text(re.search(r"```meson\n([^`]*)```", KERNELS)[1])
        self.in_source("meson setup build")
        self.check("ninja -C build", "build/heat")
        self.assertIn("no work to do", self.in_source("ninja -C build").out)

        by_hand = "cmake -DSOURCE=heat.comp -DHEADER=heat.spv.h -P vksquare/embed.cmake"
        self.assertEqual(self.in_source(by_hand).err, "")
        self.assertNotIn("Warning", self.in_source("touch heat.comp && ninja -C build").out)  # still the same
        (self.source / "renamed.h").write_text("#define VALUE 4\n")
        self.assertIn(f"{self.source}/heat.spv.h differs from the header that the build makes",
                      self.in_source("touch heat.c && ninja -C build").out)
        self.in_source("rm heat.spv.h && ninja -C build")
        self.assertEqual(self.in_source("build/heat").out, "5 ")

    def check_glslc(self, generator):
        (self.source / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.21)
            project(app C)
            find_package(Vulkan REQUIRED)
            include(vksquare/embed.cmake)
            add_executable(app heat.c)
            target_link_libraries(app PRIVATE Vulkan::Vulkan)
            {from_the_manual("glslc").replace("blur", "heat")}""")
        self.in_source(f"cmake -B build -G '{generator}'")
        self.check("cmake --build build", "build/app")

    def test_glslc_with_make(self):
        self.check_glslc("Unix Makefiles")

    def test_glslc_with_ninja(self):
        self.check_glslc("Ninja")

    def test_the_script_makes_the_headers_folder(self):
        header = self.folder / "not/there/square.spv.h"
        self.assertEqual(embed(ROOT / "shaders/square.comp", header).code, 0)
        self.assertIn("SQUARE_SHADER", header.read_text())
