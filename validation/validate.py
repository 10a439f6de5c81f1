"""Runs the nonlinear tsunami model against exact solutions, experiments and measurements.

It prints a table, draws each case, and fails if a figure is beyond its limit.
"""

import argparse
import shlex
import tempfile
from pathlib import Path

from cases import ANALYTIC, MEASURED
from cases.lab import Lab
from matplotlib.figure import Figure


def main() -> None:
    cases = ANALYTIC | MEASURED
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("miniapp", type=Path, help="our program")
    parser.add_argument("--data", type=Path, help="the folder with the benchmarks' data")
    parser.add_argument("--cases", nargs="+", choices=cases, help="by default, all that have data")
    parser.add_argument("--mpiexec", type=shlex.split, default=[], help="such as 'mpiexec -n 4'")
    parser.add_argument("--plots", type=Path, default=Path("plots"), help="where to draw")
    parsed = parser.parse_args()
    names = parsed.cases or list(cases if parsed.data else ANALYTIC)
    if not parsed.data and set(names) & set(MEASURED):
        parser.error(f"{', '.join(MEASURED)} need --data")
    if parsed.data and not parsed.data.is_dir():
        parser.error(f"{parsed.data} is not a folder")
    parsed.plots.mkdir(parents=True, exist_ok=True)
    command = [*parsed.mpiexec, str(parsed.miniapp.resolve())]
    print("| case | measure | result | limit | |\n|---|---|---|---|---|")
    failures = 0
    for name in names:
        figure = Figure(figsize=(10, 3.2), layout="constrained")
        with tempfile.TemporaryDirectory() as folder:
            lab = Lab(command, Path(folder), (parsed.data or Path()).resolve())
            for measure in cases[name](lab, figure):
                print(f"| {name} | {measure} |", flush=True)
                failures += not measure.passes
        if figure.axes:
            figure.savefig(parsed.plots / f"{name}.png", dpi=90)
    if failures:
        raise SystemExit(f"{failures} figure(s) are beyond their limits")


if __name__ == "__main__":
    main()
