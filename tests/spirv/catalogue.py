"""Shaders as people write them, each with a launch and what must come of it.

Beside each refusal stands its nearest right neighbour, which must run. Word i of every array starts as i.
To compile them all: python3 -m spirv.catalogue GLSLANG FOLDER
"""

import sys
from dataclasses import replace
from pathlib import Path

from spirv.case import Case, Source, block, buffer, compile_all, constant, floats, glsl, push, size

OUT = buffer(0, "o")
PAIR = buffer(0, "a") + buffer(1, "o")
OPEN = size("local_size_x_id = 0")
N = constant(1, "uint N = 2")
TYPES = "EXT_shader_explicit_arithmetic_types"
SCALAR = "EXT_scalar_block_layout"
OFF = "which vksquare does not switch on"
OPENCL = Source((Path(__file__).parent / "opencl.spvasm").read_text(), "spvasm", "vulkan1.0")


def hlsl(declarations, body, threads=1, **more):
    name = more.get("entry_point", "main")
    return Source(f"{declarations} [numthreads({threads}, 1, 1)] void {name}(uint3 id : SV_DispatchThreadID) "
                  f"{{ {body} }}", "hlsl", **more)


def opencl_with(edits):
    text = OPENCL.text
    for old, new in edits.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return replace(OPENCL, text=text)


PLAIN = glsl(OPEN + PAIR + push("uint count;"), "if (i < count) o[i] = 3 * a[i];")
TRIPLE = ("200 a800 a800 p200", range(0, 600, 3))
NINE = glsl(OUT, "o[0] = 9;")
SCALE = ("8 escale a32 a4 a32 c0=4 c3=4 p8 p1 p1 p0 p0 p0 p0 p0 p10", [38, 8, 18, 8, 78, 8, 58, 8])
LONG_STEPS = "".join(f"x += a[{n % 2}] * TABLE[(x + {n}) % 3];" for n in range(300))

MODULES = {
    "plain": Case(PLAIN, *TRIPLE, uses="rw"),
    **{target: Case(replace(PLAIN, target=target), *TRIPLE, uses="rw")
       for target in ["vulkan1.0", "spirv1.4", "vulkan1.2", "vulkan1.3"]},
    "optimised": Case(replace(PLAIN, compiler="glslc -O"), *TRIPLE, uses="rw"),
    "debug_information": Case(
        glsl(PAIR + "const uint TABLE[3] = uint[3](2, 2, 2);", f"uint x = 0; {LONG_STEPS} o[0] = x;",
             compiler="glslc -g"), "1 a8 a4", [300], uses="rw"),
    "opencl": Case(OPENCL, *SCALE, needs="VariablePointers", uses="www"),  # a chosen pointer may be written
    "second_kernel": Case(OPENCL, "1 eclear a4 a8", [0, 1], needs="VariablePointers", uses="ww-"),
    "no_kernel_chosen": Case(OPENCL, "1 a4", "no entry point main.*one of these: scale, clear$"),
    "misspelt_entry_point": Case(NINE, "1 eMain a4", "no entry point Main.*ENTRY_POINT.*these: main$"),
    "only_entry_point": Case(hlsl("RWStructuredBuffer<int> o;", "o[0] = 9;", entry_point="Fill"),
                             "1 a4", [9]),
    "odd_entry_point": Case(opencl_with({'"clear"': '"my-main.é"'}), "1 emy-main.é a4 a4", [0],
                            needs="VariablePointers"),
    "fragment_shader": Case(Source("void main() {}", "frag", compiler="glslc"), "1", "no compute shader"),
    "module_for_opencl": Case(
        Source('OpCapability Addresses OpCapability Kernel OpMemoryModel Physical64 OpenCL '
               'OpEntryPoint Kernel %f "f" %void = OpTypeVoid %type = OpTypeFunction %void '
               '%f = OpFunction %void None %type %top = OpLabel OpReturn OpFunctionEnd', "spvasm"),
        "1", "no compute shader for Vulkan. For OpenCL C, use clspv"),
    "decoration_group": Case(
        opencl_with({"OpDecorate %words ArrayStride 4":
                     "OpDecorate %g ArrayStride 4 %g = OpDecorationGroup OpGroupDecorate %g %words"}),
        SCALE[0], "needs decoration groups: run spirv-opt --flatten-decorations"),
}

VIEWS = glsl(buffer(0, "a") + buffer(0, "v", "uvec4") + buffer(1, "o"), "o[0] = v[1].w + a[a.length() - 1];")
PASTED = glsl(buffer(0, "x") + buffer(0, "y") + buffer(2, "o"), "o[0] = x[1] + y[2];")
GAP = glsl(buffer(0, "a") + buffer(2, "o"), "o[0] = a[1];")
UNUSED = glsl(f"{OUT} {buffer(1, 'extra')} layout(set = 1, binding = 0) uniform Far {{ uint setting; }};"
              "layout(binding = 7, r32f) uniform image1D picture; void never() { extra[0] = setting; }"
              + push("uint gain;"), "o[0] = 9;")
LISTED = glsl(buffer(0, "spare") + block(1, "vec4 table[64];", "uniform") + buffer(2, "o") + buffer(3, "last")
              + push("uint gains[32];"), "o[0] = 9;", target="vulkan1.2")
REGISTERS = "StructuredBuffer<int> a : register(t0); RWStructuredBuffer<int> o : register(u{});"
MIXED = glsl(block(0, "uint x;", "uniform") + block(1, "uint y;", "uniform") + buffer(2, "a") +
             buffer(3, "o"), "o[0] = x + y + a[1];")
APPEND = "StructuredBuffer<uint> numbers : register(t{}); AppendStructuredBuffer<uint> tens : register(u2);"
STRIPPED = {"compiler": "glslc -O -fshader-stage=comp"}
COUNTER = "a counter, such as the hidden one of an HLSL buffer, shares binding 0.*InterlockedAdd"
HEADER_VIEW = glsl(block(0, "uint count;") + "layout(binding = 0) buffer L { uint skipped; uint list[]; };",
                   "list[atomicAdd(count, 1)] = 7;", compiler="glslc -O")
NO_BUFFER = "needs an image, a sampler or a texel buffer, {}.*buffer block.* in HLSL one StructuredBuffer"
SPARE = "has an array for binding {}, which the shader lacks"

