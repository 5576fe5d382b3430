"""Shaders as people paste them: each is the plain one with a change, and has what must come of it."""

from dataclasses import dataclass, field
from typing import Callable

A = "layout(binding = 0) readonly buffer A { uint a[]; };"
R = "layout(binding = 1) writeonly buffer R { uint r[]; };"
B_AND_R = ("layout(binding = 1) readonly buffer B { uint b[]; };"
           "layout(binding = 2) writeonly buffer R { uint r[]; };")
PUSH = "layout(push_constant) uniform Push { uint count; };"


@dataclass
class Shader:
    extension: str = ""
    size: str = "local_size_x_id = 0"
    a: str = A
    r: str = R
    push: str = PUSH
    more: str = ""
    first: str = ""  # statements that every invocation runs
    guard: str = "i < count"
    body: str = "r[i] = 3 * a[i];"
    options: list[str] = field(default_factory=list)  # for glslang

    inputs: int = 1
    params: int = 0
    capacity: int = 1000
    gives: Callable[[int], int] = lambda i: 3 * i
    says: str = ""  # a pattern for the refusal, or for the warning of one that runs
    warns: str = ""  # a pattern for the build's warning

    def text(self):
        extensions = "".join(f"#extension GL_{name} : require\n" for name in self.extension.split())
        size = f"layout({self.size}) in;" if self.size else ""
        return (f"#version 450\n{extensions}{size}\n{self.a}\n{self.r}\n{self.push}\n{self.more}\n"
                f"void main() {{\n uint i = gl_GlobalInvocationID.x;\n {self.first}\n"
                f" if ({self.guard}) {{ {self.body} }}\n}}\n")


def push(members):
    return f"layout(push_constant) uniform Push {{ {members} }};"


def entries(declaration, entry):
    """Both buffers as arrays of this type."""
    return {"a": declaration + A.replace("uint", entry), "r": R.replace("uint", entry)}


INT64 = "EXT_shader_explicit_arithmetic_types_int64"
ARITHMETIC = "KHR_shader_subgroup_arithmetic"

# These need something optional, which lavapipe has and the strict device's no-features lacks.
OPTIONAL = {
    "doubles": Shader(body="r[i] = uint(double(a[i]) * 3 + 1e12lf - 1e12lf);", says="Float64"),
    "longs": Shader(extension=INT64, body="r[i] = uint((uint64_t(a[i]) << 40) * 3 >> 40);", says="Int64"),
    "shorts": Shader(extension="EXT_shader_explicit_arithmetic_types_int16",
                     body="r[i] = uint(int16_t(a[i]) * 3s);", says="Int16"),
    "subgroups": Shader(extension=ARITHMETIC, first="uint three = subgroupMax(3u);",
                        body="r[i] = three * a[i];", says="GroupNonUniformArithmetic"),
}

