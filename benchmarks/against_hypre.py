"""Our multigrid against the best of six settings of hypre's PCG with PFMG.

The peer is the driver in benchmarks/hypre. Its time covers only PCG's solves, while ours is the
whole step loop, with the residuals and the updates of the state.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import tealeaf
import tealeaf3d
from common import EXAMPLES, Bench, Summary, absolute, options, output_of, print_header, print_row

# Both sides solve to a residual near rounding, so a larger difference means another problem.
AGREEMENT = 1e-7


@dataclass
class Problem:
    peer_arguments: list[object]
    run_ours: Callable[[Bench], Summary]
    answer: str


def in_2d(number: int) -> Problem:
    deck = tealeaf.whole_run(number, "multigrid")
    arguments: list[object] = ["tealeaf", 2, tealeaf.SIDES[number], 0.004]
    return Problem(arguments, lambda bench: tealeaf.run_ours(bench, deck), "temperature")


def in_3d(number: int) -> Problem:
    deck = tealeaf3d.deck(number, "multigrid")
    arguments: list[object] = ["tealeaf", 3, *tealeaf3d.PROBLEMS[number]]
    return Problem(arguments, lambda bench: tealeaf.run_ours(bench, deck), "temperature")


def poisson(side: int) -> Problem:
    def run(bench: Bench) -> Summary:
        return bench.median_run(EXAMPLES / "poisson.yaml", keys={"mesh.cells": [side] * 3})

    return Problem(["poisson", side], run, "mean_temperature")


PROBLEMS = {
    **{f"tealeaf-{number}": in_2d(number) for number in tealeaf.SIDES},
    **{f"tealeaf3d-{number}": in_3d(number) for number in tealeaf3d.PROBLEMS},
    **{f"poisson-{side}": poisson(side) for side in (32, 128, 256, 512)},
}


def compare(bench: Bench, driver: Path, name: str) -> None:
    problem = PROBLEMS[name]
    printed = output_of([*bench.launcher(), driver, *map(str, problem.peer_arguments)])
    settings = [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
    best = min(settings, key=lambda setting: float(setting["seconds"]))
    ours = problem.run_ours(bench)
    answer, seconds = ours["results"][problem.answer], ours["seconds"]["loop"]
    if abs(best["answer"] / answer - 1) > AGREEMENT:
        raise SystemExit(f"{name}: hypre's answer is {best['answer']}, and ours is {answer}")
    print_row(
        name,
        best["setting"],
        f"{best['seconds']:.3f} ({best['iterations']})",
        f"{seconds:.3f} ({ours['results']['iterations']})",
        f"{best['seconds'] / seconds:.1f}×",
    )


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--driver", type=absolute, required=True, help="pcg-pfmg")
    parser.add_argument("--problems", nargs="+", choices=PROBLEMS, required=True)
    parsed = parser.parse_args()
    print_header("problem", "hypre's best", "its s (iterations)", "our s (iterations)", "speed-up")
    for name in parsed.problems:
        compare(Bench.of(parsed), parsed.driver, name)


if __name__ == "__main__":
    main()
