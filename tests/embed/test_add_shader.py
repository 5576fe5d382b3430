"""vksquare_add_shader, and embed.cmake as a script."""

import shutil

from harness import ROOT, cache, run, succeed
from embed.project import LibraryTest, shader
from projects import CMAKE, compile_c, embed


class AddShader(LibraryTest):
    def setUp(self):
        super().setUp()
        self.copy_library()

    def failure(self):
        result = self.make(check=False)
        self.assertNotEqual(result.code, 0)
        return result.out + result.err

    def check_rebuilds(self, generator):
        self.create("add_subdirectory(gpu)", ["k"], {
            "gpu/CMakeLists.txt": 'vksquare_add_shader(app k.comp OPTIONS "-I../more headers")',
            "gpu/k.comp": shader("A + B", '#include "deep/a.h"'),
            "gpu/deep/a.h": '#include "b.h"\n#define A 10\n',
            "more headers/b.h": "#define B 1\n"})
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

        self.write({"gpu/deep/a.h": "#error stop\n"})
        self.assertIn(f"ERROR: {self.source}/gpu/deep/a.h:1: '#error' : stop", self.failure())

    def test_includes_and_a_parents_target_with_make(self):
        self.check_rebuilds("Unix Makefiles")

    def test_includes_and_a_parents_target_with_ninja(self):
        self.check_rebuilds("Ninja")

    def test_includes_in_a_folder_with_brackets(self):
        self.source, self.build = self.source / "a[1]b", self.folder / "c[2]d"
        self.copy_library()
        # Make cannot take a colon in any path that CMake gives it.
        for generator, header in [("Unix Makefiles", "a.h"), ("Ninja", "e:f/a.h")]:
            shutil.rmtree(self.build, ignore_errors=True)
            self.create("vksquare_add_shader(app k.comp)", ["k"],
                        {"k.comp": shader("A", f'#include "{header}"'), header: "#define A 1\n"})
            self.configure(f"-G{generator}")
            self.assertEqual(self.printed(), "1 ")
            self.assertNotIn("Compiling k", self.make().out, generator)
            self.write({header: "#define A 2\n"})
            self.assertEqual(self.printed(), "2 ", generator)

    def test_several_shaders_from_one_source(self):
        calls = """
            vksquare_add_shader(app k.comp DEFINES X=%d Y=0)
            vksquare_add_shader(app k.comp NAME other DEFINES "X=(2 * 3)" OPTIONS -DY=10 -g)"""
        self.create(calls % 1, ["k", "other"], {"k.comp": shader("X + Y")})
        self.configure()
        self.assertEqual(self.printed(), "1 16 ")
        self.create(calls % 2, ["k", "other"], {})
        self.assertEqual(self.printed(), "2 16 ")

    def test_a_header_that_hides_the_builds_stops_it(self):
        calls = """
            target_sources(app PRIVATE src/more.c)
            target_include_directories(app PRIVATE include)
            add_subdirectory(gpu)"""
        self.create(calls, ["k"], {"gpu/CMakeLists.txt": "vksquare_add_shader(app k.comp)",
                                   "gpu/k.comp": shader(1), "src/more.c": "int more;"})
        kept = [self.source / folder / "k.spv.h" for folder in ["gpu", "", "src", "include"]]
        for header in kept:
            self.assertEqual(embed(self.source / "gpu/k.comp", header).code, 0)
        self.configure("-GNinja")
        self.assertEqual(self.printed(), "1 ")  # they are the same so far
        self.write({"gpu/k.comp": shader(2)})
        for header in kept[:-1]:  # the last does no harm, as the build's own folder is searched first
            self.assertIn(f"{header} is out of date, and hides the header", self.failure())
            header.unlink()
        self.assertEqual(self.printed(), "2 ")

    def test_bad_calls(self):
        for call, message in [("b/my-k.comp", "another NAME"), ("My_K.comp", "another NAME"),
                              ("k.comp FAST", "unknown argument FAST")]:
            self.create(f"vksquare_add_shader(app my-k.comp)\nvksquare_add_shader(app {call})", [], {})
            self.assertIn(message, " ".join(self.configure("-GNinja", check=False).err.split()))

    def test_names_stay_text(self):
        names = ["my-main", "OFF", 'a "b" \\n ??/ $HOME `c` &']
        source = '-k "1" ??(.comp'
        calls = [f"vksquare_add_shader(app [[{source}]] NAME k{i} ENTRY_POINT [[{name}]])\n"
                 for i, name in enumerate(names)]
        self.create("".join(calls), [], {source: shader(1)})
        self.write({"app.c": """
            #include <stdio.h>
            #include "k0.spv.h"
            #include "k1.spv.h"
            #include "k2.spv.h"
            const struct { const uint32_t *words; size_t size; const char *entry_point, *name; } all[] = {
                K0_SHADER, K1_SHADER, K2_SHADER};
            int main(void) {
                for (int i = 0; i < 3; i++) {
                    const uint32_t *op = all[i].words + 5; // past the header
                    while ((*op & 0xFFFF) != 15) // OpEntryPoint, whose name starts at word 3
                        op += *op >> 16;
                    printf("%s|%s|%s\\n", (const char *)(op + 3), all[i].entry_point, all[i].name);
                }
            }"""})
        self.configure("-GNinja", "-DCMAKE_C_FLAGS=-trigraphs")
        self.assertEqual(self.printed().splitlines(),
                         [f"{name}|{name}|{source} (k{i})" for i, name in enumerate(names)])


