#!/usr/bin/env python3
"""Bounds from one GPU on the speed-up of eight.

Each bound is the time of an iteration on the whole mesh, over its time on an eighth of the mesh with
`parallel.loopback`. That leaves out the network, so a real speed-up can only be lower.
"""

import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from common import EXAMPLES, Bench, Summary, absolute, options, output_of, print_header, print_row
from easywave import FAULT
from tealeaf import SOLVERS, deck, run_ours

Keys = Mapping[str, object]
# Takes whether to run the eighth, and further keys. Returns µs an iteration, and the summary.
Work = Callable[[bool, Keys], tuple[float, Summary]]

EIGHTH_OF_DECK = {
    "x_cells=4000": "x_cells=2000",
    "y_cells=4000": "y_cells=1000",
    "xmax=10.0": "xmax=5.0",
    "ymax=10.0": "ymax=2.5",
}
JACOBI_SIDE = 7168
JACOBI_ITERATIONS = 4000


def timed(run: Summary, iterations: int) -> tuple[float, Summary]:
    return 1e6 * run["seconds"]["loop"] / iterations, run


def tealeaf(bench: Bench, solver: str, eighth: bool, keys: Keys) -> tuple[float, Summary]:
    """Benchmark 5. The eighth is its south-west corner, with cells of the same size."""

    def run_steps(steps: int) -> tuple[Summary, int]:
        limits = [f"end_step={steps}", "tl_max_iters=10000", "tl_eps=1.0e-15"]
        text = deck(5, [*limits, *SOLVERS[solver]])
        for whole, part in EIGHTH_OF_DECK.items() if eighth else []:
            text = text.replace(f"\n{whole}\n", f"\n{part}\n")
        run = run_ours(bench, text, keys)
        # TeaLeaf's count leaves out the last iteration of each step.
        return run, run["results"]["iterations"] + steps

    run, iterations = run_steps(2 if solver == "cg" else 10)
    seconds = run["seconds"]["loop"]
    if solver == "ppcg":
        # The first step is mostly plain CG, which estimates the spectrum.
        first, its_iterations = run_steps(1)
        seconds -= first["seconds"]["loop"]
        iterations -= its_iterations
    return 1e6 * seconds / iterations, run


def ppcg(bench: Bench, inner_steps: int, eighth: bool, keys: Keys) -> tuple[float, Summary]:
    return tealeaf(bench, "ppcg", eighth, {"solver.inner_steps": inner_steps, **keys})


