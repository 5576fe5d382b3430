#!/usr/bin/env python3
"""Measure vksquare beside CUDA in one run, and print the ratios."""

import argparse
import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

Row = dict[str, str]


TURNS = 5  # of the rows that cross the bus or wait often, whose times drift

# What the docs call each comparison, and then how our row's name starts, and how CUDA's does.
PAIRS = [
    ("Squaring on the device, the shader alone", "kernel ivec4", "cuda kernel"),
    ("Squaring in host memory, on both sides", "round trip direct", "cuda round trip zero-copy"),
    ("The same, with four numbers an invocation", "round trip ivec4", "cuda round trip zero-copy"),
    ("Squaring with copies, on both sides", "round trip staged", "cuda round trip copy"),
    ("Squaring in host memory, where CUDA copies", "round trip direct", "cuda round trip copy"),
    ("The whole process for ten numbers", "process", "cuda process"),
    ("Many steps on a small plate", "heat 128", "cuda heat 128"),
    ("Many steps on a large plate", "heat 2048", "cuda heat 2048"),
    ("Sixteen independent small plates", "plates", "cuda plates"),
    ("The small plate, where CUDA replays a graph", "heat 128", "cuda graph 128"),
    ("The large plate, where CUDA replays a graph", "heat 2048", "cuda graph 2048"),
    ("The sixteen plates, where CUDA replays a graph", "plates", "cuda branches"),
    ("A sum, where CUDA uses its CUB library", "sum", "cuda sum"),
    ("An n-body step that is limited by arithmetic", "nbody tiles", "cuda nbody tiles"),
    ("The n-body example, which is limited by reading memory", "nbody example", "cuda nbody example"),
    ("One tiny launch and its wait", "tiny launch", "cuda tiny launch"),
    ("Write 64 bytes, launch, and repeat", "small write", "cuda small write"),
    ("Write 256 KiB, launch, read it back and use it", "middling trip", "cuda middling trip"),
    ("Launch, then read 4 bytes", "small read", "cuda small read"),
    ("Uploading from ordinary memory", "upload", "cuda upload"),
    ("Downloading to ordinary memory", "download", "cuda download"),
    ("Copying 16 MiB on the device", "middling copy", "cuda middling copy"),
    ("Copying 1 GiB on the device", "large copy", "cuda large copy"),
    ("Zeroing 16 MiB", "middling zeroing", "cuda middling zeroing"),
    ("Zeroing 1 GiB", "large zeroing", "cuda large zeroing"),
    ("Making and freeing a device array of 1 GiB", "making an array", "cuda making an array"),
]


def cost(row: Row) -> float:
    """The time for a byte, as a small device may have had less data; or that of a process."""
    return 1 / float(row["gb_per_s"]) if row["gb_per_s"] else float(row["median_ms"])


def matches(rows: list[Row], ours: str, theirs: str) -> list[tuple[Row, Row]]:
    """Our row and CUDA's best, in each turn that has them."""
    found = []
    for turn in sorted({row["turn"] for row in rows if row["measure"].startswith(theirs)}):
        of_turn = [row for row in rows if row["turn"] == turn]
        rival = min((row for row in of_turn if row["measure"].startswith(theirs)), key=cost)
        # On a plate, both sides take the workgroup that suits CUDA best.
        name = f"{ours} {rival['measure'].split()[-1]}" if ours.startswith("heat") else ours
        found.append((next(row for row in of_turn if row["measure"].startswith(name)), rival))
    return found


def ratios(rows: list[Row], ours: str, theirs: str) -> list[float]:
    """Our speed over CUDA's."""
    return [cost(rival) / cost(row) for row, rival in matches(rows, ours, theirs)]


def spread(found: list[float]) -> str:
    return f"{min(found):.2f} to {max(found):.2f}" if len(found) > 1 else ""


def run_table(program: Path, turn: int) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        subprocess.run([program, "--csv", table, *(["--only", "trips"] if turn > 1 else [])], check=True)
        return [{**row, "turn": str(turn)} for row in csv.DictReader(table.read_text().splitlines())]


def time_demos(programs: dict[str, Path], device: str, runs: int) -> list[Row]:
    """The programs take turns, so that a drift in the machine touches them alike."""
    times: dict[str, list[float]] = {name: [] for name in programs}
    for _ in range(runs + 1):
        for name, program in programs.items():
            start = time.perf_counter()
            done = subprocess.run([program], check=True, capture_output=True, text=True)
            times[name].append(1e3 * (time.perf_counter() - start))
            if done.stdout.split()[-10:] != [str(x * x) for x in range(10)]:
                sys.exit(f"{program} printed wrong squares")
    medians = {name: f"{statistics.median(ms[1:]):.1f}" for name, ms in times.items()}
    print(*(f"{name}: {ms} ms" for name, ms in medians.items()), sep="\n")
    return [{"measure": name, "median_ms": ms, "gb_per_s": "", "clock": "host", "device": device,
             "turn": "1"} for name, ms in medians.items()]


def peak_memory(program: Path, launches: int, device: str) -> Row:
    """The peak resident size of a process that makes so many launches, and waits once."""
    process = os.posix_spawn(program, [str(program), "--launches", str(launches)], os.environ)
    _, status, usage = os.wait4(process, 0)
    if status != 0:
        sys.exit(f"{program} failed at {launches} launches")
    mib = f"{usage.ru_maxrss / 1024:.1f}"
    print(f"peak memory for {launches} launches: {mib} MiB")
    return {"measure": f"peak memory for {launches} launches", "mib": mib, "gb_per_s": "",
            "device": device, "turn": "1"}


def measure(build: Path) -> list[Row]:
    rows: list[Row] = []
    for turn in range(1, TURNS + 1):
        rows += run_table(build / "vksquare-bench", turn) + run_table(build / "vksquare-bench-cuda", turn)
        if rows[0]["device"] != rows[-1]["device"]:
            sys.exit(f"Vulkan ran on {rows[0]['device']}, but CUDA on {rows[-1]['device']}")
    device = rows[0]["device"]
    demos = {"process": build / "vksquare-bench-demo", "cuda process": build / "vksquare-cuda"}
    rows += time_demos(demos, device, 21)
    return rows + [peak_memory(build / "vksquare-bench", launches, device) for launches in (10**4, 10**6)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--csv", type=Path, help="write every row to this file")
    options = parser.parse_args()
    try:
        rows = measure(options.build.resolve())
    except FileNotFoundError as error:
        sys.exit(f"{error.filename} was not found; docs/performance.md says how to build it")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error}\n{error.stderr or ''}")
    if options.csv:
        with options.csv.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
    for name, ours, theirs in PAIRS:
        found = ratios(rows, ours, theirs)
        print(f"{name:<56} {statistics.median(found):6.3f}x  {spread(found)}")


if __name__ == "__main__":
    main()
