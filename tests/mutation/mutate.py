"""Builds a copy of vksquare with one delicate line taken out, and shows what happens."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from harness import BUILD, ROOT, Result, cache, run
from mutation.mutants import MUTANTS, Mutant

SHADERS: dict[str, list[str]] = {"vksquare": [], "gpu-cases": ["tests/gpu/mix.comp", "tests/gpu/iota.comp"]}


def mutate(text: str, mutant: Mutant) -> str:
    pattern = r"\s+".join(re.escape(word) for word in mutant.old.split())
    text, count = re.subn(pattern, lambda _: mutant.new, text)
    if count != 1:
        raise LookupError(f"{mutant.name}: {mutant.file} has {count} places with: {mutant.old}")
    return text


def build(mutant: Mutant, folder: Path) -> None:
    """Builds the program that the mutant's command runs."""
    name = mutant.command.split()[0]
    copies = {"src/main.c": folder / "include/vksquare/main.c",
              "shaders/square.comp": folder / "square.comp"}
    shutil.copytree(ROOT / "src", folder / "include/vksquare", dirs_exist_ok=True)
    for file, copy in copies.items():
        text = (ROOT / file).read_text()
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(mutate(text, mutant) if file == mutant.file else text)
    for shader in [folder / "square.comp", *(ROOT / file for file in SHADERS[name])]:
        subprocess.run([cache("CMAKE_COMMAND"), f"-DGLSLANG={cache('VKSQUARE_GLSLANG')}",
                        f"-DSOURCE={shader}", f"-DHEADER={folder / shader.stem}.spv.h",
                        "-DENTRY_POINT=main", "-P", ROOT / "shaders/embed.cmake"], check=True)
    source: list[str | Path] = [*copies["src/main.c"].parent.glob("*.c")]
    source.remove(copies["src/main.c"])
    if name == "gpu-cases":
        source = ["-DVKSQUARE_NO_MAIN", f"-I{ROOT / 'tests'}", ROOT / "tests/gpu/cases.c"]
    flags = [*shlex.split(cache("CMAKE_C_FLAGS")), "-w", f"-I{cache('Vulkan_INCLUDE_DIR')}",
             f"-I{folder}", f"-I{folder / 'include'}"]
    subprocess.run([cache("CMAKE_C_COMPILER"), *flags, *source, cache("Vulkan_LIBRARY"),
                    "-o", folder / name], check=True)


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
