"""A shader runs rightly, or its author is told why not. The shaders are in catalogue.py."""

import re
import shutil
import struct
import tempfile
import unittest
from pathlib import Path

from harness import CURRENT_STACK, cache, program, run, succeed
from spirv.case import Case, compile_all, constant, glsl, push
from spirv.catalogue import ALL, NINE, OPENCL, OUT, opencl_with, tile

# What lavapipe lacks. The library says so, and could be wrong, so the current stack must run the second.
RARE_FEATURES = {"double_add"} if CURRENT_STACK else {"double_add", "float_maximum"}
DAMAGED = "it is (cut short, or damaged|not a SPIR-V module)"
OPCODES = {"EntryPoint": 15, "ExecutionMode": 16, "Capability": 17, "TypeVoid": 19, "TypeInt": 21,
           "TypeArray": 28, "TypeStruct": 30, "TypePointer": 32, "TypeFunction": 33, "SpecConstant": 50,
           "Function": 54, "FunctionEnd": 56, "FunctionCall": 57, "Variable": 59, "Load": 61, "Decorate": 71}


def setUpModule():
    global FOLDER, MODULES
    FOLDER = Path(tempfile.mkdtemp())
    unittest.addModuleCleanup(shutil.rmtree, FOLDER)
    MODULES = compile_all(ALL, cache("VKSQUARE_GLSLANG"), FOLDER)


def run_lines(lines, **options):
    """What runner.c prints for each. A validation message lands among the text of its cause."""
    result = run(program("shader-runner"), stdin="".join(f"{line}\n" for line in lines), cwd=FOLDER,
                 alarms=True, **options)
    *answers, rest = re.split(r"(?m)^\.\n", result.out)
    assert (result.code, len(answers), rest, result.err) == (0, len(lines), "", ""), (
        f"{lines[len(answers):][:1]} {rest}\n{result}")
    return answers


def run_cases(names, more="", **options):
    lines = [f"{MODULES[ALL[name].source]} {ALL[name].launch} {more}" for name in names]
    return dict(zip(names, run_lines(lines, **options)))


def refusal(pattern, name=""):
    return rf"(?m)\Asays (?=.*{re.escape(name)}).*{pattern}.*\nrefused\n\Z"