RIGHT = {
    "plain": Shader(),
    "printing": Shader(extension="EXT_debug_printf", first='if (i == 5) debugPrintfEXT("%u", i);'),
    "named_size": Shader(more="layout(constant_id = 0) const uint WIDTH = 64;",
                         body="r[gl_WorkGroupID.x * WIDTH + gl_LocalInvocationID.x] = 3 * a[i];"),
    "other_constant": Shader(more="layout(constant_id = 1) const uint K = 3;", body="r[i] = K * a[i];"),
    "in_a_function": Shader(more="void put(uint i) { r[i] = 3 * a[i]; } void f(uint i) { put(i); }",
                            body="f(i);"),
    "atomic_output": Shader(r=R.replace("writeonly", ""), body="atomicExchange(r[i], 3 * a[i]);"),
    "two_views": Shader(more="layout(binding = 0) readonly buffer V { uvec4 v[]; };",
                        body="r[i] = 2 * a[i] + v[i / 4][i % 4];"),
    "no_qualifiers": Shader(a=A.replace("readonly", ""), r=R.replace("writeonly", "")),
    "vector_param": Shader(push=push("uint count; uvec2 line;"), params=12,
                           body="r[i] = line.x * a[i] + line.y;", gives=lambda i: 10 * i + 10),
    "row_major_matrices": Shader(  # three rows of two floats need no padding
        a="layout(row_major, binding = 0) readonly buffer A { mat2x3 a[]; };",
        body="r[i] = 3 * floatBitsToUint(a[i / 6][i % 2][i % 6 / 2]);"),

    "params_sized_by_a_constant": Shader(
        push="layout(constant_id = 1) const uint N = 3;" + push("uint count; uint k[N];"), params=12,
        body="r[i] = k[i % N] * a[i];", gives=lambda i: 10 * i),
    "output_sized_by_a_constant": Shader(
        r="layout(constant_id = 1) const uint N = 5000;" + R.replace("[]", "[N]"), first="r[N - 1] = 0;"),

    # Each of these ran rightly with version 1.0, and must go on doing so.
    "unused_declarations": Shader(more="""
        layout(binding = 2) buffer Extra { uint extra[]; };
        layout(set = 1, binding = 0) uniform Block { uint setting; };
        layout(binding = 7, r32f) uniform image1D picture;
        shared uint tile[100000];
        void never_called() { extra[0] = setting; }"""),
    "unused_input": Shader(r=B_AND_R, inputs=2),
    "undeclared_input": Shader(r=R.replace("= 1", "= 2"), inputs=2),
    "unused_param": Shader(push=push("uint count; float gain;")),
    "part_of_an_array": Shader(push=push("uint count; uint k[8];"), params=8, body="r[i] = k[1] * a[i];",
                               gives=lambda i: 10 * i),
    "part_of_a_struct": Shader(push="struct K { uint a[2], b; };" + push("uint count; K k[2];"), params=4,
                               body="r[i] = k[0].a[0] * a[i];", gives=lambda i: 10 * i),
    "part_of_a_vector": Shader(push=push("uint count, spare; uvec2 k;"), params=8, body="r[i] = k.x * a[i];",
                               gives=lambda i: 10 * i),
    "view_of_the_output": Shader(r=R.replace("writeonly", ""), body="r[i] = a[i]; r[i] = 3 * again[i];",
                                 more="layout(binding = 1) readonly buffer V { int again[]; };"),
    "chain_of_constants": Shader(
        more="layout(constant_id = 1) const uint k0 = 3;"
             + "".join(f"const uint k{n + 1} = k{n} | k{n} & {n};" for n in range(60)),
             body="r[i] = k60 * a[i];"),
    "constant_0_beside_a_fixed_size": Shader(
        size="local_size_x = 8", more="layout(constant_id = 0) const uint WIDTH = 8;",
        body="r[gl_WorkGroupID.x * WIDTH + gl_LocalInvocationID.x] = 3 * a[i];"),
    "unused_float_first": Shader(push=push("float spare; uint n;"), params=4, capacity=10, guard="i < n"),
    "no_push_block": Shader(push="", guard="i < a.length()"),
    "signed_count": Shader(push=push("int count;")),
    "params_to_spare": Shader(params=16),
    "other_size_id": Shader(size="local_size_x_id = 5", guard="true"),  # one invocation each, no guard
    "open_y_and_z": Shader(size="local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2"),
    "flattened_ids": Shader(size="local_size_x = 64", first="i += 512 * gl_GlobalInvocationID.y;"),
    "one_invocation_for_each_member": Shader(
        **entries("struct S { uint v[8]; };", "S"), capacity=4100,
        body="r[i / 8].v[i % 8] = 3 * a[i / 8].v[i % 8];"),
    "unused_narrow_array": Shader(
        **entries("", "uvec4"), more="layout(binding = 5) buffer N { uint n[]; };",
        body="r[i / 4][i % 4] = 3 * a[i / 4][i % 4];"),
}