BINDINGS = {
    "in_a_function": Case(glsl(PAIR + "void put() { o[0] = a[1]; } void f() { put(); }", "f();"),
                          "1 a8 a4", [1], uses="rw"),
    "atomic": Case(glsl(PAIR, "atomicExchange(o[0], a[1]);"), "1 a8 a4", [1], uses="rw"),
    "written_by_modf": Case(glsl(buffer(0, "o", "float"), "modf(2.5, o[0]);"), "1 a4", floats(2), uses="w"),
    "written_though_read_only": Case(hlsl("StructuredBuffer<int> o;", "InterlockedAdd(o[0], 5);"),
                                     "1 a4", [5], uses="w"),
    "no_buffers": Case(glsl("", ""), "1", []),
    "spare_array": Case(NINE, "1 a4 a4", SPARE.format(1) + ".*pass NULL"),
    "spare_null": Case(NINE, "1 a4 -", [9]),
    "array_for_a_gap": Case(GAP, "1 a8 a4 a4", [1], uses="r-w"),
    "array_for_an_unused_binding": Case(UNUSED, "1 a4 a8", [0, 1], uses="w-------"),
    "unused_declarations": Case(UNUSED, "1 a4", [9]),
    "number_pasted": Case(PASTED, "1 a12 a12 a4", SPARE.format(1) + ".*share a number"),
    "number_shared_on_purpose": Case(PASTED, "1 a12 - a4", [3], uses="r-w"),
    "view_of_the_output": Case(glsl(OUT + buffer(0, "v", "int"), "o[0] = v[1];"), "1 a8", [1, 1], uses="w"),
    "either_view": Case(VIEWS, "1 a40 a4", [16]),
    "neither_view": Case(VIEWS, "1 a42 a4", "binding 0 has 42 bytes, but the shader's entries take 4 bytes"),
    "registers_t0_u0": Case(hlsl(REGISTERS.format(0), "o[0] = a[1];"), "1 a8 a4", "t0 and u0"),
    "registers_t0_u1": Case(hlsl(REGISTERS.format(1), "o[0] = a[1];"), "1 a8 a4", [1]),
    "append_counter": Case(hlsl("AppendStructuredBuffer<int> o;", "o.Append(7);"), "1 a4",
                           COUNTER),
    "append_counter_with_no_name": Case(
        hlsl(APPEND.format(0), "tens.Append(10 * numbers[id.x]);", **STRIPPED), "4 a16 - a16", COUNTER),
    "append_counter_alone_at_0": Case(hlsl(APPEND.format(1), "tens.Append(10 * numbers[1]);", **STRIPPED),
                                      "1 a4 a8 a4", [10], uses="wrw"),
    "named_view_of_one_integer": Case(glsl(block(0, "uint count;") + OUT, "o[atomicAdd(count, 1) + 1] = 7;"),
                                      "1 a8", [1, 7]),
    "nameless_view_of_one_integer": Case(glsl(block(0, "uint first;") + OUT, "first = o[1];",
                                              compiler="glslc -O"), "1 a8", [1, 1]),
    "nameless_view_of_a_header": Case(HEADER_VIEW, "2 w0 a12", [2, 7, 7]),
    "two_counters_with_no_names": Case(
        hlsl("AppendStructuredBuffer<int> a : register(u1), o : register(u2);", "a.Append(7); o.Append(8);",
             **STRIPPED), "1 a4 a4 a4", COUNTER),
    "counter_on_a_fixed_block": Case(hlsl("tbuffer T : register(t0) { int k; };"
                                          "AppendStructuredBuffer<int> o : register(u1);", "o.Append(k);"),
                                     "1 a4 a4", COUNTER),
    "counter_before_its_buffer": Case(hlsl("RWStructuredBuffer<int> o;", "int n = o.IncrementCounter();"
                                           "o[n] = 7;"), "1 a4", COUNTER),
    "uniform_and_storage": Case(glsl(block(0, "uint x;", "uniform") + OUT, "o[0] = x;"), "1 a4",
                                "needs binding 0 as both a uniform block and a buffer"),
    "set_one": Case(glsl(buffer(0, "o", layout="set = 1"), "o[0] = 9;"), "1 a4",
                    "needs descriptor set 1, for O at binding 0: only set 0"),
    "set_one_with_no_name": Case(glsl(buffer(3, "o", layout="set = 1"), "o[0] = 9;", compiler="glslc -O"),
                                 "1 a4", "needs descriptor set 1, for a nameless variable at binding 3:"),
    "binding_1023": Case(glsl(OUT + buffer(1023, "far"), "o[0] = 9;", target="vulkan1.2"), "1 a4", [9]),
    "binding_1024": Case(glsl(buffer(1024, "o"), "o[0] = 9;"), "1 a4", "needs a binding below 1024 for O"),
    "texture": Case(glsl("layout(binding = 1) uniform usampler2D t;" + OUT +
                         "uint get(usampler2D s) { return texelFetch(s, ivec2(0), 0).x; }", "o[0] = get(t);"),
                    "1 a4", NO_BUFFER.format("t at binding 1")),
    "typed_buffer": Case(hlsl("RWBuffer<int> o : register(u0);", "o[0] = 9;"), "1 a4", NO_BUFFER.format("o")),
    "texel_buffer": Case(glsl("layout(binding = 0, r32ui) uniform uimageBuffer o;",
                              "imageStore(o, 0, uvec4(9));"), "1 a4", NO_BUFFER.format("o")),
    "array_of_buffers": Case(glsl("layout(binding = 0) buffer A { uint a[]; } many[2];", "many[1].a[0] = 1;"),
                             "1 a4", "needs an array of buffers, many at binding 0"),
    "unused_array_of_buffers": Case(
        glsl(OUT + "layout(binding = 1) uniform A { uint a; } many[2];", "o[0] = 9;"), "1 a4", [9]),

    # From SPIR-V 1.4, what the entry point lists is in the layout, and so counts against the limits.
    "listed_get_nothing": Case(LISTED, "1 - - a4", [9], uses="--w-"),
    "listed_get_something": Case(LISTED, "1 a4 a4 a4 p1", [9]),
    "listed_are_counted": Case(LISTED, "1 - - a4 lStorage=2", "DescriptorStorageBuffers is 2, but 3"),
    "listed_are_counted_too": Case(LISTED, "1 - - a4 lUniform=0", "DescriptorUniformBuffers is 0, but 1"),
    "listed_long_push_block": Case(glsl(OUT + push("uint k[9000];"), "o[0] = 9;", target="vulkan1.2"), "1 a4",
                                   r"maxPushConstantsSize is \d+, but 36000"),
    "listed_in_set_one": Case(replace(UNUSED, target="vulkan1.2"), "1 a4",
                              "needs Far at binding 0, which cannot be bound.*SPIR-V 1.4.*delete it"),
    "at_the_limits": Case(MIXED, "1 a4 a4 a8 a4 lSetStorage=2 lSetUniform=2 lResources=4", [1], uses="rrrw"),
    **{f"over_{limit}": Case(MIXED, f"1 a4 a4 a8 a4 l{limit}=1", f"{limit} is 1, but {count} is needed")
       for limit, count in [("maxDescriptorSetStorageBuffers", 2), ("maxDescriptorSetUniformBuffers", 2),
                            ("maxPerStageResources", 4)]},
}


