"""Tsunami-HySEA against us: two hours of the Tohoku tsunami in its near field, with flooding.

The relief is ETOPO1 from 139 to 147° E and 34 to 41° N, in any format that we read. It is
interpolated bilinearly to 1921 × 1681 nodes, and both programs get the same file.
"""

import re
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np
import yaml
from common import Bench, absolute, options, output_of, print_header, print_row

SECONDS = 7200
MANNING = 0.025
FAULT: dict[str, Any] = {
    "location": [143.1, 38.1, 20],
    "size": [400, 150],
    "strike": 198,
    "dip": 10,
    "rake": 90,
    "slip": 18.96,
}
CUTOFF = 0.005
# The first three are the GPS buoys 801, 803 and 804, and the others lie in the deep sea.
POINTS = [(141.684, 38.233), (141.894, 38.858), (142.187, 39.627), (145.5, 37.5), (143.5, 35.0)]
TOLERANCE = 0.15


@dataclass
class Outcome:
    steps: int
    loop: float
    whole: float
    crests: list[float]


def write_relief(bench: Bench, etopo1: Path, nodes: list[int], folder: Path) -> None:
    """Lets our program resample the relief, and saves it as netCDF."""
    grid = {"file": str(etopo1), "longitudes": [139, 147], "latitudes": [34, 41], "nodes": nodes}
    case = {"grid": grid, "model": {"equations": "nonlinear"}, "time": {"seconds": 0}}
    (folder / "relief.yaml").write_text(yaml.safe_dump({"physics": "easywave"} | case))
    output_of([*bench.launcher(), bench.miniapp, "relief.yaml", "--output=relief"], folder)
    with (
        h5py.File(folder / "relief" / "result.h5") as result,
        h5py.File(folder / "relief.nc", "w") as relief,
    ):
        heights = relief.create_dataset("z", data=result["bed"][...], dtype="f4")
        for dimension, name in enumerate(["lat", "lon"]):
            relief.create_dataset(name, data=result[name][...]).make_scale(name)
            heights.dims[dimension].attach_scale(relief[name])


def crests_in(file: Path, variable: str) -> list[float]:
    with h5py.File(file) as result:
        lons, lats = result["lon"][...], result["lat"][...]
        return [
            float(result[variable][np.abs(lats - lat).argmin(), np.abs(lons - lon).argmin()])
            for lon, lat in POINTS
        ]


def run_ours(bench: Bench, folder: Path) -> Outcome:
    case = {
        "physics": "easywave",
        "grid": {"file": "relief.nc"},
        "source": {"faults": [FAULT | {"refpos": "c"}], "cutoff_fraction": CUTOFF},
        "model": {"equations": "nonlinear", "manning": MANNING},
        "time": {"seconds": SECONDS},
        "output": {"netcdf": False},
    }
    (folder / "near_field.yaml").write_text(yaml.safe_dump(case))
    launcher = bench.launcher() if bench.ranks > 1 else []
    runs = []
    for repeat in range(bench.repeats):
        output = folder / f"ours{repeat}"
        start = time.perf_counter()
        output_of([*launcher, bench.miniapp, "near_field.yaml", f"--output={output}"], folder)
        whole = time.perf_counter() - start
        summary = bench.read(output)
        crests = crests_in(output / "result.h5", "ssh_max")
        runs.append(Outcome(summary["steps"], summary["seconds"]["loop"], whole, crests))
    return sorted(runs, key=lambda run: run.loop)[len(runs) // 2]


def run_peer(peer: Path, folder: Path) -> Outcome:
    """Its numerical settings are those of its own example."""
    fault = np.hstack([0, *FAULT.values()])
    lines = [
        *("Tohoku", "relief.nc"),
        *(1, 1, " ".join(map(str, fault)), 1, CUTOFF),  # One fault, with a relative cut-off.
        *("peer", 1, 1, 1, 1, 1),  # One grid, with four open sides.
        *(SECONDS, SECONDS, 0),  # It saves the start and the end, and no time series.
        *(0.5, 5e-3, 20, 0.2, MANNING, 100, 100000, 1000, 1e-3),
    ]
    (folder / "peer.txt").write_text("".join(f"{line}\n" for line in lines))
    start = time.perf_counter()
    output = output_of([peer, folder / "peer.txt"], folder)
    whole = time.perf_counter() - start
    steps = int(re.findall(r"Iteration +(\d+)", output)[-1])
    loop = float(re.findall(r"Runtime: (\S+) sec", output)[-1])
    return Outcome(steps, loop, whole, crests_in(folder / "peer.nc", "max_height"))


def print_outcome(program: str, outcome: Outcome) -> None:
    crests = ", ".join(f"{crest:.3f}" for crest in outcome.crests)
    print_row(program, outcome.steps, f"{outcome.loop:.3f}", f"{outcome.whole:.3f}", crests)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--etopo1", type=absolute, required=True, help="the relief")
    parser.add_argument("--nodes", type=int, nargs=2, default=[1921, 1681])
    parser.add_argument("--peer", type=absolute, help="TsunamiHySEA, which runs once")
    parsed = parser.parse_args()
    bench = Bench.of(parsed)
    print_header("program", "steps", "loop (s)", "whole process (s)", "crests (m)")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_relief(bench, parsed.etopo1, parsed.nodes, folder)
        ours = run_ours(bench, folder)
        print_outcome("miniapp", ours)
        if not parsed.peer:
            return
        peer = run_peer(parsed.peer, folder)
    print_outcome("Tsunami-HySEA", peer)
    errors = [mine / theirs - 1 for mine, theirs in zip(ours.crests, peer.crests, strict=True)]
    gains = f"{peer.loop / ours.loop:.1f}×", f"{peer.whole / ours.whole:.1f}×"
    print_row("ratio", "", *gains, ", ".join(f"{error:+.1%}" for error in errors))
    if not all(abs(error) <= TOLERANCE for error in errors):
        raise SystemExit(f"the crests differ by more than {TOLERANCE:.0%}")


if __name__ == "__main__":
    main()
