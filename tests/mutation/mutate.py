"""Builds a copy of a program with one line removed or replaced, and shows what happens."""

import re
import shutil
import sys
import textwrap
from pathlib import Path

from harness import BUILD, ROOT, Result, cache, run, succeed
from mutation import demo, library
from mutation.mutant import Mutant
from projects import compile_c

MUTANTS = demo.MUTANTS + library.MUTANTS


def locate(text: str, mutant: Mutant) -> re.Match[str]:
    places = list(re.finditer(r"\s+".join(re.escape(word) for word in mutant.old.split()), text))
    if len(places) != 1:
        raise LookupError(f"{mutant.name}: {mutant.file} has {len(places)} places with: {mutant.old}")
    return places[0]


def mutate(text: str, mutant: Mutant) -> str:
    place = locate(text, mutant)
    return text[:place.start()] + mutant.new + text[place.end():]


def show_change(mutant: Mutant) -> None:
    """Whole lines, as a diff has them."""
    text = (ROOT / mutant.file).read_text()
    place = locate(text, mutant)
    before = text[:place.start()].rpartition("\n")[2]
    after = text[place.end():].partition("\n")[0]
    print(f"In {mutant.file}:")
    for sign, middle in [("-", place[0]), ("+", mutant.new)]:
        for line in textwrap.dedent(before + middle + after).strip().splitlines():
            print(f"  {sign} {line}")


def build_demo(name: str, copy: Path, folder: Path) -> None:
    succeed([cache("VKSQUARE_GLSLANG"), "-V", "--vn", "square_spirv", "-o", copy / "square.spv.h",
             copy / "shaders/square.comp"])
    sources = [copy / "src/main.c"] if name == "vksquare" else sorted(ROOT.glob("tests/demo/*.c"))
    includes = [copy, copy / "src", ROOT / "tests", BUILD / "tests/demo"]
    compile_c(folder / name, "-w", *(f"-I{path}" for path in includes), *sources)


def build_stream_cases(case: str, copy: Path, folder: Path) -> None:
    """All of the library is static, so only the file that holds the case is compiled with the broken
    copy. The build has the rest."""
    built = BUILD / "tests/stream"
    sources = [source if f"void {case}(void) {{" in source.read_text()
               else next(built.rglob(f"{source.name}.o")) for source in ROOT.glob("tests/stream/*.c")]
    includes = [copy / "src", ROOT / "tests", built, *built.glob("*-shaders")]
    compile_c(folder / "stream-cases", "-w", *(f"-I{path}" for path in includes), *sources)


def build(mutant: Mutant, folder: Path) -> None:
    """Builds the program that the mutant's command runs."""
    copy = folder / "copy"
    for part in ["src", "shaders"]:
        shutil.copytree(ROOT / part, copy / part, dirs_exist_ok=True)
    (copy / mutant.file).write_text(mutate((ROOT / mutant.file).read_text(), mutant))
    name, *arguments = mutant.command.split()
    if name == "stream-cases":
        build_stream_cases(arguments[0], copy, folder)
    else:
        build_demo(name, copy, folder)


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
    show_change(mutant)
    print(f"Building the broken copy in {folder}", file=sys.stderr)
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
    print("Usage: tests/mutation/run NAME", *(f"  {m.name:<25} {m.summary}" for m in MUTANTS),
          sep="\n", file=sys.stderr if arguments else sys.stdout)
    return 2 if arguments else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