class Script(LibraryTest):
    def embed(self, name, text, **options):
        self.write({name: text})
        return embed(self.source / name, **options)

    def test_it_is_silent_but_for_glslangs_warnings(self):
        result = self.embed("k.comp", shader(1))
        self.assertEqual((result.code, result.out, result.err), (0, "", ""))
        result = self.embed("k.comp", shader(1, "#extension GL_unheard_of : warn"))
        self.assertEqual(result.code, 0)
        self.assertRegex(result.err, "WARNING: .*k.comp:3: .*GL_unheard_of")

    def test_bad_input_leaves_no_header(self):
        for name, options, message in [("k.spv", [], "k.spv is not a SPIR-V module"),
                                       ("k.spv", ["-g"], "takes no DEFINES or OPTIONS"),
                                       ("k.comp", [], "glslang could not compile")]:
            self.write({"k.spv.h": "from the last build"})
            self.assertIn(message, self.embed(name, "some text...", options=options).err)
            self.assertFalse((self.source / "k.spv.h").exists())

    def test_an_hlsl_function_that_is_not_there(self):
        text = "[numthreads(1, 1, 1)] void Main() {}"
        self.assertEqual(self.embed("k.hlsl", text, entry_point="Main").code, 0)
        self.assertIn("k.hlsl has no function Other", self.embed("k.hlsl", text, entry_point="Other").err)

    def test_without_glslang_it_says_what_to_do(self):
        result = run(["env", "-u", "VULKAN_SDK", "PATH=", shutil.which(CMAKE), "-DSOURCE=k.comp",
                      "-DHEADER=k.spv.h", "-P", ROOT / "src/vksquare/embed.cmake"], cwd=self.folder)
        self.assertRegex(" ".join(result.err.split()), 'Install glslang-tools .* see "Other compilers"')


class Loaded(LibraryTest):
    def test_a_module_from_a_file(self):
        module = self.folder / "saxpy.spv"
        succeed([cache("VKSQUARE_GLSLANG"), "-V", "-o", module, ROOT / "examples/saxpy/saxpy.comp"])
        compile_c(self.folder / "load", f"-I{ROOT}/src", ROOT / "tests/embed/load.c")
        self.assertEqual(succeed([self.folder / "load", module]).out, "12 24 36\n")
