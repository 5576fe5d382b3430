#!/usr/bin/env python3
"""Draw the kernel rows of compare.py's CSV as an SVG: chart.py results.csv > chart.svg"""

import csv
import statistics
import sys
from html import escape

STEPS = [
    ("kernel int x1 host memory", "A naive shader: one int, workgroup of 1"),
    ("kernel int x1", "+ device-local memory"),
    ("kernel int x128", "+ workgroup of 128"),
    ("kernel ivec4 x128", "+ four ints an invocation, as an ivec4"),
]
DEMO = ("round trip direct", "The demo: one int, workgroup of 128, host memory")
WIDTH, LEFT, LONGEST_BAR, TOP, PITCH = 820, 370, 370, 66, 34
TEXT, STEP, OURS, CUDA = "#1f2328", "#7f9cbd", "#2f81f7", "#5a9a1c"


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(content)}</text>'


def draw(rows: list[dict[str, str]]) -> str:
    rates = {row["measure"]: float(row["gb_per_s"]) for row in rows if row["gb_per_s"]}
    bars = [(label, rates[name], OURS if name == STEPS[-1][0] else STEP) for name, label in STEPS]
    cuda = [rate for name, rate in rates.items() if name.startswith("cuda kernel")]
    if cuda:
        bars.append((f"CUDA, the best of {len(cuda)} kernels", max(cuda), CUDA))
    # In host memory a round trip is the shader, and a submit and a wait that are small beside it.
    trips = [float(row["gb_per_s"]) for row in rows if row["measure"] == DEMO[0]]
    bars.append((DEMO[1], statistics.median(trips), OURS))
    scale = LONGEST_BAR / max(rate for _, rate, _ in bars)
    height = TOP + PITCH * len(bars)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="14" fill="{TEXT}">',
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#fff"/>',
        text(10, 24, "Bandwidth of the shader, in GB/s", ' font-size="17" font-weight="bold"'),
        text(10, 45, f"{rows[0]['device']}; bytes read plus bytes written, medians"),
    ]
    for i, (label, rate, colour) in enumerate(bars):
        y, length = TOP + PITCH * i, max(rate * scale, 1)
        parts += [
            text(LEFT - 10, y + 17, label, ' text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="24" fill="{colour}"/>',
            text(LEFT + length + 8, y + 17, f"{rate:,.0f}" if rate >= 10 else f"{rate:.2g}",
                 ' font-weight="bold"'),
        ]
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with open(sys.argv[1], newline="") as file:
        print(draw(list(csv.DictReader(file))))
