"""The radiance plug-in against JURASSIC-GPU, and what its lanes gain.

JURASSIC-GPU's `formod` must be built for the case's numbers of channels and gases, and its GPU
version with -DBENCHMARK_FORMOD and with one pass, not 100, in the loop of its GPU driver.
"""

import os
import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from common import (
    EXAMPLES,
    Argument,
    Bench,
    Summary,
    absolute,
    options,
    output_of,
    print_header,
    print_row,
)

CALLS = 100


@dataclass
class Case:
    """JURASSIC's files in one folder, with the tables under it as `tables/<name>_…`."""

    bench: Bench
    control: Path
    scratch: Path

    def files(self, result: Path) -> list[Path]:
        folder = self.control.parent
        return [self.control, folder / "obs.tab", folder / "atm.tab", result]

    def ours(self, keys: Mapping[str, object] | None = None) -> Summary:
        base = figure_in(self.control.read_text(), r"TBLBASE = (\S+)")
        tables: list[Argument] = ["TBLBASE", self.control.parent / base]
        result = Path(os.devnull) if keys else self.scratch / "ours.tab"
        return self.bench.median_run("formod", *self.files(result), *tables, keys=keys)

    def peer(self, program: Path, use_gpu: int) -> str:
        pairs = ["USEGPU", str(use_gpu), "READ_BINARY", "0", "WRITE_BINARY", "0"]
        folder = self.control.parent
        # It takes no absolute path.
        files = [os.path.relpath(file, folder) for file in self.files(self.scratch / "theirs.tab")]
        return output_of([program, *files, *pairs], folder)

    def print_differences(self) -> None:
        """Both programs write six digits."""
        ours, theirs = (
            np.hsplit(np.loadtxt(self.scratch / name)[:, 10:], 2)
            for name in ("ours.tab", "theirs.tab")
        )
        radiance = np.nanmax(np.abs(ours[0] - theirs[0]) / (np.abs(theirs[0]) + 1e-11))
        transmittance = np.abs(ours[1] - theirs[1]).max()
        print(f"\nLargest differences: {radiance:.1e} of a radiance,", end=" ")
        print(f"{transmittance:.1e} in transmittance.")


def figure_in(text: str, pattern: str) -> str:
    found = re.search(pattern, text)
    if found is None:
        raise SystemExit(f"found no '{pattern}' in:\n{text}")
    return found[1]


def compare(what: str, peer_seconds: float | None, seconds: float) -> None:
    theirs = f"{1e3 * peer_seconds:.5g}" if peer_seconds else ""
    ratio = f"{peer_seconds / seconds:.1f}×" if peer_seconds else ""
    print_row(what, theirs, f"{1e3 * seconds:.4g}", ratio)


def against_cpu(case: Case, peer: Path | None) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    ours = case.ours()
    log = case.peer(peer, 0) if peer else None
    for what, timer, seconds in [
        ("forward model", "warm-up", ours["seconds"]["loop"]),
        ("loading text tables", "INIT_TBL", ours["timers"]["setup/tables"]["max"]),
    ]:
        compare(what, peer_timer(log, timer) if log else None, seconds)


def peer_timer(log: str, name: str) -> float:
    """The timer around its first call includes the loading of the tables."""
    seconds = float(figure_in(log, rf"{name}.*: ([\d.]+) sec"))
    return seconds - peer_timer(log, "INIT_TBL") if name == "warm-up" else seconds


def against_gpu(case: Case, peer: Path | None) -> None:
    theirs = float(figure_in(case.peer(peer, 10), r"formod took (\S+)")) if peer else None
    once = case.ours()
    compare("forward model, the first call", theirs, once["seconds"]["loop"])
    # Like the peer's calls, each of these ends before the next starts.
    rays = once["results"]["rays"]
    calls = case.ours({"rays.repeat": CALLS, "lanes.count": 1, "lanes.package_rays": rays})
    compare(f"forward model, mean of {CALLS} calls", theirs, calls["seconds"]["loop"] / CALLS)


def gain_of_lanes(case: Case) -> None:
    # One run is already the mean of a hundred packages or more.
    case = replace(case, bench=replace(case.bench, repeats=1))
    print_header("rays a package", "lanes", "MiB a lane", "µs a ray")
    for rays in (256, 1088):
        for lanes in (1, 2, 4):
            run = case.ours(
                {"rays.repeat": CALLS, "lanes.count": lanes, "lanes.package_rays": rays}
            )
            pace = 1e6 * run["seconds"]["loop"] / run["results"]["rays"]
            print_row(rays, lanes, run["results"]["lane_bytes"] >> 20, f"{pace:.2f}")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--peer", type=absolute, help="JURASSIC-GPU's formod, for the same device")
    parser.add_argument("--control", type=absolute, help="a case in place of the synthetic one")
    parser.add_argument("--lanes", action="store_true", help="also vary the lanes")
    parsed = parser.parse_args()
    bench = Bench.of(parsed)
    with tempfile.TemporaryDirectory() as folder:
        if parsed.control is None:
            bench.run(EXAMPLES / "radiance-benchmark.yaml", keys={"files.inputs": folder})
        case = Case(bench, parsed.control or Path(folder, "case.ctl"), Path(folder))
        print_header("work", "JURASSIC-GPU, ms", "miniapp, ms", "ratio")
        (against_gpu if bench.on_gpu() else against_cpu)(case, parsed.peer)
        if parsed.peer:
            case.print_differences()
        if parsed.lanes:
            gain_of_lanes(case)


if __name__ == "__main__":
    main()
