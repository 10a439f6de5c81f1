"""The cases by which runs on several GPUs are judged, whole or as an eighth of the mesh."""

import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from common import EXAMPLES, Bench, Summary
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


def all_works(bench: Bench, relief: Path | None) -> dict[str, Work]:
    """PPCG's default number of inner steps depends on the mesh, so it is given."""
    works: dict[str, Work] = {
        "cg": partial(tealeaf, bench, "cg"),
        "ppcg, 252 inner steps": partial(ppcg, bench, 252),
        "ppcg, 10 inner steps": partial(ppcg, bench, 10),
        "multigrid": partial(tealeaf, bench, "multigrid"),
        "jacobi": partial(jacobi, bench),
    }
    if relief:
        works["easywave"] = partial(easywave, bench, relief)
    return works
