"""A pasted shader is right, or its author is told why not. The shaders are in shaders/catalogue.py."""

import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import BUILD, ROOT, cache, lines, run, succeed
from projects import compile_c, embed
from shaders import launches
from shaders.catalogue import ALL, DOUBTFUL, NEWER, OPTIONAL, PADDED, RAGGED, REFUSED, RIGHT, Shader


def facts(header):
    """All that the header says, but for the SPIR-V itself and what depends on the name of its file."""
    text = header.read_text().partition("_spirv[] = {")[2].partition("};")[2]
    return re.sub(r'\.name = .*|\. In HLSL[^"]*', "", text)


def build_runner(name, folder, shaders):
    """`shaders` gives the name of each one's header."""
    includes = "".join(f'#include "{header}.spv.h"\n' for header in dict.fromkeys(shaders.values()))
    rows = "".join(f'{{"{shader}", {header.upper()}_SHADER}},\n' for shader, header in shaders.items())
    (folder / "shaders.h").write_text(f"{includes}static const NamedShader SHADERS[] = {{{rows}}};\n")
    compile_c(folder / name, ROOT / f"tests/shaders/{name}.c", "-DVKSQUARE_NO_MAIN", f"-I{folder}",
              f"-I{BUILD / 'include'}", *"-std=c99 -Wall -Wextra -Wconversion -Wpedantic -Werror".split())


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
        build_runner("run_shader", cls.folder, {name: name for name in ALL})

    def run_shader(self, name, *path, **options):
        shader = ALL[name]
        return run([self.folder / "run_shader", name, shader.inputs, shader.params, shader.capacity, *path],
                   **options)

    def check_right(self, name, *path, **options):
        with self.subTest(name):
            result = self.run_shader(name, *path, **options)
            expected = lines(map(ALL[name].gives, range(ALL[name].capacity)))
            self.assertTrue((result.code, result.out) == (0, expected), result)
            warning = rf"vksquare: {name}\.comp: warning: .*{ALL[name].says}.*\n" if name in DOUBTFUL else ""
            self.assertRegex(result.err, rf"\A{warning}\Z")

    def check_refused(self, name, **options):
        with self.subTest(name):
            result = self.run_shader(name, **options)
            self.assertEqual((result.code, result.out), (3, ""), result)
            self.assertRegex(result.err, rf"\Avksquare: .*{ALL[name].says}.*\n\Z")
            self.assertIn(f"{name}.comp", result.err)

    def test_right(self):
        for name in [*RIGHT, *OPTIONAL, *DOUBTFUL, *NEWER]:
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

    def test_each_version_of_vulkan_takes_its_spirv(self):
        self.check_right("spirv_1_5", profile="vulkan=1.2")
        for name, vulkan, most in [("spirv_1_4", 1.1, 1.3), ("spirv_1_6", 1.2, 1.5)]:
            self.check_refused(name, profile=f"vulkan={vulkan}")
            self.assertIn(f"the device's Vulkan {vulkan} takes at most {most}",
                          self.run_shader(name, profile=f"vulkan={vulkan}").err)

    def test_padding_gets_a_warning(self):
        for name, shader in ALL.items():
            pattern = rf"{name}\.comp: .*{shader.warns}.*Use vec4" if shader.warns else r"\A\Z"
            self.assertRegex(self.warnings[name], pattern, name)
        self.assertEqual(sum(bool(shader.warns) for shader in PADDED.values()), 9)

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


