"""Many tsunami scenarios in one run, against easyWave started once for each.

The grids are made from ETOPO5 (etopo5.cdf, in Debian's ferret-datasets). The faults have magnitudes
from 8 to 9, and lie along the Japan and Kuril trenches.
"""

import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import Argument, Bench, absolute, options, output_of, print_header, print_row
from easywave import Size, write_inputs

PEER_RUNS = 10


@dataclass
class ScenarioSet:
    grid: Size
    minutes: int
    count: int


SETS = {
    "cpu": ScenarioSet(Size((130, 160, 24, 52.5), (361, 343), ""), minutes=120, count=200),
    "gpu": ScenarioSet(Size((120, 292, -60, 60), (517, 361), ""), minutes=1440, count=1000),
}


def write_sources(folder: Path, count: int) -> list[Path]:
    random = np.random.default_rng(1)
    folder.mkdir()
    files = [folder / f"{k:04}.flt" for k in range(count)]
    for file in files:
        lat = random.uniform(35.5, 44)
        lon = np.interp(lat, [35.5, 38, 41, 44], [141.8, 143.1, 143.9, 149])
        strike = np.interp(lat, [38, 41, 42], [198, 190, 235])
        file.write_text(
            f"-location {lon:.2f} {lat:.2f} 30 -strike {strike:.0f} -dip 12 -rake 90 "
            f"-mw {random.uniform(8, 9):.2f}\n"
        )
    return files


def seconds_of(command: list[Argument], folder: Path) -> float:
    start = time.perf_counter()
    output_of(command, folder)
    return time.perf_counter() - start


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--etopo5", type=absolute, required=True, help="the global relief")
    parser.add_argument("--size", choices=SETS, default="gpu")
    parser.add_argument("--peer", type=absolute, help="easyWave; with --size gpu, its CUDA build")
    parser.add_argument("--set", action="append", default=[], help="a further KEY=VALUE of ours")
    parsed = parser.parse_args()
    bench, chosen = Bench.of(parsed), SETS[parsed.size]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(bench, parsed.etopo5, chosen.grid, folder)
        sources = write_sources(folder / "sources", chosen.count)
        (folder / "set.yaml").write_text(
            "physics: easywave\ngrid: {file: pacific.grd}\nscenarios: {sources: sources/*.flt}\n"
            f"time: {{minutes: {chosen.minutes}}}\npois: {{file: buoys.poi, search_distance: 60}}\n"
        )
        launcher = bench.launcher() if bench.ranks > 1 else []
        ours: list[Argument] = [*launcher, bench.miniapp, "set.yaml", "--output=out", "--overwrite"]
        ours += [f"--set={assignment}" for assignment in parsed.set]
        runs = [
            (seconds_of(ours, folder), bench.read(folder / "out")) for _ in range(bench.repeats)
        ]
        whole, summary = sorted(runs, key=lambda run: run[0])[len(runs) // 2]
        parts = ["setup", "steps", "results"]
        print_header("scenarios", "whole process (s)", *(f"{part} (%)" for part in parts))
        timers = [summary["timers"][f"loop/member {part}"]["max"] for part in parts]
        print_row(chosen.count, f"{whole:.2f}", *(f"{100 * t / whole:.0f}" for t in timers))
        if not parsed.peer:
            return
        flags = f"-grid pacific.grd -time {chosen.minutes} -propagation 0 -poi buoys.poi"
        flags += " -poi_search_dist 60 -poi_dt_out 0" + (" -gpu" if parsed.size == "gpu" else "")
        each = np.mean(
            [
                seconds_of([parsed.peer, *flags.split(), "-source", source], folder)
                for source in sources[:PEER_RUNS]
            ]
        )
        print_header("easyWave, a scenario (s)", "speed-up")
        print_row(f"{each:.3f}", f"{each * chosen.count / whole:.0f}×")


if __name__ == "__main__":
    main()