def entries(declaration, entry, layout="std430"):
    """Counts them. It copies one too: validation sees a false hazard in a buffer that is only measured."""
    return glsl(declaration + buffer(0, "a", entry, layout) + buffer(1, "o"),
                "o[0] = a.length(); a[0] = a[1];", SCALAR)


VEC3 = entries("", "vec3")
RAGGED = "binding 0 has {} bytes, but the shader's entries take {} bytes each, from byte {} on.*whole number"
PADDED = RAGGED + " of them, with the padding"
HEADED = glsl(block(0, "uint n; vec3 a[];"), "n = a.length();")
LAMPS = glsl(size("local_size_x = 128") + buffer(0, "lamps", "vec3") + buffer(1, "o"),
             "float light = 0; for (int k = 0; k < lamps.length(); k++) light += lamps[k].z;"
             "o[i] = uint(light);")
SHORTS = glsl(OUT + push("uint16_t a, b, c;"), "o[0] = uint(a) + uint(b) + uint(c);", TYPES)

SIZES = {
    "packed_vec3": Case(VEC3, "5 a60 a4", PADDED.format(60, 16, 0)),
    # 768 padded entries take the bytes of 1,024 packed ones.
    **{f"{count}_padded_lamps": Case(LAMPS, f"1024 w{floats(1)[0]} a{16 * count} a4096", [count] * 1024)
       for count in [767, 768, 769]},
    "padded_vec3": Case(VEC3, "4 a64 a4", [4]),
    "packed_after_a_head": Case(HEADED, "5 a76", PADDED.format(76, 16, 16)),
    "padded_after_a_head": Case(HEADED, "1 a32", [1, *range(1, 8)]),
    "packed_std140": Case(entries("", "uint", "std140"), "9 a36 a4", PADDED.format(36, 16, 0)),
    "packed_mat3": Case(entries("", "mat3"), "3 a108 a4", PADDED.format(108, 48, 0)),
    "packed_members": Case(entries("struct S { vec3 p, v; };", "S"), "3 a72 a4", PADDED.format(72, 32, 0)),
    "filled_vec3": Case(entries("struct S { vec3 p; float m; };", "S"), "4 a48 a4", [3]),
    "row_major_entries": Case(entries("", "mat2x3", "row_major"), "2 a48 a4", [2]),
    "part_of_an_entry": Case(entries("struct S { uint v[5]; };", "S"), "1 a36 a4",
                             RAGGED.format(36, 20, 0) + " of them$"),
    "part_of_a_word": Case(NINE, "1 a5", RAGGED.format(5, 4, 0) + " of them$"),
    "packed_uniform_array": Case(glsl(block(0, "uint a[4];", "uniform") + buffer(1, "o"), "o[0] = a[1];"),
                                 "1 a16 a4", "binding 0 has 16 bytes, but its block takes 52"),
    "packed_uniform_mat3": Case(glsl(block(0, "mat3 m;", "uniform") + buffer(1, "o"), "o[0] = uint(m[1].y);"),
                                "1 a36 a4", "has 36 bytes, but its block takes 44"),
    "members_out_of_order": Case(
        glsl(block(0, "layout(offset = 32) uint x[2]; layout(offset = 0) uint y;"), "y = x[1];"),
        "1 a36", "its block takes 40"),
    "pushed_matrices": Case(glsl(buffer(0, "o", "float") + push("mat2x3 m[2];"), "o[0] = m[1][1].z;"),
                            f"1 a4 {'p0 ' * 14} p{floats(2)[0]}", floats(2)),
    "push_misaligned": Case(glsl(OUT + push("uint count; uvec2 line;"), "o[0] = line.x;"), "1 a4 p1 p2 p3",
                            "the push struct has 12 bytes, but the shader's has 16"),
    "three_shorts": Case(SHORTS, f"1 a4 p{2 << 16 | 1} p3 b6", [6], "StoragePushConstant16"),
    "three_shorts_cut": Case(SHORTS, "1 a4 p1 p3 b5", "has 5 bytes, but the shader's has 6$"),
    "one_byte": Case(glsl(OUT + push("uint8_t a;"), "o[0] = uint(a);", TYPES), "1 a4 p7 b1", [7],
                     "StoragePushConstant8"),
    "push_to_spare": Case(PLAIN, TRIPLE[0] + " p1 p2", TRIPLE[1]),
}


def tile(declarations, length, extensions="", **more):
    return glsl(f"{declarations} {OUT} shared uint t[{length}];",
                "t[0] = t.length(); barrier(); o[0] = t[0];", extensions, **more)


def passed(length="N", entry="uint", **more):
    """A function gets a struct from a buffer, and counts its entries that are not 0."""
    return glsl(f"{N} {constant(2, 'uint M = 1')} struct F {{ {entry} w[{length}]; }};"
                f"{block(0, 'F f;')} {buffer(1, 'o')} uint count(F g) {{ uint t = 0;"
                "for (int k = 0; k < g.w.length(); k++) t += uint(bool(g.w[k])); return t; }",
                "o[0] = count(f);", **more)


def given(kind, default="1"):
    return glsl(constant(1, f"{kind} K = {kind}({default})") + block(0, f"{kind} k;"), "k = K;", TYPES)


