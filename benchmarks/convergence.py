#!/usr/bin/env python3
"""Runs a tsunami case at several spacings, and tabulates each point's first crest and the highest
wave from 15 minutes after it. A spacing finer than the relief's interpolates the relief."""

from dataclasses import dataclass
from pathlib import Path

import h5py  # type: ignore[import-untyped]
import numpy as np
from common import Bench, Summary, absolute, options, print_header, print_row
from numpy.typing import NDArray

LATER = 15


@dataclass
class GaugeBench(Bench):
    def read(self, folder: Path) -> Summary:
        with h5py.File(folder / "result.h5") as result:
            names = ("lon", "lat", "poi_time", "poi_ssh")
            return super().read(folder) | {name: result[name][...] for name in names}


def crests(minutes: NDArray[np.float64], heights: NDArray[np.float64]) -> str:
    """The first crest is the first that reaches a quarter of the highest."""
    start = int(np.argmax(heights > heights.max() / 4))
    end = start + int(np.argmax(np.append(heights[start:], -np.inf) < heights[start] / 2))
    top = start + int(np.argmax(heights[start : max(end, start + 1)]))
    later = np.abs(heights[minutes > minutes[top] + LATER]).max(initial=0)
    return f"{heights[top]:.3g} m at {minutes[top]:.1f}; {later:.2g} m"


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("case", type=absolute, help="an easywave case with points of interest")
    parser.add_argument("spacings", type=float, nargs="+", help="in minutes of arc")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    wanted = parser.parse_args()
    bench = GaugeBench.of(wanted)
    case = [wanted.case, *(f"--set={setting}" for setting in wanted.set)]
    grid = bench.run(*case, keys={"time.minutes": 0})
    names = [poi["name"] for poi in grid["results"]["pois"]]
    print_header("spacing", *names)
    for spacing in wanted.spacings:
        nodes = [round(np.ptp(grid[axis]) * 60 / spacing) + 1 for axis in ("lon", "lat")]
        run = bench.run(*case, keys={"grid.nodes": nodes})
        placed = [poi["name"] for poi in run["results"]["pois"]]
        series = dict(zip(placed, run["poi_ssh"].T, strict=True))
        cells = (crests(run["poi_time"] / 60, series[n]) if n in series else "" for n in names)
        print_row(f"{spacing:g}′", *cells)


if __name__ == "__main__":
    main()
