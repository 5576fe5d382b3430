"""Shaders for kernels.h, each with a launch and what must come of it. run_kernel.c reads the launch."""

import struct
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Launch:
    source: str
    arguments: str
    gives: list[int] | None = None  # the words of the last array
    says: str = ""  # a pattern for the refusal or, with `gives`, for the one warning
    needs: str = ""  # a feature that some devices lack, and the strict device's no-features does
    options: list[str] = field(default_factory=list)  # for glslang
    suffix: str = "comp"
    entry_point: str = ""

    def text(self):
        return f"#version 450\n{self.source}\n" if self.suffix == "comp" else self.source


def floats(*values):
    return list(struct.unpack(f"{len(values)}I", struct.pack(f"{len(values)}f", *values)))


def extensions(names):
    return "".join(f"#extension GL_{name} : require\n" for name in names.split())


def out(binding=0, entry="uint"):
    return f"layout(binding = {binding}) buffer Out {{ {entry} o[]; }};"


def view(binding, name, entry="uint"):
    return f"layout(binding = {binding}) readonly buffer {name.upper()} {{ {entry} {name}[]; }};"


N = "layout(constant_id = 1) const uint N = 2;"
TAPS = (f"{N.replace('2', '4')} {out()} layout(push_constant) uniform P {{ uint first; uint taps[N]; }};"
        "void main() { for (uint i = 0; i < N; i++) o[i] = taps[i]; }")
LAST = f"{N} layout(binding = 0) buffer A {{ uint head; uint a[N]; }}; void main() {{ head = a[N - 1]; }}"
MEMBER = f"{N} layout(binding = 0) buffer A {{ uint a[N]; uint after; }}; void main() {{ a[0] = after; }}"
NESTED = (f"{N} struct S {{ uint a[N]; }}; layout(binding = 0) buffer A {{ S s[]; }};"
          "void main() { s[0].a[0] = s[1].a[1]; }")
TILE = ("layout(constant_id = 1) const {type} T = {type}(32); layout(binding = 0) buffer O {{ uint o[]; }};"
        "shared uint t[{length}]; void main() {{ t[0] = t.length(); barrier(); o[0] = t[0]; }}")
QUARTER = TILE.format(type="int", length="T / 4")
NARROW = extensions("EXT_shader_explicit_arithmetic_types") + TILE.format(type="int16_t", length="int(T) + 1")
VIEWS = (f"{view(0, 'a')} {view(0, 'v', 'uvec4')} {out(1)}"
         "void main() { o[0] = v[1].w + a[a.length() - 1]; }")
SELECTED = ("layout(constant_id = 2) const bool WIDE = true; layout(constant_id = 3) const uint W = 100000;"
            "const uvec2 SIZE = WIDE ? uvec2(W, 1) : uvec2(50000, 1);"
            + TILE.format(type="int", length="SIZE.x"))
FOR_1_2 = ["--target-env", "vulkan1.2"]
GROWS = "an array whose length comes from constant 1 grows into the next"
EMPTY = "an array whose length comes from constant 1 has a length of 0, or less"
ATOMICS = extensions("EXT_shader_atomic_float EXT_shader_atomic_float2 KHR_memory_scope_semantics")
ADD = "layout(local_size_x = 4) in; shared float s;" + out(0, "float")
HLSL = "StructuredBuffer<int> a : register(t0); RWStructuredBuffer<{}> o : register(u0);"
OPENCL = (Path(__file__).parent / "opencl.spvasm").read_text()

SIZES = {
    "taps": Launch(TAPS, "1 a16 p4 p10 p20 p30 p40", [10, 20, 30, 40]),
    "more_taps": Launch(TAPS, "1 a24 c1=6 p6 p1 p2 p3 p4 p5 p6", [1, 2, 3, 4, 5, 6]),
    "taps_cut_short": Launch(TAPS, "1 a24 c1=6 p6 p1 p2 p3 p4", says="has 20 bytes, but the shader's has 28"),
    "too_many_taps": Launch(TAPS, "1 a4 c1=9000", says=r"maxPushConstantsSize is \d+, but 36004"),
    "last_grown": Launch(LAST, "1 a20 c1=4", [4, 1, 2, 3, 4]),
    "last_shrunk": Launch(LAST, "1 a8 c1=1", [1, 1]),
    "last_too_small": Launch(LAST, "1 a16 c1=8", says="binding 0 has 16 bytes, but its block takes 36"),
    "last_worked_out": Launch(LAST.replace("a[N];", "a[3 * N + 1];"), "1 a28", says="its block takes 32"),
    "member": Launch(MEMBER, "1 a12", [2, 1, 2]),
    "member_shrunk": Launch(MEMBER, "1 a12 c1=1", [2, 1, 2]),
    "member_grown": Launch(MEMBER, "1 a20 c1=3", says=f"{GROWS} member of struct A"),
    "nested": Launch(NESTED, "1 a16", [3, 1, 2, 3]),
    "nested_grown": Launch(NESTED, "1 a24 c1=3", says=f"{GROWS} entry"),
    "quarter": Launch(QUARTER, "1 a4 c1=7", [1]),
    "length_zero": Launch(QUARTER, "1 a4 c1=2", says=EMPTY),
    "length_negative": Launch(QUARTER, "1 a4 c1=-8", says=EMPTY),
    "narrow_length": Launch(NARROW, "1 a4 c1=-1", says=EMPTY, needs="Int16"),
    "half_constant": Launch(
        f"{extensions('EXT_shader_explicit_arithmetic_types')} {out(0, 'float')}"
        "layout(constant_id = 1) const float16_t H = 1.0hf; void main() { o[0] = H; }",
        "1 a4 c1=2", says="constant 1 is a 16-bit float, which cannot be given", needs="Float16"),
    "selected": Launch(SELECTED, "1 a4 c2=0", says=r"SharedMemorySize is \d+, but 200000", options=FOR_1_2),
    "selected_wide": Launch(SELECTED, "1 a4", says=r"SharedMemorySize is \d+, but 400000", options=FOR_1_2),
    "pushed_matrices": Launch(f"{out(0, 'float')} layout(push_constant) uniform P {{ mat2x3 m[2]; }};"
                              "void main() { o[0] = m[1][1].z; }", f"1 a4 {'p0 ' * 14} p{floats(2)[0]}",
                              floats(2)),
    "either_view": Launch(VIEWS, "1 a40 a4", [16]),
    "neither_view": Launch(VIEWS, "1 a42 a4", says="binding 0 has 42 bytes, but whole entries take 44"),
}