TAPS = glsl(N + OUT + push("uint first; uint taps[N];"), "for (uint k = 0; k < N; k++) o[k] = taps[k];")
LAST = glsl(N + block(0, "uint head; uint a[N];"), "head = a[N - 1];")
MEMBER = glsl(N + block(0, "uint a[N]; uint after;"), "a[0] = after;")
NESTED = glsl(N + "struct S { uint a[N]; };" + buffer(0, "e", "S"), "e[0].a[0] = e[1].a[1];")
QUARTER = tile(constant(1, "int T = 32"), "T / 4")
SELECTED = tile(constant(2, "bool WIDE = true") + constant(3, "uint W = 100000") +
                "const uvec2 SIZE = WIDE ? uvec2(W, 1) : uvec2(50000, 1);", "SIZE.x", target="vulkan1.2")
FORMULA = ("%other_size = OpSpecConstantOp %uint3 CompositeInsert %tile_length %size 0 "
           "%length = OpSpecConstantOp %uint CompositeExtract %other_size 0 "
           "%Tile = OpTypeArray %uint %length")
UNKNOWN = opencl_with({"%Tile = OpTypeArray %uint %tile_length": FORMULA})
FLAGS = glsl(N + block(0, "bool flags[N];") + buffer(1, "o") + "uint count(bool g[N]) { uint t = 0;"
             "for (uint k = 0; k < N; k++) t += uint(g[k]); return t; }", "o[0] = count(flags);")
GROWS = "an array whose length comes from constant 1 grows into the next"
EMPTY = "an array whose length comes from constant 1 has a length of 0, or less"
COPIED = "length comes from constant . is copied as if that length were {}. Index it in place"
SHARED = r"maxComputeSharedMemorySize is \d+, but {} is needed"

LENGTHS = {
    "taps": Case(TAPS, "1 a8 p4 p10 p20", [10, 20]),
    "more_taps": Case(TAPS, "1 a16 c1=4 p6 p1 p2 p3 p4", [1, 2, 3, 4]),
    "taps_cut_short": Case(TAPS, "1 a24 c1=6 p6 p1 p2 p3 p4", "has 20 bytes, but the shader's has 28"),
    "too_many_taps": Case(TAPS, "1 a4 c1=9000", r"maxPushConstantsSize is \d+, but 36004"),
    "last_grown": Case(LAST, "1 a20 c1=4", [4, 1, 2, 3, 4]),
    "last_shrunk": Case(LAST, "1 a8 c1=1", [1, 1]),
    "last_too_small": Case(LAST, "1 a16 c1=8", "binding 0 has 16 bytes, but its block takes 36"),
    "last_worked_out": Case(glsl(N + block(0, "uint head; uint a[3 * N + 1];"), "head = 1;"), "1 a28",
                            "its block takes 32"),
    "member": Case(MEMBER, "1 a12", [2, 1, 2]),
    "member_shrunk": Case(MEMBER, "1 a12 c1=1", [2, 1, 2]),
    "member_grown": Case(MEMBER, "1 a20 c1=3", f"{GROWS} member of struct Block0.*its largest value"),
    "nested": Case(NESTED, "1 a16", [3, 1, 2, 3]),
    "nested_grown": Case(NESTED, "1 a24 c1=3", f"{GROWS} entry"),
    "matrices_grown": Case(glsl(N + block(0, "layout(row_major) mat2x3 m[N];") + buffer(1, "o"),
                                "o[0] = floatBitsToUint(m[N - 1][1].z);"), "1 a72 a4 c1=3", [17]),
    "quarter": Case(QUARTER, "1 a4 c1=7", [1]),
    "length_zero": Case(QUARTER, "1 a4 c1=2", EMPTY),
    "length_negative": Case(QUARTER, "1 a4 c1=-8", EMPTY),
    "length_wrapped": Case(tile(N, "N - 3"), "1 a4", EMPTY),
    "narrow_length": Case(tile(constant(1, "int16_t T = 32s"), "int(T) + 1", TYPES), "1 a4 c1=-1", EMPTY,
                          needs="Int16"),
    "selected": Case(SELECTED, "1 a4 c2=0", SHARED.format(200000)),
    "selected_wide": Case(SELECTED, "1 a4", SHARED.format(400000)),
    "chain_of_constants": Case(tile(constant(1, "uint k0 = 3") + "".join(
        f"const uint k{n + 1} = k{n} | k{n} & {n};" for n in range(60)), "k60"), "1 a4 c1=5", [5]),
    "unknown_length": Case(UNKNOWN, SCALE[0], "a length in .* cannot be worked out", "VariablePointers"),
    "unknown_length_of_another_kernel": Case(UNKNOWN, "1 eclear a4 a4", [0], "VariablePointers"),

    "copied_at_its_default": Case(passed(), "1 a8 a4 c1=2", [1]),
    "copied_when_longer": Case(passed(), "1 a32 a4 c1=8", COPIED.format(2) + ".*--target-env vulkan1.2"),
    "copied_when_shorter": Case(passed(), "1 a8 a4 c1=1", COPIED.format(2)),
    "copied_and_optimised": Case(passed(compiler="glslc -O"), "1 a32 a4 c1=8", COPIED.format(2)),
    "copied_by_a_formula": Case(passed("N * M"), "1 a8 a4", COPIED.format(1)),
    "copied_whole": Case(passed(target="vulkan1.2"), "1 a32 a4 c1=8", [7]),
    "copied_bools": Case(passed(entry="bool", target="vulkan1.2"), "1 a32 a4 c1=8",
                         COPIED.format(2) + ", and do not pass it to a function$"),
    "copied_back": Case(glsl(N + block(0, "uint w[N];") + "void fill(out uint g[N]) {"
                             "for (uint k = 0; k < N; k++) g[k] = 7; }", "fill(w);"),
                        "1 a12 c1=3", COPIED.format(2)),
    "copied_back_bools": Case(glsl(N + block(0, "bvec2 w[N];") + "void fill(out bvec2 g[N]) {"
                                   "for (uint k = 0; k < N; k++) g[k] = bvec2(true); }", "fill(w);",
                                   target="vulkan1.2"), "1 a24 c1=3", COPIED.format(2)),
    "bools_by_value": Case(FLAGS, "1 w1 a8 a4", [2]),
    "more_bools_by_value": Case(FLAGS, "1 w1 a32 a4 c1=8", COPIED.format(2) + ".*to a function$"),
    "fewer_bools_by_value": Case(FLAGS, "1 w1 a4 a4 c1=1", COPIED.format(2)),
    "running_total": Case(
        glsl(N + OUT + "void add_up(const uint parts[N], out uint totals[N]) { totals[0] = parts[0];"
             "for (uint k = 1; k < N; k++) totals[k] = totals[k - 1] + parts[k]; }",
             "uint parts[N], totals[N]; for (uint k = 0; k < N; k++) parts[k] = o[k] + 1;"
             "add_up(parts, totals); o[0] = totals[N - 1];"), "1 a16 c1=4", [10, 1, 2, 3]),
    "one_entry_of_a_result": Case(glsl(N + OUT + "uint[N] make() { uint g[N];"
                                       "for (uint k = 0; k < N; k++) g[k] = N; return g; }",
                                       "o[0] = make()[0];"), "1 a4 c1=5", [5]),
}

