"""Builds a copy of a program with one line taken out, and shows what happens."""

import functools
import re
import sys
import tempfile
from pathlib import Path

from harness import BUILD, ROOT, Result, run
from mutation.mutants import MUTANTS, Mutant
from projects import compile_c, embed

FOLDERS = {"vksquare": "src", "gpu-cases": "tests/gpu", "kernel-cases": "tests/kernels"}
OBJECTS = tempfile.TemporaryDirectory()


def mutate(text: str, mutant: Mutant) -> str:
    pattern = r"\s+".join(re.escape(word) for word in mutant.old.split())
    text, count = re.subn(pattern, lambda _: mutant.new, text)
    if count != 1:
        raise LookupError(f"{mutant.name}: {mutant.file} has {count} places with: {mutant.old}")
    return text


@functools.cache
def compile_once(source: Path) -> Path:
    """For the files of the command line that no mutant reaches."""
    target = Path(OBJECTS.name, f"{source.stem}.o")
    compile_c(target, "-c", source)
    return target


def build(mutant: Mutant, folder: Path) -> None:
    """Builds the program that the mutant's command runs. The copies are found before the originals."""
    name = mutant.command.split()[0]
    copies = folder / "vksquare.copy/vksquare"
    copies.mkdir(parents=True, exist_ok=True)
    for file in {"src/main.c", "src/kernels.h", mutant.file}:
        text = (ROOT / file).read_text()
        (copies / Path(file).name).write_text(mutate(text, mutant) if file == mutant.file else text)
    if mutant.file.endswith(".comp") and embed(copies / Path(mutant.file).name).code != 0:
        raise LookupError(f"{mutant.name}: the shader no longer compiles")

    sources = []
    for source in sorted(set((ROOT / FOLDERS[name]).glob("*.c")) - {ROOT / "src/main.c"}):
        if name == "vksquare" and '#include "main.c"' not in source.read_text():
            sources.append(compile_once(source))
        else:
            sources.append(copies / f"copy_of_{source.name}")
            sources[-1].write_text(source.read_text())
    includes = [copies, copies.parent, ROOT / FOLDERS[name], ROOT / "tests",
                BUILD / FOLDERS[name] / f"{name}-shaders"]
    compile_c(folder / name, "-w", "-DVKSQUARE_NO_MAIN=", *(f"-I{path}" for path in includes), *sources)


def describe(result: Result) -> str:
    """What the user would see, with each validation message cut down to its name."""
    names = re.findall(r"\[ ((?:VUID|SYNC|UNASSIGNED)-[\w-]+) \]", result.out)
    numbers = re.findall(r"^(?:-?\d+|(?:input|output): .*)$", result.out, re.M)
    lines = [*dict.fromkeys(result.err.splitlines()), *numbers,
             *(f"validation: {name}" for name in dict.fromkeys(names)),
             f"exit {result.code}" if result.code >= 0 else f"killed by signal {-result.code}"]
    return "".join(f"  {line}\n" for line in lines)


def show(mutant: Mutant) -> None:
    folder = BUILD / "mutants" / mutant.name
    build(mutant, folder)
    name, *arguments = mutant.command.split()
    print(f"{mutant.command}, on the profile {mutant.profile}")
    for title, programs in [("As written", BUILD), (f"Broken ({mutant.summary})", folder)]:
        result = run([programs / name, *arguments], profile=mutant.profile, alarms=True)
        print(f"{title}:\n{describe(result)}", end="")


def main(arguments: list[str]) -> int:
    for mutant in MUTANTS:
        if arguments == [mutant.name]:
            show(mutant)
            return 0
    print("Usage: tests/mutation/run NAME", *(f"  {m.name:<20} {m.summary}" for m in MUTANTS),
          sep="\n", file=sys.stderr if arguments else sys.stdout)
    return 2 if arguments else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
