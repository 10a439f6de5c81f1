"""easyWave against us: a day of the Tohoku tsunami across the Pacific.

The grids are made from ETOPO5 (etopo5.cdf, in Debian's ferret-datasets): 2851 × 1801 nodes for a
GPU, and 517 × 361 for one CPU core.
"""

import re
import struct
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py  # type: ignore[import-untyped]
import numpy as np
from common import Argument, Bench, absolute, options, output_of, print_header, print_row

FAULT = "-location 143.1 38.1 20 -strike 198 -dip 10 -rake 90 -size 400 150 -mw 9.0\n"
BUOYS = "21418 148.69 38.71 0\n21401 152.58 42.62 0\n21413 152.12 30.52 0\n21419 155.74 44.46 0\n"


@dataclass
class Size:
    limits: tuple[float, float, float, float]
    nodes: tuple[int, int]
    flags: str


SIZES = {
    "gpu": Size((110, 300, -60, 60), (2851, 1801), "-step 5"),
    "cpu": Size(
        (120, 292, -60, 60), (517, 361), "-poi buoys.poi -poi_search_dist 60 -poi_dt_out 60"
    ),
}


def write_inputs(bench: Bench, etopo5: Path, size: Size, folder: Path) -> list[str]:
    """Lets our program resample the relief, and returns the flags of the run."""
    (folder / "tohoku.flt").write_text(FAULT)
    (folder / "buoys.poi").write_text(BUOYS)
    (folder / "relief.yaml").write_text(
        f"physics: easywave\nsource: {{file: tohoku.flt}}\ntime: {{minutes: 0}}\n"
        f"grid: {{longitudes: {list(size.limits[:2])}, latitudes: {list(size.limits[2:])},"
        f" nodes: {list(size.nodes)}}}\n"
    )
    command: list[Argument] = [bench.miniapp, "relief.yaml", f"--set=grid.file={etopo5}"]
    output_of([*bench.launcher(), *command, "--output=relief"], folder)
    with h5py.File(folder / "relief" / "result.h5") as result:
        heights = np.nan_to_num(-result["depth"][...], nan=1).astype("<f4")
    header = struct.pack("<4s2h6d", b"DSBB", *size.nodes, *size.limits, heights.min(), 1)
    (folder / "pacific.grd").write_bytes(header + heights.tobytes())
    return f"-grid pacific.grd -source tohoku.flt -time 1440 -propagation 0 {size.flags}".split()


def median_seconds(
    command: Sequence[Argument], folder: Path, loop_line: str, repeats: int
) -> tuple[float, float]:
    """Of the loop, which the program prints, and of the whole process."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        output = output_of([*command, "-verbose"], folder)
        whole = time.perf_counter() - start
        runs.append((float(re.findall(loop_line, output)[-1]), whole))
    loop, whole = np.median(runs, axis=0)
    return loop, whole


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--etopo5", type=absolute, required=True, help="the global relief")
    parser.add_argument("--size", choices=SIZES, default="gpu")
    parser.add_argument("--peer", type=absolute, help="easyWave; with --size gpu, its CUDA build")
    parsed = parser.parse_args()
    bench = Bench.of(parsed)
    print_header("program", "loop (s)", "whole process (s)", "loop speed-up", "whole speed-up")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flags = write_inputs(bench, parsed.etopo5, SIZES[parsed.size], folder)
        peer = None
        if parsed.peer:
            command = [parsed.peer, *flags, *(["-gpu"] if parsed.size == "gpu" else [])]
            peer = median_seconds(command, folder, r"Runtime: ([\d.]+) s", bench.repeats)
            print_row("easyWave", f"{peer[0]:.3f}", f"{peer[1]:.3f}", "", "")
        launcher = bench.launcher() if bench.ranks > 1 else []
        for title, keys in [
            ("miniapp", []),
            ("without skipping", ["--set=sweep.skip_still=false"]),
        ]:
            command = [*launcher, bench.miniapp, "easywave", *flags, *keys]
            ours = median_seconds(command, folder, r"loop: ([\d.]+) s;", bench.repeats)
            gains = [f"{peer[k] / ours[k]:.1f}×" if peer else "" for k in (0, 1)]
            print_row(title, f"{ours[0]:.3f}", f"{ours[1]:.3f}", *gains)


if __name__ == "__main__":
    main()