UINT, INT, LONG, ULONG = (given(kind) for kind in ["uint", "int", "int64_t", "uint64_t"])
NARROWED = glsl(constant(1, "uint64_t K = 3ul") + OUT, "o[0] = uint(K);", TYPES)
WIDE = r"constant 1 is 2\^53 or more from zero.*push constant"

CONSTANTS = {
    "no_such_constant": Case(UINT, "1 a4 c2=1", "the shader has no constant 2. An optimiser may"),
    "dropped_constants": Case(glsl(N + constant(5, "uint A = 1") + constant(7, "uint B = 1") + OUT,
                                   "o[0] = N;", compiler="glslc -O"),
                              "1 a4 c5=1 c1=1 c7=1", r"has no constant 5, 7\. "),
    "most_missing_constants": Case(UINT, "1 a4 " + " ".join(f"c{2**32 - n}=1" for n in range(1, 65)),
                                   f"{2**32 - 64}. An optimiser.*uses$"),
    "given_twice": Case(UINT, "1 a4 c1=1 c1=1", "constant 1 is given twice"),
    "too_many_constants": Case(UINT, "1 a4" + " c1=1" * 65, "at most 64 constants"),
    "as_many_as_allowed": Case(
        glsl(OPEN + OUT + "".join(constant(n, f"uint K{n} = 0") for n in range(1, 65)),
             f"o[0] = gl_WorkGroupSize.x + {' + '.join(f'K{n}' for n in range(1, 65))};"),
        "1 a4 " + " ".join(f"c{n}=1" for n in range(1, 65)), [192]),
    "largest_uint": Case(UINT, "1 a4 c1=4294967295", [2**32 - 1]),
    "least_int": Case(INT, "1 a4 c1=-2147483648", [2**31]),
    **{f"{name}_of_{value}": Case(source, f"1 a4 c1={value}", f"type of constant 1 cannot hold {value}$")
       for name, source, values in [("uint", UINT, [1.5, -1, 2**32, "nan", "inf"]),
                                    ("int", INT, [2**31, -2**31 - 1]), ("bool", given("bool"), [2])]
       for value in values},
    "largest_exact": Case(ULONG, f"1 a8 c1={2**53 - 1}", [2**32 - 1, 2**21 - 1], "Int64"),
    "least_exact": Case(LONG, f"1 a8 c1={1 - 2**53}", [1, 2**32 - 2**21], "Int64"),
    **{f"wide_{value}": Case(ULONG if value > 0 else LONG, f"1 a8 c1={value}", WIDE, "Int64")
       for value in [2**53, -2**53, 2**61 - 1, 2**64 - 1]},
    "half_constant": Case(glsl(constant(1, "float16_t H = 1.0hf") + buffer(0, "o", "float"), "o[0] = H;",
                               TYPES), "1 a4 c1=2", "constant 1 is a 16-bit float", "Float16"),
    "narrowed_constant": Case(NARROWED, "1 a4", r"needs SPIR-V 1\.4, to change the width of constant 1, "
                                                ".*--target-env vulkan1.2"),
    "narrowed_in_1_5": Case(replace(NARROWED, target="vulkan1.2"), "1 a4", [3], "Int64"),
}


def counted(declarations, body="atomicAdd(o[0], 1);", **more):
    """Counts the invocations that run."""
    return glsl(declarations + OUT, body, **more)


BY_WIDTH = "o[gl_WorkGroupID.x * WIDTH + gl_LocalInvocationID.x] = 7;"
TWO_DEFAULTS = counted(constant(1, "uint WIDTH = 4") + size("local_size_x = 2, local_size_x_id = 1"),
                       BY_WIDTH)
WIDE_KERNEL = counted(size("local_size_x = 8"))
NO_SIZE = "sizes the workgroup, but has a default that no size can have. Give it a value"
TWO_SIZES = "its kernels have two workgroup sizes.*separate modules"
BIG_TILE = "shared uint t[100000];"


def both_sizes(number, default, axis="x", own="", **more):
    """Gives the constant and the workgroup's side, which have one id."""
    return counted(constant(number, f"int K = {default}") + size(f"{own} local_size_{axis}_id = {number}"),
                   f"o[0] = K; o[1] = gl_WorkGroupSize.{axis};", **more)


def cube(axes, **more):
    """One constant is the side along each of these axes."""
    return counted(size(", ".join(f"local_size_{axis}_id = 0" for axis in axes)) + constant(0, "uint S = 4"),
                   "atomicAdd(o[0], 1); o[1] = S;", **more)


def linked(other, first=WIDE_KERNEL):
    return replace(first, linked_with=replace(other, entry_point="other"))


TILED = counted(size("local_size_x = 8") + BIG_TILE, "t[i] = 1;")
TILED_OTHER = linked(TILED)
TILED_OTHER_IN_1_5 = linked(replace(TILED, target="vulkan1.2"), replace(WIDE_KERNEL, target="vulkan1.2"))
COMPILERS = {"plain": {}, "in_1_6": {"target": "vulkan1.3"}, "optimised": {"compiler": "glslc -O"}}