class Catalogue(unittest.TestCase):
    def check(self, name, answer):
        case = ALL[name]
        if isinstance(case.outcome, str):
            self.assertRegex(answer, refusal(case.outcome, MODULES[case.source]))
        else:
            words = "".join(f" {word}" for word in case.outcome)
            self.assertRegex(answer, rf"\Auses {case.uses or '.*'},.*\ngives{words}\n\Z")

    def test_each(self):
        answers = run_cases([name for name in ALL if name != "shared_of_another_kernel_in_1_5"])
        # Validation counts the shared memory of all the kernels in a module, whatever its version.
        answers |= run_cases(["shared_of_another_kernel_in_1_5"], validate=False)
        for name, answer in answers.items():
            with self.subTest(name):
                if name not in RARE_FEATURES or f"{ALL[name].needs}, which the device lacks" not in answer:
                    self.check(name, answer)
        # gpu_supports says no to what the device lacks, and to nothing that another launch might mend.
        for name, said in run_cases(list(ALL), "?").items():
            if re.search("no entry point|no compute shader", answers[name]):
                self.assertEqual(said, answers[name].replace("refused", "unsupported"), name)
            else:
                self.assertEqual(said, "unsupported\n" if " needs " in answers[name] else "supported\n", name)

    def test_what_the_device_lacks_is_named(self):
        needy = {name: case for name, case in ALL.items() if case.needs}
        for (name, case), answer in zip(needy.items(), run_lines(
                [f"{MODULES[case.source]} {case.launch} f{case.needs}" for case in needy.values()])):
            self.assertRegex(answer, refusal(f"needs {case.needs}, which the device lacks"), name)

    def test_the_others_need_nothing_optional(self):
        names = [name for name, case in ALL.items() if case.needs or not isinstance(case.outcome, str)]
        for name, said in run_cases(names, "? fscalarBlockLayout", profile="no-features").items():
            self.assertEqual(said, "unsupported\n" if ALL[name].needs else "supported\n", name)

    def test_stripping_the_notes_for_hlsl_is_a_cure(self):
        succeed(["spirv-opt", "--strip-nonsemantic", "notes_for_hlsl.spv", "-o", "stripped.spv"], cwd=FOLDER)
        self.assertIn("gives 9\n", *run_lines(["stripped.spv 1 a4"]))

    def test_atomics_in_buffers_and_in_shared_memory_are_told_apart(self):
        for name, other in [("long_atomics", "Shared"), ("long_atomics_in_shared", "Buffer")]:
            self.check(name, run_cases([name], f"fshader{other}Int64Atomics")[name])

    def test_an_older_device_has_these_from_extensions(self):
        for name, answer in run_cases(["long_atomics", "dot_product"], profile="vulkan=1.1").items():
            self.check(name, answer)

    def test_what_is_only_listed_is_bound_and_pushed(self):
        answers = run_cases(["listed_get_nothing", "unused_declarations"], profile="vulkan=1.2")
        self.assertEqual(list(answers.values()), ["uses --w-, binds 4, pushes 128\ngives 9\n",
                                                  "uses w-------, binds 1, pushes 0\ngives 9\n"])

    def test_a_push_block_over_128_bytes(self):
        """It goes in two pieces, and the second is not whole. Only a current lavapipe allows so many."""
        source = glsl(OUT + push("uint k[50];"), "o[i] = k[i];")
        source.compile(cache("VKSQUARE_GLSLANG"), FOLDER / "long_push.spv")
        words = [f"{1000 + n}" for n in range(50)]
        [answer] = run_lines([f"long_push.spv 50 a200 p{' p'.join(words)}"])
        if CURRENT_STACK:
            self.assertEqual(answer, f"uses w, binds 1, pushes 200\ngives {' '.join(words)}\n")
        else:
            self.assertRegex(answer, f"maxPushConstantsSize is 128, but 200|gives {' '.join(words)}\n")

    def test_nvidia_gets_every_buffer_of_a_module_with_variable_pointers(self):
        for name, vendor, bound in [("second_kernel", 0x10DE, 3), ("second_kernel", 0x1002, 2),
                                    ("unused_declarations", 0x10DE, 1)]:
            self.assertRegex(run_cases([name], f"v{vendor}")[name], rf"binds {bound}, .*\ngives")
        opencl_with({"%out DescriptorSet 0": "%out DescriptorSet 1"}).compile("", FOLDER / "elsewhere.spv")
        on_amd, on_nvidia = run_lines([f"elsewhere.spv 1 eclear a4 a8 v{id}" for id in (0x1002, 0x10DE)])
        self.assertIn("gives 0 1\n", on_amd)
        self.assertRegex(on_nvidia, refusal("Delete those outside set 0"))

    def test_each_version_of_vulkan_takes_its_spirv(self):
        for vulkan, taken, most, refused, version in [(1.1, "plain", 1.3, "spirv1.4", 1.4),
                                                      (1.2, "vulkan1.2", 1.5, "vulkan1.3", 1.6)]:
            answers = run_cases([taken, refused], profile=f"vulkan={vulkan}")
            self.check(taken, answers[taken])
            self.assertRegex(answers[refused], refusal(
                f"needs SPIR-V {version}, but the device's Vulkan {vulkan} takes at most {most}"))

    def test_formulas_come_out_as_the_driver_has_them(self):
        """Each is the length of a shared array, which a refusal then tells. The driver runs the same one."""
        formulas = ["A + B", "A - B", "A * B", "A / B", "A % 5", "-A", "~A", "A & B", "A | B", "A ^ B",
                    "A << 3", "A >> 1", "int(U / 7)", "int(U % 7)", "int(U >> 28)", "A < B ? 3 : 5",
                    *(f"int({x} {sign} {y})" for sign in ["<", "<=", ">", ">=", "==", "!="]
                      for x, y in [("A", "B"), ("U", "9u")]),
                    *(f"int(A < 0 {sign} B < 0)" for sign in ["&&", "||", "==", "!="]), "int(!(A < 0))"]
        declarations = "".join([constant(1, "int A = 1"), constant(2, "int B = 1"), constant(3, "uint U = 1"),
                                constant(4, "int WHICH = 0"), constant(5, "int MORE = 0")])
        chosen = " + ".join(f"(WHICH == {n} ? {formula} : 0)" for n, formula in enumerate(formulas))
        source = tile(declarations, f"(({chosen}) & 1023) + 1 + MORE")
        compile_all({"formulas": Case(source, "", "")}, cache("VKSQUARE_GLSLANG"), FOLDER)
        jobs = [f"formulas.spv 1 a4 c1={a} c2={b} c3={u} c4={n}" for n in range(len(formulas))
                for a, b, u in [(-23, 4, 4000000000), (9, 9, 9)]]
        answers = run_lines([*jobs, *(f"{job} c5=1000000" for job in jobs)], validate=False)
        for job, ran, refused in zip(jobs, answers, answers[len(jobs):]):
            self.assertRegex(refused, refusal(f"but {4 * (int(ran.split()[-1]) + 1000000)} is needed"), job)


def op(name, *operands):
    return struct.pack(f"<{len(operands) + 1}I", (len(operands) + 1) << 16 | OPCODES[name], *operands)


