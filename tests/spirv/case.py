"""One entry of the catalogue, how it is compiled, and pieces of GLSL to write entries with."""

import struct
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    text: str
    language: str = "comp"  # or hlsl, frag or spvasm
    target: str = "vulkan1.1"
    compiler: str = ""  # a command, if it is not glslang
    linked_with: "Source | None" = None
    entry_point: str = "main"

    def compile(self, glslang: str, module: Path) -> None:
        source = module.with_suffix(f".{self.language}")
        source.write_text(self.text if self.language in ["hlsl", "spvasm"] else f"#version 450\n{self.text}")
        command = [glslang, "-V", "--target-env", self.target, "-S", "comp", "-e", self.entry_point,
                   *(["-D"] if self.language == "hlsl" else ["--source-entrypoint", "main"])]
        if self.compiler or self.language == "spvasm":
            command = (self.compiler or f"spirv-as --target-env {self.target}").split()
        call(*command, source, "-o", module)
        if self.linked_with:
            other = module.with_name(f"{module.stem}_other.spv")
            self.linked_with.compile(glslang, other)
            call("spirv-link", "--target-env", self.target, module, other, "-o", module)


@dataclass
class Case:
    source: Source
    launch: str  # as runner.c reads it
    outcome: Iterable[int] | str  # the words of the last array, or a pattern for the refusal
    needs: str = ""  # an optional feature that it cannot do without
    uses: str = ""  # for each binding: r if it counts as read, w as written, and - if neither


def call(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


def compile_all(cases: dict[str, Case], glslang: str, folder: Path) -> dict[Source, str]:
    """Each source once. Returns the names of the modules in the folder."""
    modules: dict[Source, str] = {}
    for name, case in cases.items():
        if case.source not in modules:
            modules[case.source] = f"{name}.spv"
            case.source.compile(glslang, folder / f"{name}.spv")
    return modules


def glsl(declarations: str, body: str, extensions: str = "", **more) -> Source:
    """The body may use i, its invocation's number."""
    lines = "".join(f"#extension GL_{name} : require\n" for name in extensions.split())
    return Source(f"{lines}{declarations}\nvoid main() {{ uint i = gl_GlobalInvocationID.x; {body} }}\n",
                  **more)


def buffer(binding: int, name: str, entry: str = "uint", layout: str = "std430") -> str:
    return f"layout({layout}, binding = {binding}) buffer {name.upper()} {{ {entry} {name}[]; }};"


def block(binding: int, members: str, kind: str = "buffer") -> str:
    return f"layout(binding = {binding}) {kind} Block{binding} {{ {members} }};"


def push(members: str) -> str:
    return f"layout(push_constant) uniform Push {{ {members} }};"


def constant(number: int, declaration: str) -> str:
    return f"layout(constant_id = {number}) const {declaration};"


def size(qualifiers: str) -> str:
    return f"layout({qualifiers}) in;"


def floats(*values: float) -> list[int]:
    return list(struct.unpack(f"{len(values)}I", struct.pack(f"{len(values)}f", *values)))