WORKGROUPS = {
    "size_left_open": Case(counted(OPEN), "1 a4", [128]),
    "size_given": Case(counted(OPEN), "7 a4 c0=5", [10]),
    "size_of_zero": Case(counted(OPEN), "1 a4 c0=0", "at least 1 invocation along each axis"),
    "size_with_a_default": Case(counted(size("local_size_x = 4, local_size_x_id = 0")), "1 a4", [4]),
    "stated_size_of_1": Case(counted(size("local_size_x = 1, local_size_x_id = 0")), "1 a4", [128]),
    "other_size_id": Case(counted(size("local_size_x_id = 5")), "3 a4", [3]),
    "open_y": Case(counted(size("local_size_x_id = 0, local_size_y_id = 1")), "1 a4 c0=3 c1=2", [6]),
    "fixed_y": Case(counted(size("local_size_x_id = 0, local_size_y = 4")), "1 a4", [4]),
    "local_size_id": Case(counted(size("local_size_x_id = 0, local_size_y_id = 4"),
                                  "atomicAdd(o[0], gl_WorkGroupSize.y);", target="vulkan1.3"),
                          "3 a4 c0=3 c4=2", [12]),
    "named_size": Case(counted(constant(0, "uint WIDTH = 64") + OPEN, BY_WIDTH), "256 a1024", [7] * 256),
    "constant_0_beside_a_fixed_size": Case(
        counted(constant(0, "uint K = 3") + size("local_size_x = 8"), "o[0] = K;"), "1 a4", [3]),
    "constant_0_as_a_float_too": Case(counted(constant(0, "float K = 3") + OPEN, "o[0] = uint(K);"), "1 a4",
                                      "constant 0 is declared with two types"),
    "two_defaults": Case(TWO_DEFAULTS, "8 a32", "constant 1 sizes the workgroup.*different defaults. Give"),
    "two_defaults_in_1_6": Case(replace(TWO_DEFAULTS, target="vulkan1.3"), "8 a32", "different defaults"),
    **{f"own_default_{number}_{axis}_{default}_{name}": Case(both_sizes(number, default, axis, **more),
                                                             "1 a8", [default, default])
       for number, axis, default in [(0, "x", 64), (0, "x", 1), (1, "x", 4), (3, "y", 4), (2, "z", 2)]
       for name, more in COMPILERS.items()},
    **{f"one_beside_a_stated_size_{name}": Case(both_sizes(0, 1, own="local_size_x = 4,", **more), "1 a8",
                                                "different defaults") for name, more in COMPILERS.items()},
    **{f"default_of_{default}_{number}_{name}": Case(both_sizes(number, default, **more), "1 a8", NO_SIZE)
       for number, default in [(0, 0), (0, -1), (1, 0)] for name, more in COMPILERS.items()},
    "default_of_0_beside_a_stated_size": Case(both_sizes(0, 0, own="local_size_x = 4,"), "1 a8", NO_SIZE),
    "default_of_0_and_a_value": Case(both_sizes(0, 0), "1 a8 c0=32", [32, 32]),
    "default_of_false": Case(counted(constant(1, "bool B = false") + size("local_size_x_id = 1"),
                                     "o[0] = uint(B);"), "1 a4", NO_SIZE),
    "own_default_and_a_value": Case(both_sizes(0, 64), "1 a8 c0=32", [32, 32]),
    "own_default_along_y_only": Case(
        counted(constant(1, "uint H = 4") + size("local_size_x_id = 0, local_size_y_id = 1")), "1 a4", [4]),
    "one_id_for_two_axes": Case(counted(size("local_size_x_id = 0, local_size_y_id = 0")), "1 a4", [1]),
    **{f"tile_of_{axes}_{name}": Case(cube(axes, **more), "1 w0 a8", [4 ** len(axes), 4])
       for axes in ["xy", "yz", "xyz"] for name, more in COMPILERS.items()},
    "size_with_a_default_in_1_6": Case(counted(size("local_size_x = 4, local_size_x_id = 0"),
                                               "o[0] = gl_WorkGroupSize.x;", target="vulkan1.3"),
                                       "1 a4", [4]),
    "two_defaults_and_a_value": Case(TWO_DEFAULTS, "8 a32 c1=2", [7] * 8),
    "two_equal_defaults": Case(counted(constant(1, "uint WIDTH = 4") +
                                       size("local_size_x = 4, local_size_x_id = 1"), BY_WIDTH),
                               "8 a32", [7] * 8),
    "size_by_a_formula": Case(
        opencl_with({"%size = OpSpecConstantComposite %uint3 %size_x %size_y %size_z":
                     "%half = OpSpecConstantComposite %uint3 %size_x %size_y %size_z "
                     "%size = OpSpecConstantOp %uint3 IAdd %half %half"}),
        SCALE[0], "its workgroup's size is missing, or cannot be worked out"),
    "linked_with_two_sizes": Case(linked(counted(size("local_size_x = 2"))), "1 a4", TWO_SIZES),
    "linked_with_an_open_size": Case(linked(counted(OPEN), counted(size("local_size_x = 1"))), "1 eother a4",
                                     TWO_SIZES),
    "linked_with_hlsl": Case(linked(hlsl("RWStructuredBuffer<int> o;", "o[id.x] = 7;", 2,
                                         entry_point="other")), "2 eother a8", TWO_SIZES),
    "linked_with_one_size": Case(linked(WIDE_KERNEL), "1 eother a4", [8]),

    "much_shared": Case(counted("shared vec3 t[40000]; shared float u[1];", "t[i] = vec3(u[0]);"), "1 a4",
                        SHARED.format(640004)),
    "shared_by_size": Case(counted(OPEN + "shared uint t[gl_WorkGroupSize.x + 2]"
                                   "[gl_WorkGroupSize.x * 8 / 2];", "t[0][0] = 1;"),
                           "1 a4", SHARED.format(130 * 512 * 4)),
    "shared_by_vector": Case(counted(OPEN + "const uvec2 D = gl_WorkGroupSize.yx * 3 + 1;"
                                     "shared uint t[D.y][D.x * 30];", "t[0][0] = 1;"),
                             "1 a4", SHARED.format(385 * 120 * 4)),
    "unused_shared": Case(counted(BIG_TILE), "1 a4", SHARED.format(400000)),
    "little_unused_shared": Case(counted("shared uint t[4096];"), "1 a4", [1]),
    "shared_of_the_chosen_kernel": Case(TILED_OTHER, "1 eother a4", SHARED.format(400000) + r" for \S*$"),
    "shared_of_another_kernel": Case(TILED_OTHER, "1 a4", SHARED.format(400000) +
                                     ".*a module of its own, or compile with --target-env vulkan1.2$"),
    "shared_of_the_chosen_kernel_in_1_5": Case(TILED_OTHER_IN_1_5, "1 eother a4", SHARED.format(400000)),
    "shared_of_another_kernel_in_1_5": Case(TILED_OTHER_IN_1_5, "1 a4", [8]),
    "nested_shared": Case(counted("struct Inner { vec4 place; float mass; };"
                                  "struct Outer { Inner inner; float charge; }; shared Outer t[10240];",
                                  "t[i].charge = 1;"), "1 a4", SHARED.format(491520)),
}