# These are right, but a wrong one could look the same.
DOUBTFUL = {
    "part_by_a_variable": Shader(push=push("uint count; uint k[8];"), params=8,
                                 body="r[i] = k[i % 2] * a[i];",
                                 gives=lambda i: 10 * i, says="may read params past params_size"),
    "part_of_a_copy": Shader(push="struct K { uint a, b; };" + push("uint count; K k;"), params=4,
                             body="K copy = k; r[i] = copy.a * a[i];", gives=lambda i: 10 * i,
                             says="may read params past params_size"),
    "same_view_of_the_output": Shader(r=B_AND_R.replace("= 2", "= 1").replace("writeonly", ""),
                                      body="r[i] = a[i]; r[i] = 3 * b[i];", says="R and B share binding 1"),
    "two_views_and_an_unused_input": Shader(
        r=R.replace("= 1", "= 2"), inputs=2, more="layout(binding = 0) readonly buffer V { int v[]; };",
        body="r[i] = 2 * a[i] + v[i];", says="A and V share binding 0"),
    "same_view_and_an_unused_input": Shader(
        r=B_AND_R.replace("= 1", "= 0"), inputs=2, body="r[i] = 2 * a[i] + b[i];",
        says="A and B share binding 0"),
    "open_y_flattened": Shader(size="local_size_x_id = 0, local_size_y_id = 1",
                               first="i += 512 * gl_GlobalInvocationID.y;", says="y and z are always 0"),
    "open_z_flattened": Shader(size="local_size_x = 64, local_size_z_id = 2",
                               first="uvec3 id = gl_GlobalInvocationID; i += 512 * id.z;",
                               says="y and z are always 0"),
}

# By the minor version of SPIR-V. For 1.6, glslang gives the workgroup as a LocalSizeId.
NEWER = {f"spirv_1_{minor}": Shader(options=["--target-env", target], says=rf"SPIR-V 1\.{minor}")
         for minor, target in [(4, "spirv1.4"), (5, "vulkan1.2"), (6, "vulkan1.3")]}

# The last entry reaches past the capacity, so the buffers must be longer.
RAGGED = {
    "wide_entries": Shader(**entries("struct S { uint v[8]; };", "S"), capacity=4100, guard="8 * i < count",
                           body="for (uint k = 0; k < 8; k++) r[i].v[k] = 3 * a[i].v[k];"),
    "mixed_entries": Shader(r="struct S { uint x, y, z, u, v, w, t; };" + R.replace("uint", "S"),
                            capacity=1004,
                            guard="7 * i < count", gives=lambda i: i // 7,
                            body="r[i] = S(i, i, i, i, i, i, i);"),
    "header_then_entries": Shader(
        a="", r="struct S { uint v[5]; }; layout(binding = 0) buffer R { uint n; S r[]; };", inputs=0,
        first="if (i == 0) n = 7;", guard="1 + 5 * i < count", gives=lambda i: 7,
        body="r[i].v = uint[5](7, 7, 7, 7, 7);"),
}

