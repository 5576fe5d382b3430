#!/usr/bin/env python3
"""Measure vksquare beside CUDA, or beside awk, in one run, and print the ratios."""

import argparse
import csv
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

Row = dict[str, str]


def verdict(name: str, ratio: float, target: float | None) -> None:
    met = f"  target {target}x: {'met' if ratio >= target else 'MISSED'}" if target else ""
    print(f"{name:<52} {ratio:6.3f}x{met}")


def ratios(rows: list[Row]) -> dict[str, tuple[float, float | None]]:
    """Our speed over CUDA's, and the target if there is one, under the names that the docs use."""
    def best(prefix: str) -> Row:
        return min((row for row in rows if row["measure"].startswith(prefix)), key=cost)

    def cost(row: Row) -> float:
        """The time for a byte, as a small device may have had less data; or that of a process."""
        return 1 / float(row["gb_per_s"]) if row["gb_per_s"] else float(row["median_ms"])

    def heat(n: int, way: str) -> tuple[str, str]:
        """Both sides take the workgroup that suits CUDA best."""
        rival = best(f"cuda {way} {n} ")["measure"]
        return f"heat {n} {rival.split()[-1]}", rival

    pairs = [
        ("Squaring, the kernel alone", "kernel ivec4", "cuda kernel", 0.98),
        ("Squaring, direct, against zero-copy", "round trip direct", "cuda round trip zero-copy", 0.95),
        ("Squaring, staged, against copy, kernel, copy", "round trip staged", "cuda round trip copy", None),
        ("Squaring, direct, against copy, kernel, copy", "round trip direct", "cuda round trip copy", 1.35),
        ("The whole process for ten numbers", "process", "cuda process", 1.3),
        ("Heat, 128 x 128, against launches", *heat(128, "heat"), 1.0),
        ("Heat, 2,048 x 2,048, against launches", *heat(2048, "heat"), 0.9),
        ("Heat, 128 x 128, against a replayed graph", *heat(128, "graph"), None),
        ("Heat, 2,048 x 2,048, against a replayed graph", *heat(2048, "graph"), None),
        ("Sum, against CUB", "sum", "cuda sum", 0.95),
        ("One tiny launch and its wait", "tiny launch", "cuda tiny launch", None),
    ]
    return {name: (cost(best(rival)) / cost(best(ours)), target) for name, ours, rival, target in pairs}


def run_table(program: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        subprocess.run([program, "--csv", table], check=True)
        return list(csv.DictReader(table.read_text().splitlines()))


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
    return [{"measure": name, "median_ms": ms, "gb_per_s": "", "clock": "host", "device": device}
            for name, ms in medians.items()]


def against_cuda(build: Path, table: Path | None) -> None:
    ours, theirs = run_table(build / "vksquare-bench"), run_table(build / "vksquare-bench-cuda")
    if ours[0]["device"] != theirs[0]["device"]:
        sys.exit(f"Vulkan ran on {ours[0]['device']}, but CUDA on {theirs[0]['device']}")
    demos = {"process": build / "vksquare", "cuda process": build / "vksquare-cuda"}
    rows = ours + theirs + time_demos(demos, ours[0]["device"], 21)
    if table:
        with table.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)

    for name, (ratio, target) in ratios(rows).items():
        verdict(name, ratio, target)


def pipe(command: list[str], numbers: Path, repeats: int) -> tuple[float, int, str]:
    """Runs cat | command | cksum. Returns the seconds, the peak memory in KiB and the checksum."""
    script = 'set -o pipefail; cat "${@:1:$0}" | env time -f %M "${@:$0+1}" | cksum'
    start = time.perf_counter()
    done = subprocess.run(["bash", "-c", script, str(repeats), *[str(numbers)] * repeats, *command],
                          check=True, capture_output=True, text=True)
    return time.perf_counter() - start, int(done.stderr.split()[-1]), done.stdout


def against_awk(build: Path) -> None:
    ours = [str(build / "vksquare"), "-"]
    subprocess.run(ours, check=True, stdin=subprocess.DEVNULL)  # names the device
    with tempfile.TemporaryDirectory() as folder:
        numbers = Path(folder, "numbers")
        generator = random.Random(1)
        numbers.write_text("".join(f"{generator.randint(-46340, 46340)}\n"
                                   for _ in range(2_000_000)))
        rounds = [(pipe(ours, numbers, 1), pipe(ours, numbers, 10),
                   pipe(["awk", "{print $1*$1}"], numbers, 10)) for _ in range(3)]
    if any(long[2] != awk[2] for _, long, awk in rounds):
        sys.exit("vksquare and awk printed different squares")
    seconds = []
    for name, runs in zip(["vksquare, 2 million", "vksquare, 20 million", "awk, 20 million"],
                          zip(*rounds)):
        seconds.append(statistics.median(run[0] for run in runs))
        peak = statistics.median(run[1] for run in runs) / 1024
        print(f"{name:<22} {seconds[-1]:6.2f} s  peak memory {peak:.1f} MiB")
    verdict("vksquare / awk", seconds[2] / seconds[1], 2.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rival", choices=["cuda", "awk"])
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--csv", type=Path, help="with cuda: write every row to this file")
    options = parser.parse_args()
    try:
        if options.rival == "cuda":
            against_cuda(options.build.resolve(), options.csv)
        else:
            against_awk(options.build.resolve())
    except FileNotFoundError as error:
        sys.exit(f"{error.filename} was not found; docs/performance.md says how to build it")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error}\n{error.stderr or ''}")


if __name__ == "__main__":
    main()