def atomic(body, entry="float"):
    return glsl(size("local_size_x = 4") + "shared float s;" + buffer(0, "o", entry), body,
                "EXT_shader_atomic_float EXT_shader_atomic_float2")


def long_atomic(body):
    return glsl(size("local_size_x = 4") + "shared uint64_t s;" + buffer(0, "o", "uint64_t"), body,
                f"{TYPES} EXT_shader_atomic_int64")


def subgroup(body, **more):
    return glsl(N + OUT, body, f"{TYPES} EXT_shader_subgroup_extended_types_int64 KHR_shader_subgroup_vote "
                "KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot KHR_shader_subgroup_quad", **more)


def laid_out(layout, kind, members, body="o[0] = 9;"):
    return glsl(f"struct S {{ uint x; }}; struct P {{ uvec3 p; }}; {buffer(1, 'o')}"
                "struct Part { uint m; uvec2 v; }; struct Late { uint a, b, c; uvec2 v; };"
                "struct Two { uint a; uvec2 v; uint b; uvec2 w; };"
                f"layout({layout}, binding = 0) {kind} A {{ {members} }};", body, SCALAR)


LONG_FIELD = {"%bool =": "%long = OpTypeInt 64 0 %wide = OpConstant %long 5 %bool =",
              "%mirror =": "%field = OpBitFieldInsert %long %wide %wide %one %one %mirror ="}
# o = dotPacked4x8EXT(o, o), which Debian's glslang is too old to compile.
DOT_PRODUCT = Source("""
    OpCapability Shader OpCapability DotProduct OpCapability DotProductInput4x8BitPacked
    OpExtension "SPV_KHR_integer_dot_product" OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Out Block OpMemberDecorate %Out 0 Offset 0
    OpDecorate %o DescriptorSet 0 OpDecorate %o Binding 0
    %void = OpTypeVoid %Main = OpTypeFunction %void %uint = OpTypeInt 32 0 %zero = OpConstant %uint 0
    %Out = OpTypeStruct %uint %ToOut = OpTypePointer StorageBuffer %Out
    %ToWord = OpTypePointer StorageBuffer %uint %o = OpVariable %ToOut StorageBuffer
    %main = OpFunction %void None %Main %top = OpLabel %at = OpAccessChain %ToWord %o %zero
    %x = OpLoad %uint %at %dot = OpUDot %uint %x %x PackedVectorFormat4x8Bit OpStore %at %dot
    OpReturn OpFunctionEnd""", "spvasm")
IN_SHARED = "s = 0; barrier(); atomicAdd(s, 0.5); barrier();"
BITS = f"needs maintenance9, {OFF}.*only 32-bit integers"
BROADCAST = f"needs subgroupBroadcastDynamicId, {OFF}.*subgroupShuffle"