class BadInput(unittest.TestCase):
    def check_refused(self, jobs):
        """By gpu_kernel and by gpu_supports, with the same message."""
        answers = run_lines([f"{job} {ask}" for job in jobs for ask in ["", "?"]])
        for (job, pattern), made, asked in zip(jobs.items(), answers[::2], answers[1::2]):
            self.assertRegex(made, refusal(pattern), job)
            self.assertRegex(asked, refusal(pattern).replace("refused", "unsupported"), job)

    def write(self, name, data):
        (FOLDER / name).write_bytes(data)
        return f"{name} 1 a4"

    def test_null(self):
        job = f"{MODULES[NINE]} 1 a4"
        self.check_refused({f"{job} 0shader": "the shader is NULL", f"{job} 0spirv": "its spirv is NULL",
                            f"{job} 0spirv 0name": "the shader: its spirv is NULL"})
        constants, arrays, unneeded = run_lines([f"{job} c1=1 0constants", f"{job} 0arrays",
                                                 f"{job} 0constants 0name"])
        self.assertRegex(constants, refusal("the list of constants is NULL, but its count is 1"))
        self.assertRegex(arrays, refusal("the list of arrays is NULL, but its count is 1"))
        self.assertEqual(unneeded, "uses w, binds 1, pushes 0\ngives 9\n")

    def test_what_is_not_a_module(self):
        whole = (FOLDER / MODULES[NINE]).read_bytes()
        self.check_refused({
            self.write("text", NINE.text.encode()): "not a SPIR-V module. Compile the shader first",
            self.write("version_2", whole[:6] + b"\2" + whole[7:]): "not a SPIR-V module",
            self.write("no_length", whole[:20] + bytes(8) + whole[20:]): "damaged",
            self.write("low_bound", whole[:12] + struct.pack("<I", 5) + whole[16:]): "damaged",
            self.write("high_bound", whole[:12] + struct.pack("<I", 1 << 22) + whole[16:]): "damaged",
            self.write("one_byte_more", whole + b"\0"): "damaged"})

    def test_a_module_cut_anywhere(self):
        """One has a function that is only called, and the other a second entry point."""
        jobs = {}
        for name in ["in_a_function", "opencl"]:
            whole = (FOLDER / MODULES[ALL[name].source]).read_bytes()
            end = whole.rindex(op("FunctionEnd")) + 4  # notes for tools may follow, and be left off
            jobs |= {self.write(f"{name}_{size}", whole[:size]) + " escale" * (ALL[name].source == OPENCL):
                     DAMAGED for size in [*range(0, end, 4), end - 1]}
        self.check_refused(jobs)

    def test_the_limit_on_size(self):
        whole = (FOLDER / MODULES[NINE]).read_bytes()
        self.check_refused({self.write("largest", whole.ljust(64 << 20, b"\0")): "damaged",
                            self.write("too_large", whole.ljust((64 << 20) + 4, b"\0")): "over 64 MiB"})

    def test_extreme_shapes_are_read(self):
        """A reader that recursed would crash on these, and one that searched would take minutes."""
        void, uint, two, prototype, pointer, shared, top = 1, 2, 3, 4, 5, 6, (1 << 22) - 2
        structs, functions = range(100, 100000), range(100000, 200000)
        module = [struct.pack("<5I", 0x07230203, 0x10300, 0, top + 1, 0), op("Capability", 1)]
        module += [op("EntryPoint", 5, f, f & 0xFFFF) for f in functions]  # with names of two bytes
        module += [op("EntryPoint", 5, functions[0], *struct.unpack("<2I", b"main\0\0\0\0")),
                   op("ExecutionMode", functions[0], 17, 1, 1, 1), op("Decorate", two, 1, 0),
                   op("TypeVoid", void), op("TypeInt", uint, 32, 0), op("SpecConstant", uint, two, 2),
                   op("TypeFunction", prototype, void), op("TypeArray", 99, uint, two),
                   op("TypeStruct", top, *[99] * 65000)]
        module += [op("TypeStruct", s, s - 1, s - 1) for s in structs]  # each holds the last one twice
        module += [op("TypePointer", pointer, 4, structs[-1]), op("Variable", pointer, shared, 4)]
        for f in functions:  # each calls the next, and only the last touches the shared memory
            work = (op("FunctionCall", void, f + 100000, f + 1) if f + 1 in functions
                    else op("Load", structs[-1], f + 100000, shared))
            module += [op("Function", void, f, 0, prototype), work, op("FunctionEnd")]
        self.assertRegex(*run_lines([self.write("extreme", b"".join(module))]),
                         refusal("maxComputeSharedMemorySize"))
