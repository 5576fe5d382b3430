"""A pasted shader is right, or its author is told why not. The shaders are in shaders/catalogue.py."""

import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, ROOT, cache, lines, run, succeed
from projects import compile_c, embed
from shaders.catalogue import ALL, OPTIONAL, PADDED, RAGGED, REFUSED, RIGHT, Shader


def facts(header):
    """All that the header says, but for the SPIR-V itself."""
    return header.read_text().partition("_spirv[] = {")[2].partition("};")[2]


class Catalogue(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.warnings = {}
        for name, shader in ALL.items():
            (cls.folder / f"{name}.comp").write_text(shader.text())
            result = embed(cls.folder / f"{name}.comp", options=shader.options)
            assert result.code == 0, result
            cls.warnings[name] = " ".join(result.err.split())
        includes = "".join(f'#include "{name}.spv.h"\n' for name in ALL)
        rows = "".join(f'{{"{name}", {name.upper()}_SHADER}},\n' for name in ALL)
        (cls.folder / "shaders.h").write_text(f"{includes}static const NamedShader SHADERS[] = {{{rows}}};\n")
        compile_c(cls.folder / "run_shader", ROOT / "tests/shaders/run_shader.c", "-DVKSQUARE_NO_MAIN",
                  f"-I{cls.folder}", f"-I{BUILD / 'include'}",
                  *"-std=c99 -Wall -Wextra -Wconversion -Wpedantic -Werror".split())

    def run_shader(self, name, *path, **options):
        shader = ALL[name]
        return run([self.folder / "run_shader", name, shader.inputs, shader.params, shader.capacity, *path],
                   **options)

    def check_right(self, name, *path, **options):
        with self.subTest(name):
            result = self.run_shader(name, *path, **options)
            expected = lines(map(ALL[name].gives, range(ALL[name].capacity)))
            self.assertTrue((result.code, result.out, result.err) == (0, expected, ""), result)

    def check_refused(self, name, **options):
        with self.subTest(name):
            result = self.run_shader(name, **options)
            self.assertEqual((result.code, result.out), (3, ""), result)
            self.assertRegex(result.err, rf"\Avksquare: .*{ALL[name].says}.*\n\Z")

    def test_right(self):
        for name in [*RIGHT, *OPTIONAL]:
            # Validation counts shared memory that is never used, though the specification does not.
            self.check_right(name, validate=name != "unused_declarations")

    def test_buffers_hold_whole_entries(self):
        for name in RAGGED:
            self.check_right(name, profile="guard")
            self.check_right(name, "staged", profile="guard")

    def test_refused(self):
        for name in REFUSED:
            self.check_refused(name)

    def test_what_the_device_lacks_is_named(self):
        for name in OPTIONAL:
            self.check_refused(name, profile="no-features")

    def test_padding_gets_a_warning(self):
        for name, shader in ALL.items():
            pattern = rf"{name}\.comp: .*{shader.warns}.*Use vec4" if shader.warns else r"\A\Z"
            self.assertRegex(self.warnings[name], pattern, name)
        self.assertEqual(sum(bool(shader.warns) for shader in PADDED.values()), 6)

    def compare_facts(self, names, make_source, **options):
        other = self.folder / "other"
        other.mkdir(exist_ok=True)
        for name in names:
            result = embed(make_source(self.folder / f"{name}.comp", other), **options)
            self.assertEqual(result.code, 0, result)
            self.assertEqual(facts(other / f"{name}.spv.h"), facts(self.folder / f"{name}.spv.h"), name)

    def test_a_module_from_glslc_gives_the_same_facts(self):
        def precompile(source, folder):
            module = folder / f"{source.stem}.spv"
            succeed(["glslc", "--target-env=vulkan1.0", source, "-o", module])  # the older kind of buffer
            return module

        self.compare_facts(["plain", "doubles", "wide_entries", "uniform_block", "shared_by_size",
                            "param_misaligned", "unused_declarations"], precompile)

    def test_another_glslang_gives_the_same_facts(self):
        other = shutil.which("glslangValidator")
        if not other or os.path.samefile(other, cache("VKSQUARE_GLSLANG")):
            self.skipTest("it takes a build with a second glslang, as in tests/stacks/current")
        self.compare_facts([name for name in ALL if not ALL[name].options],
                           lambda source, folder: Path(shutil.copy(source, folder)), glslang=other)


class Modules(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def module(self, name, text, *options):
        (self.folder / name).write_text(text)
        succeed(["glslc", *options, self.folder / name, "-o", self.folder / "k.spv"])
        return self.folder / "k.spv"

    def check_stops(self, source, message, **options):
        result = embed(source, **options)
        self.assertNotEqual(result.code, 0)
        self.assertIn(message, " ".join(result.err.split()))
        self.assertFalse((self.folder / "k.spv.h").exists())

    def test_what_nothing_could_run_stops_the_build(self):
        module = self.module("k.comp", Shader().text())
        self.check_stops(module, "has no function Main: name one with ENTRY_POINT (main)", entry_point="Main")
        whole = module.read_bytes()
        for damaged, message in [(b"", "not a SPIR-V"), (b"text" * 9, "not a SPIR-V"),
                                 (whole[:-1], "not a SPIR-V"),
                                 (whole[:-4], "cut short"), (whole[:40], "cut short"),
                                 (whole[:20] + bytes(8) + whole[20:], "damaged")]:
            module.write_bytes(damaged)
            self.check_stops(module, message)
        self.check_stops(self.module("k.frag", "#version 450\nvoid main() {}"), "not a compute shader")

    def test_the_only_entry_point_needs_no_naming(self):
        text = (ROOT / "examples/hlsl/square.hlsl").read_text()
        self.assertEqual(embed(self.module("k.hlsl", text, "-fshader-stage=comp",
                                           "-fentry-point=Main")).code, 0)
        found = facts(self.folder / "k.spv.h")
        self.assertIn("binding 0 (numbers, read-only), binding 1 (squares, written)", found)
        self.assertRegex(found, r'(?s)entry_point = "Main".*workgroup_size = 64.*push_size = 4')

    def test_large_shader_with_debug_information(self):
        table = f"const uint TABLE[99] = uint[99]({', '.join(map(str, range(99)))});"
        steps = "".join(f"x = x * {n} + a[(i + {n}) % count] + TABLE[x % 99];\n" for n in range(1000))
        shader = Shader(more=table, push="layout(push_constant) uniform P { uint count; uint last; };",
                        body=f"uint x = 0; {steps} r[i] = x + last;")
        self.assertEqual(embed(self.module("k.comp", shader.text(), "-g")).code, 0)
        found = facts(self.folder / "k.spv.h")
        self.assertEqual(re.findall(r"if \((input_count .*|params_size .*)\)", found),
                         ["input_count != 1", "params_size < 4"])