FIRST = r"\.comp: "  # the cause comes straight after the name
USES = r"input_count {}, but the shader uses binding 0 \(A, read-only\), "
REFUSED = {
    "too_few_inputs": Shader(r=B_AND_R, body="r[i] = a[i] + b[i];", says=USES.format(1) +
                             r"binding 1 \(B, read-only\), binding 2 \(R, written\)\..*Set input_count to 2"),
    "too_many_inputs": Shader(inputs=2,
                              says=USES.format(2) + r"binding 1 \(R, written\)\..*input_count to 1"),
    "in_place": Shader(a=A.replace("readonly", ""), body="a[i] *= 3;", says="kernels.h to work in place"),
    "five_buffers": Shader(r=R.replace("= 1", "= 4"), inputs=3, says="more than four buffers"),
    "output_first": Shader(a="layout(binding = 1) buffer A { uint a[]; };",
                           r="layout(binding = 0) buffer R { uint r[]; };",
                           says=f"{FIRST}its output is read-only"),
    "no_buffers": Shader(body="", says=f"{FIRST}its output is read-only or missing.*uses no buffer"),
    "doubled_output": Shader(r=B_AND_R.replace("= 2", "= 1"), inputs=2, body="r[i] = a[i] + b[i];",
                             says=f"{FIRST}R and B share binding 1.*input_count must be 1"),
    "counter_on_input": Shader(more="layout(binding = 0) buffer C { uint c; };",
                               body="r[atomicAdd(c, 1)] = a[i];",
                               says=f"{FIRST}(A and C|C and A) share binding 0"),
    "set_one": Shader(r=R.replace("binding = 1", "set = 1, binding = 0"),
                      says="descriptor set 1, for R: only set 0"),
    "uniform_block": Shader(r="layout(binding = 1) uniform B { uint gain; };" + R.replace("= 1", "= 2"),
                            inputs=2, body="r[i] = gain * a[i];",
                            says=f"{FIRST}binding 1 is not a storage buffer"),
    "texture": Shader(a="layout(binding = 0) uniform usampler2D a;",
                      more="uint get(usampler2D s) { return texelFetch(s, ivec2(0), 0).x; }",
                      body="r[i] = get(a);", says="an image or sampler, a at binding 0"),
    "array_of_buffers": Shader(a="layout(binding = 0) buffer A { uint a[]; } many[2];",
                               body="r[i] = many[1].a[i];", says="an array of buffers, many at binding 0"),

    "param_forgotten": Shader(push=push("uint count; uint gain;"), body="r[i] = gain * a[i];",
                              says="params_size 0, but the shader reads 8 bytes"),
    "param_misaligned": Shader(push=push("uint count; uvec2 line;"), params=8, body="r[i] = line.x * a[i];",
                               says="params_size 8, but the shader reads 16 bytes.*GLSL aligns vectors"),
    "entry_not_passed": Shader(push=push("uint count; uint k[8];"), params=8, body="r[i] = k[2] * a[i];",
                               says="params_size 8, but the shader reads 16 bytes"),
    "float_first": Shader(push=push("float gain; uint count;"), params=4, body="r[i] = uint(gain) * a[i];",
                          says=f"{FIRST}its push constants start with a float"),
    "vector_first": Shader(push=push("vec2 line;"), params=4, guard="true",
                           body="r[0] = uint(line.x) * a[0];",
                           says=f"{FIRST}its push constants start with a float"),

    "two_dimensions": Shader(size="local_size_x = 8, local_size_y = 8",
                             says=f"{FIRST}its workgroup, 8 x 8 x 1, is not one-dimensional"),
    "own_constant_0": Shader(size="local_size_x = 8", more="layout(constant_id = 0) const uint K = 3;",
                             body="r[i] = K * a[i];",
                             says=f"{FIRST}it has a use of its own for constant_id 0"),
    "no_size": Shader(size="", capacity=1 << 20,
                      says="65535, but 1048576 is needed.*, as a workgroup is 1 invocation"),
    "much_shared": Shader(more="shared vec3 t[4000]; shared float u[1];", first="t[i % 9] = vec3(u[0]);",
                          says=r"maxComputeSharedMemorySize is \d+, but 64004 is needed"),
    "shared_by_size": Shader(more="shared uint t[gl_WorkGroupSize.x + 2][gl_WorkGroupSize.x * 4 / 2];",
                             first="t[0][0] = 1;", says=f"but {130 * 256 * 4} is needed"),
    "shared_by_vector": Shader(
        more="const uvec2 D = gl_WorkGroupSize.yx * 3 + 1; shared uint t[D.y][D.x * 30];",
        first="t[0][0] = 1;", says=f"but {385 * 120 * 4} is needed"),

    "halves": Shader(extension="EXT_shader_16bit_storage", **entries("", "uint16_t"),
                     body="r[i] = uint16_t(3 * uint(a[i]));", says="StorageBuffer16BitAccess.*kernels.h"),
    "long_atomics": Shader(extension=f"{INT64} EXT_shader_atomic_int64", body="atomicAdd(r[0], 1ul);",
                           r="layout(binding = 1) buffer R { uint64_t r[]; };",
                           says="Int64Atomics, which is not switched on"),
    "float_atomics": Shader(extension="EXT_shader_atomic_float", body="atomicAdd(r[0], 1.0);",
                            r="layout(binding = 1) buffer R { float r[]; };",
                            says="shaderBufferFloat32AtomicAdd"),
    "long_subgroups": Shader(extension=f"{INT64} {ARITHMETIC} EXT_shader_subgroup_extended_types_int64",
                             body="r[i] = uint(subgroupAdd(uint64_t(a[i])));",
                             says="shaderSubgroupExtendedTypes"),
    "long_vote": Shader(extension=f"{INT64} KHR_shader_subgroup_vote "
                                  "EXT_shader_subgroup_extended_types_int64",
                        body="r[i] = uint(subgroupAllEqual(uint64_t(a[i])));",
                        says="shaderSubgroupExtendedTypes"),
    "addresses": Shader(extension="EXT_buffer_reference", says="PhysicalStorageBufferAddresses",
                        push="layout(buffer_reference) buffer P { uint x; };" + push("uint count; P p;"),
                        params=12, body="r[i] = p.x;"),
    "scalar_layout": Shader(extension="EXT_scalar_block_layout", body="r[i] = a[i].x;",
                            a="layout(scalar, binding = 0) buffer A { uvec3 a[]; };",
                            says="scalarBlockLayout"),
    "scalar_matrices": Shader(extension="EXT_scalar_block_layout", body="r[i] = uint(a[0][1][0].x);",
                              a="layout(scalar, binding = 0) buffer A { mat4x3 a[][2]; };",
                              says="scalarBlockLayout"),
    "member_in_padding": Shader(
        extension="EXT_scalar_block_layout", body="r[i] = a;", says="scalarBlockLayout",
        a="struct S { vec3 p; }; layout(scalar, binding = 0) buffer A { S s; uint a; };"),
    "narrowed_constant": Shader(extension=INT64, more="layout(constant_id = 1) const uint64_t N = 3ul;",
                                body="r[i] = uint(N);", says=r"SPIR-V 1\.4"),
    "only_an_extension": Shader(extension="AMD_shader_trinary_minmax", body="r[i] = max3(a[i], 1u, 2u);",
                                says="SPV_AMD_shader_trinary_minmax"),
}