class Launches(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        first_with_text = {}
        cls.headers = {name: first_with_text.setdefault(launch.text(), name)
                       for name, launch in launches.ALL.items()}
        for name in first_with_text.values():
            launch = launches.ALL[name]
            source = cls.folder / f"{name}.{launch.suffix}"
            source.write_text(launch.text())
            if launch.suffix == "spvasm":
                succeed(["spirv-as", "--target-env", "vulkan1.0", source, "-o", source.with_suffix(".spv")])
                source = source.with_suffix(".spv")
                succeed(["spirv-val", "--target-env", "vulkan1.1", source])
            result = embed(source, options=launch.options, entry_point=launch.entry_point)
            assert result.code == 0 and "WARNING" not in result.err, result
        build_runner("run_kernel", cls.folder, cls.headers)

    def launch(self, name, **options):
        return run([self.folder / "run_kernel", name, *launches.ALL[name].arguments.split()], **options)

    def test_each(self):
        lacking = []
        for name, launch in launches.ALL.items():
            with self.subTest(name):
                result = self.launch(name)
                if launch.needs and re.search(f"needs ({launch.needs}), which the device lacks", result.err):
                    lacking.append(name)
                    continue
                self.assertEqual((result.code, result.out),
                                 (3, "") if launch.gives is None else (0, lines(launch.gives)), result)
                said = rf"vksquare: (?=.*{self.headers[name]}\.).*{launch.says}.*\n" if launch.says else ""
                self.assertRegex(result.err, rf"\A{said}\Z")
        print("This device lacks what these need:", lacking)
        self.assertLessEqual(set(lacking), {"float_maximum", "double_add"})

    def test_what_the_device_lacks_is_named(self):
        for name, launch in launches.ALL.items():
            if launch.needs:
                result = self.launch(name, profile="no-features")
                self.assertEqual((result.code, result.out), (3, ""), result)
                self.assertRegex(result.err, f"needs ({launch.needs}), which the device lacks")

    def test_each_kind_of_float_atomic_is_asked_for_alone(self):
        for name in ["add_in_buffer", "add_in_shared", "float_maximum", "float_exchange"]:
            self.assertIn(f'_features[] = {{"{launches.ALL[name].needs}", NULL}}',
                          facts(self.folder / f"{name}.spv.h"))
        self.assertIn('{"shaderSharedFloat32AtomicAdd", "shaderBufferFloat32AtomicAdd", NULL}',
                      facts(self.folder / "add_in_both.spv.h"))

    def test_a_pointer_that_cannot_be_followed_counts_as_read_and_written(self):
        self.assertEqual(re.findall(r"BUFFER, true, (.*)}", facts(self.folder / "opencl.spv.h")),
                         ["true, true", "true, true", "false, true"])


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

    def test_a_compiler_that_crashes(self):
        (self.folder / "k.comp").write_text(Shader().text())
        (self.folder / "glslang").write_text("#!/bin/sh\nkill -SEGV $$\n")
        (self.folder / "glslang").chmod(0o755)
        result = embed(self.folder / "k.comp", glslang=self.folder / "glslang")
        self.assertRegex(result.err, r"(?s)\ACMake Error.*with:\s+Segmentation\s+fault")

    def test_glslangs_warnings_are_passed_on(self):
        hlsl = (ROOT / "examples/hlsl/square.hlsl").read_text()
        unknown = "\ufeff#version 450\n#extension GL_EXT_a : enable\n#extension GL_EXT_b : enable\n"
        for name, text, warnings in [
            ("k.hlsl", hlsl, []),
            ("k.hlsl", hlsl.replace("numthreads", "numthread"), ["'numthread' : unrecognized attribute"]),
            ("k.comp", unknown + "void main() {}", ["supported: GL_EXT_a", "supported: GL_EXT_b"]),
        ]:
            source = self.folder / name
            source.write_text(text)
            result = embed(source, entry_point="Main")
            whole = "".join(rf" +WARNING: {source}:\d+: .*{warning} *\n" for warning in warnings)
            self.assertEqual(result.code, 0, result)
            self.assertRegex(result.err, rf"\ACMake Warning.*\n.*\n{whole}Call" if warnings else r"\A\Z")

    def test_a_length_that_cannot_be_followed_is_told(self):
        length = ("%other_size = OpSpecConstantOp %uint3 CompositeInsert %tile_length %size 0\n"
                  "%length = OpSpecConstantOp %uint CompositeExtract %other_size 0\n"
                  "%Tile = OpTypeArray %uint %length")
        source = self.folder / "k.spvasm"
        source.write_text(launches.OPENCL.replace("%Tile = OpTypeArray %uint %tile_length", length))
        succeed(["spirv-as", "--target-env", "vulkan1.0", source, "-o", self.folder / "k.spv"])
        for entry_point, count in [("scale", 1), ("clear", 0)]:  # which does not use the array
            result = embed(self.folder / "k.spv", entry_point=entry_point)
            told = " ".join(result.err.split()).count("a formula that the build cannot follow")
            self.assertEqual((result.code, told), (0, count), result)

    def test_the_only_entry_point_needs_no_naming(self):
        text = (ROOT / "examples/hlsl/square.hlsl").read_text()
        self.assertEqual(embed(self.module("k.hlsl", text, "-fshader-stage=comp",
                                           "-fentry-point=Main")).code, 0)
        found = facts(self.folder / "k.spv.h")
        self.assertIn("binding 0 (numbers, read-only), binding 1 (squares, written)", found)
        self.assertRegex(found, r'(?s)entry_point = "Main".*workgroup_size = 64')

    def test_large_shader_with_debug_information(self):
        table = f"const uint TABLE[99] = uint[99]({', '.join(map(str, range(99)))});"
        steps = "".join(f"x = x * {n} + a[(i + {n}) % count] + TABLE[x % 99];\n" for n in range(1000))
        shader = Shader(more=table, push="layout(push_constant) uniform P { uint count; uint last; };",
                        body=f"uint x = 0; {steps} r[i] = x + last;")
        self.assertEqual(embed(self.module("k.comp", shader.text(), "-g")).code, 0)
        found = facts(self.folder / "k.spv.h")
        self.assertRegex(found, r"(?s) 0, 8, 8, 0, NULL};.*input_count = 1,")  # the sizes of the push block

    def test_the_header_grows_no_faster_than_the_module(self):
        def header_size(depth):
            constants = "".join(f"const uint k{n + 1} = k{n} ^ (k{n} >> 3);" for n in range(4 * depth))
            structs = "".join(f"struct S{n + 1} {{ S{n} a; uint between[N]; S{n} b; }};"
                              for n in range(depth))
            shader = Shader(more=f"layout(constant_id = 1) const uint N = 1; const uint k0 = N + 0;"
                                 f"{constants} struct S0 {{ uint x[k{4 * depth}]; }};"
                                 f"{structs} shared S{depth} s;",
                            first="s.between[0] = 1;")
            (self.folder / "k.comp").write_text(shader.text())
            self.assertEqual(embed(self.folder / "k.comp").code, 0)
            return len(facts(self.folder / "k.spv.h"))

        self.assertLess(header_size(12), 2 * header_size(6))

    def test_a_name_stays_text(self):
        source = self.folder / 'a"b??!.comp'
        source.write_text(Shader().text())
        self.assertEqual(embed(source, self.folder / "k.spv.h").code, 0)
        self.assertIn(r'.name = "a\"b\?\?!.comp (k)"', (self.folder / "k.spv.h").read_text())
