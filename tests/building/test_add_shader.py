"""vksquare_add_shader, in a project whose program prints what its shaders compute."""

import shutil

from harness import ROOT, succeed
from projects import ProjectTest, embed

BOM = "\ufeff"
PROGRAM = """
#define VKSQUARE_NO_MAIN
#include "vksquare/main.c"
%s
int main(void) {
    const GpuShader shaders[] = {%s};
    for (size_t i = 0; i < sizeof shaders / sizeof shaders[0]; i++) {
        GpuConfig config = {.shader = shaders[i], .capacity = 1};
        Gpu gpu;
        if (gpu_open(&gpu, &config) == VK_SUCCESS && gpu_run(&gpu, 1, NULL) == VK_SUCCESS)
            printf("%%d ", *(int *)gpu.output);
        gpu_close(&gpu);
    }
}
"""


def shader(value, includes=""):
    return (f"#version 450\n#extension GL_GOOGLE_include_directive : require\n{includes}\n"
            f"layout(binding = 0) buffer R {{ int r; }};\nvoid main() {{ r = {value}; }}\n")


class AddShader(ProjectTest):
    def write(self, files):
        for name, text in files.items():
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.source / name).write_text(text)

    def create(self, calls, names, files):
        (self.source / "vksquare").mkdir(parents=True, exist_ok=True)
        for file in ["src/main.c", "shaders/embed.cmake"]:
            shutil.copy(ROOT / file, self.source / "vksquare")
        self.write({**files, "app.c": PROGRAM % (
            "".join(f'#include "{name}.spv.h"\n' for name in names),
            ", ".join(f"{name.upper().replace('-', '_')}_SHADER" for name in names),
        ), "CMakeLists.txt": f"""
            cmake_minimum_required(VERSION 3.17)
            project(app C)
            find_package(Vulkan REQUIRED)
            include(vksquare/embed.cmake)
            add_executable(app app.c)
            target_link_libraries(app PRIVATE Vulkan::Vulkan)
            {calls}"""})

    def printed(self):
        self.make()
        return succeed([self.build / "app"], validate=False).out

    def check_rebuilds(self, generator):
        self.create("add_subdirectory(gpu)", ["k"], {
            "gpu/CMakeLists.txt": 'vksquare_add_shader(app k.comp OPTIONS "-I../more headers")',
            "gpu/k.comp": BOM + shader("A + B", '#include "deep/a.h"'),
            "gpu/deep/a.h": '#include "b.h"\n#define A 10\n',
            "more headers/b.h": BOM + "#define B 1\n"})
        self.configure(f"-G{generator}")
        self.assertEqual(self.printed(), "11 ")
        self.assertNotIn("Compiling k", self.make().out)
        for files, value in [
            ({"more headers/b.h": '#include "c.h"\n', "more headers/c.h": "#define B 2\n"}, "12 "),
            ({"more headers/c.h": "#define B 3\n"}, "13 "),  # which the first build did not know of
        ]:
            self.write(files)
            self.assertEqual(self.printed(), value)
        (self.source / "more headers/c.h").unlink()
        self.write({"more headers/b.h": "#define B 4\n"})
        self.assertEqual(self.printed(), "14 ")

        self.write({"gpu/deep/a.h": BOM + "#error stop\n"})
        result = self.make(check=False)
        self.assertIn(f"ERROR: {self.source}/gpu/deep/a.h:1: '#error' : stop", result.out + result.err)

    def test_includes_marks_and_a_parents_target_with_make(self):
        self.check_rebuilds("Unix Makefiles")

    def test_includes_marks_and_a_parents_target_with_ninja(self):
        self.check_rebuilds("Ninja")

    def test_several_shaders_from_one_source_and_a_ready_one(self):
        calls = """
            vksquare_add_shader(app k.comp DEFINES X=%d Y=0)
            vksquare_add_shader(app k.comp NAME other DEFINES "X=(2 * 3)" OPTIONS -DY=10 -g)
            add_custom_command(OUTPUT ready.spv DEPENDS k.comp VERBATIM
                               COMMAND glslc -DX=7 -DY=0 "${PROJECT_SOURCE_DIR}/k.comp" -o ready.spv)
            vksquare_add_shader(app "${PROJECT_BINARY_DIR}/ready.spv")"""
        self.create(calls % 1, ["k", "other", "ready"], {"k.comp": shader("X + Y")})
        self.configure()
        self.assertEqual(self.printed(), "1 16 7 ")
        self.create(calls % 2, ["k", "other", "ready"], {})
        self.assertEqual(self.printed(), "2 16 7 ")

    def test_a_header_that_hides_the_builds_is_named(self):
        self.create("target_include_directories(app PRIVATE "
                    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)\n"
                    "add_subdirectory(gpu)", ["k"],
                    {"gpu/CMakeLists.txt": "vksquare_add_shader(app k.comp)", "gpu/k.comp": shader(1)})
        kept = [self.source / "k.spv.h", self.source / "include/k.spv.h"]
        for header in kept:
            header.parent.mkdir(exist_ok=True)
            self.assertEqual(embed(self.source / "gpu/k.comp", header).code, 0)
        self.configure()
        self.assertEqual(self.make().err, "")  # they are the same so far
        self.write({"gpu/k.comp": shader(2)})
        said = self.make().err
        for header in kept:
            self.assertEqual(said.count(f"{header} differs from the header that the build makes"), 1, said)
            header.unlink()
        self.assertEqual(self.printed(), "2 ")

    def test_names_that_clash(self):
        files = {"my-k.comp": shader(1), "my_k.comp": shader(2), "b/my-k.comp": shader(3)}
        both = "vksquare_add_shader(app my-k.comp)\nvksquare_add_shader(app my_k.comp)\n"
        self.create(both + both, ["my_k"], files)
        self.configure()
        self.assertEqual(self.printed(), "2 ")

        self.create(both, ["my-k", "my_k"], {})
        self.assertIn("both define MY_K_SHADER: give one a NAME", self.make(check=False).err)
        for call, message in [("b/my-k.comp", "another NAME"), ("my-k.comp DEFINES X", "another NAME"),
                              ("k.spv DEFINES X", "takes no DEFINES"),
                              ("k.comp FAST", "unknown argument FAST")]:
            self.create(f"{both}vksquare_add_shader(app {call})", ["my_k"], {})
            self.assertIn(message, " ".join(self.configure(check=False).err.split()))