SLIPS = {
    "optimised_away": Launch(f"{out()} void main() {{ o[0] = 9; }}", "1 a4 a8", [0, 1],
                             "2 arrays for 1 bindings, so the rest are not used: no harm"),
    "number_copied": Launch(f"{view(0, 'x')} {view(0, 'y')} {out(2)} void main() {{ o[0] = x[1] + y[2]; }}",
                            "1 a12 a12 a4", [3], "X and Y share binding 0"),
    "number_copied_other_type": Launch(
        f"{view(0, 'x')} {view(0, 'y', 'int')} {out(1)} void main() {{ o[0] = x[1] + y[2]; }}",
        "1 a12 a4 a4", [0], "3 arrays for 2 bindings.*X and Y share binding 0"),
    "registers": Launch(HLSL.format("int") + "[numthreads(1, 1, 1)] void main() { o[0] = a[1]; }", "1 a8 a4",
                        [0], "o and a share binding 0.*t0 and u0", suffix="hlsl"),
    "append_counter": Launch("AppendStructuredBuffer<int> o;"
                             "[numthreads(1, 1, 1)] void main() { o.Append(7); }",
                             "1 a4", [7], "o and o@count share binding 0.*counter", suffix="hlsl"),
}

FEATURES = {
    "add_in_buffer": Launch(f"{ATOMICS}{ADD} void main() {{ atomicAdd(o[0], 0.5); }}", "100 a4", floats(50),
                            needs="shaderBufferFloat32AtomicAdd"),
    "add_in_shared": Launch(
        f"{ATOMICS}{ADD} void main() {{ s = 0; barrier(); atomicAdd(s, 0.5); barrier(); o[0] = s; }}",
        "4 a4", floats(2), needs="shaderSharedFloat32AtomicAdd"),
    "add_in_both": Launch(
        f"{ATOMICS}{ADD} void main() {{ s = 0; barrier(); atomicAdd(s, 0.5); barrier();"
        "atomicAdd(o[0], s); }",
        "4 a4", floats(8), needs="shaderSharedFloat32AtomicAdd"),
    "long_atomics": Launch(extensions("EXT_shader_explicit_arithmetic_types_int64 EXT_shader_atomic_int64")
                           + out(0, "uint64_t") + "void main() { atomicAdd(o[0], 1ul); }", "1 a8",
                           says="needs Int64Atomics, which vksquare does not switch on(?!.)"),
    "unused_cube_array": Launch(f"{out()} layout(binding = 1) uniform samplerCubeArray sky;"
                                "void main() { o[0] = 4; }", "1 a4", [4]),
    "float_maximum": Launch(f"{ATOMICS}{ADD} void main() {{ atomicMax(o[0], gl_LocalInvocationID.x); }}",
                            "4 a4",
                            floats(3), needs="shaderBufferFloat32AtomicMinMax"),
    "float_exchange": Launch(f"{ATOMICS}{ADD} void main() {{ atomicExchange(o[0], 1.5); }}", "4 a4",
                             floats(1.5),
                             needs="shaderBufferFloat32Atomics"),
    "double_add": Launch(f"{ATOMICS}{out(0, 'double')} void main() {{ o[0] = 0; atomicAdd(o[0], 2.0lf); }}",
                         "1 a8", [0, 0x40000000], needs="Float64|shaderBufferFloat64AtomicAdd"),
    "memory_model": Launch(
        f"#pragma use_vulkan_memory_model\n{extensions('KHR_memory_scope_semantics')}{out()}"
        "void main() { atomicAdd(o[0], 2u, gl_ScopeDevice, 0, 0); }",
        "5 a4", [10], needs="VulkanMemoryModel"),
    "local_size_id": Launch(f"layout(local_size_x_id = 0, local_size_y_id = 4) in; {out()}"
                            "void main() { atomicAdd(o[0], gl_WorkGroupSize.y); }", "3 a4 c0=3 c4=2", [12],
                            options=["--target-env", "vulkan1.3"]),
    "open_y": Launch(f"layout(local_size_y_id = 1) in; {out()}"  # gpu_open's doubt does not hold here
                     "void main() { o[gl_LocalInvocationID.y] = 7; }", "1 a12 c1=2", [7, 7, 2]),
    "opencl": Launch(OPENCL, "8 a32 a4 a32 c0=4 c3=4 p8 p1 p1 p0 p0 p0 p0 p0 p10",
                     [38, 8, 18, 8, 78, 8, 58, 8],
                     needs="VariablePointers", suffix="spvasm", entry_point="scale"),
}

ALL = {**SIZES, **SLIPS, **FEATURES}