def jacobi(bench: Bench, eighth: bool, keys: Keys) -> tuple[float, Summary]:
    cells = [JACOBI_SIDE // 2, JACOBI_SIDE // 4] if eighth else [JACOBI_SIDE, JACOBI_SIDE]
    case = {"mesh.cells": cells, "solver.max_iterations": JACOBI_ITERATIONS, **keys}
    run = bench.median_run(EXAMPLES / "jacobi.yaml", keys=case)
    return timed(run, run["steps"])


def easywave(bench: Bench, relief: Path, eighth: bool, keys: Keys) -> tuple[float, Summary]:
    """A day on the Pacific, with every node computed."""
    grid = {"longitudes": [110, 300], "latitudes": [-60, 60], "nodes": [2851, 1801]}
    if eighth:
        grid = {"longitudes": [110, 158], "latitudes": [0, 60], "nodes": [713, 901]}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tohoku.flt").write_text(FAULT)
        case = Path(folder, "pacific.yaml")
        case.write_text(
            "physics: easywave\nsource: {file: tohoku.flt}\ntime: {minutes: 1440, step: 5}\n"
            f"sweep: {{skip_still: false}}\ngrid: {grid}\n"
        )
        run = bench.median_run(case, keys={"grid.file": str(relief), **keys})
    return timed(run, run["steps"])


def loopback(transport: str, overlap: bool = False) -> Keys:
    return {"parallel.loopback": True, "parallel.transport": transport, "parallel.overlap": overlap}


def print_bounds(works: Mapping[str, Work], transports: list[str]) -> None:
    print_header("µs an iteration", "whole", "eighth, no neighbours", *transports)
    for name, work in works.items():
        whole = work(False, {})[0]
        times = [work(True, loopback(transport))[0] for transport in transports]
        cells = [f"{time:.1f} ({whole / time:.1f}×)" for time in times]
        print_row(name, f"{whole:.1f}", f"{work(True, {})[0]:.1f}", *cells)


def print_overlap(works: Mapping[str, Work], transport: str) -> None:
    titles = ["whole, with loopback", "with overlap too", "eighth, with overlap"]
    print_header(f"µs an iteration, {transport}", *titles)
    for name, work in works.items():
        cells = []
        for eighth, overlap in ((False, False), (False, True), (True, True)):
            time, run = work(eighth, loopback(transport, overlap))
            share = {
                part: run["loop"][part]["max"] / run["seconds"]["loop"] for part in run["loop"]
            }
            exposed = share["halo"] + share["allreduce"]
            cells.append(f"{time:.1f} ({exposed:.0%} exposed, {share['hidden']:.0%} hidden)")
        print_row(name, *cells)


def print_against_sample(bench: Bench, sample: Path, transport: str) -> None:
    """The sample cuts along y alone, so both sides get a band of rows."""
    size = ["-nx", JACOBI_SIDE, "-ny", JACOBI_SIDE // 8, "-niter", JACOBI_ITERATIONS, "-csv"]

    def of_sample() -> float:
        line = output_of([*bench.launcher(), sample, *map(str, size)]).splitlines()[-1]
        return 1e6 * float(line.split(",")[-2]) / JACOBI_ITERATIONS

    theirs = bench.median(of_sample)
    band = {"mesh.cells": [JACOBI_SIDE, JACOBI_SIDE // 8]}
    ours = jacobi(bench, True, {**band, **loopback(transport)})[0]
    print_header("Jacobi's eighth", "nccl_graphs, µs", "miniapp, µs", "ratio")
    print_row(
        f"{JACOBI_SIDE} × {JACOBI_SIDE // 8}",
        f"{theirs:.1f}",
        f"{ours:.1f}",
        f"{theirs / ours:.1f}×",
    )


def print_reproducible(works: Mapping[str, Work]) -> None:
    print_header("µs an iteration, whole", "default", "reproducible", "factor")
    for name, work in works.items():
        plain, reproducible = (
            work(False, {"parallel.reproducible": on})[0] for on in (False, True)
        )
        print_row(name, f"{plain:.1f}", f"{reproducible:.1f}", f"{reproducible / plain:.2f}")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--transports", type=lambda text: text.split(","), default=["nccl", "host"])
    parser.add_argument("--etopo5", type=absolute, help="the global relief, for easyWave")
    parser.add_argument("--sample", type=absolute, help="the nccl_graphs binary of NVIDIA's sample")
    parser.add_argument(
        "--overlap", action="store_true", help="also time overlap, and whole meshes"
    )
    parsed = parser.parse_args()
    bench = Bench.of(parsed)
    works: dict[str, Work] = {
        "cg": partial(tealeaf, bench, "cg"),
        "ppcg, 10 inner steps": partial(ppcg, bench, 10),
        "ppcg, its default of 252": partial(ppcg, bench, 252),
        "multigrid": partial(tealeaf, bench, "multigrid"),
        "jacobi": partial(jacobi, bench),
    }
    if parsed.etopo5:
        works["easywave"] = partial(easywave, bench, parsed.etopo5)
    print_bounds(works, parsed.transports)
    whole, weak = (works["cg"](False, keys)[0] for keys in ({}, loopback(parsed.transports[0])))
    print(
        f"\nLoopback on the whole mesh costs CG {weak / whole - 1:.1%} ({whole:.1f}, {weak:.1f} µs)"
    )
    if parsed.sample:
        print_against_sample(bench, parsed.sample, parsed.transports[0])
    print_reproducible({name: works[name] for name in ("cg", "jacobi")})
    for transport in parsed.transports if parsed.overlap else []:
        print_overlap(works, transport)


if __name__ == "__main__":
    main()