FEATURES = {
    "doubles": Case(glsl(OUT, "o[1] = uint(double(o[1]) * 3 + 1e12lf - 1e12lf);"), "1 a8", [0, 3], "Float64"),
    "shorts": Case(glsl(OUT, "o[1] = uint(int16_t(o[1]) * 3s);", TYPES), "1 a8", [0, 3], "Int16"),
    "halves": Case(glsl(buffer(0, "o", "uint16_t"), "o[1] = uint16_t(1);", "EXT_shader_16bit_storage"),
                   "1 a4", [65536], "StorageBuffer16BitAccess"),
    "printing": Case(glsl(OUT, 'o[0] = 9; if (i == 5) debugPrintfEXT("%u", i);', "EXT_debug_printf"),
                     "1 a4", [9], uses="w"),
    "unused_cube_array": Case(glsl(OUT + "layout(binding = 1) uniform samplerCubeArray sky;", "o[0] = 4;"),
                              "1 a4", [4]),
    "memory_model": Case(glsl(f"#pragma use_vulkan_memory_model\n{OUT}",
                              "atomicAdd(o[0], 2u, gl_ScopeDevice, 0, 0);", "KHR_memory_scope_semantics"),
                         "5 a4", [10], "VulkanMemoryModel"),
    "long_atomics": Case(long_atomic("atomicAdd(o[0], 0x80000000ul);"), "4 a8", [0, 3],
                         "shaderBufferInt64Atomics", uses="w"),
    "long_atomics_in_shared": Case(
        long_atomic("s = 0; barrier(); atomicMax(s, uint64_t(i) << 32); barrier(); o[0] = s;"),
        "4 a8", [0, 3], "shaderSharedInt64Atomics"),
    "dot_product": Case(DOT_PRODUCT, f"1 w{0x04030201} a4", [30], "DotProductInput4x8BitPacked"),
    "notes_for_hlsl": Case(
        hlsl("RWStructuredBuffer<int> o;", "o[0] = 9;",
             compiler="glslc -fshader-stage=comp -fhlsl_functionality1"),
        "1 a4", "needs SPV_GOOGLE_hlsl_functionality1, .*spirv-opt --strip-nonsemantic$"),
    "addresses": Case(glsl("layout(buffer_reference) buffer P { uint x; };" + push("P p;"), "p.x = 1;",
                           "EXT_buffer_reference"), "1 p0 p0", "needs PhysicalStorageBufferAddresses"),
    "only_an_extension": Case(glsl(OUT, "o[0] = max3(o[0], 1u, 2u);", "AMD_shader_trinary_minmax"), "1 a4",
                              f"needs SPV_AMD_shader_trinary_minmax, {OFF}"),
    "named_by_its_extension": Case(glsl(OUT, "o[0] = clock2x32ARB().x;", "ARB_shader_clock"), "1 a4",
                                   f"needs SPV_KHR_shader_clock, {OFF}"),
    "nameless_capability": Case(opencl_with({"Shader\n": "Shader OpCapability Geometry\n"}),
                                SCALE[0], f"needs SPIR-V capability 2, {OFF}"),
    "zeroed_shared": Case(glsl(OUT + "shared uint s = {};", "o[0] = s;", "EXT_null_initializer"), "1 a4",
                          "needs shaderZeroInitializeWorkgroupMemory"),

    "add_in_buffer": Case(atomic("atomicAdd(o[0], 0.5);"), "100 a4", floats(50),
                          "shaderBufferFloat32AtomicAdd", uses="w"),
    "add_in_shared": Case(atomic(IN_SHARED + "o[0] = s;"), "4 a4", floats(2), "shaderSharedFloat32AtomicAdd"),
    "float_maximum": Case(atomic("atomicMax(o[0], i);"), "4 a4", floats(3),
                          "shaderBufferFloat32AtomicMinMax", uses="w"),
    "float_exchange": Case(atomic("atomicExchange(o[0], 1.5);"), "4 a4", floats(1.5),
                           "shaderBufferFloat32Atomics"),
    "double_add": Case(atomic("atomicAdd(o[0], 0.5lf);", "double"), "4 a8", [0, 0x40000000],
                       "shaderBufferFloat64AtomicAdd"),

    "subgroups": Case(subgroup("o[0] = subgroupMax(3u);"), "1 a4", [3], "GroupNonUniformArithmetic"),
    "long_subgroups": Case(subgroup("o[1] = uint(subgroupAdd(uint64_t(o[1] + 2)));"), "1 a8", [0, 3],
                           "shaderSubgroupExtendedTypes"),
    "long_vote": Case(subgroup("o[0] = uint(subgroupAllEqual(uint64_t(o[0])));"), "1 a4", [1],
                      "shaderSubgroupExtendedTypes"),
    "broadcast_from_a_constant": Case(subgroup("o[0] = subgroupBroadcast(o[1], N);", target="vulkan1.2"),
                                      "1 a8 c1=0", [1, 1], "GroupNonUniformBallot"),
    "broadcast_from_a_variable": Case(subgroup("o[0] = subgroupBroadcast(i, o[0]);", target="vulkan1.2"),
                                      "1 a4", BROADCAST),
    "quad_from_a_variable": Case(subgroup("o[0] = subgroupQuadBroadcast(i, o[0]);", target="vulkan1.2"),
                                 "1 a4", BROADCAST),

    "bits_of_32": Case(glsl(OUT, "o[0] = bitCount(bitfieldReverse(o[3])) + bitfieldExtract(o[2], 1, 1);"),
                       "1 a16", [3, 1, 2, 3]),
    "bit_count_of_64": Case(glsl(OUT, "o[0] = uint(bitCount(uint64_t(o[0])));", TYPES), "1 a4", BITS),
    "bit_count_of_16": Case(glsl(OUT, "o[0] = uint(bitCount(u16vec2(o[0])).x);", TYPES), "1 a4", BITS),
    "bit_field_of_64": Case(opencl_with(LONG_FIELD), "1 eclear a4 a4", BITS),  # though in the other kernel
}

# The first need scalarBlockLayout, though no capability says so. The others do not.
LAYOUTS = {
    **{name: Case(source, "1 a144 a4", [result], "scalarBlockLayout") for name, (source, result) in {
        "scalar_vectors": (laid_out("scalar", "buffer", "uvec3 a[];", "o[0] = a[1].x;"), 3),
        "scalar_matrices": (laid_out("scalar", "buffer", "mat4x3 a[][3];",
                                     "o[0] = floatBitsToUint(a[0][1][1].x);"), 15),
        "straddling_vector": (laid_out("scalar", "buffer", "uvec2 a; uvec3 b;", "o[0] = b.x;"), 2),
        "straddling_in_a_struct": (laid_out("scalar", "buffer", "uvec2 a; Part p;", "o[0] = p.v.x;"), 3),
        "straddling_in_entry_1": (laid_out("scalar", "buffer", "Two t[2];", "o[0] = t[1].v.x;"), 7),
        "straddling_in_some_entry": (laid_out("scalar", "buffer", "Two t[];", "o[0] = t[1].v.x;"), 7),
        "member_in_padding": (laid_out("scalar", "buffer", "P p; uint a;", "o[0] = a;"), 3),
        "unused_scalar_block": (laid_out("scalar", "buffer", "uvec3 a[];"), 9),
        "std430_uniform_array": (laid_out("std430", "uniform", "uint a[4];", "o[0] = a[2];"), 2),
        "std430_uniform_after_a_struct": (laid_out("std430", "uniform", "S s; uint a;", "o[0] = a;"), 1),
    }.items()},
    "straddling_doubles": Case(laid_out("scalar", "buffer", "double a; dvec3 b;"), "1 - a4", [9],
                               "scalarBlockLayout"),
    **{name: Case(source, "1 a144 a4", [result]) for name, (source, result) in {
        "std430_buffer_after_a_struct": (laid_out("std430", "buffer", "S s; uint a;", "o[0] = a;"), 1),
        "std140_uniform_after_a_struct": (laid_out("std140", "uniform", "S s; uint a;", "o[0] = a;"), 4),
        "straddling_only_its_struct": (laid_out("scalar", "buffer", "uvec2 a; Late p;", "o[0] = p.v.x;"), 5),
        "no_entry_1_to_straddle": (laid_out("scalar", "buffer", "Two t[1];", "o[0] = t[0].v.x;"), 1),
        "scalar_in_name_only": (laid_out("scalar", "uniform", "uint a; uvec3 b; S s;", "o[0] = s.x;"), 4),
    }.items()},
}

GROUPS = [MODULES, BINDINGS, SIZES, LENGTHS, CONSTANTS, WORKGROUPS, FEATURES, LAYOUTS]
ALL = {name: case for group in GROUPS for name, case in group.items()}
assert len(ALL) == sum(map(len, GROUPS)), "two entries have one name"

if __name__ == "__main__":
    compile_all(ALL, sys.argv[1], Path(sys.argv[2]))
