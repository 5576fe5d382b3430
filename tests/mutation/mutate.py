"""Builds a copy of a program with one line removed or replaced, and shows what happens."""

import re
import shutil
import sys
import textwrap
from pathlib import Path

from harness import BUILD, ROOT, Result, run
from mutation.mutants import MUTANTS, Mutant
from projects import compile_c, embed

FOLDERS = {"vksquare": "src/cli", "gpu-cases": "tests/gpu", "kernel-cases": "tests/kernels"}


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


def build(mutant: Mutant, folder: Path) -> None:
    """Builds the program that the mutant's command runs. All of vksquare is static, so only the files
    that the command reaches it through are compiled with the broken copy. The build has the rest."""
    name, *arguments = mutant.command.split()
    home = ROOT / FOLDERS[name]
    copies = folder / "vksquare.copy/vksquare"
    (copies / "cli").mkdir(parents=True, exist_ok=True)
    for file in {"src/main.c", "src/kernels.h", mutant.file}:
        text = (ROOT / file).read_text()
        (copies / Path(file).name).write_text(mutate(text, mutant) if file == mutant.file else text)
    if mutant.file.endswith(".comp") and embed(copies / Path(mutant.file).name).code != 0:
        raise LookupError(f"{mutant.name}: the shader no longer compiles")

    includes = [home, ROOT / "src", ROOT / "tests", BUILD / "include",
                *(BUILD / FOLDERS[name]).glob("*-shaders"), BUILD]
    options = ["-w", "-DVKSQUARE_CLI" if name == "vksquare" else "-DVKSQUARE_NO_MAIN=",
               *(f"-I{path}" for path in includes)]
    sources = [copies / "main.c"] if name == "vksquare" else []
    sign_of_use = "gpu_run(" if name == "vksquare" else f"void {arguments[0]}(void) {{"
    for source in sorted(home.rglob("*.c")):
        if sign_of_use in source.read_text():
            sources.append(Path(shutil.copy(source, copies / "cli")))
        else:
            sources.append(next((BUILD / FOLDERS[name]).rglob(f"{source.name}.o")))
    compile_c(folder / name, f"-I{copies}", f"-I{copies.parent}", *options, *sources)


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
    print("Usage: tests/mutation/run NAME", *(f"  {m.name:<20} {m.summary}" for m in MUTANTS),
          sep="\n", file=sys.stderr if arguments else sys.stdout)
    return 2 if arguments else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