COPY = "r[i] = a[i];"
PADDED = {
    "vec3s": Shader(**entries("", "vec3"), body=COPY, warns="takes 16 bytes.* 12-byte"),
    "std140": Shader(a=A.replace("binding", "std140, binding"),
                     warns="in A, each entry takes 16 bytes.* 4-byte"),
    "vec3_members": Shader(**entries("struct S { vec3 p; vec3 v; };", "S"), body=COPY,
                           warns="32 bytes.* 24-byte"),
    "gap_inside": Shader(**entries("struct S { float m; vec2 p; double d; };", "S"), body=COPY,
                         warns="24 bytes"),
    "mat3s": Shader(**entries("", "mat3"), body=COPY, warns="48 bytes.* 36-byte"),
    "uniform_floats": Shader(a="layout(binding = 0) uniform A { uint a[4]; };", warns="16 bytes.* 4-byte"),
    "one_mat3": Shader(a="layout(binding = 0) uniform A { mat3 m; };", body="r[i] = uint(m[1].y);",
                       warns="in A, each column of a matrix .* 16 bytes.* 12"),
    "pushed_mat3": Shader(push=push("uint count; mat3 m;"), body="r[i] = uint(m[1].y);",
                          warns="16 bytes.* 12"),
    "uniform_mat2": Shader(a="layout(binding = 0) uniform A { mat2 m; };", body="r[i] = uint(m[1].y);",
                           warns="16 bytes.* 8"),
    "filled_vec3": Shader(**entries("struct S { vec3 p; float m; };", "S"), body=COPY),
    "same_gap_as_c": Shader(**entries("struct S { double d; float m; };", "S"), body=COPY),
    "mat4s": Shader(**entries("", "mat4"), body=COPY),
}

ALL = {**OPTIONAL, **RIGHT, **DOUBTFUL, **NEWER, **RAGGED, **REFUSED, **PADDED}
